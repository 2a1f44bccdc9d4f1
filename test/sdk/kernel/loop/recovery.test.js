import { ToolError } from 'agent-chat';
import { afterEach, describe, expect, test, vi } from 'vitest';
import {
  call,
  called,
  callsOf,
  deferred,
  lastResult,
  never,
  pause,
  pending,
  plan,
  revise,
  start,
  statuses,
  tool,
  when,
} from '../../support.js';

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

const hangsOnce = () => vi.fn(() => 'ok').mockImplementationOnce(never);

/** As in a browser whose Web Locks show that the earlier page is gone. */
function proveEarlierPagesGone() {
  vi.stubGlobal('indexedDB', {});
  vi.stubGlobal('localStorage', { getItem: () => 'profile.' });
  vi.stubGlobal('navigator', { locks: { request: async () => {}, query: async () => ({ held: [] }) } });
}

async function reloadDuring(definition, script = [call(definition.name), 'Done.'], options = {}) {
  const first = await start(script, { tools: [definition], ...options });
  first.session.send('Go');
  await called(definition);
  return first.reopen();
}

describe('after a reload', () => {
  test('a finished session runs nothing', async () => {
    const write = tool('write', 'write');
    const first = await start([call('write'), 'Done.'], { tools: [write] });
    await first.session.send('Go');
    const { session, model } = await first.reopen();
    expect(await session.resume()).toBeUndefined();
    expect([session.state, write.calls.length, model.requests.length]).toEqual([first.session.state, 1, 2]);
  });

  test('a cut model call is issued again, once the tools that it was offered are back', async () => {
    const tools = [tool('a', 'read')];
    const first = await start([never, 'Done.'], { tools });
    first.session.send('Go');
    await expect.poll(() => first.model.requests.length).toBe(1);
    const { agent, session, model } = await first.reopen({ tools: [], recovery: { toolWaitMs: 10_000 } });
    await pause(150);
    agent.registerTool(tools[0]);
    expect(await session.resume()).toMatchObject({ text: 'Done.', usage: { modelCalls: 2 } });
    expect(model.requests[1]).toEqual(model.requests[0]);
  });

  test.each(['read', 'idempotent'])('a cut %s call runs again with the same key', async (effect) => {
    const cut = tool('cut', effect, hangsOnce());
    const { session } = await reloadDuring(cut);
    expect((await session.resume()).status).toBe('completed');
    expect(cut.keys).toEqual([cut.keys[0], cut.keys[0]]);
  });

  test('the same approval is shown, and what had finished stays finished', async () => {
    const [mail, erase] = [tool('mail', 'write'), tool('erase', 'write', undefined, { needsApproval: true })];
    const first = await start([{ calls: [{ name: 'mail' }, { name: 'erase', args: { id: 7 } }] }, 'Done.'], {
      tools: [mail, erase],
    });
    first.session.send('Go');
    const card = await pending(first.session);
    const { session } = await first.reopen();
    expect(session.state.pending).toEqual([card]);
    await session.approve(card.id);
    await session.resume();
    expect([mail.calls, erase.calls]).toEqual([[{}], [{ id: 7 }]]);
  });

  test('a call that is cut again and again is given up', async () => {
    const looping = tool('looping', 'read', never);
    let page = await reloadDuring(looping, undefined, { recovery: { restarts: 2 } });
    for (const times of [2, 3]) page = await called(looping, times).then(() => page.reopen());
    await page.session.resume();
    expect([looping.calls.length, callsOf(page.session)[0].error.code]).toEqual([3, 'too_many_restarts']);
  });
});

