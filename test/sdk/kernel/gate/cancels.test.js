import { ToolError } from 'agent-chat';
import { describe, expect, test, vi } from 'vitest';
import { call, callsOf, deferred, never, pause, pending, start, tool, when } from '../../support.js';

/** An approver's backend, which keeps the requests that are open. */
function desk(more = {}) {
  const open = new Set();
  const decisions = new Map();
  const approver = {
    send: ({ id }) => open.add(id),
    check: ({ id }) => decisions.get(id),
    cancel: ({ id }) => open.delete(id),
    intervalMs: 5,
  };
  const faulty = Object.entries(more).map(([name, wrap]) => [
    name,
    (request) => wrap(() => approver[name](request)),
  ]);
  return { open, decisions, approver: { ...approver, ...Object.fromEntries(faulty) } };
}
const outside = () => tool('pay', 'write', undefined, { needsApproval: 'outside' });
const isEmpty = (set) => expect.poll(() => set.size).toBe(0);

describe('a request to an approver is cancelled', () => {
  test('after a reload, if it was withdrawn while offline', async () => {
    let isOnline = false;
    const { open, approver } = desk({
      cancel: (cancel) => (isOnline ? cancel() : new Response(null, { status: 503 })),
    });
    const first = await start([call('pay'), 'Withdrawn.'], { tools: [outside()], approver });
    const running = first.session.send('Pay');
    await expect.poll(() => open.size).toBe(1);
    await first.session.respond(first.session.state.pending[0].id, 'withdraw');
    await running;
    expect([open.size, (await first.agent.sessions())[0].activity]).toEqual([1, 'cancelling']);
    first.agent.close();
    isOnline = true;
    const { agent } = await first.openTab();
    await isEmpty(open);
    await expect.poll(async () => (await agent.sessions())[0].activity).toBeUndefined();
  });

  test('again, if its cancel overtook it', async () => {
    const slow = deferred();
    const { open, approver } = desk({ send: (send) => slow.promise.then(send) });
    vi.spyOn(approver, 'cancel');
    const { session } = await start([call('pay'), 'Withdrawn.'], { tools: [outside()], approver });
    session.send('Pay');
    await session.respond((await pending(session, 'outside-approval')).id, 'withdraw');
    await expect.poll(() => approver.cancel.mock.calls.length).toBeGreaterThan(0);
    slow.resolve();
    await slow.promise;
    expect(open.size).toBe(1);
    await isEmpty(open);
  });

  test('if the reply to it was lost, and the visitor moves on', async () => {
    const { open, approver } = desk({ send: (send) => send() && Promise.reject(new Error('Lost')) });
    const { session } = await start([call('pay'), 'Hello.'], { tools: [outside()], approver });
    expect([(await session.send('Pay')).reason, open.size]).toEqual(['approver_failed', 1]);
    await session.send('Hi');
    await isEmpty(open);
  });
});

test.each(['send', 'check'])('a ToolError from an approver’s %s is nobody’s refusal', async (name) => {
  const { approver } = desk({ [name]: () => Promise.reject(new ToolError('It is refunded already.')) });
  const { session } = await start([call('pay'), 'Done.'], { tools: [outside()], approver });
  await session.send('Pay');
  expect(callsOf(session)[0]).toMatchObject({
    status: 'failed',
    error: { message: 'It is refunded already.' },
  });
});

describe('an approved request is paid', () => {
  async function twoRequests(second) {
    const { open, decisions, approver } = desk();
    const pay = outside();
    const script = ({ messages }) => {
      if (messages.at(-1).role === 'tool') return 'Done.';
      return messages.at(-1).content.startsWith('First') ? call('pay', { id: 1 }) : second;
    };
    const { session } = await start(script, { tools: [pay], approver });
    const runs = [session.send('First'), session.send('Second')];
    await when(session, ({ pending }) => pending.length === 2);
    await pause(30);
    for (const id of open) decisions.set(id, { approved: true });
    return { session, runs, pay };
  }

  test('when another is approved at the same moment', async () => {
    const { runs, pay } = await twoRequests(call('pay', { id: 2 }));
    expect(await Promise.all(runs)).toMatchObject([{ status: 'completed' }, { status: 'completed' }]);
    expect(pay.calls).toEqual([{ id: 1 }, { id: 2 }]);
  });

  test('while a later request has a question open, which stays open', async () => {
    const { session, runs, pay } = await twoRequests(call('ask_user', { question: 'Which?' }));
    await runs[0];
    expect([pay.calls.length, session.state.pending]).toMatchObject([1, [{ kind: 'question' }]]);
    await session.send('The lamp');
    expect((await runs[1]).status).toBe('completed');
  });
});

describe('a job that Stop gives up', () => {
  async function stopped(execute, cancel, script = [call('job')]) {
    const job = tool('job', 'write', execute, { cancel });
    const page = await start(script, { tools: [job] });
    page.session.send('Go');
    await expect.poll(() => job.calls.length).toBe(1);
    await page.session.stop();
    return { ...page, job };
  }

  test('is cancelled by the next page, if this one goes first', async () => {
    const cancel = vi.fn().mockImplementationOnce(never);
    const { reopen } = await stopped(never, cancel);
    await expect.poll(() => cancel.mock.calls.length).toBe(1);
    const second = await reopen();
    await expect
      .poll(async () => [cancel.mock.calls.length, (await second.agent.sessions())[0].activity])
      .toEqual([2, undefined]);
    await second.reopen();
    await pause(60);
    expect(cancel).toHaveBeenCalledTimes(2);
  });

  test('is cancelled although its id came only afterwards', async () => {
    const started = deferred();
    const cancelled = [];
    const execute = async (_, { memory }) => memory.set('job', await started.promise).then(never);
    await stopped(execute, (_, { memory }) => cancelled.push(memory.get('job')));
    await expect.poll(() => cancelled).toEqual([undefined]);
    started.resolve(7);
    await expect.poll(() => cancelled).toEqual([undefined, 7]);
  });

  test('starts afresh when it is asked for again, if its cancel says that nothing was done', async () => {
    const execute = vi.fn(() => 'Report').mockImplementationOnce(never);
    const cancel = () => pause(20).then(() => ({ status: 'not-done' }));
    const { session, job } = await stopped(execute, cancel, [call('job'), call('job'), 'Done.']);
    await session.send('Again');
    expect([callsOf(session)[0].result, new Set(job.keys).size]).toEqual(['Report', 2]);
    expect(session.state.runs[0].receipt).toMatchObject({
      unknown: [],
      notChanged: [{ error: { code: 'cancelled' } }],
    });
  });
});
