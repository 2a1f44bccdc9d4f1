import { expect, test } from '../../support/fixtures.js';
import { call, plan, refund, refundPlan } from '../../support/plans.js';
import { stage } from '../../support/staged.js';
import { callOf, planOf, stepOf } from '../../support/work.js';

const findAda = "// Find Ada\nconst ada = await findCustomer({ email: 'ada@example.com' });";
const lookups = plan(
  'Look around',
  `const [, { orders }] = await Promise.all([
    // Find Ada
    findCustomer({ email: 'ada@example.com' }),
    // List her orders
    listOrders({ customerId: 'C-7' }),
  ]);`,
  '// Check stock',
  'for (const { id } of orders) await checkStock({ orderId: id });',
);

test.beforeEach(({ chat }) => chat.open('/desk'));

test('steps appear as the plan streams, and stay in place when it is accepted', async ({ chat, site }) => {
  // The desk's refund has a caution, which is known only once the plan is checked and takes a line.
  await chat.open('/');
  const reply = site.provider.stream();
  site.backend.hold('findCustomer');
  await chat.element.evaluate((element) => {
    element.agent.configure({ checks: [() => new Promise((resolve) => setTimeout(resolve, 100, []))] });
  });
  await chat.say('Refund the lamp');
  const text = JSON.stringify(refundPlan);
  const cut = text.indexOf('// Check stock');
  reply.think('First her orders.');
  reply.write('I will look into it.');
  reply.call(text.slice(0, cut), 'create_plan');
  await expect(chat.step('List her orders')).toBeVisible();
  await expect(chat.step('Check stock')).toBeHidden();
  await expect(chat.progress).toHaveText('Making a plan…');
  await chat.log.getByText('Reasoning').click();

  reply.call(text.slice(cut));
  const row = await chat.step('Tell the team').elementHandle();
  await expect(chat.log.getByText('I will look into it.')).toBeVisible();
  const place = await row.boundingBox();
  reply.end();
  await expect(chat.progress).toHaveText('Step 1 of 5: Find the customer');
  expect(await row.boundingBox()).toEqual(place);
  await expect(chat.log.getByText('First her orders.')).toBeVisible();
});

test('the progress line follows parallel steps and a loop, and opens the plan', async ({ chat, site }) => {
  site.provider.script([lookups, 'All there.']);
  const release = ['findCustomer', 'listOrders', 'checkStock'].map((tool) => site.backend.hold(tool));
  await chat.say('Look around');
  await expect(chat.progress).toHaveText('Steps 1–2 of 3: Find Ada · List her orders');
  await expect(chat.step('Find Ada')).toContainText('In parallel');
  await expect(chat.step('Check stock')).not.toContainText('In parallel');
  await chat.plan.click();
  await expect(chat.step('Find Ada')).toBeHidden();
  release[0]();
  release[1]();
  await expect(chat.progress).toHaveText('Step 3 of 3: Check stock (0 of 2)');
  await chat.progress.press('Enter');
  await expect(chat.plan).toBeFocused();
  await expect(chat.step('Check stock')).toBeInViewport();
  release[2]();
  await expect(chat.progress).toBeHidden();
});

test('the progress line names what a workflow is calling, and who is waited for', async ({ chat, site }) => {
  site.provider.script([call('refundDesk', { orderId: 'A-1041', amount: 49 })]);
  const release = site.backend.hold('checkStock');
  await chat.say('Refund it');
  await expect(chat.progress).toHaveText('Refund desk › Look at the stock');
  await expect(chat.log.getByRole('group', { name: 'Done by “Refund desk”' })).toContainText(
    'Look at the stock',
  );
  release();
  await expect(chat.progress).toHaveText('Needs your approval');
  await chat.progress.click();
  await expect(chat.card).toBeFocused();
});

test('a step that has not started shows what is known of its input, and raw data is there on request', async ({
  chat,
  site,
}) => {
  site.provider.script([
    plan('Refund', findAda, '// Refund the lamp', 'await refundOrder({ orderId: ada.id, amount: 49 });'),
  ]);
  site.backend.hold('findCustomer');
  await chat.say('Refund the lamp');
  await expect(chat.step('Find Ada')).toContainText('Running');
  await chat.step('Refund the lamp').click();
  await expect(chat.log.getByRole('term')).toHaveText(['Amount']);
  await expect(chat.log.getByRole('definition')).toHaveText(['49']);
  await expect(chat.log).toContainText('Any other input is worked out as the plan runs.');
  await chat.log.getByText('Raw data').click();
  await expect(chat.log.getByText('"tool": "refundOrder"')).toBeVisible();
});

