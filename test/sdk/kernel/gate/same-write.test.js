import { describe, expect, test, vi } from 'vitest';
import { call, callsOf, deferred, never, pending, plan, revise, start, tool, when } from '../../support.js';

const called = (made, times = 1) => expect.poll(() => made.calls.length).toBe(times);
const schema = (properties, required = []) => ({
  type: 'object',
  properties: { id: { type: 'string' }, ...properties },
  required,
});

/** Answers every approval, and gives the cautions of each. */
function answerAll(session, choice) {
  const cards = new Map();
  session.subscribe(({ pending }) => {
    for (const { id, kind, cautions } of pending) {
      if (kind === 'approval' && !cards.has(id)) session.respond(id, choice);
      cards.set(id, cautions);
    }
  });
  return () => [...cards.values()].flat().join(' ');
}

describe('a write that a later one may have undone is asked about, and not reported as done', () => {
  const set = (on) => `await set({ on: ${on} });`;
  test.each([
    ['three replies', [call('set', { on: true }), call('set', { on: false }), call('set', { on: true })]],
    ['three scripts', [plan(set(true)), revise(set(false)), revise(set(true))]],
    ['two scripts', [plan(set(true)), revise(set(false), set(true))]],
    ['a script that is extended', [plan(set(true), set(false)), revise(set(true))]],
  ])('in %s', async (_, replies) => {
    const made = tool('set', 'write');
    const { session } = await start([...replies, 'Done.'], { tools: [made] });
    const cautions = answerAll(session, 'approve');
    await session.send('Go');
    expect(made.calls.map(({ on }) => on)).toEqual([true, false, true]);
    expect(cautions()).toContain('already done');
  });

  test.each([
    ['remove', { sku: 'lamp' }, 2],
    ['mail', { to: 'team' }, 1],
  ])('after %s(%j), the first runs %i time(s)', async (other, args, times) => {
    const add = tool('add', 'write');
    const adds = call('add', { sku: 'lamp', count: 1 });
    const { session } = await start([adds, call(other, args), adds, 'Done.'], {
      tools: [add, tool(other, 'write')],
    });
    answerAll(session, 'approve');
    await session.send('Go');
    expect(add.calls).toHaveLength(times);
  });

  test('but a whole sequence that is asked for twice is made once', async () => {
    const made = tool('set', 'write');
    const both = { calls: [true, false].map((on) => ({ name: 'set', args: { on } })) };
    const { session } = await start([both, both, 'Done.'], { tools: [made] });
    await session.send('Go');
    expect(made.calls).toHaveLength(2);
  });
});

describe('a write of a message that was replaced', () => {
  const refund = call('refund', { id: 'A' });

  test('is shown as an earlier result, and can be run again', async () => {
    const made = tool('refund', 'write');
    const { session, model } = await start([refund, 'Done.', refund, 'Done.', refund, 'Done.'], {
      tools: [made],
    });
    const second = await session.regenerate((await session.send('Refund')).id);
    expect(second.receipt).toMatchObject({ changed: [], notChanged: [{ outcome: 'done-earlier' }] });

    const third = session.regenerate(second.id, { repeatWrites: true });
    await session.approve((await pending(session)).id);
    expect([(await third).receipt.changed.length, new Set(made.keys).size]).toEqual([1, 2]);
    expect(model.requests[4].messages.at(-1).content).toContain('wants them made again');
  });

  test.each([
    ['write', refund],
    ['write', call('refund', { id: 'A', note: 'In other words' })],
    ['idempotent', refund],
  ])('is asked about in any later message: %s %j', async (effect, again) => {
    const made = tool('refund', effect);
    const { session } = await start([refund, 'Done.', 'Again?', 'Hello.', again, 'No.'], { tools: [made] });
    const cautions = answerAll(session, 'deny');
    await session.edit((await session.send('Refund')).id, 'Something else');
    await session.send('Hi');
    await session.send('Yes');
    expect([made.calls.length, cautions()]).toEqual([1, expect.stringContaining('was replaced')]);
  });

  test('asks if it is idempotent, and keeps its key', async () => {
    const made = tool('refund', 'idempotent');
    const { session } = await start([refund, 'Done.', refund, 'Done.'], { tools: [made] });
    const running = session.regenerate((await session.send('Refund')).id);
    await session.approve((await pending(session)).id);
    await running;
    expect(made.keys).toEqual([made.keys[0], made.keys[0]]);
  });
});

