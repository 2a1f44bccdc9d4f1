import { t } from '../../language.js';
import 'agent-chat/inspector';
import { render } from 'lit';
import { reportRequest } from '../../report/briefs.js';
import type { Partners } from '../../report/partners.js';
import { createSalesStore } from '../data/sales-store.js';
import { mountAssistant } from '../mount-assistant.js';
import { isTouring } from '../tour.js';
import { showNotice, showNotStarted, slot } from '../ui/notices.js';
import { openStorage } from '../ui/open-storage.js';
import { reportOptions } from './report-agent.js';
import { reportPage } from './report-page.js';

render(reportPage(), slot('page'));

const findPartners = (): Promise<Partners> =>
  fetch(`/api/report?tour=${isTouring}`).then((response) => response.json());
const store = createSalesStore({ storage: openStorage() });
const options = await reportOptions(store, findPartners, ({ message }) =>
  showNotice(t('The carrier is missing.', '无法连接承运商。'), message),
).catch(() => undefined);

if (options) {
  const chat = await mountAssistant({
    heading: t('Reports', '周报助手'),
    placeholder: t('Ask for the report', '生成周报或询问政策'),
    starters: [reportRequest()],
    options,
  });
  Object.assign(document.querySelector('agent-inspector') ?? {}, { source: chat });
} else showNotStarted();
