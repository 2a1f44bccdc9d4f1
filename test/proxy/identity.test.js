import { createProxy } from 'agent-chat/proxy';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { inProcess, question, refusal, settings } from './harness.js';

afterEach(() => vi.useRealTimers());

const byHeader = (request) => JSON.parse(request.headers.get('x-caller'));
const as = (caller, more) => ({ headers: { 'x-caller': JSON.stringify(caller), ...more } });
const identity = async (options, details) =>
  (await inProcess(options).post({ path: 'identity', body: {}, ...details })).json();

describe('the identity route', () => {
  test('gives each user an id of their own, the same in any replica and under any keys', async () => {
    const callers = [
      { user: 'alice' },
      { user: 'bob' },
      { user: 'alice', tenant: 'acme' },
      { user: 'lice', tenant: 'acmea' },
    ];
    const answers = await Promise.all(callers.map((caller) => identity({ auth: byHeader }, as(caller))));
    expect(new Set(answers.map(({ id }) => id)).size).toBe(4);
    // Stored history is found by this id, so it may never change.
    expect(answers[0]).toEqual({ id: 'aEFcnrpJNOMRzspq8L_MM3fy0jQnv_6P', history: 'user' });
    const token = 'a-key-of-sixteen-characters';
    const byKey = { auth: { apiKeys: [{ key: token, user: 'alice' }] }, upstream: { apiKey: 'rotated' } };
    expect(await identity(byKey, { token })).toEqual(answers[0]);
  });

  test.each([
    ['browser', 'anonymous', null],
    ['tab', byHeader, true],
    ['tab', byHeader, { tenant: 'acme' }],
    ['tab', [byHeader, 'anonymous'], null],
  ])('keeps history to the %s for a caller with no user: case %#', async (history, auth, caller) => {
    expect(await identity({ auth }, as(caller))).toMatchObject({ history });
  });

  test('is never cached, counts against no limit, and is logged only when it refuses', async () => {
    const { post, ask, records } = inProcess({ auth: byHeader, limits: { user: { requestsPerMinute: 1 } } });
    const alice = as({ user: 'alice' });
    for (const _ of [1, 2, 3])
      expect((await post({ path: 'identity', ...alice })).headers.get('cache-control')).toBe('no-store');
    expect(await refusal(post({ path: 'identity', ...as(null) }))).toEqual([401, 'unauthorized']);
    expect(await ask(alice)).toBe(200);
    expect(records.map(({ route, status }) => `${route} ${status}`)).toEqual(['identity 401', 'chat 200']);
  });
});

test('a request that expects another user is refused before it reaches the provider', async () => {
  const { id } = await identity({ auth: byHeader }, as({ user: 'alice' }));
  const { post, ask, calls } = inProcess({ auth: byHeader });
  expect(await refusal(post(as({ user: 'bob' }, { 'agent-chat-user': id })))).toEqual([409, 'user_changed']);
  expect(calls).toEqual([]);
  expect(await ask(as({ user: 'alice' }, { 'agent-chat-user': id }))).toBe(200);
});

test('signed-in users have a total budget by default', async () => {
  const limits = { user: { tokensPerDay: Infinity } };
  const { post } = inProcess({ auth: byHeader, limits, maxOutputTokens: 20_000_000 });
  const statuses = [];
  for (const user of ['a', 'b']) statuses.push((await post(as({ user }))).status);
  expect([statuses, await refusal(post(as({ user: 'c' })))]).toEqual([
    [200, 200],
    [429, 'too_many_streams'],
  ]);
});

describe('uploads that stall', () => {
  /** Each upload sends all but the end of a body of 1,000 bytes, the most allowed. */
  function uploads() {
    const fetch = async () => Response.json({ choices: [{ message: { content: 'Hi' } }] });
    const proxy = createProxy(
      settings({ baseURL: 'http://in-process.invalid', fetch }, { auth: byHeader, maxBodyBytes: 1000 }),
    );
    const bytes = new TextEncoder().encode(JSON.stringify({ ...question, stream: false }).padEnd(1000));
    return async (user) => {
      const upload = {};
      const body = new ReadableStream({
        start(controller) {
          controller.enqueue(bytes);
          upload.finish = () => controller.close() ?? answer;
        },
      });
      const request = new Request('http://in-process.invalid/chat/completions', {
        method: 'POST',
        body,
        duplex: 'half',
        ...as({ user }),
      });
      const answer = proxy(request).then(async (response) => {
        upload.outcome = (await response.json()).error?.code ?? 'answered';
        return upload.outcome;
      });
      await new Promise(setImmediate);
      return upload;
    };
  }

  test('are held only up to one caller’s share, which comes back as they end', async () => {
    const begin = uploads();
    const held = [];
    for (let count = 0; count < 12; count++) held.push(await begin('staller'));
    await expect
      .poll(() => held.map(({ outcome }) => outcome))
      .toEqual([...Array(10), 'too_many_uploads', 'too_many_uploads']);
    expect(await (await begin('other')).finish()).toBe('answered');
    expect([await held[0].finish(), await (await begin('staller')).finish()]).toEqual([
      'answered',
      'answered',
    ]);
  });

  test('give way, oldest first, when many callers fill the proxy', async () => {
    const begin = uploads();
    const held = [];
    for (let count = 0; count < 51; count++) held.push(await begin(`user ${count}`));
    expect(await (await begin('other')).finish()).toBe('answered');
    expect(held.map(({ outcome }) => outcome)).toEqual(['upload_too_slow', 'upload_too_slow', ...Array(49)]);
  });

  test('are dropped after half a minute of silence', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const upload = await uploads()('staller');
    await vi.advanceTimersByTimeAsync(29_000);
    expect(upload.outcome).toBeUndefined();
    await vi.advanceTimersByTimeAsync(1000);
    await expect.poll(() => upload.outcome).toBe('upload_too_slow');
  });
});
