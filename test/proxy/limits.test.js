import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { answer, event, inProcess, question, refusal, usage } from './harness.js';

beforeEach(() => vi.useFakeTimers({ now: new Date('2030-01-01T12:00:00Z') }));
afterEach(() => vi.useRealTimers());

/** The token `t1/u1` is user u1 of tenant t1. */
function auth(request) {
  const [tenant, user] = request.headers.get('authorization')?.slice('Bearer '.length).split('/') ?? [];
  return { tenant, user };
}

/** A request then reserves 1,000 tokens and its own bytes. */
const limited = (limits, more) => inProcess({ auth, limits, maxOutputTokens: 1000, ...more });

async function inTurn(ask, details) {
  const statuses = [];
  for (const one of details) statuses.push(await ask(typeof one === 'string' ? { token: one } : one));
  return statuses;
}

describe('request rate', () => {
  test('is counted by user, by tenant and in total, and starts afresh each minute', async () => {
    const rate = (requestsPerMinute) => ({ requestsPerMinute });
    const { ask, post } = limited({ user: rate(1), tenant: rate(2), total: rate(3) });
    const callers = ['t1/u1', 't1/u1', 't1/u1', 't1/u2', 't1/u3', 't2/u1', 't3/u1'];
    expect(await inTurn(ask, callers)).toEqual([200, 429, 429, 200, 429, 200, 429]);

    vi.advanceTimersByTime(45_000);
    const refused = await post({ token: 't1/u1' });
    expect(refused.headers.get('retry-after')).toBe('15');
    expect(await refusal(refused)).toEqual([429, 'rate_limited']);
    vi.advanceTimersByTime(15_000);
    expect(await ask({ token: 't1/u1' })).toBe(200);
  });

  test('a function gives each caller their own allowance', async () => {
    const { ask } = limited({
      user: ({ user }) => ({ requestsPerMinute: user === 'paying' ? Infinity : 0 }),
    });
    expect(await inTurn(ask, ['t/paying', 't/paying', 't/barred'])).toEqual([200, 200, 429]);
  });
});

describe('concurrent streams', () => {
  const oneAtATime = () => limited({ user: { concurrentStreams: 1 } });
  const token = 't1/u1';

  test('a place is held for as long as its stream lives', async () => {
    const { post, ask, calls } = oneAtATime();
    const read = (await post({ token })).text();
    for (const seconds of [0, 29, 2, 45, 100]) {
      await vi.advanceTimersByTimeAsync(seconds * 1000);
      expect(await refusal(post({ token }))).toEqual([429, 'too_many_streams']);
    }
    expect(await ask({ token: 't1/u2' })).toBe(200);
    calls[0].end();
    await read;
    expect(await ask({ token })).toBe(200);
  });

  test.each([
    ['cancels the body', (response) => response.body.cancel()],
    ['aborts', (_, leave) => leave.abort()],
    ['stops reading', () => vi.advanceTimersByTimeAsync(140_000)],
  ])('it is freed when the caller %s', async (_, go) => {
    const { post, ask, records } = oneAtATime();
    const leave = new AbortController();
    await go(await post({ token, signal: leave.signal }), leave);
    await vi.advanceTimersByTimeAsync(0);
    expect(records).toMatchObject([{ status: 499, code: 'abandoned' }]);
    expect(await ask({ token })).toBe(200);
  });
});

