import type { AgentChatEventMap } from 'agent-chat/widget';
import { mountAssistant } from '../mount-assistant.js';
import { showNotice } from '../ui/notices.js';
import { createDeskClient, deskOptions, deskStarters, withdrawLeftovers } from './desk-agent.js';
import { livePage } from './live-page.js';
import { refundsPage } from './refunds-page.js';

const desk = createDeskClient();
const refresh = livePage(desk, desk.account, refundsPage);
const options = await deskOptions(desk).catch(() => undefined);

if (options) {
  await mountAssistant({
    heading: 'Refund desk',
    placeholder: 'Ask for a refund or an exchange',
    starters: Object.values(deskStarters),
    options,
    prepare(chat) {
      const withdraw = withdrawLeftovers(desk);
      chat.addEventListener('agent-tool-end', refresh);
      chat.addEventListener('agent-run-end', (event) =>
        withdraw((event as AgentChatEventMap['agent-run-end']).detail).then(refresh),
      );
    },
  });
} else showNotice('The assistant could not start.', 'Reload the page to try again.');
