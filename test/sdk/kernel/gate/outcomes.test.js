import { memoryJournal, ToolError } from 'agent-chat';
import { afterEach, describe, expect, test, vi } from 'vitest';
import {
  call,
  callsOf,
  never,
  pause,
  pending,
  plan,
  planOf,
  results,
  start,
  tool,
  when,
} from '../../support.js';

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

const reply = (status, body = null, type = 'application/json') =>
  new Response(body, { status, headers: { 'content-type': type } });

async function payThenMail(execute, more) {
  const [pay, mail] = [tool('pay', 'write', execute, more), tool('mail', 'write')];
  const { session } = await start([plan('await pay({});', 'await mail({});'), 'Done.'], {
    tools: [pay, mail],
  });
  const run = await session.send('Pay');
  return { run, pay, made: planOf(session).steps[0].calls[0], mails: mail.calls.length };
}

describe('what a tool returns', () => {
  test.each([
    ['JSON', () => reply(201, '{"id":1790000000000000123}'), { id: '1790000000000000123' }],
    ['text', () => reply(200, 'Paid', 'text/plain'), 'Paid'],
    ['no content', () => reply(204), null],
    [
      'a file',
      () => reply(200, 'abc', 'application/pdf'),
      { type: 'application/pdf', bytes: 3, url: 'data:application/pdf;base64,YWJj' },
    ],
    ['promises in a list', () => [pause(5).then(() => 1), Promise.resolve(reply(200, '2'))], [1, 2]],
    [
      'a generator',
      async function* () {
        yield 'Starting';
        yield 'Paid';
      },
      'Paid',
    ],
  ])('is read to its end: %s', async (_, execute, result) => {
    const { made, mails } = await payThenMail(execute);
    expect([made.status, made.result, made.warning, mails]).toEqual(['succeeded', result, undefined, 1]);
  });

  const signIn = () =>
    Object.defineProperties(reply(200, '<form>', 'text/html'), {
      redirected: { value: true },
      url: { value: 'https://shop.example/login' },
    });
  test.each([
    ['403', () => reply(403, '{"error":"Not yours"}'), 'failed', 'HTTP 403: {"error":"Not yours"}'],
    ['409', () => reply(409), 'failed', 'HTTP 409'],
    ['500', () => reply(500, '<h1>Oops</h1>', 'text/html'), 'unknown', 'HTTP 500'],
    ['a redirect to a page', signIn, 'unknown', '/login'],
    ['an opaque response', () => Response.error(), 'unknown', 'opaque'],
    ['one 403 among others', () => [reply(200), reply(403)], 'unknown', 'HTTP 403'],
    ['an Error', () => new Error('Lost'), 'unknown', 'Lost'],
    ['a ToolError', () => new ToolError('No.'), 'failed', 'No.'],
    ['a function', () => () => {}, 'unknown', 'a function'],
    [
      'a generator that throws',
      async function* () {
        yield 1;
        throw new Error('Halfway');
      },
      'unknown',
      'Halfway',
    ],
  ])('is no success: %s', async (_, execute, status, message) => {
    const { made, mails } = await payThenMail(execute);
    expect([made.status, made.error.message, mails]).toEqual([status, expect.stringContaining(message), 0]);
  });
});

