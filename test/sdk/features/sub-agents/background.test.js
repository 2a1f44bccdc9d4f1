import { describe, expect, test } from 'vitest';
import {
  call,
  callsOf,
  deferred,
  lastResult,
  never,
  pause,
  pending,
  plan,
  results,
  start,
  tool,
  when,
} from '../../support.js';
import { aborted, delegate, helper, offered } from './team.js';

const id = 'research-1';
const look = call('await_sub_agent', { id, wait: false });
const wait = call('await_sub_agent', { id });
const cancel = call('cancel_sub_agent', { id });

/** A background sub-agent whose one tool runs until `finish` or its abort. */
function slowResearch(effect = 'read', more = {}) {
  const [started, finished] = [deferred(), deferred()];
  const dig = tool('dig', effect, (_, { signal }) => {
    started.resolve({ signal });
    return finished.promise;
  });
  const research = helper('research', [call('dig'), 'Found gold'], [dig], { background: true, ...more });
  const once = (reply) => () => started.promise.then(() => reply);
  return { research, dig, once, started: started.promise, finish: finished.resolve };
}

describe('a sub-agent in the background', () => {
  test('gives an id at once, lets its caller work on, and is waited for', async () => {
    const { research, once, finish } = slowResearch();
    const { session, model } = await start([delegate('research'), once(look), call('other'), wait, 'Done'], {
      tools: [research, tool('other', 'read', () => void setTimeout(finish, 20))],
    });
    expect((await session.send('Go')).text).toBe('Done');
    expect(offered(model.requests[0])).toEqual(
      expect.arrayContaining(['await_sub_agent', 'cancel_sub_agent']),
    );
    expect(results(model.requests[4])).toEqual([
      { id, status: 'started in the background' },
      { id, status: 'running', callsDone: 0 },
      null,
      { id, status: 'succeeded', result: 'Found gold' },
    ]);
    expect(callsOf(session)).toMatchObject([
      { subAgent: { background: true }, result: 'Found gold' },
      { tool: 'other' },
    ]);
  });

  test('holds back an early answer until the model has its result, across a reload', async () => {
    const { research, once, finish } = slowResearch();
    const first = await start(
      [delegate('research'), once('It is under way'), { text: 'Gold', expect: 'Found gold' }],
      {
        tools: [research],
      },
    );
    first.session.send('Go');
    await when(first.session, (state) => state.runs[0]?.text);
    const { session, model } = await first.reopen();
    expect(session.state.runs[0].status).toBe('running');
    finish();
    await when(session, (state) => state.runs[0].status === 'completed');
    model.assertDone();
    expect(session.state.runs[0]).toMatchObject({
      text: 'Gold',
      parts: [{ kind: 'call' }, { text: 'It is under way' }],
    });
  });

  test('can be polled without the run ending as a repetition', async () => {
    const { research, finish } = slowResearch();
    const last = () => {
      setTimeout(finish, 20);
      return look;
    };
    const { session, model } = await start([delegate('research'), look, look, last, 'Done'], {
      tools: [research],
    });
    expect((await session.send('Go')).status).toBe('completed');
    expect(lastResult(model).result).toBe('Found gold');
  });

  test('when cancelled in mid-write, has its tool aborted and is reported as unknown', async () => {
    const { research, dig, once, started } = slowResearch('write');
    const cancelled = deferred();
    dig.cancel = cancelled.resolve;
    const { session, model } = await start([delegate('research'), once(cancel), 'Stopped it'], {
      tools: [research],
    });
    expect((await session.send('Go')).status).toBe('completed');
    expect((await started).signal.aborted).toBe(true);
    await cancelled.promise;
    expect(lastResult(model)).toMatchObject({
      id,
      status: 'unknown',
      writes: [{ tool: 'dig', status: 'unknown' }],
    });
    expect(research.model.requests).toHaveLength(1);
  });

  test('when cancelled, takes its approval card with it', async () => {
    const { research, dig } = slowResearch('write');
    dig.needsApproval = true;
    const { session, model } = await start(
      [delegate('research'), () => pending(session).then(() => cancel), 'Ok'],
      {
        tools: [research],
      },
    );
    await session.send('Go');
    expect([session.state.pending, dig.calls, lastResult(model).status]).toEqual([[], [], 'skipped']);
  });

  test("at its timeout, has its own child's model stream aborted, and fails alone", async () => {
    const cut = deferred();
    const model = {
      stream: (_, signal) => ({
        [Symbol.asyncIterator]: () => ({ next: () => aborted(signal).then(cut.resolve).then(never) }),
      }),
    };
    const inner = helper('inner', [], [], { model });
    const research = helper('research', [delegate('inner')], [inner], { background: true, timeoutMs: 300 });
    const parent = await start([delegate('research'), wait, 'Too slow'], { tools: [research] });
    expect((await parent.session.send('Go')).status).toBe('completed');
    await cut.promise;
    expect(lastResult(parent.model)).toEqual({
      id,
      status: 'failed',
      error: 'Research did not finish within 0.3 s.',
    });
  });

  test('is not timed while it waits for a person', async () => {
    const { research, dig, finish } = slowResearch('read', { timeoutMs: 400 });
    dig.needsApproval = true;
    finish();
    const { session, model } = await start([delegate('research'), call('other'), wait, 'Done'], {
      tools: [research, tool('other', 'read', () => pause(500))],
    });
    const run = session.send('Go');
    await when(session, (state) => state.runs[0] && callsOf(session)[1]?.status === 'succeeded');
    await session.approve((await pending(session)).id);
    await run;
    expect(lastResult(model).status).toBe('succeeded');
  });

  test('that waits for an outside approver lets a later request go first, and then reports', async () => {
    const { research, dig, finish } = slowResearch('write');
    dig.needsApproval = 'outside';
    finish();
    let decision;
    const sent = [];
    const approver = { send: (request) => sent.push(request), check: () => decision, intervalMs: 5 };
    const { session } = await start(
      [delegate('research'), 'Asked', 'Hello', { text: 'Gold', expect: 'Found gold' }],
      {
        tools: [research],
        approver,
        limits: { concurrency: 1 },
      },
    );
    session.send('Go');
    await pending(session, 'outside-approval');
    expect((await session.send('Hi')).text).toBe('Hello');
    decision = { approved: true };
    await when(session, (state) => state.runs[0].status === 'completed');
    expect([session.state.runs[0].text, sent]).toMatchObject(['Gold', [{ subAgent: 'Research' }]]);
  });

  test('ends with Stop, and the next request hears what became of it', async () => {
    const { research, started } = slowResearch('write');
    const { session, model } = await start([delegate('research'), wait, 'Hello'], { tools: [research] });
    const run = session.send('Go');
    const { signal } = await started;
    await expect.poll(() => model.requests.length).toBe(2);
    await session.stop();
    expect([(await run).status, signal.aborted]).toEqual(['stopped', true]);
    await session.send('Well?');
    expect(results(model.requests.at(-1))[0]).toMatchObject({ status: 'unknown', writes: [{ tool: 'dig' }] });
  });

  test.each([
    ['a limit', call('other'), 'limited'],
    ['a failure', { error: { status: 400 } }, 'failed'],
  ])('does not hold up or outlive a run that ends at %s', async (_, reply, status) => {
    const { research, once, started } = slowResearch();
    const { session } = await start([delegate('research'), once(reply)], {
      tools: [research, tool('other', 'read')],
      limits: { toolCalls: 1 },
    });
    expect((await session.send('Go')).status).toBe(status);
    expect((await started).signal.aborted).toBe(true);
    expect(JSON.stringify(session.state)).not.toContain('"running"');
  });

  test('goes on after Retry from the read that a failure cut short', async () => {
    const { research, dig, once, finish } = slowResearch();
    const { session, model } = await start(
      [delegate('research'), once({ error: { status: 400 } }), wait, 'Done'],
      { tools: [research] },
    );
    await session.send('Go');
    const run = session.resume();
    await expect.poll(() => dig.calls.length).toBe(2);
    finish('gold');
    expect((await run).status).toBe('completed');
    expect([lastResult(research.model), lastResult(model).result]).toEqual(['gold', 'Found gold']);
  });

  test("takes turns with its caller's writes", async () => {
    const { research, once, finish } = slowResearch('write');
    const save = tool('save', 'write');
    const { session } = await start([delegate('research'), once(call('save')), wait, 'Done'], {
      tools: [research, save],
    });
    const run = session.send('Go');
    await when(session, () => session.state.runs[0] && callsOf(session)[1]);
    await pause(20);
    expect(save.calls).toEqual([]);
    finish();
    expect([(await run).status, save.calls.length]).toEqual(['completed', 1]);
  });

  test('is waited for as a step of a plan, and a wrong id is explained', async () => {
    const research = helper('research', ['Found gold'], [], { background: true });
    const { session, model } = await start([plan('return await research({ task: "Dig" });'), wait, 'Done'], {
      tools: [research],
    });
    await session.send('Go');
    expect(results(model.requests[2])).toMatchObject([
      { result: 'Found gold' },
      { error: 'No sub-agent has that id (ids: none).' },
    ]);
  });
});