describe('a write with no recorded outcome', () => {
  test.each([
    ['happened', 1, 'succeeded'],
    ['run-again', 2, 'succeeded'],
    ['skip', 1, 'unknown'],
  ])('waits for a person: %s', async (choice, times, status) => {
    const pay = tool('pay', 'write', hangsOnce());
    const { session } = await reloadDuring(pay, [call('pay'), call('pay'), 'Done.']);
    const card = await pending(session, 'unknown-outcome');
    expect(pay.calls).toHaveLength(1);
    await expect(session.approve(card.id)).rejects.toThrow('happened, run-again, skip');
    await session.respond(card.id, choice);
    await session.resume();
    expect([pay.calls.length, new Set(pay.keys).size, callsOf(session)[0].status]).toEqual([
      times,
      1,
      status,
    ]);
  });

  test('takes the result from reconcile, which gets the original key', async () => {
    const reconcile = (_, { idempotencyKey }) => ({ status: 'done', result: idempotencyKey });
    const pay = tool('pay', 'write', never, { reconcile });
    const { session, model } = await reloadDuring(pay);
    await session.resume();
    expect([lastResult(model)]).toEqual(pay.keys);
  });

  test('runs again on "not done" if its page is known to be gone, but only so often', async () => {
    proveEarlierPagesGone();
    const pay = tool('pay', 'write', never, { reconcile: () => ({ status: 'not-done' }) });
    const second = await reloadDuring(pay, undefined, { recovery: { restarts: 1 } });
    await called(pay, 2);
    await pending((await second.reopen()).session, 'unknown-outcome');
    expect(pay.keys).toEqual([pay.keys[0], pay.keys[0]]);
  });

  test.each([
    ['says "not done" while the earlier page may still be running it', () => ({ status: 'not-done' })],
    ['does not know', () => ({ status: 'unknown' })],
    ['throws', () => Promise.reject(new Error('Offline'))],
    ['answers nonsense', () => true],
  ])('asks a person if reconcile %s', async (_, reconcile) => {
    const pay = tool('pay', 'write', never, { reconcile });
    await pending((await reloadDuring(pay)).session, 'unknown-outcome');
    expect(pay.calls).toHaveLength(1);
  });

  test('needs no answer once its late outcome arrives', async () => {
    const late = deferred();
    const { session, model } = await reloadDuring(tool('pay', 'write', () => late.promise));
    await pending(session, 'unknown-outcome');
    const running = session.resume();
    late.resolve('receipt');
    await running;
    expect(lastResult(model)).toBe('receipt');
  });
});

describe('a new call id is no way round an unknown outcome', () => {
  const throwsOnce = () => vi.fn(() => 'ok').mockRejectedValueOnce(new Error('Lost'));

  test.each([
    ['a revision', [plan('await pay({});'), revise('await pay({});'), 'Done.'], 1],
    ['a new plan', [plan('await pay({});'), plan('await pay({});'), 'Done.'], 1],
    [
      'a child run',
      [call('pay'), plan("await askModel({ task: 'Pay', tools: ['pay'] });"), call('pay'), 'Paid.', 'Done.'],
      1,
    ],
    ['a later message', [call('pay'), 'Not sure.', call('pay'), 'Done.'], 2],
  ])('in %s', async (_, script, messages) => {
    const pay = tool('pay', 'write', throwsOnce());
    const { session } = await start(script, { tools: [pay] });
    if (messages > 1) await session.send('Pay');
    const running = session.send('Pay');
    const { id } = await pending(session, 'unknown-outcome');
    expect(pay.calls).toHaveLength(1);
    await session.respond(id, 'run-again');
    expect((await running).status).toBe('completed');
    expect(pay.keys).toEqual([pay.keys[0], pay.keys[0]]);
  });

  test('"not done" is trusted after a throw, but not after a timeout', async () => {
    const more = { reconcile: () => ({ status: 'not-done' }), timeoutMs: 200 };
    const script = [call('pay'), call('pay'), 'Done.'];
    const threw = tool('pay', 'write', throwsOnce(), more);
    await (await start(script, { tools: [threw] })).session.send('Pay');
    expect(threw.keys).toEqual([threw.keys[0], threw.keys[0]]);

    const late = deferred();
    const slow = tool('pay', 'write', () => late.promise, more);
    const { session } = await start(script, { tools: [slow] });
    const running = session.send('Pay');
    await pending(session, 'unknown-outcome');
    late.resolve('receipt');
    await running;
    expect([slow.calls.length, callsOf(session).map(({ result }) => result)]).toEqual([
      1,
      ['receipt', 'receipt'],
    ]);
  });

  test('a stopped write that succeeds while the next request is with the model is not run again', async () => {
    const late = deferred();
    const pay = tool('pay', 'write', () => late.promise);
    const askAgain = async () => {
      late.resolve('receipt');
      await when(session, ({ runs }) => runs[0].parts[0].call.result);
      return call('pay');
    };
    const { session } = await start([call('pay'), askAgain, 'Done.'], { tools: [pay] });
    session.send('Pay');
    await called(pay);
    await session.stop();
    await session.send('Try again');
    expect([pay.calls.length, callsOf(session)[0].warning.code]).toEqual([1, 'already_done']);
  });

  test('a late ToolError lifts the doubt', async () => {
    const late = deferred();
    const { session } = await start([call('pay'), 'Not sure.'], {
      tools: [tool('pay', 'write', () => late.promise, { timeoutMs: 5 })],
    });
    await session.send('Pay');
    late.reject(new ToolError('Declined'));
    await expect.poll(() => callsOf(session)[0].status).toBe('failed');
  });
});

