import { createProxy } from 'agent-chat/proxy';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { key, origin, question, refusal, settings, setUp } from './harness.js';

afterEach(() => vi.unstubAllEnvs());

const withPart = (part) => ({ ...question, messages: [{ role: 'user', content: [part] }] });

describe('what reaches the provider', () => {
  test('the alias becomes the pinned model, and only allowed fields pass', async () => {
    const { post, requests } = await setUp();
    await post({ ...question, model: 'fast', temperature: 0, n: 50, store: true, models: ['costly'] });
    await post({ ...question, model: undefined });
    expect(requests[0].url).toBe('/v1/chat/completions');
    expect(requests[0].body).toEqual({
      ...question,
      model: 'small-model',
      temperature: 0,
      max_tokens: 8192,
      stream_options: { include_usage: true },
    });
    expect(requests[1].body.model).toBe('real-model');
  });

  test("the proxy's key goes, and neither the visitor's headers nor the environment's do", async () => {
    vi.stubEnv('OPENAI_ORG_ID', 'leak');
    vi.stubEnv('OPENAI_PROJECT_ID', 'leak');
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'x-extra: leak');
    const { post, requests } = await setUp();
    await post(question, { headers: { authorization: 'Bearer leak', cookie: 'session=leak' } });
    expect(requests[0].headers.authorization).toBe(`Bearer ${key}`);
    expect(JSON.stringify(requests[0].headers)).not.toContain('leak');
  });

  test('with no key set, none is taken from the environment', async () => {
    vi.stubEnv('OPENAI_API_KEY', 'sk-from-the-environment');
    const { post, requests } = await setUp({ upstream: { apiKey: undefined } });
    await post();
    expect(requests[0].headers).not.toHaveProperty('authorization');
  });

  test.each([
    ["the provider's own model name", { ...question, model: 'real-model' }, 'unknown_model'],
    ['an inherited property as the model', { ...question, model: 'constructor' }, 'unknown_model'],
    ['broken JSON', '{"messages":', 'invalid_json'],
    ['a body that is not an object', 'null', 'invalid_request'],
    ['no messages', { ...question, messages: [] }, 'invalid_request'],
    [
      'a tool that the provider would run',
      { ...question, tools: [{ type: 'web_search' }] },
      'invalid_request',
    ],
    ['an output cap that means "no limit"', { ...question, max_tokens: -1 }, 'invalid_request'],
    ['a message with no role', { ...question, messages: ['Hello'] }, 'invalid_request'],
    [
      'an image by address',
      withPart({ type: 'image_url', image_url: { url: 'https://images.example/a' } }),
      'invalid_request',
    ],
    [
      "a file in the owner's account",
      withPart({ type: 'file', file: { file_id: 'file-1' } }),
      'invalid_request',
    ],
    ['deep nesting', `{"messages":${'['.repeat(5000)}${']'.repeat(5000)}}`, 'body_too_deep'],
  ])('%s is refused', async (_, body, code) => {
    const { post, requests } = await setUp();
    expect(await refusal(post(body))).toEqual([400, code]);
    expect(requests).toEqual([]);
  });

  test('output is capped, whatever the browser asks and however it asks', async () => {
    const models = { default: 'real-model', long: { name: 'real-model', maxOutputTokens: 900 } };
    const { post, requests } = await setUp({ maxOutputTokens: 500, models });
    const asks = [
      {},
      { max_tokens: 20 },
      { max_tokens: 1e9 },
      { max_completion_tokens: 1e9 },
      { model: 'long' },
    ];
    for (const ask of asks) await post({ ...question, ...ask });
    expect(requests.map(({ body }) => body.max_tokens)).toEqual([500, 20, 500, 500, 900]);
    expect(JSON.stringify(requests[3].body)).not.toContain('max_completion_tokens');
  });

  test("the owner's prompt leads the one system message", async () => {
    const { post, requests } = await setUp({ systemPrompt: 'Only lamps.' });
    await post();
    await post({ ...question, messages: [{ role: 'system', content: 'Be brief.' }, ...question.messages] });
    expect(requests.map(({ body }) => body.messages)).toEqual([
      [{ role: 'system', content: 'Only lamps.' }, ...question.messages],
      [{ role: 'system', content: 'Only lamps.\n\nBe brief.' }, ...question.messages],
    ]);
  });

  test('other paths and methods are refused', async () => {
    const { endpoint } = await setUp();
    expect(await refusal(fetch(`${endpoint}/files`, { method: 'POST' }))).toEqual([404, 'not_found']);
    expect(await refusal(fetch(`${endpoint}/chat/completions`))).toEqual([405, 'method_not_allowed']);
  });
});