test.describe('a finished plan', () => {
  const first = stepOf('s1', 'Find Ada', 'succeeded');
  const running = { status: 'running', parts: [planOf('Help', [first, stepOf('s2', 'Refund', 'running')])] };
  const finished = (last = stepOf('s2', 'Refund', 'succeeded')) => ({
    text: 'That is all.',
    parts: [planOf('Help', [first, last])],
  });

  test('folds to one line, with what went wrong still in view', async ({ chat }) => {
    await stage(chat, [running]);
    await expect(chat.step('Find Ada')).toBeVisible();
    await stage(chat, [finished()]);
    await expect(chat.plan).toContainText('2 of 2 done');
    await expect(chat.log.getByRole('listitem')).toHaveCount(0);

    const error = { code: 'tool_threw', message: 'TypeError: x is undefined' };
    await stage(chat, [finished(stepOf('s2', 'Refund', 'unknown', { error, abandoned: true }))]);
    await expect(chat.log.getByRole('listitem')).toHaveText([
      /Outcome unknown.*may still have gone through/s,
    ]);
    await expect(chat.log).not.toContainText('TypeError');
    await chat.plan.click();
    await expect(chat.log.getByRole('listitem')).toHaveCount(2);
  });

  for (const [how, use] of [
    ['has the focus', (chat) => chat.step('Find Ada').focus()],
    [
      'was looked into',
      (chat) =>
        chat
          .step('Find Ada')
          .click()
          .then(() => chat.field.focus()),
    ],
  ]) {
    test(`stays open if it ${how}`, async ({ chat }) => {
      await stage(chat, [running]);
      await use(chat);
      await stage(chat, [finished()]);
      await expect(chat.log).toContainText('That is all.');
      await expect(chat.step('Refund')).toContainText('Done');
    });
  }
});

test('a fault is put in the visitor’s words, with only the site’s own reason passed on', async ({ chat }) => {
  const failed = (code, message, fields) => ({
    kind: 'call',
    call: callOf(code, 'failed', { error: { code, message, fields } }),
  });
  const parts = [
    failed('unsourced_value', 'Not run: id of someTool is "7". Look it up, or ask the user.'),
    failed('rule_denied', 'For the model.', { reason: 'Not on Sundays.' }),
    failed('tool_error', 'No such <b>order</b>.'),
    failed('constructor', 'For the model.'),
  ];
  await stage(chat, [{ parts }]);
  await expect(chat.log.locator('.fault')).toHaveText([
    'The assistant used a detail that neither you nor the site gave, so this was not run.',
    'This site does not allow this. Not on Sundays.',
    'The site could not do this. No such <b>order</b>.',
    'This could not be done.',
  ]);
});

test.describe('in Chinese', () => {
  const send = (chat) =>
    chat.element.evaluate((element) => {
      element.lang = 'zh-CN';
      element.send('退款');
    });

  test('the agent’s own cautions are translated, and an owner’s are kept', async ({ chat, site }) => {
    site.provider.script([call('wipe')]);
    await chat.element.evaluate((element) => {
      const tags = ['irreversible', 'bulk-delete', 'money', 'outbound'];
      element.registerTool({ name: 'wipe', title: '清空', description: 'Wipe.', tags, execute() {} });
      const rule = { tool: 'wipe', action: 'warn' };
      element.agent.configure({ rules: [rule, { ...rule, message: 'Ours.' }] });
    });
    await send(chat);
    await expect(chat.card.locator('.cautions bdi')).toHaveText([
      '此操作无法撤销。',
      '此操作会一次删除多项内容。',
      '此操作涉及资金变动。',
      '此操作会把数据发送到本网站之外。',
      '请谨慎使用“清空”。',
      'Ours.',
    ]);
  });

  test('the caution about a repeated write is translated', async ({ chat, site }) => {
    site.provider.script([refund(), 'Refunded.', refund('A-1041', 20)]);
    await send(chat);
    await chat.button('批准').click();
    await expect(chat.status).toHaveText('Refunded.');
    await chat.element.evaluate(async ({ agent }) => {
      const session = await agent.session();
      session.regenerate(session.state.runs[0].id);
    });
    await expect(chat.card).toContainText('处理这条消息的先前版本时已做过类似更改');
  });

  test('the caution about a write in a revised plan is translated', async ({ chat, site }) => {
    const tell = (text) => `await notifyTeam({ text: '${text}' });`;
    site.provider.script([
      plan('通知', `const { sent } = ${tell('One')}`, "if (sent) throw new Error('No');"),
      { revise: { script: tell('Two') } },
    ]);
    await send(chat);
    await expect(chat.card).toContainText('此计划已用该工具做过更改，请确认这次不是重复操作。');
  });

  test('the summary at a limit is translated, and keeps what was found', async ({ chat, site }) => {
    site.provider.script([plan('查找', findAda, '// 查订单', 'await listOrders({ customerId: ada.no });')]);
    await chat.configure({ limits: { modelCalls: 1 } });
    await send(chat);
    const answer = chat.log.locator('.answer .blocks');
    await expect(answer).toHaveText(
      /^\s*这个请求.*已完成\s*Find Ada：C-7 · Ada Park\s*未完成\s*查订单\s*查找\s*$/s,
    );
  });
});

test('from right to left, a step’s icon stands under its plan’s', async ({ chat }) => {
  await chat.element.evaluate((element) => element.setAttribute('dir', 'rtl'));
  await stage(chat, [{ status: 'running', parts: [planOf('Refund', [stepOf('s1', 'Look up')])] }]);
  const iconOf = async (row) => (await row.locator('svg').first().boundingBox()).x;
  expect(await iconOf(chat.step('Look up'))).toBe(await iconOf(chat.plan));
});
