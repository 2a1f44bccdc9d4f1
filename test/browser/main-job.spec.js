import { expect, test } from './support/fixtures.js';
import { plan, refundCounts, refundPlan } from './support/plans.js';

test.beforeEach(async ({ site, chat }) => {
  site.provider.script([{ plan: refundPlan }, 'I refunded **$49** for the lamp.']);
  await chat.open();
});

async function expectFinished({ chat, site }, counts = refundCounts) {
  await expect(chat.log.locator('strong')).toHaveText('$49');
  await expect(chat.log).toContainText('5 of 5 done');
  await expect(chat.button('Stop')).toBeHidden();
  expect(site.backend.counts()).toEqual(counts);
  expect(site.provider.requests).toHaveLength(2);
}

test('a five-step plan whose calls feed each other, with a loop and an approval, takes two model calls', async ({
  chat,
  site,
}) => {
  await chat.say('Refund Ada’s lamp');
  await expect(chat.card.getByRole('heading')).toHaveText('Refund order');
  await expect(chat.card.getByRole('definition')).toHaveText(['A-1041', '49']);
  await expect(chat.log).toContainText('3 of 5 done');
  await expect(chat.step('Check stock for each')).toContainText('2 of 2');
  await expect(chat.step('Refund the lamp')).toContainText('Waiting for you');
  expect(site.backend.counts()).toEqual({ findCustomer: 1, listOrders: 1, checkStock: 2 });

  await chat.button('Approve').click();
  await expectFinished({ chat, site });
  expect(site.backend.calls.slice(-2).map(({ args }) => args)).toEqual([
    { orderId: 'A-1041', amount: 49 },
    { text: 'Refunded A-1041' },
  ]);
  expect(site.provider.requests[0].model).toBe('scripted');
});

test('a reload at the approval shows the same card and repeats nothing', async ({ chat, site, page }) => {
  await chat.say('Refund Ada’s lamp');
  await expect(chat.card).toBeVisible();
  await page.reload();
  await expect(chat.card.getByRole('definition')).toHaveText(['A-1041', '49']);
  await chat.button('Approve').click();
  await expectFinished({ chat, site });

  await page.reload();
  await expectFinished({ chat, site });
});

test('a reload during a read runs only that read again, with the same key', async ({ chat, site, page }) => {
  const release = site.backend.hold('listOrders');
  await chat.say('Refund Ada’s lamp');
  await expect.poll(() => site.backend.counts().listOrders).toBe(1);
  await expect(chat.log).toContainText('1 of 5 done');
  await page.reload();
  release();
  await chat.button('Approve').click();
  await expectFinished({ chat, site }, { ...refundCounts, listOrders: 2 });
  const [first, second] = site.backend.calls.filter(({ tool }) => tool === 'listOrders');
  expect(second.key).toBe(first.key);
});

test('a follow-up question reaches the earlier results, with no call made again', async ({ chat, site }) => {
  await chat.say('Refund Ada’s lamp');
  await chat.button('Approve').click();
  await expectFinished({ chat, site });
  const [, handle] = site.provider.requests[1].messages.at(-1).content.match(/listOrders: .*?handle ([^)]+)/);
  site.provider.script([
    plan('List her orders', `return await earlier('${handle}');`),
    'She also bought a vase.',
  ]);
  await chat.say('What else did she buy?');
  await expect(chat.log).toContainText('She also bought a vase.');
  expect(JSON.stringify(site.provider.requests[3].messages)).toContain('Glass vase');
  expect(site.backend.counts()).toEqual(refundCounts);
});