describe('body size', () => {
  test('a body at the limit passes, and one byte more does not', async () => {
    const body = JSON.stringify(question);
    const { post } = await setUp({ maxBodyBytes: body.length });
    expect((await post(body)).status).toBe(200);
    expect(await refusal(post(`${body} `))).toEqual([413, 'body_too_large']);
  });

  test('a body of no stated length is refused before it ends', async () => {
    const { post, requests } = await setUp({ maxBodyBytes: 1000 });
    const body = new ReadableStream({ start: (controller) => controller.enqueue(new Uint8Array(1001)) });
    expect(await refusal(post(undefined, { body, duplex: 'half' }))).toEqual([413, 'body_too_large']);
    expect(requests).toEqual([]);
  });
});

describe('body depth', () => {
  test('a deep body is refused before it ends', async () => {
    const { post } = await setUp();
    const body = new ReadableStream({
      start: (controller) => controller.enqueue(Buffer.from('['.repeat(65))),
    });
    expect(await refusal(post(undefined, { body, duplex: 'half' }))).toEqual([400, 'body_too_deep']);
  });

  test('brackets in a message are not nesting', async () => {
    const { post } = await setUp();
    const messages = [{ role: 'user', content: `\\"${'[{'.repeat(100)}\\` }];
    expect((await post({ ...question, messages })).status).toBe(200);
  });
});

describe('origins', () => {
  test.each(['https://other.example', 'https://shop.example.other.example', 'http://shop.example', 'null'])(
    '%s is refused',
    async (foreign) => {
      const { post, requests } = await setUp();
      const response = await post(question, { headers: { origin: foreign } });
      expect(response.headers.has('access-control-allow-origin')).toBe(false);
      expect(await refusal(response)).toEqual([403, 'origin_not_allowed']);
      expect(requests).toEqual([]);
    },
  );

  test('an allowed page passes the preflight unsigned, and can read a refusal', async () => {
    const { post } = await setUp({ auth: () => false, allowedOrigins: ['https://SHOP.example/'] });
    const headers = { 'access-control-request-headers': 'authorization' };
    const preflight = await post(undefined, { method: 'OPTIONS', body: null, headers });
    expect(preflight.status).toBe(204);
    expect(preflight.headers.get('access-control-allow-headers')).toBe('authorization');
    expect(preflight.headers.get('access-control-allow-origin')).toBe(origin);
    expect((await post()).headers.get('access-control-allow-origin')).toBe(origin);
  });
});

test.each([
  [{ auth: undefined }, /`auth` must be chosen/],
  [{ models: {} }, /`models`/],
  [{ models: 'real-model' }, /`models`/],
  [{ allowedOrigins: undefined }, /`allowedOrigins`/],
  [{ allowedOrigins: ['*'] }, /not an origin/],
  [{ allowedOrigins: ['https://shop.example/cart'] }, /not an origin/],
  [{ upstream: { baseURL: undefined } }, /`upstream.baseURL`/],
  [{ upstream: { baseURL: 'http://127.0.0.1/v1/chat/completions' } }, /leave out/],
  [{ upstream: { apiKey: 'two\nlines' } }, /`upstream.apiKey`/],
  [{ limit: {} }, /has no setting "limit"/],
  [{ limits: { user: { tokenPerDay: 5 } } }, /`limits.user` has no setting "tokenPerDay"/],
  [{ limits: { total: { tokensPerDay: '5' } } }, /`limits.total.tokensPerDay` must be a whole number/],
  [{ trustedProxies: ['balancer.internal'] }, /`trustedProxies`/],
  [{ trustedProxies: '10.0.0.1' }, /`trustedProxies`/],
  [{ redis: { client: 'redis://127.0.0.1' } }, /`redis.client`/],
  [{ maxBodyBytes: Number.NaN }, /`maxBodyBytes`/],
])('the setting %j is refused at once', (options, message) => {
  expect(() => createProxy(settings({ baseURL: 'http://127.0.0.1/v1' }, options))).toThrow(message);
});
