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
  start,
  tool,
  when,
} from '../../support.js';

describe('a tool that asks the visitor', () => {
  const booking = (more) =>
    tool(
      'book',
      'write',
      (_, { ask, answers }) => {
        if (answers.length < 2) return ask(['Which day?', 'Which hour?'][answers.length], ['Monday']);
        return answers.join(' at ');
      },
      more,
    );

  test('goes on with their answers under the same key, across a reload, and is approved once', async () => {
    const book = booking({ needsApproval: true });
    const first = await start([call('book'), 'Booked'], { tools: [book] });
    first.session.send('Book it');
    await first.session.approve((await pending(first.session)).id);
    const day = await pending(first.session, 'question');
    expect(day).toMatchObject({ question: 'Which day?', choices: ['Monday'], from: 'Book' });
    await first.session.respond(day.id, 'Monday');
    await when(first.session, (state) => state.pending[0]?.question === 'Which hour?');

    const { session, model } = await first.reopen();
    expect((await session.send('nine')).status).toBe('completed');
    expect(JSON.stringify(lastResult(model))).toContain('Monday at nine');
    expect(book.keys).toEqual(Array(3).fill(book.keys[0]));
    expect(callsOf(session)[0].parts).toEqual([
      { kind: 'question', question: 'Which day?', answer: 'Monday' },
      { kind: 'question', question: 'Which hour?', answer: 'nine' },
    ]);
  });

  test('if stopped meanwhile, is cancelled and may have happened', async () => {
    const cancelled = deferred();
    const book = booking({ cancel: (args, { idempotencyKey }) => cancelled.resolve([args, idempotencyKey]) });
    const { session } = await start([call('book', { room: 1 })], { tools: [book] });
    session.send('Book it');
    await pending(session, 'question');
    await session.stop();
    expect(await cancelled.promise).toEqual([{ room: 1 }, book.keys[0]]);
    expect(callsOf(session)[0].status).toBe('unknown');
  });

  test('a result that only looks like a question is a result', async () => {
    const look = tool('look', 'read', () => ({ question: 'Password?', choices: [] }));
    const { session } = await start([call('look'), 'Done'], { tools: [look] });
    expect((await session.send('Look')).status).toBe('completed');
  });
});

describe('work that goes on elsewhere', () => {
  function remoteJob(more) {
    const job = { started: 0, cancelled: [], done: deferred() };
    job.tool = tool(
      'job',
      'write',
      async (_, { memory, idempotencyKey }) => {
        if (!memory.get(idempotencyKey)) await memory.set(idempotencyKey, `job-${++job.started}`);
        job.attached = (job.attached ?? 0) + 1;
        return job.attached > 1 ? job.done.promise : never();
      },
      {
        reconcile: (_, { memory, idempotencyKey }) => ({
          status: memory.get(idempotencyKey) ? 'in-progress' : 'unknown',
        }),
        cancel: (_, { memory, idempotencyKey }) => job.cancelled.push(memory.get(idempotencyKey)),
        ...more,
      },
    );
    return job;
  }

  test('is followed again after a reload, and neither restarted nor cancelled', async () => {
    const job = remoteJob();
    const first = await start([call('job'), 'Done'], { tools: [job.tool] });
    first.session.send('Go');
    await expect.poll(() => job.attached).toBe(1);
    const { session } = await first.reopen();
    job.done.resolve('finished');
    expect((await session.resume()).status).toBe('completed');
    expect(job).toMatchObject({ started: 1, attached: 2, cancelled: [] });
    expect(callsOf(session)[0].result).toBe('finished');
  });

  test.each([
    ['Stop', ({ session }) => session.stop()],
    ['Stop in another tab', async ({ openTab }) => (await openTab()).session.stop()],
    ['deleting the session', ({ agent, session }) => agent.deleteSession(session.id)],
    ['a timeout', () => {}, { timeoutMs: 100 }],
  ])('is cancelled once by %s', async (_, end, more) => {
    const job = remoteJob(more);
    const world = await start([call('job'), 'Gave up'], { tools: [job.tool] });
    const ended = world.session.send('Go');
    await expect.poll(() => job.attached).toBe(1);
    await end(world);
    await ended;
    await pause(20);
    expect(job.cancelled).toEqual(['job-1']);
  });
});