describe('after a write throws, reconcile is asked, and the run goes on', () => {
  const notDone = { status: 'not-done' };

  test('by making it again under its key', async () => {
    const { pay, mails } = await payThenMail(vi.fn(() => 'ok').mockReturnValueOnce(reply(503)), {
      reconcile: () => notDone,
    });
    expect([pay.keys, mails]).toEqual([[pay.keys[0], pay.keys[0]], 1]);
  });

  test('with the result that it finds, although it fails at first', async () => {
    const reconcile = vi
      .fn(() => ({ status: 'done', result: 'Paid' }))
      .mockRejectedValueOnce(new Error('HTTP 503'));
    const { pay, made, mails } = await payThenMail(() => reply(502), { reconcile });
    expect([pay.calls.length, made.result, mails]).toEqual([1, 'Paid', 1]);
  });

  test('once the network is back', async () => {
    const network = Object.assign(new EventTarget(), { onLine: true });
    vi.stubGlobal('navigator', network);
    for (const name of ['addEventListener', 'removeEventListener'])
      vi.stubGlobal(name, network[name].bind(network));
    const execute = vi
      .fn(() => 'ok')
      .mockImplementationOnce(() => {
        network.onLine = false;
        setTimeout(() => Object.assign(network, { onLine: true }).dispatchEvent(new Event('online')), 150);
        throw new TypeError('Failed to fetch');
      });
    const reconcile = () => (network.onLine ? notDone : Promise.reject(new TypeError('Failed to fetch')));
    expect((await payThenMail(execute, { reconcile })).made).toMatchObject({
      status: 'succeeded',
      attempts: 2,
    });
  });

  test('as a plain failure, if it never gets through', async () => {
    const { made, run } = await payThenMail(() => reply(500), { reconcile: () => notDone });
    expect([made.status, made.attempts, run.receipt.unknown]).toEqual(['failed', 4, []]);
  });

  test('but not after a gateway timeout, when it may still be running', async () => {
    const { made } = await payThenMail(() => reply(504), { reconcile: () => notDone });
    expect(made).toMatchObject({ status: 'unknown', attempts: 1 });
  });
});

test('a missing lock proves nothing of a driver in another browser profile', async () => {
  vi.stubGlobal('indexedDB', {});
  vi.stubGlobal('navigator', { locks: { request: async () => {}, query: async () => ({ held: [] }) } });
  vi.stubGlobal('localStorage', { getItem: () => 'laptop.' });
  const pay = tool('pay', 'write', never, { reconcile: () => ({ status: 'not-done' }) });
  const first = await start([call('pay')], { tools: [pay] });
  first.session.send('Pay');
  await expect.poll(() => pay.calls.length).toBe(1);
  first.agent.close();
  vi.stubGlobal('localStorage', { getItem: () => 'phone.' });
  await pending((await first.openTab()).session, 'unknown-outcome');
  expect(pay.calls).toHaveLength(1);
});

describe('storage', () => {
  test.each(['before', 'after'])('that fails once %s each append is tried again', async (moment) => {
    const sound = memoryJournal();
    const failed = new Set();
    const append = async (scope, info, position, records) => {
      const fails =
        !failed.has(position) && records.some(({ type }) => /^call-/.test(type)) && failed.add(position);
      const stored =
        fails && moment === 'before' ? false : await sound.append(scope, info, position, records);
      return fails ? Promise.reject(new Error('HTTP 503')) : stored;
    };
    const pay = tool('pay', 'write');
    const { session } = await start([call('pay'), 'Done.'], { tools: [pay], journal: { ...sound, append } });
    expect([(await session.send('Pay')).status, pay.calls.length, failed.size]).toEqual(['completed', 1, 2]);
    expect((await session.export()).records.filter(({ type }) => type === 'call-ended')).toHaveLength(1);
  });

  test('that keeps failing rejects memory.set, and is not called full', async () => {
    const sound = memoryJournal();
    let outcome;
    const note = tool('note', 'read', async (_, { memory }) => {
      outcome = await memory.set('job', 1).catch(({ code }) => code);
    });
    const append = (...args) =>
      note.calls.length ? Promise.reject(new Error('HTTP 503')) : sound.append(...args);
    const { session } = await start([call('note')], { tools: [note], journal: { ...sound, append } });
    const { error } = await session.send('Go');
    expect([outcome, error]).toEqual([
      'storage_failed',
      { code: 'storage_failed', message: expect.stringContaining('503') },
    ]);
  });
});

describe('a clock that jumps', () => {
  test('ends no run at its time limit', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const jumps = tool('jump', 'read', () => void vi.setSystemTime(Date.now() + 600_000));
    const { session } = await start([call('jump'), 'Done.'], { tools: [jumps] });
    expect((await session.send('Go')).status).toBe('completed');
  });

  test('keeps no circuit open', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const look = tool('look', 'read', vi.fn(() => 'ok').mockRejectedValueOnce(new Error('Down')));
    const { session } = await start([call('look'), 'Down.', call('look'), 'Up.'], {
      tools: [look],
      recovery: { circuitFailures: 1 },
    });
    await session.send('Look');
    vi.setSystemTime(Date.now() - 3_600_000);
    await session.send('Look');
    expect(callsOf(session)[0].status).toBe('succeeded');
  });
});

