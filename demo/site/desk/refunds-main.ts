import { mountAssistant } from '../mount-assistant.js';
import { showNotice } from '../ui/notices.js';
import { createDeskClient, deskOptions, deskStarters } from './desk-agent.js';
import { livePage } from './live-page.js';
import { refundsPage } from './refunds-page.js';

const desk = createDeskClient();
const refresh = livePage(desk, desk.account, refundsPage);
const options = await deskOptions(desk).catch(() => undefined);

if (options) {
  const chat = await mountAssistant({
    heading: 'Refund desk',
    placeholder: 'Ask for a refund or an exchange',
    starters: Object.values(deskStarters),
    options,
  });
  chat.addEventListener('agent-tool-end', refresh);
} else showNotice('The assistant could not start.', 'Reload the page to try again.');
