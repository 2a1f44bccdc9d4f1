import { expect } from './fixtures.js';
import { shopPage } from './site.js';

export const commentField = (chat) => chat.element.getByRole('textbox', { name: /^What was wrong/ });
export const reportField = (chat) =>
  chat.element.getByRole('group', { name: 'Report a problem' }).getByRole('textbox');
/** The header's button. A failed run has a second. */
export const reportButton = (chat) => chat.button('Report a problem').first();

/** An answered question, on a page that keeps the events of feedback in `window.heard`. */
export async function answered({ chat, site, page }, attributes = 'reports') {
  site.pages['/'] = shopPage(`endpoint="/api/agent" ${attributes}`);
  site.provider.script(['Order A-2 was refunded on Monday.']);
  await page.addInitScript(() => {
    window.heard = [];
    for (const type of ['agent-feedback', 'agent-report'])
      addEventListener(type, ({ detail }) =>
        window.heard.push([type, detail.rating, detail.comment].filter(Boolean)),
      );
  });
  await chat.open();
  await chat.say('Where is my refund?');
  await expect(chat.button('Bad answer')).toBeVisible();
}