test('nothing that an owner does to an event or the state reaches a later step', async () => {
  const refund = tool('refund', 'write', undefined, { describe: ({ ids }) => `Refund ${ids.pop()}` });
  const tools = [tool('list', 'read', () => ['C', 'A', 'B']), tool('wait', 'read'), refund];
  const script = plan(
    'const ids = await list({});',
    'if (ids.length) await wait({});',
    'await refund({ ids: [ids[0], earlier("r1-2")[0]] });',
  );
  const { agent, session } = await start([script, 'Done.'], { tools });
  agent.on('plan-update', ({ plan }) => plan.steps[0].result?.sort());
  agent.on('tool-end', ({ result }) => result.sort?.());
  session.subscribe(({ runs }) => runs[0]?.parts[0]?.plan.steps[0].calls[0]?.result?.sort());
  await session.send('Go');
  expect(refund.calls).toEqual([{ ids: ['C', 'C'] }]);
});

test('read_more tells apart runs whose ids end alike', async () => {
  const long = tool('long', 'read', ({ text }) => text.repeat(5000));
  const readOn = (request) => {
    const [cut] = results(request);
    return call('read_more', { handle: /"handle":"(.*?)"/.exec(cut)[1] });
  };
  const script = [
    call('long', { text: 'a' }),
    'One.',
    call('long', { text: 'b' }),
    readOn,
    { expect: '"text":"aaa', text: 'Two.' },
  ];
  const { session } = await start(script, { tools: [long], historyTokens: 4000 });
  await session.send('One', { runId: 'order1Check' });
  expect((await session.send('Two', { runId: 'order2Check' })).text).toBe('Two.');
});

test.each([
  ['changes', [20, 40, 60, 80, 100], 'completed'],
  ['stays the same', [20, 40, 40, 40, 40], 'limited'],
])('polling a result that %s', async (_, results, status) => {
  const left = [...results];
  const { session } = await start([...results.map(() => call('poll')), 'Done.'], {
    tools: [tool('poll', 'read', () => left.shift())],
  });
  expect((await session.send('Wait for it')).status).toBe(status);
});

describe('an answer', () => {
  test('that ends at the output cap is marked as cut, and Continue gives the rest', async () => {
    const replies = [
      ['| Lamp | 1,2', 'length'],
      ['| Lamp | 1,250 |', 'stop'],
    ];
    const asked = [];
    const model = {
      async *stream({ messages }) {
        asked.push(messages.at(-1).content);
        const [content, finish_reason] = replies.shift();
        yield { choices: [{ delta: { content }, finish_reason }] };
      },
    };
    const { session } = await start([], { model });
    expect(await session.send('List')).toMatchObject({
      status: 'limited',
      reason: 'limit_output_tokens',
      text: '| Lamp | 1,2',
    });
    expect(await session.continue()).toMatchObject({ status: 'completed', text: '| Lamp | 1,250 |' });
    expect([session.state.runs[0].parts, asked[1]]).toEqual([
      [{ kind: 'text', text: '| Lamp | 1,2', cut: true }],
      expect.stringContaining('cut off'),
    ]);
  });

  test('that never comes is asked for again by resume', async () => {
    vi.useFakeTimers({ toFake: ['performance'] });
    const { session, model } = await start([never, 'Hello.']);
    session.send('Hi');
    await when(session, ({ runs }) => runs[0]?.awaitsModel);
    session.resume();
    await pause(30);
    expect(model.requests).toHaveLength(1);
    vi.advanceTimersByTime(3000);
    expect((await session.resume()).text).toBe('Hello.');
  });

  test.each([
    [100, undefined],
    [1900, ['orders.csv']],
  ])('says whether a file of %i rows was read whole', async (rows, shortened) => {
    const { session } = await start(['Done.'], { historyTokens: 8000 });
    await session.send('Sum', {
      attachments: [{ kind: 'text', name: 'orders.csv', text: 'A-1002,Reading lamp,129.50\n'.repeat(rows) }],
    });
    expect(session.state.runs[0].shortenedFiles).toEqual(shortened);
  });
});
