import { expect } from './fixtures.js';
import { call } from './plans.js';
import { widgetScript } from './site.js';

/** Opens a page whose one tool searches a few documents. */
export async function openHelp({ chat, site }) {
  site.pages['/'] =
    `<agent-chat endpoint="/api/agent"></agent-chat>${widgetScript}<script type="module" src="/pages/knowledge.js"></script>`;
  await chat.open();
}

/** Has the scripted model search and then answer. Gives the list of sources under the answer. */
export async function search({ chat, site }, query, answer = 'You have 30 days to return an order.') {
  site.provider.script([call('searchKnowledge', { query, limit: 10 }), answer]);
  await chat.say('Can I return my order?');
  await expect(chat.log).toContainText(answer);
  return chat.log.getByRole('list', { name: 'Sources' }).last();
}
