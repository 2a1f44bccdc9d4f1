import { expect, test } from '../../support/fixtures.js';
import { call } from '../../support/plans.js';

/** Shows the card of one call of `ship`, whose renderer `install` sets in the page. */
async function showCard({ chat, site }, install) {
  site.provider.script([call('ship', { order: 'A-1', boxes: 2 }), 'Shipped.']);
  await chat.open();
  await chat.field.waitFor();
  await chat.element.evaluate((element) => {
    element.registerTool({ name: 'ship', description: 'Ship an order.', execute: (args) => args });
  });
  await chat.element.evaluate(install);
  await chat.say('Ship it');
}

test('a card shows the owner’s node in place of its values, which the renderer cannot change', async ({
  chat,
  site,
}) => {
  await showCard({ chat, site }, (element) => {
    const card = ({ args }) => {
      const node = Object.assign(document.createElement('button'), { textContent: `Track ${args.order}` });
      document.addEventListener('click', () => node.replaceChildren('The page heard'), { once: true });
      args.boxes = 99;
      return node;
    };
    element.renderers = { ship: { card, result: ({ result }) => `${result.boxes} boxes left` } };
  });
  await chat.button('Track A-1').click();
  await expect(chat.button('The page heard')).toBeVisible();
  await expect(chat.card.locator('dt')).toHaveCount(0);
  await chat.button('Approve').click();
  await expect(chat.log).toContainText('2 boxes left');
});

test('a card shows its values if the renderer gives something other than a node', async ({
  chat,
  site,
  page,
}) => {
  const logged = page.waitForEvent('console', (message) => message.text().includes('must return a DOM node'));
  await showCard({ chat, site }, (element) => {
    element.renderers = { ship: { card: async () => new Text('Late') } };
  });
  await expect(chat.card.locator('dd')).toHaveText(['A-1', '2']);
  await logged;
});
