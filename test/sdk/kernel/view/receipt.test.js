import { defineWorkflow, memoryJournal, ToolError } from 'agent-chat';
import { describe, expect, test, vi } from 'vitest';
import {
  call,
  callsOf,
  deferred,
  never,
  pending,
  plan,
  planOf,
  revise,
  start,
  tool,
  when,
} from '../../support.js';

const refunds = (execute, more) =>
  tool('refund', 'write', execute, { describe: ({ id }) => `Refund ${id}`, ...more });
const ids = ['A', 'B', 'C'];
const forms = [
  ['a script', plan("for (const id of ['A', 'B', 'C']) await refund({ id });")],
  ['one reply', { calls: ids.map((id) => ({ name: 'refund', args: { id } })) }],
];
const lines = ({ receipt }) =>
  Object.values(receipt).map((items) => items.map(({ summary, outcome }) => `${summary}: ${outcome}`));
const told = (model) =>
  model.requests
    .at(-1)
    .messages.map(({ content }) => content)
    .join('\n');
const called = (made, times) => expect.poll(() => made.calls.length).toBe(times);

describe.each(forms)('three writes in %s', (_, reply) => {
  test('are each named when the second fails, to the visitor and to the model', async () => {
    const refund = refunds(({ id }) => (id === 'B' ? Promise.reject(new ToolError('Too late.')) : 'ok'));
    const { session, model, reopen } = await start([reply, 'Done.'], { tools: [refund] });
    const run = await session.send('Refund them');
    expect(lines(run)).toEqual([['Refund A: done'], ['Refund B: failed', 'Refund C: not-run'], []]);
    expect(run.receipt.notChanged[0].error.message).toBe('Too late.');
    expect(told(model)).toContain(
      'Changed: "Refund A"\nNot changed: "Refund B" (failed), "Refund C" (not run)',
    );
    expect((await reopen({ tools: [] })).session.state.runs[0].receipt).toEqual(run.receipt);
  });

  test('are settled by an outcome that comes after Stop', async () => {
    const late = deferred();
    const refund = refunds(({ id }) => (id === 'B' ? late.promise : 'ok'));
    const { session, model } = await start([reply, 'Hello.'], { tools: [refund] });
    const running = session.send('Refund them');
    await called(refund, 2);
    await session.stop();
    expect(lines(await running)).toEqual([['Refund A: done'], ['Refund C: not-run'], ['Refund B: unknown']]);

    late.resolve('ok');
    await when(session, ({ runs }) => !runs[0].receipt.unknown.length);
    expect(lines(session.state.runs[0])[0]).toEqual(['Refund A: done', 'Refund B: done']);
    await session.send('What happened?');
    expect(told(model)).toContain('Changed: "Refund A", "Refund B"\nNot changed: "Refund C" (not run)');
  });
});

test('a write behind a read that fails is named in its own words', async () => {
  const look = tool('look', 'read', () => Promise.reject(new ToolError('No such order.')));
  const reply = { calls: [{ name: 'look' }, { name: 'refund', args: { id: 'A' } }] };
  const { session } = await start([reply, 'Done.'], { tools: [look, refunds()] });
  expect(lines(await session.send('Refund'))[1]).toEqual(['Refund A: not-run']);
});

test('a run that only reads has no receipt', async () => {
  const { session } = await start([call('look'), 'Done.'], { tools: [tool('look', 'read')] });
  expect(await session.send('Look')).not.toHaveProperty('receipt');
});

test('a payment is on the receipt when the last model call fails', async () => {
  const { session } = await start([call('refund', { id: 'A' }), { error: { status: 400 } }], {
    tools: [refunds()],
  });
  const run = await session.send('Refund');
  expect([run.status, lines(run)]).toEqual(['failed', [['Refund A: done'], [], []]]);
});

test('reconcile settles a write whose request Stop cut off', async () => {
  const aborts = (_, { signal }) => new Promise((_, reject) => signal.addEventListener('abort', reject));
  const reconcile = vi.fn(() => ({ status: 'done' })).mockReturnValueOnce({ status: 'not-done' });
  const refund = refunds(aborts, { reconcile });
  const { session } = await start([call('refund', { id: 'A' })], { tools: [refund] });
  session.send('Refund');
  await called(refund, 1);
  await session.stop();
  await expect.poll(() => lines(session.state.runs[0])).toEqual([['Refund A: done'], [], []]);
});

