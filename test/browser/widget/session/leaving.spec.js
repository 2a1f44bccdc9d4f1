import { chatOn, expect, test } from '../../support/fixtures.js';
import { call } from '../../support/plans.js';

const refund = (amount) => call('refundOrder', { orderId: 'A-1041', amount });

test('New chat in a second tab asks first, and the first tab is shown the new chat’s approval', async ({
  chat,
  site,
  context,
}) => {
  site.provider.script([refund(49), refund(20), 'Refunded.']);
  await chat.open();
  await chat.say('Refund the lamp');
  const other = chatOn(await context.newPage(), site);
  await other.open();
  await expect(other.card).toBeVisible();
  await other.button('New chat').click();
  await expect(other.element).toContainText('stops it, wherever it is running');
  await expect(other.button('Cancel')).toBeFocused();
  await other.button('Cancel').press('Escape');
  await expect(other.button('New chat')).toBeFocused();
  await expect(chat.button('Approve')).toBeVisible();

  await other.button('New chat').click();
  await other.button('Stop and start new').click();
  await expect(other.element).toContainText('How can I help?');
  await other.say('Refund part of it');
  await expect(chat.element).toContainText('Another conversation needs your answer.');
  await chat.button('Open it').click();
  await chat.button('Approve').click();
  await expect(other.log).toContainText('Refunded.');
  await expect(chat.element).not.toContainText('Another conversation');
  expect(site.backend.calls).toMatchObject([{ args: { amount: 20 } }]);
});

test('a chat whose request is with a supervisor says so before it is left or deleted', async ({
  chat,
  site,
  page,
}) => {
  site.provider.script([call('refundSofa')]);
  await chat.open('/desk');
  await chat.element.evaluate((element) => {
    element.registerTool({
      name: 'refundSofa',
      description: 'Refunds it.',
      needsApproval: 'outside',
      execute() {},
    });
  });
  await chat.say('Refund the sofa');
  await expect(chat.card).toBeVisible();
  await chat.button('New chat').click();
  await expect(chat.element).toContainText('Starting a new chat withdraws it.');
  await chat.button('Cancel').click();

  // The page's own code starts another, and a reload opens that one.
  await chat.element.evaluate((element) => element.agent.newSession().then(() => {}));
  await page.reload();
  await expect(chat.element).toContainText('Another conversation is waiting for approval.');
  await chat.element.evaluate(({ agent, options }) => {
    window.withdrawn = [];
    agent.configure({
      approver: { ...options.approver, cancel: ({ tool }) => window.withdrawn.push(tool) },
    });
  });
  await chat.button('History').click();
  await expect(chat.element.getByRole('button', { name: /^Refund the sofa/ })).toContainText(
    'Waiting for approval',
  );
  await chat.button('Delete “Refund the sofa”').click();
  await chat.button('Withdraw and delete').click();
  await expect(chat.element).toContainText('Your conversations will appear here.');
  expect(await page.evaluate(() => window.withdrawn)).toEqual(['refundSofa']);
  await chat.button('Back').click();
  await expect(chat.element).not.toContainText('Another conversation');
});