describe('token budgets', () => {
  const token = 't1/u1';

  test('parallel requests cannot overspend, and what they did not use comes back', async () => {
    const { post, calls, ask } = limited({ user: { tokensPerDay: 3500 } });
    const responses = await Promise.all(Array.from({ length: 8 }, () => post({ token })));
    expect(calls).toHaveLength(3);
    for (const call of calls) call.end(`${event('Hi')}${usage(10, 5)}data: [DONE]\n\n`);
    await Promise.all(responses.map((response) => response.text()));
    expect(await inTurn(ask, [token, token, token, token])).toEqual([200, 200, 200, 429]);
  });

  test('a spent budget says when it returns, and does', async () => {
    const { post, ask } = limited({ user: { tokensPerDay: 2000 } });
    await ask({ token });
    const refused = await post({ token });
    expect(refused.headers.get('retry-after')).toBe(String(12 * 3600));
    expect(await refusal(refused)).toEqual([429, 'budget_exceeded']);
    vi.advanceTimersByTime(12 * 3600_000);
    expect(await ask({ token })).toBe(200);
  });

  test.each(['user', 'tenant', 'total'])(
    'a %s budget that is short only by open reserves says to try again soon, and is right',
    async (scope) => {
      const { post, ask, calls } = limited({ [scope]: { tokensPerDay: 2000 } });
      const read = (await post({ token })).text();
      await vi.advanceTimersByTimeAsync(200_000);
      const refused = await post({ token });
      expect([refused.headers.get('retry-after'), refused.headers.get('x-should-retry')]).toEqual([
        '5',
        null,
      ]);
      expect(await refusal(refused)).toEqual([429, 'too_many_streams']);
      calls[0].end(usage(10, 5) + answer);
      await read;
      expect(await ask({ token })).toBe(200);
    },
  );

  test('a budget that would be short without the open reserves too is spent', async () => {
    const { post, ask } = limited({ user: { tokensPerDay: 3000 } });
    await ask({ token });
    await post({ token });
    const body = { ...question, messages: [{ role: 'user', content: 'a'.repeat(1200) }] };
    expect(await refusal(post({ token, body }))).toEqual([429, 'budget_exceeded']);
  });

  test('a request that no day could hold names no time, and the owner is told what to raise', async () => {
    const { post, warnings } = limited({ user: { tokensPerDay: 500 } });
    const { headers } = await post({ token });
    expect([headers.get('retry-after'), headers.get('x-should-retry')]).toEqual([null, 'false']);
    expect(warnings).toMatchObject([{ cause: expect.stringContaining('`limits.user.tokensPerDay`') }]);
  });

  test("a call that ends after midnight adds nothing to the new day's budget", async () => {
    vi.setSystemTime(new Date('2030-01-01T23:59:59Z'));
    const { post, ask, calls } = limited({ user: { tokensPerDay: 2000 } });
    const read = (await post({ token })).text();
    await vi.advanceTimersByTimeAsync(2000);
    calls[0].end(usage(1, 1));
    await read;
    expect(await inTurn(ask, [token, token])).toEqual([200, 429]);
  });

  test("one tenant cannot spend another's, even with the same user names", async () => {
    const { ask } = limited({
      user: { tokensPerDay: 2000 },
      tenant: { tokensPerDay: 3000 },
      total: { tokensPerDay: 5000 },
    });
    const callers = ['t1/u1', 't1/u1', 't1/u2', 't1/u3', 't1/u4', 't1/u5', 't2/u1', 't2/u2', 't3/u1'];
    expect(await inTurn(ask, callers)).toEqual([200, 429, 200, 429, 429, 429, 200, 200, 429]);
  });

  async function charged(text, finish = (response) => response.text()) {
    const { post, calls, records } = limited();
    const response = await post({ token });
    calls[0].write(text);
    if (finish.length === 1) calls[0].end('');
    await finish(response, calls[0]);
    await vi.advanceTimersByTimeAsync(0);
    return records[0].chargedTokens;
  }
  const leaveAfterReading = async (response, _call) => {
    const reader = response.body.getReader();
    await reader.read();
    await reader.cancel();
  };

  test('a caller who leaves pays the whole reserve, whatever usage has been reported so far', async () => {
    expect(await charged(event('Hi') + usage(3, 1), leaveAfterReading)).toBeGreaterThan(1000);
    expect(await charged(`${event('Hi')}${usage(3, 1)}data: [DONE]\n\n`, leaveAfterReading)).toBe(4);
  });

  test('a model that writes something like the end of a stream does not settle it', async () => {
    expect(await charged(event('\u2028data: [DONE]'), leaveAfterReading)).toBeGreaterThan(1000);
  });

  test('with no usage reported, every byte read and written counts as a token', async () => {
    const [short, long] = [await charged(answer), await charged(event('你好'.repeat(50)) + usage(0, 0))];
    expect(short).toBeGreaterThan(JSON.stringify(question.messages).length);
    expect(long - short).toBe(300 - 'Hi'.length);
  });

  test('a request that the provider refuses costs nothing', async () => {
    const upstream = { fetch: async () => Response.json({}, { status: 500 }) };
    const { ask } = limited({ user: { tokensPerDay: 2000 } }, { upstream });
    expect(await inTurn(ask, [token, token, token])).toEqual([502, 502, 502]);
  });

  test('a reply that the provider wrote and then refused is paid for', async () => {
    const error = { code: 'tool_use_failed', message: 'Failed to call a function.' };
    const upstream = { fetch: async () => Response.json({ error }, { status: 400 }) };
    const { ask } = limited({ user: { tokensPerDay: 2000 } }, { upstream });
    expect(await inTurn(ask, [token, token])).toEqual([400, 429]);
  });

  test('an image is reserved for as an image, not as its bytes', async () => {
    const content = [
      { type: 'image_url', image_url: { url: `data:image/png;base64,${'A'.repeat(500_000)}` } },
    ];
    const body = { messages: [{ role: 'user', content }] };
    expect(await limited({ user: { tokensPerDay: 7000 } }).ask({ token, body })).toBe(200);
    expect(await limited({ user: { tokensPerDay: 5000 } }).ask({ token, body })).toBe(429);
  });

  test('embeddings spend from the same budget, behind the same guards', async () => {
    const { ask, calls } = limited(
      { user: { tokensPerDay: 2000 } },
      { embeddingModels: { default: 'embedder' } },
    );
    const embed = (body, caller = token) => ask({ path: 'embeddings', body, token: caller });
    expect(await embed({ input: 'lamp' }, '')).toBe(401);
    expect(await embed({ input: 'lamp', model: 'fast' })).toBe(400);
    expect(await embed({ input: Array(257).fill('lamp') })).toBe(400);
    expect(await embed({ input: ['lamp'], user: 'u2' })).toBe(200);
    expect(calls).toMatchObject([{ url: 'http://in-process.invalid/v1/embeddings' }]);
    expect(calls[0].body).toEqual({ model: 'embedder', input: ['lamp'] });
    expect(await ask({ token })).toBe(429);
  });
});

