import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { call, deferred, pause, pending, plan, tool, when } from '../support.js';
import { cutAt, lost, openNetwork } from './network.js';

afterEach(() => vi.restoreAllMocks());

const told = (session) => when(session, ({ notice }) => notice?.code === 'sync_unreachable');
const recovered = (session) => when(session, ({ notice }) => !notice);
const count = (types, wanted) => types.filter((type) => type === wanted).length;

describe.each(['before', 'after'])('with the connection lost %s the server has', (moment) => {
  const types = [
    'message',
    'model-started',
    'model-replied',
    'batch-added',
    'answered',
    'call-started',
    'call-ended',
    'run-ended',
  ];

  test.each(types)('%s: it says so, waits, and finishes with nothing done twice', async (type) => {
    const { device, stored } = openNetwork();
    const startsStored = [];
    const note = async () => void startsStored.push((await stored())[0].at(-1));
    const tools = [tool('pay', 'write', note, { needsApproval: true }), tool('mail', 'write', note)];
    const own = device([plan('await pay({});', 'await mail({});'), 'Done.'], { tools });
    const session = await own.agent.session();
    cutAt(own, type, moment);
    const result = session.send('Pay');
    pending(session).then(({ id }) => session.approve(id));
    await told(session);
    await when(session, ({ runs }) => runs[0]?.input === 'Pay');
    expect(startsStored).toHaveLength({ 'call-ended': 1, 'run-ended': 2 }[type] ?? 0);
    own.plugIn();

    expect(await result).toMatchObject({ status: 'completed', text: 'Done.', usage: { modelCalls: 2 } });
    await recovered(session);
    expect(startsStored).toEqual(['call-started', 'call-started']);
    expect((await stored()).map((types) => count(types, 'message'))).toEqual([1]);
    expect((await device().agent.session()).state).toEqual(session.state);
  });

  test('the start of a write: Stop shows at once, and the write is never made', async () => {
    const { device } = openNetwork();
    const pay = tool('pay', 'write');
    const own = device([call('pay')], { tools: [pay] });
    const session = await own.agent.session();
    cutAt(own, 'call-started', moment);
    const result = session.send('Pay');
    await told(session);
    await session.stop();
    expect((await result).status).toBe('stopped');
    own.plugIn();
    await when(session, ({ runs, notice }) => !notice && runs[0].parts[0].call.status === 'skipped');
    expect(pay.calls).toEqual([]);
  });

  test('the start of a write: what has changed meanwhile is asked about again', async () => {
    const { device } = openNetwork();
    let price = 10;
    const pay = tool('pay', 'write', () => 'paid', { needsApproval: true, describe: () => `Pay ${price}` });
    const own = device([call('pay')], { tools: [pay] });
    const session = await own.agent.session();
    session.send('Pay');
    cutAt(own, 'call-started', moment);
    await session.approve((await pending(session)).id);
    await told(session);
    price = 500;
    own.plugIn();
    expect([(await pending(session)).summary, pay.calls]).toEqual(['Pay 500', []]);
  });
});

test('the wait for the server is not working time', async () => {
  const own = openNetwork().device(['Hello.'], { limits: { runTimeoutMs: 600_000 } });
  const session = await own.agent.session();
  cutAt(own, 'model-started', 'after');
  const result = session.send('Hi');
  await told(session);
  for (const clock of [Date, performance]) {
    const now = clock.now.bind(clock);
    vi.spyOn(clock, 'now').mockImplementation(() => now() + 3_600_000);
  }
  own.plugIn();
  expect(await result).toMatchObject({ status: 'completed', text: 'Hello.' });
});

test('a conversation that is begun out of reach is kept, while the list says why it cannot be given', async () => {
  const { device } = openNetwork();
  const own = device(['Hello.']);
  await own.agent.session();
  own.unplug();
  const session = await own.agent.newSession();
  const result = session.send('Hi');
  await expect(own.agent.sessions()).rejects.toMatchObject({ code: 'sync_unreachable' });
  expect([session.state.runs[0].input, own.model.requests]).toEqual(['Hi', []]);
  own.plugIn();
  expect((await result).text).toBe('Hello.');
  expect((await device().agent.session(session.id)).state.runs[0].text).toBe('Hello.');
});

test('a new title waits for the server, and holds up no other call', async () => {
  const own = openNetwork().device();
  const { id } = await own.agent.session();
  own.unplug();
  const renamed = own.agent.renameSession(id, 'Later');
  await expect(own.agent.sessions()).rejects.toMatchObject({ code: 'sync_unreachable' });
  own.plugIn();
  await renamed;
  expect(await own.agent.sessions()).toMatchObject([{ title: 'Later' }]);
});