describe('after a deploy', () => {
  async function deploy(execute, changes, again) {
    const before = tool('refund', 'write', execute, { inputSchema: schema({}) });
    const replies = [call('refund', { id: 'A' }), ...(execute ? [] : [never]), again, 'Done.'];
    const first = await start(replies, { tools: [before] });
    first.session.send('Refund');
    await called(before);
    if (!execute) await expect.poll(() => first.model.requests.length).toBe(2);
    const after = tool('refund', 'write', undefined, { inputSchema: schema({}), ...changes });
    return { after, ...(await first.reopen({ tools: [after] })) };
  }
  const withDefault = { inputSchema: schema({ speed: { type: 'string', default: 'slow' } }) };
  const required = { inputSchema: schema({ why: { type: 'string' } }, ['why']) };
  const changed = [
    ['renames its tool', { name: 'repay' }, call('repay', { id: 'A' })],
    ['requires another argument', required, call('refund', { id: 'A', why: 'Broken' })],
  ];

  test.each([{ id: 'A' }, { id: 'A', speed: 'slow' }])(
    'that adds a default, %j is the same write',
    async (args) => {
      const { session, after } = await deploy(undefined, withDefault, call('refund', args));
      await session.resume();
      expect([after.calls, callsOf(session)[1].warning.code]).toEqual([[], 'already_done']);
    },
  );

  test.each(changed)('that %s, a write in flight is settled first', async (_, changes, again) => {
    const { session, after, model } = await deploy(never, changes, again);
    // A tab that is not the run's own, and lacks its tool, offers Resume first.
    if (changes.name) await session.respond((await pending(session, 'resume')).id, 'resume');
    const card = await pending(session, 'unknown-outcome');
    expect([card.summary, model.requests.length]).toEqual(['Refund (id: A)', 1]);
    await session.respond(card.id, 'run-again');
    const { receipt } = await session.resume();
    expect([after.calls.length, receipt.changed.length, receipt.unknown]).toEqual([1, 1, []]);
  });

  test.each(changed)('that %s, a repeat of a finished write asks', async (_, changes, again) => {
    const { session, after } = await deploy(undefined, changes, again);
    expect([(await pending(session)).cautions.join(), after.calls]).toEqual([
      expect.stringContaining('not a repeat'),
      [],
    ]);
  });

  test('reconcile is asked with the arguments that were sent', async () => {
    const reconcile = vi.fn(() => ({ status: 'done', result: 'Paid' }));
    const { session } = await deploy(never, { ...required, reconcile }, 'Done.');
    await session.resume();
    expect([callsOf(session)[0].result, reconcile.mock.calls[0][0]]).toEqual(['Paid', { id: 'A' }]);
  });
});

test.each([1, 2])(
  'a write in other words asks while the last is unknown, in message %i',
  async (messages) => {
    const pay = tool('pay', 'write', () => Promise.reject(new Error('Lost')));
    const replies = [
      call('pay', { note: 'Lamp' }),
      ...(messages > 1 ? ['Unsure.'] : []),
      call('pay', { note: 'A lamp' }),
      'Done.',
    ];
    const { session } = await start(replies, { tools: [pay] });
    const cautions = answerAll(session, 'deny');
    for (let sent = 0; sent < messages; sent++) await session.send('Pay');
    expect([pay.calls.length, cautions()]).toEqual([1, expect.stringContaining('may already have happened')]);
  },
);

test('a late success counts although the clock stepped back', async ({ onTestFinished }) => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const late = deferred();
  const pay = tool('pay', 'write', () => late.promise);
  const askAgain = async () => {
    late.resolve('Paid');
    await when(session, ({ runs }) => runs[0].receipt.changed.length);
    return call('pay');
  };
  const { session } = await start([call('pay'), askAgain, 'Done.'], { tools: [pay] });
  session.send('Pay');
  await called(pay);
  await session.stop();
  const again = session.send('Pay');
  await when(session, ({ runs }) => runs[1]);
  vi.setSystemTime(Date.now() - 2000);
  await again;
  expect(pay.calls).toHaveLength(1);
});