describe('anonymous visitors', () => {
  test('have limits by default, each address its own', async () => {
    const { ask, post } = inProcess();
    const statuses = await inTurn(ask, Array(121).fill({}));
    expect(statuses.indexOf(429)).toBe(120);
    const streams = await inTurn(
      async (one) => (await post(one)).status,
      Array(11).fill({ address: '203.0.113.2' }),
    );
    expect(streams.indexOf(429)).toBe(10);
  });

  test.each([
    ['a forwarded header from a stranger', '203.0.113.1', '198.51.100.1', '203.0.113.1'],
    ['one from the balancer', '10.1.2.3', '198.51.100.1', '198.51.100.1'],
    ['what the visitor put ahead of it', '10.1.2.3', '10.0.0.9, 192.0.2.7, 198.51.100.1', '198.51.100.1'],
    ['two balancers', '::ffff:10.1.2.3', '198.51.100.1:4711, 10.9.9.9', '198.51.100.1'],
    ['nonsense from the balancer', '10.1.2.3', '192.0.2.7, unknown', '10.1.2.3'],
    ['IPv6', '2001:DB8:0:7::1', '', '2001:db8:0:7::/64'],
    ['IPv6 with a port', '10.1.2.3', '[2001:db8::5:6]:443', '2001:db8:0:0::/64'],
  ])('the address, given %s', async (_, address, forwarded, expected) => {
    const { ask, records } = inProcess({ trustedProxies: ['10.0.0.0/8'] });
    await ask({ address, headers: { 'x-forwarded-for': forwarded, 'x-real-ip': '192.0.2.99' } });
    expect(records[0].address).toBe(expected);
  });
});

test("an owner's function that throws something other than an Error fails only its request", async () => {
  const { post, records } = limited({ tenant: () => Promise.reject({ message: 'No plan' }) });
  expect(await refusal(post({ token: 't1/u1' }))).toEqual([500, 'proxy_error']);
  expect(records).toMatchObject([{ code: 'proxy_error' }]);
});

test('a stream that began with a comment and is never read gives up its place', async () => {
  const late = () => new Promise((resolve) => setTimeout(() => resolve(new Response(answer)), 20_000));
  const { post, records } = limited({}, { upstream: { fetch: late } });
  const unread = post({ token: 't1/u1' });
  await vi.advanceTimersByTimeAsync(200_000);
  expect((await unread).status).toBe(200);
  expect(records).toMatchObject([{ code: 'abandoned' }]);
});
