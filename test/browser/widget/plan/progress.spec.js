import { expect, test } from '../../support/fixtures.js';
import { call, plan } from '../../support/plans.js';
import { stage } from '../../support/staged.js';

const args = { orderId: 'A-1041', amount: 49 };
const find = call('findCustomer', { email: 'ada@example.com' });

test.beforeEach(({ chat }) => chat.open('/desk'));

for (const [place, reply] of [
  ['called directly', call('refundDesk', args)],
  ['in a plan', plan('Help Ada', `await refundDesk(${JSON.stringify(args)});`)],
  [
    'in a loop',
    plan(
      'Help Ada',
      "const { orders } = await listOrders({ customerId: 'C-7' });",
      'for (const { id } of orders) await refundDesk({ orderId: id, amount: 49 });',
    ),
  ],
]) {
  test(`a workflow ${place} shows its steps as they happen`, async ({ chat, site }) => {
    site.provider.script([reply, 'Refunded.']);
    const releaseStock = site.backend.hold('checkStock');
    site.backend.hold('refundOrder');
    await chat.say('Refund it');
    await expect(chat.step('Look at the stock')).toContainText('Running');
    releaseStock();
    await expect(chat.step('Look at the stock')).toContainText('Done');
    await expect(chat.step('Get agreement')).toContainText('Waiting for you');
    await expect(chat.card.getByRole('heading')).toHaveText('Refund $49 for order A-1041');
    await chat.button('Approve').click();
    await expect(chat.step('Pay it back')).toContainText('Running');
  });
}

test('a draft is shown as being checked, and the critic’s findings can be read', async ({ chat, site }) => {
  let giveVerdict;
  const verdict = new Promise((resolve) => {
    giveVerdict = resolve;
  });
  const passes = JSON.stringify({ verdict: 'pass', feedback: '' });
  site.provider.script([find, 'A first draft.', () => verdict, 'She is C-7.', passes]);
  await chat.configure({ critic: true });
  await chat.say('Find Ada');
  await expect(chat.log).toContainText(/Checking this answer/);
  await expect(chat.log).toContainText('A first draft.');
  await expect(chat.status).toHaveText('Find customer. Done.');
  giveVerdict(JSON.stringify({ verdict: 'fail', feedback: 'It gives <b>no</b> id.' }));
  await expect(chat.status).toHaveText('She is C-7.');
  await expect(chat.log).toContainText('The answer passed a review');
  await expect(chat.log).not.toContainText('Checking this answer');
  await chat.log.getByText('A review found fault').click();
  await expect(chat.log.getByText('It gives <b>no</b> id.')).toBeVisible();
});

test('Continue takes a run on from its limit, repeating nothing', async ({ chat, site }) => {
  site.provider.script([find, 'She is C-7.']);
  await chat.configure({ limits: { modelCalls: 1 } });
  await chat.say('Find Ada');
  await chat.button('Continue').click();
  await expect(chat.status).toHaveText('She is C-7.');
  await expect(chat.log).not.toContainText('reached its limit');
  await expect(chat.log.locator('agent-chat-run')).toHaveCount(1);
  expect(site.backend.counts()).toEqual({ findCustomer: 1 });
});

test('only the latest run offers Continue', async ({ chat }) => {
  await stage(chat, [{ status: 'limited' }, { text: 'Later.' }]);
  await expect(chat.log).toContainText('reached its limit');
  await expect(chat.button('Continue')).toBeHidden();
});

test('cost is shown only where there are prices', async ({ chat, site }) => {
  site.provider.script(['Free.', { text: 'Priced.', tokens: 2100 }]);
  await chat.say('One');
  await expect(chat.status).toHaveText('Free.');
  await expect(chat.log).not.toContainText('Cost');
  await chat.configure({ prices: { currency: 'USD', models: { default: { input: 2, output: 2 } } } });
  await chat.say('Two');
  await expect(chat.log.locator('agent-chat-run').last()).toContainText('Cost: $0.0042');
});

test('cost may be in any unit', async ({ chat }) => {
  const costing = (amount, currency) => ({ usage: { cost: { amount, currency } } });
  await stage(chat, [
    costing(1.5, 'EUR'),
    costing(0, 'USD'),
    costing(12.345, 'credits'),
    costing(0.3, 'JPY'),
  ]);
  await expect(chat.log.getByText('Cost')).toHaveText([
    'Cost: €1.50',
    'Cost: $0.00',
    'Cost: 12.35 credits',
    'Cost: ¥0.3',
  ]);
});

test('each check of a plan is an event, and a plan that stays faulty is explained', async ({
  chat,
  site,
  page,
}) => {
  site.provider.script(() => plan('Help Ada', 'await tools.noSuchTool({});'));
  await page.evaluate(() => {
    window.checks = [];
    document.addEventListener('agent-plan-check', ({ detail }) => window.checks.push(detail));
  });
  await chat.say('Help Ada');
  await expect(chat.log).toContainText('could not work out a sound plan');
  expect((await page.evaluate(() => window.checks))[0]).toMatchObject({
    outcome: 'rejected',
    findings: [{ code: 'unknown_tool' }],
  });

  site.provider.script(['I cannot do that here.']);
  await chat.button('Retry').click();
  await expect(chat.log).toContainText('I cannot do that here.');
});

test('a call that is already awaiting approval speaks to the visitor', async ({ chat }) => {
  const error = { code: 'awaiting_approval', message: 'Words for the model.' };
  const closed = {
    id: 'c1',
    tool: 'refundOrder',
    title: 'Refund',
    args,
    cautions: [],
    status: 'skipped',
    error,
  };
  await stage(chat, [{ parts: [{ kind: 'call', call: closed }] }]);
  await expect(chat.log).toContainText('already waiting for approval');
  await expect(chat.log).not.toContainText(error.message);
});
