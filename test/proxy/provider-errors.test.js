import { expect, test } from 'vitest';
import { key, refusal, setUp } from './harness.js';

const failing = (status, body, headers) =>
  setUp({
    reply: (response) =>
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(body)),
  });

test.each([
  [401, { error: { message: 'Incorrect API key' } }, 502, 'upstream_auth_failed'],
  [403, {}, 502, 'upstream_auth_failed'],
  [400, [{ error: { message: 'API key not valid.' } }], 502, 'upstream_auth_failed'],
  [429, { error: { code: 'insufficient_quota' } }, 402, 'upstream_quota_exceeded'],
  [429, {}, 429, 'upstream_rate_limited'],
  [404, { error: 'model not found' }, 424, 'upstream_not_found'],
  [400, { error: { code: 'context_length_exceeded' } }, 400, 'context_length_exceeded'],
  [422, { detail: 'bad field' }, 400, 'upstream_rejected'],
  [500, null, 502, 'upstream_failed'],
  [503, {}, 503, 'upstream_failed'],
])('a %i with %j becomes %i %s, after one attempt', async (status, body, ...expected) => {
  const { post, requests } = await failing(status, body);
  expect(await refusal(post())).toEqual(expected);
  expect(requests).toHaveLength(1);
});

test.each([
  [{ error: { message: 'Bad tool' } }],
  [[{ error: { message: 'Bad tool' } }]],
  [{ error: 'Bad tool' }],
  [{ message: 'Bad tool' }],
  [{ detail: 'Bad tool' }],
])("the provider's words in %j are passed on", async (body) => {
  const { post } = await failing(400, body);
  expect((await (await post()).json()).error.message).toMatch(/: Bad tool$/);
});

test.each([200, 400, 401, 404, 429, 500])(
  'a key echoed in a %i never reaches the browser',
  async (status) => {
    const message = `Saw ${key} and ${encodeURIComponent(key)}`;
    const { post } = await failing(
      status,
      { error: { message, code: key, param: key } },
      { 'retry-after': key },
    );
    const response = await post();
    expect(JSON.stringify([...response.headers]) + (await response.text())).not.toContain(key.slice(-12));
  },
);

test('a partly masked key in a refusal is withheld too', async () => {
  const { post } = await failing(401, { error: { message: 'Incorrect API key provided: sk-te****cdef' } });
  expect(await (await post()).text()).not.toContain('cdef');
});

test.each(['7', 'Wed, 21 Oct 2026 07:28:00 GMT'])('Retry-After: %s is readable by the page', async (wait) => {
  const { post } = await failing(429, {}, { 'retry-after': wait });
  const { headers } = await post();
  expect(headers.get('retry-after')).toBe(wait);
  expect(headers.get('access-control-expose-headers')).toContain('retry-after');
});

test('a redirect is not followed', async () => {
  const { post, requests } = await failing(307, {}, { location: '/elsewhere' });
  expect(await refusal(post())).toEqual([424, 'upstream_not_found']);
  expect(requests).toHaveLength(1);
});

test('a web page in place of an API is named as a wrong base URL', async () => {
  const { post } = await failing(200, 'Welcome', { 'content-type': 'text/html' });
  expect(await refusal(post())).toEqual([424, 'upstream_not_found']);
});

test('a dropped connection is a passing fault', async () => {
  const { post } = await setUp({ reply: (response) => response.destroy() });
  expect(await refusal(post())).toEqual([502, 'upstream_unreachable']);
});