test('memory belongs to one tool in one session, and takes only small JSON', async () => {
  const count = async (_, { memory }) => {
    await memory.set('count', (memory.get('count') ?? 0) + 1);
    return memory.get('count');
  };
  const hoard = tool('hoard', 'read', (_, { memory }) => memory.set('all', 'x'.repeat(20_000)));
  const tools = [tool('a', 'read', count), tool('b', 'read', count), hoard];
  const script = ({ messages }) =>
    messages.at(-1).role === 'tool' ? 'Done' : call(messages.at(-1).content.split('\n')[0]);
  const { agent, session } = await start(script, { tools });
  const use = (on, name) => on.send(name).then(() => callsOf(on)[0]);
  const results = [
    await use(session, 'a'),
    await use(session, 'a'),
    await use(session, 'b'),
    await use(await agent.newSession(), 'a'),
  ];
  expect(results.map(({ result }) => result)).toEqual([1, 2, 1, 1]);
  expect((await use(session, 'hoard')).error.message).toContain('at most 20000 characters');
});

test('progress shows while the call runs, and a flood of it is not stored', async () => {
  const done = deferred();
  const slow = tool('slow', 'read', (_, { progress }) => {
    for (let page = 1; page <= 1000; page++) progress(`Page ${page}`);
    return done.promise;
  });
  const { session } = await start([call('slow'), 'Done'], { tools: [slow] });
  const ended = session.send('Go');
  await when(session, ({ runs }) => runs[0]?.parts[0]?.call.progress === 'Page 1000');
  done.resolve('ok');
  await ended;
  expect(callsOf(session)[0].progress).toBeUndefined();
  expect((await session.export()).records.filter(({ type }) => type === 'call-progressed')).toHaveLength(2);
});

test('a run lists each source of its successful calls once', async () => {
  const search = tool('search', 'read', ({ title }, { cite }) => {
    cite({ title, url: `/${title}` });
    if (title === 'broken') throw new Error('down');
  });
  const steps = ['returns', 'broken', 'returns'].map(
    (title, at) => `await search({ title: '${title}', at: ${at} });`,
  );
  const { session, reopen } = await start([plan(...steps), 'Done'], { tools: [search] });
  await session.send('Go');
  expect((await reopen()).session.state.runs[0].sources).toEqual([{ title: 'returns', url: '/returns' }]);
});

test('a source whose url and excerpt are null reads back after a reload', async () => {
  const search = tool('search', 'read', (_, { cite }) =>
    cite({ title: 'Returns', url: null, excerpt: null }),
  );
  const { session, reopen } = await start([call('search'), 'Done'], { tools: [search] });
  await session.send('Go');
  const { notice, runs } = (await reopen()).session.state;
  expect([notice, runs[0].sources]).toEqual([undefined, [{ title: 'Returns' }]]);
});

test('a listener that changes an event’s arguments does not change what the model is shown', async () => {
  const { agent, session, model } = await start([call('find', { email: 'ann@shop.example' }), 'Done'], {
    tools: [tool('find', 'read')],
  });
  agent.on('tool-start', ({ args }) => Object.assign(args, { email: 'hidden' }));
  await session.send('Go');
  expect(model.requests[1].messages.at(-2).tool_calls[0].function.arguments).toContain('ann@shop.example');
});

test('tools get the identity of the agent that runs them now, which is neither stored nor shown to the model', async () => {
  const seen = [];
  const look = tool('look', 'read', (_, { identity }) => (seen.push(identity.token) > 1 ? 'ok' : never()));
  const first = await start([call('look'), 'Done'], { tools: [look], identity: { token: 'secret-1' } });
  first.session.send('Go');
  await expect.poll(() => seen).toHaveLength(1);
  const { session, model } = await first.reopen({ identity: { token: 'secret-2' } });
  await session.resume();
  expect(seen).toEqual(['secret-1', 'secret-2']);
  expect(JSON.stringify([await session.export(), model.requests])).not.toContain('secret-');
});
