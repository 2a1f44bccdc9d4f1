import { expect, test } from 'vitest';
import { plan, planOf, revise, tool } from '../../support.js';
import { refuse, runWith } from './support.js';

const bad = tool('bad', 'read', refuse);
const numbers = ({ calls }) => calls.map(({ n }) => n);

test('a revision is a new script in the same plan, and the steps that it replaced stay in view', async () => {
  const sink = tool('sink', 'write');
  const again = ({ messages }) =>
    revise(`await sink({ got: await earlier('${/handle ([\w-]+)/.exec(messages.at(-1).content)[1]}') });`);
  const source = tool('source', 'read', () => 'value');
  const turns = [plan('await source({});', 'await bad({});', 'await sink({});'), again, 'Done.'];
  const { session } = await runWith(turns, { tools: [source, sink, bad] });

  expect([source.calls.length, sink.calls]).toEqual([1, [{ got: 'value' }]]);
  expect(planOf(session)).toMatchObject({
    goal: 'The goal',
    done: 2,
    total: 2,
    scripts: [{ status: 'failed' }, { status: 'succeeded' }],
  });
  expect(planOf(session).steps.map(({ id, abandoned, revision }) => [id, abandoned, revision])).toEqual([
    ['s1', false, 0],
    ['s2', true, 0],
    ['s3', true, 0],
    ['s4', false, 1],
  ]);
});

test('extending a plan that succeeded costs no round, and may read the same again', async () => {
  const turns = [plan('await a({});'), ...[1, 2, 3].map((n) => revise(`await a({}); return ${n};`)), 'Done.'];
  const { run, session } = await runWith(turns, { tools: [tool('a', 'read')], limits: { rounds: 1 } });
  expect([run.status, planOf(session).done]).toEqual(['completed', 4]);
});

test.each([
  ['a write', {}],
  ['a repeatable write', { repeatable: true }],
])('each earlier success of %s answers one identical call, and one more asks', async (_, more) => {
  const pay = tool('pay', 'write', () => pay.calls.length, more);
  const turns = [
    plan('await pay({ n: 1 });', 'await pay({ n: 1 });', 'await bad({});'),
    revise('return [await pay({ n: 1 }), await pay({ n: 1 }), await pay({ n: 1 })];'),
    'Done.',
  ];
  const { cards, script } = await runWith(turns, { tools: [pay, bad] });
  expect(cards).toMatchObject([
    { items: [{ args: { n: 1 } }], cautions: [expect.stringContaining('repeat')] },
  ]);
  expect([script.result, new Set(pay.keys).size]).toEqual([[1, 2, 3], 3]);
});

test.each([
  ['revise_plan', revise],
  ['create_plan after a failure', plan],
])('a write that %s works out anew asks, and a tool that has not written does not', async (_, again) => {
  let stock = 2;
  const order = tool('order', 'write', ({ n }) => {
    stock += n;
  });
  const note = tool('note', 'write');
  const reorder = 'await order({ n: 10 - (await count({})) / 2 });';
  const turns = [plan(reorder, 'await bad({});'), again('await note({});', reorder), 'Done.'];
  const { cards } = await runWith(
    turns,
    { tools: [tool('count', 'read', () => stock), order, note, bad] },
    () => 'deny',
  );
  expect(cards).toMatchObject([{ tool: 'order', args: { n: 4.5 }, choices: ['approve', 'deny'] }]);
  expect([numbers(order), note.calls]).toEqual([[9], [{}]]);
});

test('an identical idempotent call runs again under its first key, unasked', async () => {
  const open = tool('open', 'idempotent');
  const turns = [plan('await open({ n: 1 });', 'await bad({});'), revise('await open({ n: 1 });'), 'Done.'];
  const { cards } = await runWith(turns, { tools: [open, bad] });
  expect([cards, open.keys]).toEqual([[], [open.keys[0], open.keys[0]]]);
});

test('a write of a script before the last is not repeated either', async () => {
  const pay = tool('pay', 'write');
  const turns = [
    plan('await pay({ n: 1 });', 'await bad({});'),
    revise('await bad({ n: 2 });'),
    revise('await pay({ n: 1 });'),
    'Done.',
  ];
  const { cards, script } = await runWith(turns, { tools: [pay, bad] });
  expect([cards, numbers(pay), script.status]).toEqual([[], [1], 'succeeded']);
});
