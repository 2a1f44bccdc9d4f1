import { defineWorkflow } from 'agent-chat';
import { describe, expect, test, vi } from 'vitest';
import { runWith } from '../features/plans/support.js';
import {
  call,
  called,
  callsOf,
  deferred,
  lastResult,
  never,
  pending,
  plan,
  planOf,
  start,
  tool,
} from '../support.js';

const lostReply = () => Promise.reject(new Error('The reply was lost.'));
const reconciled = { execute: lostReply, reconcile: () => ({ status: 'done' }) };

/** Each plays a script in which `pay` happens and its result is lost, and gives the script as it ended. */
const ways = {
  async 'the visitor says that it happened'(source, tools) {
    const pay = tool('pay', 'write', never);
    const first = await start([plan(source), 'Done.'], { tools: [pay, ...tools] });
    first.session.send('Go');
    await called(pay);
    const { session } = await first.reopen();
    await session.respond((await pending(session, 'unknown-outcome')).id, 'happened');
    await session.resume();
    return planOf(session).scripts[0];
  },
  async 'reconcile gives no result'(source, tools) {
    const pay = tool('pay', 'write', lostReply, reconciled);
    return (await runWith([plan(source), 'Done.'], { tools: [pay, ...tools] })).script;
  },
  async 'it is too large to store'(source, tools) {
    const pay = tool('pay', 'write', () => 'x'.repeat(5_000_001));
    return (await runWith([plan(source), 'Done.'], { tools: [pay, ...tools] })).script;
  },
};

describe.each(Object.entries(ways))('when %s', (_, play) => {
  test.each([
    'if (!(await pay({}))) await next({});',
    'const paid = await pay({}); if (!paid?.ok) await next({});',
    'try { const { id } = await pay({}); await next({ id }); } catch { await next({}); }',
    'const [first = 0] = await pay({}); await next({ first });',
    "await next({ text: 'Your code is ' + (await pay({})) });",
    'await next({ text: JSON.stringify({ paid: await pay({}) }) });',
    'const all = [await pay({})]; return all.filter((one) => one).length;',
  ])('a script that needs the result stops: %s', async (source) => {
    const next = tool('next', 'write');
    const { error } = await play(source, [next]);
    expect([error.code, next.calls]).toEqual(['result_lost', []]);
    expect(error.message).toContain('pay did happen');
  });

  test.each([
    ['const paid = await pay({}); await next({}); return paid;', null],
    ['const { id } = await pay({}); return { id, next: await next({}) };', { id: null, next: 'ok' }],
    ['const [first] = (await pay({})).rows; await next({}); console.log(first);', null],
  ])('a script that only keeps it goes on: %s', async (source, result) => {
    const next = tool('next', 'write');
    expect([await play(source, [next]), next.calls]).toMatchObject([{ status: 'succeeded', result }, [{}]]);
  });
});

test('a write that returns nothing has not lost its result', async () => {
  const tools = [tool('pay', 'write', () => {}), tool('next', 'write')];
  await runWith([plan('await next({ paid: await pay({}) });'), 'Done.'], { tools });
  expect(tools[1].calls).toEqual([{ paid: null }]);
});

test('earlier() does not give the stand-in for a result that was too large', async () => {
  const tools = [tool('pay', 'write', () => 'x'.repeat(5_000_001)), tool('next', 'write')];
  const turns = [call('pay'), plan("await next({ paid: await earlier('r1-1') });"), 'Done.'];
  const { script } = await runWith(turns, { tools });
  expect([script.error.code, tools[1].calls]).toEqual(['result_lost', []]);
});

test('a result that lands late, before the script needs it, is used', async () => {
  const reply = deferred();
  const pay = tool('pay', 'write', () => reply.promise);
  const next = tool('next', 'write');
  const source = plan('const paid = await pay({});', "await askUser('Go on?');", 'await next({ paid });');
  const first = await start([source, 'Done.'], { tools: [pay, next] });
  first.session.send('Go');
  await called(pay);
  const second = await first.reopen();
  await second.session.respond((await pending(second.session, 'unknown-outcome')).id, 'happened');
  const { id } = await pending(second.session, 'question');
  reply.resolve('P-1');
  await expect.poll(() => planOf(second.session).steps[0].calls[0].result).toBe('P-1');
  await second.session.respond(id, 'Yes');
  await second.session.resume();
  expect(next.calls).toEqual([{ paid: 'P-1' }]);
});

describe('in a workflow', () => {
  async function run(steps, more) {
    const all = [{ name: 'pay', ...reconciled }, ...steps].map((step) => ({ needsApproval: false, ...step }));
    const desk = defineWorkflow({ name: 'desk', description: 'The desk.', steps: all, ...more });
    const { session, model } = await start([call('desk'), 'Done.'], { tools: [desk] });
    await session.send('Go');
    return { made: callsOf(session)[0], told: lastResult(model) };
  }

  test.each([
    ['when', { when: ({ results }) => !results.pay }],
    ['args', { args: ({ results }) => ({ text: `Your code is ${results.pay}` }) }],
  ])('a step whose %s reads it does not run', async (_, step) => {
    const execute = vi.fn();
    const { made } = await run([{ name: 'next', execute, ...step }]);
    expect([made.status, made.error.code, execute.mock.calls]).toEqual(['failed', 'result_lost', []]);
  });

  test('a step that is given the whole state can read all but that', async () => {
    const send = vi.fn(() => 'sent');
    const { told } = await run([
      { name: 'first', execute: ({ input }) => send(input) },
      { name: 'second', execute: ({ results }) => send(results.first) },
      { name: 'third', execute: ({ results }) => send(`Your code is ${results.pay}`) },
    ]);
    expect(send.mock.calls).toEqual([[{}], ['sent']]);
    expect(told.error).toContain('pay did happen');
  });

  test.each([
    ['its last step’s', {}],
    ['made from it', { result: ({ results }) => ({ id: results.pay.id }) }],
  ])('a result that is %s is not known either, and it still succeeds', async (_, more) => {
    const { made, told } = await run([], more);
    expect([made.status, made.result]).toEqual(['succeeded', undefined]);
    expect(told.note).toContain('Its result is not known');
  });
});
