import { expect, test } from 'vitest';
import { lastResult, pending, plan, planOf, revise, start, statuses, tool } from '../../support.js';

const lines = [
  'const ids = await list({});',
  'for (const id of ids) await mail({ id });',
  'await save({ count: ids.length });',
];

async function open(script, options) {
  const tools = {
    list: tool('list', 'read', () => [1, 2]),
    mail: tool('mail', 'write'),
    save: tool('save', 'write'),
  };
  const all = Object.values(tools);
  const opened = await start(script, { tools: all, reviewPlans: true, limits: { rounds: 1 }, ...options });
  const running = opened.session.send('Go');
  const card = await pending(opened.session, 'plan-review');
  expect([card.plan.total, all.flatMap(({ calls }) => calls)]).toEqual([3, []]);
  return { ...opened, ...tools, running, card };
}

test('only a step whose result is unused can be removed', async () => {
  const { session, card } = await open([plan(...lines)]);
  expect(card.plan.steps.map(({ removable }) => removable)).toEqual([false, true, true]);
  for (const remove of [['s9'], ['s1'], ['s2', 's1']])
    await expect(session.respond(card.id, { choice: 'approve', remove })).rejects.toThrow(/remov/);
  expect(session.state.pending).toEqual([card]);
});

test('the rest runs without a removed step, also after a reload, and the model hears of it', async () => {
  const { reopen, card, mail, save } = await open([plan(...lines), 'Done.']);
  const { session, model } = await reopen();
  await session.respond(card.id, { choice: 'approve', remove: ['s2'] });
  await session.resume();
  expect([statuses(session), mail.calls, save.calls]).toEqual([
    ['succeeded', 'denied', 'succeeded'],
    [],
    [{ count: 2 }],
  ]);
  expect(lastResult(model).steps[1]).toMatch(/mail: denied.*remov/);
});

test('a wish for changes reaches the model, costs no round, and the new plan is reviewed too', async () => {
  const script = [plan(...lines), { expect: 'Only read', ...plan(lines[0]) }, 'Done.'];
  const { session, running, card } = await open(script);
  await expect(session.respond(card.id, 'change')).rejects.toThrow('needs a reason');
  await session.respond(card.id, { choice: 'change', reason: 'Only read' });
  await session.approve((await pending(session, 'plan-review')).id);
  expect((await running).usage.toolCalls).toBe(1);
  expect(planOf(session)).toMatchObject({ done: 1, total: 1 });
});

test('a revision is no way round the removal of a step', async () => {
  const { session, running, card, mail } = await open([
    plan(...lines),
    revise('await mail({ id: 1 });'),
    'Done.',
  ]);
  await session.respond(card.id, { choice: 'approve', remove: ['s2'] });
  await session.deny((await pending(session, 'plan-review')).id);
  expect([(await running).status, mail.calls]).toEqual(['completed', []]);
});

test('a refused plan runs nothing', async () => {
  const { session, model, running, card } = await open([plan(...lines), 'Fine.']);
  await session.deny(card.id);
  expect([(await running).usage.toolCalls, lastResult(model).status]).toEqual([0, 'denied']);
});

test("approving a plan does not approve its tools' calls", async () => {
  const mail = tool('mail', 'write', undefined, { needsApproval: true });
  const tools = [tool('list', 'read', () => [1, 2]), mail, tool('save', 'write')];
  const { session, card } = await open([plan(...lines)], { tools });
  await session.approve(card.id);
  expect([(await pending(session)).items.length, mail.calls]).toEqual([2, []]);
});