test('a message is on show before a slow server has it, and is stored once', async () => {
  const { device, stored } = openNetwork();
  const own = device(['Hello.']);
  const session = await own.agent.session();
  const slow = deferred();
  own.line = (route, deliver) => (route === 'append' ? slow.promise.then(deliver) : deliver());
  const result = session.send('Hi');
  await when(session, ({ runs }) => runs[0]);
  expect([session.state.notice, own.model.requests]).toEqual([undefined, []]);
  slow.resolve();
  expect((await result).text).toBe('Hello.');
  expect(count((await stored())[0], 'message')).toBe(1);
});

test('Stop holds back a write whose start is still on its way to a slow server', async () => {
  const pay = tool('pay', 'write');
  const own = openNetwork().device([call('pay')], { tools: [pay] });
  const session = await own.agent.session();
  const [sent, slow] = [deferred(), deferred()];
  own.line = (_, deliver, { records = [] }) => {
    if (!records.some(({ type }) => type === 'call-started')) return deliver();
    sent.resolve();
    return slow.promise.then(deliver);
  };
  const result = session.send('Pay');
  await sent.promise;
  session.stop();
  expect((await result).status).toBe('stopped');
  slow.resolve();
  await when(session, ({ runs }) => runs[0].parts[0].call.status === 'skipped');
  expect(pay.calls).toEqual([]);
});

test('past a limit no write starts, and Retry goes on once there is room', async () => {
  const { device } = openNetwork({ limits: { userBytes: 50_000 } });
  const [pay, paying] = [tool('pay', 'write'), call('pay', { note: 'x'.repeat(6000) })];
  const own = device(['Hello.', paying, paying, 'Paid.'], { tools: [pay] });
  const old = await own.agent.session();
  await old.send('x'.repeat(44_000));
  const session = await own.agent.newSession();
  expect(await session.send('Pay')).toMatchObject({ status: 'failed', reason: 'user_storage_full' });
  expect(pay.calls).toEqual([]);
  await own.agent.deleteSession(old.id);
  expect((await session.resume()).text).toBe('Paid.');
  expect(pay.calls).toHaveLength(1);
});

describe.each([1, 2, 3, 4])('two devices on a line that loses and delays requests (seed %i)', (seed) => {
  /** Gives the rows that were paid, once both devices show the same ended run. */
  async function payFourRows(takeoverMs) {
    const { device } = openNetwork();
    const fate = fc.constantFrom(...Array(7).fill('fine'), 'unsent', 'unanswered', 'late');
    const fates = fc.sample(fate, { seed, numRuns: 5000 });
    const line = async (route, deliver) => {
      const fate = route === 'tail' ? 'fine' : fates.pop();
      if (fate === 'fine') return deliver();
      if (fate === 'unanswered') await deliver();
      if (fate === 'late') pause(150).then(deliver);
      return lost();
    };
    const keys = new Set();
    const pay = tool('pay', 'write', (_, { idempotencyKey }) => keys.add(idempotencyKey).size, {
      needsApproval: true,
      reconcile: (_, { idempotencyKey }) => ({ status: keys.has(idempotencyKey) ? 'done' : 'not-done' }),
    });
    const script = ({ messages }) =>
      messages.at(-1).role === 'user' ? plan('for (const n of [1, 2, 3, 4]) await pay({ n });') : 'Done.';
    const devices = [1, 2].map(() => device(script, { tools: [pay], recovery: { takeoverMs } }));
    const sessions = [await devices[0].agent.session(), await devices[1].agent.session()];
    for (const one of devices) one.line = line;
    // Each visitor approves. Nobody answers for an unknown outcome: the device that knows must get through.
    for (const session of sessions) pending(session).then(({ id }) => session.approve(id));
    sessions[0].send('Pay');
    await Promise.all(sessions.map((one) => when(one, ({ runs }) => runs[0]?.status === 'completed')));
    await vi.waitFor(() => expect(sessions[1].state).toEqual(sessions[0].state), 15_000);
    expect(sessions[0].state.runs[0].receipt.changed).toHaveLength(pay.calls.length);
    return pay.calls.map(({ n }) => n);
  }

  test('make each write once', async () => {
    expect(await payFourRows(60_000)).toEqual([1, 2, 3, 4]);
  });

  test('repeat no write while they take the run from each other', async () => {
    const paid = await payFourRows(100);
    // A write whose device lost the run before making it is reported as not made, and halts the batch.
    expect(paid).toEqual([1, 2, 3, 4].slice(0, paid.length));
  });
});