test('reconcile also settles a write of a run that failed', async () => {
  const refund = refunds(never, { timeoutMs: 5, reconcile: () => ({ status: 'done' }) });
  const { session } = await start([call('refund', { id: 'A' }), { error: { status: 400 } }], {
    tools: [refund],
  });
  expect((await session.send('Refund')).status).toBe('failed');
  await expect.poll(() => lines(session.state.runs[0])).toEqual([['Refund A: done'], [], []]);
});

test.each([
  ['happened', ['Refund A: done'], ['Refund A: done-earlier']],
  ['run-again', ['Refund A: not-run'], ['Refund A: done']],
])('a later request settles an earlier receipt: %s', async (choice, first, second) => {
  const refund = refunds(vi.fn(() => 'ok').mockRejectedValueOnce(new Error('Lost')));
  const asks = call('refund', { id: 'A' });
  const { session } = await start([asks, 'Unsure.', asks, 'Done.'], { tools: [refund] });
  await session.send('Refund');
  const running = session.send('Again');
  await session.respond((await pending(session, 'unknown-outcome')).id, choice);
  await running;
  expect(session.state.runs.map((run) => lines(run).flat())).toEqual([first, second]);
});

test('a write that a revision makes good is listed once', async () => {
  const refund = refunds(
    vi
      .fn(() => 'ok')
      .mockResolvedValueOnce('ok')
      .mockRejectedValueOnce(new ToolError('Busy.')),
  );
  const script = "for (const id of ['A', 'B']) await refund({ id });";
  const { session } = await start([plan(script), revise(script), 'Done.'], { tools: [refund] });
  const running = session.send('Refund');
  await session.approve((await pending(session)).id);
  expect(lines(await running)).toEqual([['Refund A: done', 'Refund B: done'], [], []]);
});

test('a step that the script never reached is listed by its title', async () => {
  const script = [
    "const done = await refund({ id: 'A' });",
    '// Tell the team',
    'if (done.ok) await mail({});',
  ];
  const tools = [refunds(() => Promise.reject(new ToolError('No.'))), tool('mail', 'write')];
  const { session } = await start([plan(...script), 'Done.'], { tools });
  expect(lines(await session.send('Refund'))[1]).toEqual(['Refund A: failed', 'Tell the team: not-run']);
});

test('a workflow lists its writes, or the approval that was refused', async () => {
  const steps = [
    { name: 'agree', approve: ({ input }) => `Pay ${input.id}` },
    { name: 'pay', describe: ({ input }) => `Paid out ${input.id}`, execute: () => 'ok' },
  ];
  const desk = defineWorkflow({ name: 'desk', description: 'Pays.', steps });
  const { session } = await start([call('desk', { id: 'A' }), 'No.', call('desk', { id: 'B' }), 'Yes.'], {
    tools: [desk],
  });
  for (const [choice, listed] of [
    ['deny', 'Pay A: denied'],
    ['approve', 'Paid out B: done'],
  ]) {
    const running = session.send('Pay');
    await session.respond((await pending(session)).id, choice);
    expect(lines(await running).flat()).toEqual([listed]);
  }
});

test('a write that was sent is unknown beside Resume or Discard', async () => {
  const refund = refunds(never);
  const first = await start([forms[0][1]], { tools: [refund], recovery: { oldAfterMs: 0 } });
  first.session.send('Refund');
  await called(refund, 1);
  const { session } = await first.reopen();
  await pending(session, 'resume');
  expect(lines(session.state.runs[0])).toEqual([
    [],
    ['Refund B: not-run', 'Refund C: not-run'],
    ['Refund A: unknown'],
  ]);
  expect(planOf(session).steps[0].status).toBe('unknown');
});

test('a write that succeeded while storage is full is shown as done', async () => {
  const sound = memoryJournal();
  const refund = refunds();
  const full = () => Promise.reject(new DOMException('Full', 'QuotaExceededError'));
  const journal = { ...sound, append: (...args) => (refund.calls.length ? full() : sound.append(...args)) };
  const { session } = await start([call('refund', { id: 'A' }), 'Done.'], { tools: [refund], journal });
  const run = await session.send('Refund');
  expect([run.error.fields, lines(run)[0], callsOf(session)[0].status]).toEqual([
    { reason: 'full' },
    ['Refund A: done'],
    'succeeded',
  ]);
});

test.each(forms)('a card in %s says what a refusal also stops', async (_, reply) => {
  const { session } = await start([reply, 'Done.'], {
    tools: [refunds(undefined, { needsApproval: ({ id }) => id === 'A' })],
  });
  session.send('Refund');
  expect(await pending(session)).toMatchObject({ summary: 'Refund A', alsoStops: ['Refund B', 'Refund C'] });
});
