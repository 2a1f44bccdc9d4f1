import { describe, expect, test, vi } from 'vitest';
import { never, pause, plan, start, statuses, tool, when } from '../support.js';
import { answer, delta, entries, event, named, refuse, serve, streaming } from './endpoint.js';

const proxyError = (code, status, more) => ({ error: { code, status, message: 'Said.', ...more } });

describe('a call that is not made properly', () => {
  test.each([
    answer('I did it. <tool_call>{"name":"f"}</tool_call>'),
    refuse(400, proxyError('tool_use_failed', 400)),
    refuse(400, proxyError('upstream_rejected', 400, { upstream_code: 'tool_use_failed' })),
    delta({}, 'function_call_filter: MALFORMED_FUNCTION_CALL'),
  ])('is asked for again, and then fails the run, case %#', async (bad) => {
    const f = tool('f', 'write');
    const good = entries(named('a', 0, '{}')) + delta({}, 'stop');
    const { session, seen } = await serve([bad, bad, bad, bad, good, answer('Done.')], {
      tools: [f],
      limits: { repairs: 2 },
    });
    expect(await session.send('Go')).toMatchObject({
      status: 'failed',
      reason: 'malformed_tool_call',
      text: '',
    });
    expect(f.calls).toEqual([]);
    expect([(await session.resume()).text, f.calls]).toEqual(['Done.', [{}]]);
    const notes = seen.map(({ body }) => body.messages.at(-1).content.includes('was discarded'));
    expect(notes).toEqual([false, true, true, false, true, false]);
  });

  test('does not finish a step, and its tokens count', async () => {
    const bad = { text: '<function=f>{}</function>', tokens: 1000 };
    const first = { ...plan("return askModel({ task: 'Do it.', tools: ['f'] });"), tokens: 1 };
    const { session } = await start([first, bad, bad], {
      tools: [tool('f', 'write')],
      limits: { repairs: 1 },
    });
    expect(await session.send('Go')).toMatchObject({
      reason: 'malformed_tool_call',
      usage: { tokens: 2001 },
    });
    expect(statuses(session)).not.toContain('succeeded');
  });
});

describe.each([
  ['as a status', (code, status) => refuse(status, proxyError(code, status))],
  ['within a stream', (code, status) => event(proxyError(code, status))],
])("the proxy's codes, %s", (_, fault) => {
  test.each([
    ['budget_exceeded', 429, false],
    ['upstream_quota_exceeded', 402, false],
    ['upstream_auth_failed', 502, false],
    ['upstream_not_found', 424, false],
    ['too_many_streams', 429, true],
    ['rate_limited', 429, true],
    ['limits_unavailable', 503, true],
    ['auth_unavailable', 503, true],
    ['shutting_down', 503, true],
  ])('%s (%i) is retried: %s', async (code, status, passes) => {
    const { session } = await serve([fault(code, status), answer('Done.')]);
    expect((await session.send('Go')).reason).toBe(passes ? undefined : code);
  });
});

test.each([
  [503, 'false', 'failed'],
  [409, 'true', 'completed'],
])('HTTP %i with x-should-retry: %s ends as %s', async (status, advice, ending) => {
  const { session } = await serve([refuse(status, {}, { 'x-should-retry': advice }), answer('Done.')]);
  expect((await session.send('Go')).status).toBe(ending);
});

test.each([{ 'retry-after': '60' }, { 'retry-after-ms': '60000', 'retry-after': '1' }])(
  'a minute is waited for %j',
  async (headers) => {
    const { session } = await serve([refuse(429, {}, headers)]);
    const before = Date.now();
    session.send('Go');
    expect((await when(session, ({ runs }) => runs[0]?.retry)).at).toBeGreaterThanOrEqual(before + 60_000);
    await session.stop();
  },
);

describe('after a 401', () => {
  const token = 'secret-token-1234';
  const refusal = refuse(401, { error: { code: 'invalid_api_key', message: `Bad token ${token}` } });

  test('parallel child runs share one refresh', async () => {
    const items = ['a', 'b', 'c'];
    const script = `return ${JSON.stringify(items)}.map((item) => askModel('Describe it.', item));`;
    const planned = entries(named('p', 0, { goal: 'All', script }, 'create_plan')) + delta({}, 'stop');
    let current = 'stale';
    const headers = vi.fn(async ({ refresh }) => {
      if (refresh) current = await pause(20).then(() => 'fresh');
      return { authorization: current };
    });
    const stale = [];
    const guarded = (response, request) => {
      if (request.headers.authorization === 'fresh') streaming(response).end(answer('Done.'));
      else if (stale.push(response) === items.length) for (const each of stale) refusal(each);
    };
    const { session } = await serve([planned, guarded], {
      headers,
      tools: [tool('f', 'read')],
      recovery: { stallMs: 10_000, modelRetries: 0 },
    });
    expect((await session.send('Go')).text).toBe('Done.');
    expect(statuses(session)).toEqual(['succeeded']);
    expect(headers.mock.calls.filter(([{ refresh }]) => refresh)).toHaveLength(1);
  });

  test.each([
    ['a second one fails the run', () => ({ authorization: `Bearer ${token}` }), 2],
    ['fixed headers are not sent again', { authorization: `Bearer ${token}` }, 1],
  ])('%s, and the token is not stored', async (_, headers, requests) => {
    const { session, seen } = await serve([refusal], { headers });
    expect([(await session.send('Go')).reason, seen.length]).toEqual(['unauthorized', requests]);
    expect(JSON.stringify(await session.export())).not.toContain(token);
  });

  test.each([
    ['throws', () => Promise.reject(new Error(token)), 'threw an error'],
    ['hangs', never, 'gave nothing for 1 s'],
    ['gives a line break', () => ({ authorization: `${token}\nx` }), 'no line breaks'],
    ['gives a string', () => token, 'must be an object'],
  ])('a refresh that %s is named as the cause, and can be tried again', async (_, faulty, words) => {
    const refreshes = [faulty, () => ({})];
    const headers = ({ refresh }) => (refresh ? refreshes.shift()() : {});
    const { session } = await serve([refusal, refusal, answer('Done.')], {
      headers,
      recovery: { stallMs: 1000 },
    });
    expect((await session.send('Go')).error).toEqual({
      code: 'headers_failed',
      message: expect.stringContaining(words),
    });
    expect(JSON.stringify(await session.export())).not.toContain(token);
    expect((await session.resume()).text).toBe('Done.');
  });
});