describe('an old run does nothing unasked', () => {
  test.each([
    ['resume', 'completed', 2],
    ['discard', 'stopped', 1],
  ])('until the visitor chooses %s', async (choice, status, times) => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const read = tool('read', 'read', hangsOnce());
    const first = await start([call('read'), 'Done.'], { tools: [read] });
    first.session.send('Go');
    await called(read);
    first.agent.close();
    vi.advanceTimersByTime(600_001);
    const second = await first.reopen();
    const card = await pending(second.session, 'resume');
    const { session } = await second.reopen();
    await pause(150);
    expect([session.state.pending, read.calls.length, card.reason]).toEqual([[card], 1, 'old']);
    await session.respond(card.id, choice);
    await when(session, ({ runs }) => runs[0].status === status);
    expect(read.calls).toHaveLength(times);
  });
});

describe('navigation with a router', () => {
  const declared = {
    name: 'there',
    needsApproval: false,
    description: 'On the orders page.',
    page: '/orders',
  };
  const open = (url) => tool('open', 'idempotent', (_, context) => context.navigate(url, 'opened'));
  const script = [plan('await open({});', 'await there({});'), 'Done.'];

  test('lets running calls finish, then waits for the tools of the new page', async () => {
    const log = [];
    const slow = tool('slow', 'read', () => pause(40).then(() => log.push('slow')));
    const navigate = (url) => {
      log.push(url);
      setTimeout(() => agent.registerTool(tool('there', 'write', () => log.push('there'))), 30);
    };
    const lines = ['await slow({});', 'await open({});', 'await there({});'];
    const tools = [slow, { ...open('/orders'), effect: 'read' }, declared];
    const { agent, session, model } = await start([plan(...lines), 'Done.'], {
      tools,
      navigate,
      recovery: { toolWaitMs: 10_000 },
    });
    await session.send('Go');
    expect(log).toEqual(['slow', '/orders', 'there']);
    expect(JSON.stringify(model.requests[0])).toContain('only on the page /orders');
  });

  test('a tool that never comes fails its step, and the review hears where it lives', async () => {
    const { session, model } = await start(script, { tools: [open('/orders'), declared], navigate() {} });
    await session.send('Go');
    expect(statuses(session)).toEqual(['succeeded', 'failed']);
    expect(lastResult(model).error).toContain('it is on /orders');
  });

  test('only a web address can be opened, and data cannot pass for a navigation', async () => {
    const navigate = vi.fn();
    const fake = tool('fake', 'read', () => ({ url: '/orders', result: 1 }));
    const { session } = await start([call('open'), call('fake'), 'Done.'], {
      tools: [open(' JavaScript:alert(1)'), fake],
      navigate,
    });
    await session.send('Go');
    expect(callsOf(session)[0].error.message).toContain('javascript: address');
    expect(navigate).not.toHaveBeenCalled();
  });

  test('a router that throws fails the run by name', async () => {
    const navigate = () => Promise.reject(new Error('No route'));
    const { session } = await start(script, { tools: [open('/orders'), declared], navigate });
    expect((await session.send('Go')).error).toEqual({
      code: 'navigation_failed',
      message: 'Could not open /orders: No route',
    });
  });
});

test('a model request that a reload cuts fails nothing, and the next page asks again', async () => {
  vi.stubGlobal('addEventListener', (type, listener) => type === 'beforeunload' && listener());
  vi.stubGlobal('removeEventListener', () => {});
  const stream = vi.fn(() => {
    throw new TypeError('Failed to fetch');
  });
  const first = await start(['Hello.'], { recovery: { modelRetries: 0 } });
  const leaving = await first.reopen({ model: { stream } });
  leaving.session.send('Hi').catch(() => {});
  await expect.poll(() => stream.mock.calls.length).toBe(1);
  await pause(100);
  const { session } = await leaving.reopen();
  await expect.poll(() => session.state.runs[0]).toMatchObject({ status: 'completed', text: 'Hello.' });
});
