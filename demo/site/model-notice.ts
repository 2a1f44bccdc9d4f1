import { html, nothing, render } from 'lit';
import { t } from '../language.js';
import type { ModelStatus, Progress } from '../model-status.js';
import { isTouring, switchTour } from './tour.js';
import { slot } from './ui/notices.js';

type Ready = Extract<ModelStatus, { state: 'ready' }>;

interface Notice {
  lead: string;
  detail: string;
  /** A bar. With no percent it only shows that work goes on. */
  meter?: { percent?: number | undefined };
  /** The label of the button that starts or ends the tour. */
  action?: string;
}

const pollMs = 1000;
const pause = () => new Promise((resolve) => setTimeout(resolve, pollMs));
const takeTour = t('Take the scripted tour', '体验预设导览');
const scriptedDetail = t(
  'Replies are fixed and no model is running. The tools and their figures are live.',
  '回复是固定的，没有模型在运行。工具及其数据是实时的。',
);

/** Shows how far the server is with its model, and resolves when the assistant can open. With no model, it never does. */
export async function awaitModel(): Promise<Pick<Ready, 'source' | 'agent'>> {
  if (isTouring) {
    void follow(showTour);
    return { source: 'scripted', agent: {} };
  }
  const status = await follow(showStatus);
  return status.state === 'ready' ? status : new Promise(() => {});
}

/** Shows how much of its instructions the model has read, until `reading` is over. */
export async function showReading(reading: Promise<void>): Promise<void> {
  // If it fails, the first question only takes longer.
  const over = reading.catch(() => {}).then(() => true);
  while (!(await Promise.race([over, pause()]))) {
    const status = await fetchStatus();
    if (status.state !== 'ready' || status.readPercent === undefined) continue;
    show({
      lead: t('The model is reading its instructions.', '模型正在读取指令。'),
      detail: t('You can ask now, and it will answer afterwards.', '你现在就可以提问，它读完后会回答。'),
      meter: { percent: status.readPercent },
      action: takeTour,
    });
  }
  show(undefined);
}

async function follow(onStatus: (status: ModelStatus) => void): Promise<ModelStatus> {
  for (; ; await pause()) {
    const status = await fetchStatus();
    onStatus(status);
    if (status.state !== 'preparing') return status;
  }
}

const fetchStatus = (): Promise<ModelStatus> =>
  fetch('/api/demo')
    .then((response) => response.json())
    .catch(() => ({
      state: 'unavailable',
      cause: t(
        'The demo server did not answer. Check that npm start is still running, then reload.',
        '演示服务器没有响应。请确认 npm start 仍在运行，然后刷新页面。',
      ),
    }));

function showStatus(status: ModelStatus): void {
  if (status.state === 'preparing') {
    showModel(t('not ready yet', '尚未就绪'));
    const { progress } = status;
    show({
      lead: t('Getting the model ready.', '正在准备模型。'),
      detail: activityOf(progress),
      meter: progress,
      action: takeTour,
    });
  } else if (status.state === 'unavailable') {
    showModel(t('none', '无'));
    const detail = `${status.cause} ${t('The terminal lists other ways to give the demo a model.', '终端中列出了为演示提供模型的其他方法。')}`;
    show({ lead: t('No model could be started.', '无法启动任何模型。'), detail, action: takeTour });
  } else if (status.source === 'scripted') {
    showModel(t('none', '无'));
    show({ lead: t('Scripted demo.', '预设演示。'), detail: scriptedDetail });
  } else {
    showModel(
      status.model,
      status.source === 'embedded'
        ? t(', on this machine', '，在本机运行')
        : t(', from your provider', '，来自你的服务商'),
    );
    show(undefined);
  }
}

function showTour(status: ModelStatus): void {
  showModel(t('none', '无'));
  const tour = {
    lead: t('Scripted tour.', '预设导览。'),
    detail: scriptedDetail,
    action: t('Leave the tour', '退出导览'),
  };
  if (status.state === 'preparing') {
    show({ ...tour, detail: `${tour.detail} ${activityOf(status.progress)}`, meter: status.progress });
  } else if (status.state === 'ready' && status.source !== 'scripted') {
    show({
      ...tour,
      detail: `${tour.detail} ${t('The real model is ready.', '真实模型已就绪。')}`,
      action: `${t('Use', '使用')} ${status.model}`,
    });
  } else show(tour);
}

/** The server reports in the English of its terminal. */
const chineseActivities = Object.entries({
  'Looking for a model': '正在查找模型',
  Downloading: '正在下载',
  Converting: '正在转换',
  Installing: '正在安装',
  Loading: '正在加载',
  'up to 750 MB with its GPU builds': '含 GPU 版本，最多 750 MB',
});

const activityOf = ({ activity }: Progress) =>
  `${t(
    activity,
    chineseActivities.reduce((text, [english, chinese]) => text.replace(english, chinese), activity),
  )}…`;

const showModel = (name: string, where = '') =>
  render(html`${t('Model: ', '模型：')}<strong>${name}</strong>${where}`, slot('model'));

/** The banner is a live region. The percent is hidden from it, so that a screen reader does not count aloud. */
const meterView = ({ percent }: { percent?: number | undefined }) =>
  html`<span class="meter">
    <progress aria-label=${t('Progress', '进度')} max="100" value=${percent ?? nothing}></progress>
    <span aria-hidden="true">${percent === undefined ? nothing : `${percent}%`}</span>
  </span>`;

function show(notice: Notice | undefined): void {
  const view =
    notice &&
    html`<div class="notice model-notice">
      <p><strong>${notice.lead}</strong> ${notice.detail}</p>
      ${notice.meter && meterView(notice.meter)}
      ${notice.action && html`<button class="button" type="button" @click=${switchTour}>${notice.action}</button>`}
    </div>`;
  render(view, slot('notices'));
}
