import 'agent-chat/inspector';
import { render } from 'lit';
import { reportRequest } from '../../report/briefs.js';
import type { Partners } from '../../report/partners.js';
import { createSalesStore } from '../data/sales-store.js';
import { mountAssistant } from '../mount-assistant.js';
import { isTouring } from '../tour.js';
import { showNotice, slot } from '../ui/notices.js';
import { openStorage } from '../ui/open-storage.js';
import { reportOptions } from './report-agent.js';
import { reportPage } from './report-page.js';

render(reportPage(), slot('page'));

const partners: Partners | undefined = await fetch(`/api/report?tour=${isTouring}`)
  .then((response) => response.json())
  .catch(() => undefined);

if (partners) {
  const store = createSalesStore({ storage: openStorage() });
  const chat = await mountAssistant({
    heading: 'Report assistant',
    placeholder: 'Ask for the report, or about a policy',
    starters: [reportRequest],
    options: await reportOptions(store, partners, ({ message }) =>
      showNotice('The carrier is missing.', message),
    ),
  });
  Object.assign(document.querySelector('agent-inspector') ?? {}, { source: chat });
} else showNotice('The assistant could not start.', 'Check that npm start is still running, then reload.');
