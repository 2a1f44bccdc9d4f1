import { afterEach, expect, test, vi } from 'vitest';
import { inProcess, key, refusal } from './harness.js';

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

const refusing = (status, error) => ({
  upstream: { fetch: async () => Response.json({ error }, { status }) },
});
const from = (origin) => ({ headers: { origin } });

test.each([
  ['a wrong key', refusing(401, { message: `Incorrect API key: ${key}` }), {}, /upstream_auth_failed.*key/],
  [
    'an unknown model',
    refusing(404, { message: 'No model real-model' }),
    {},
    /upstream_not_found.*real-model/,
  ],
  ['an unlisted origin', {}, from('https://www.shop.example'), /www\.shop\.example.*`allowedOrigins`/],
  ['a missing alias', { models: { fast: 'small-model' } }, {}, /unknown_model.*"default".*fast/],
  ['a sign-in that throws', { auth: () => Promise.reject('Store is down') }, {}, /Store is down/],
  ['limits that throw', { limits: { user: () => Promise.reject(new Error('No plan')) } }, {}, /No plan/],
  ['a spent site budget', { limits: { total: { requestsPerMinute: 0 } } }, {}, /total\.requestsPerMinute/],
])('with no hooks, %s reaches the console once, without the key', async (_, options, request, cause) => {
  const printed = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const { ask } = inProcess({ ...options, onRequestEnd: undefined, onWarning: undefined });
  for (let count = 0; count < 20; count++) await ask(request);
  expect(printed.mock.calls).toEqual([[expect.stringMatching(cause)]]);
  expect(printed.mock.calls[0][0]).not.toContain(key);
});

test('callers cannot flood the warnings, and what was left out is counted', async () => {
  vi.useFakeTimers();
  const { ask, warnings } = inProcess();
  for (const letter of 'abcdefghijklmnopqrst') await ask(from(`https://${letter}.example`));
  expect(warnings).toHaveLength(5);
  vi.advanceTimersByTime(600_000);
  await ask(from('https://a.example'));
  expect(warnings.slice(5)).toMatchObject([{ code: 'origin_not_allowed', skipped: 15 }]);
});

test("a visitor's own refusals are no warnings", async () => {
  const { ask, warnings } = inProcess({
    auth: (request) => request.headers.has('cookie'),
    limits: { user: { requestsPerMinute: 1 } },
  });
  const headers = { cookie: 'a' };
  expect([await ask(), await ask({ headers, body: [] }), warnings]).toEqual([401, 400, []]);
});

test("a caller's words stay on one line, and a listener that throws does not touch the reply", async () => {
  const causes = [];
  const onWarning = ({ cause }) => {
    causes.push(cause);
    throw new Error('disk full');
  };
  const { post } = inProcess({ onWarning, auth: () => Promise.reject('one\n\u001b[2Jtwo\u2028') });
  expect(await refusal(post())).toEqual([503, 'auth_unavailable']);
  expect(causes).toEqual([expect.stringMatching(/one \[2Jtwo$/)]);
});

test('a page on an unlisted origin can read its refusal of /identity, and nothing else', async () => {
  const auth = vi.fn(() => ({ user: 'ada' }));
  const { post } = inProcess({ auth });
  const response = await post({ path: 'identity', ...from('https://other.example') });
  expect(response.headers.get('access-control-allow-origin')).toBe('https://other.example');
  expect(response.headers.has('access-control-allow-credentials')).toBe(false);
  expect([await refusal(response), auth.mock.calls]).toEqual([[403, 'origin_not_allowed'], []]);
});
