import { html, nothing, render } from 'lit';
import type { ModelStatus } from '../model-status.js';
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
const takeTour = 'Take the scripted tour';
const scriptedDetail = 'Replies are fixed and no model is running. The tools and their figures are live.';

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
      lead: 'The model is reading its instructions.',
      detail: 'You can ask now, and it will answer afterwards.',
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
      cause: 'The demo server did not answer. Check that npm start is still running, then reload.',
    }));

function showStatus(status: ModelStatus): void {
  if (status.state === 'preparing') {
    showModel('not ready yet');
    const { progress } = status;
    show({
      lead: 'Getting the model ready.',
      detail: `${progress.activity}…`,
      meter: progress,
      action: takeTour,
    });
  } else if (status.state === 'unavailable') {
    showModel('none');
    const detail = `${status.cause} The terminal lists other ways to give the demo a model.`;
    show({ lead: 'No model could be started.', detail, action: takeTour });
  } else if (status.source === 'scripted') {
    showModel('none');
    show({ lead: 'Scripted demo.', detail: scriptedDetail });
  } else {
    showModel(status.model, status.source === 'embedded' ? ', on this machine' : ', from your provider');
    show(undefined);
  }
}

function showTour(status: ModelStatus): void {
  showModel('none');
  const tour = { lead: 'Scripted tour.', detail: scriptedDetail, action: 'Leave the tour' };
  if (status.state === 'preparing') {
    show({ ...tour, detail: `${tour.detail} ${status.progress.activity}…`, meter: status.progress });
  } else if (status.state === 'ready' && status.source !== 'scripted') {
    show({ ...tour, detail: `${tour.detail} The real model is ready.`, action: `Use ${status.model}` });
  } else show(tour);
}

const showModel = (name: string, where = '') =>
  render(html`Model: <strong>${name}</strong>${where}`, slot('model'));

/** The banner is a live region. The percent is hidden from it, so that a screen reader does not count aloud. */
const meterView = ({ percent }: { percent?: number | undefined }) =>
  html`<span class="meter">
    <progress aria-label="Progress" max="100" value=${percent ?? nothing}></progress>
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
