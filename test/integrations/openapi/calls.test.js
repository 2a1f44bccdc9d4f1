import { readFileSync } from 'node:fs';
import { connectOpenApi } from 'agent-chat/openapi';
import { scriptedRun, testTool } from 'agent-chat/testing';
import { describe, expect, test } from 'vitest';
import { plan } from '../../sdk/support.js';
import { connect, content, documentOf, integer, object, serve, text } from './support.js';

const shop = readFileSync(new URL('shop.yaml', import.meta.url), 'utf8');
const both = documentOf({ '/a': { get: {}, post: {} } });

test('a script reads without asking, and each write asks and has a key of its own', async () => {
  const orders = '[{"id":9007199254740993,"status":"open"},{"id":2,"status":"open"}]';
  const { tools, requests } = await connect(shop, {}, ({ method }) =>
    method === 'GET' ? { body: orders } : { status: 204, body: '' },
  );
  const script = plan(
    "for (const { id } of await listOrders({ status: 'open' })) await orders_update({ id, status: 'paid' });",
  );
  const { asked } = await scriptedRun('Mark them paid', {
    tools,
    replies: [script, 'Done.'],
    answers: 'approve',
  });
  expect(asked.flatMap(({ items = [] }) => items)).toMatchObject([
    { summary: 'Change an order (PATCH /orders/9007199254740993)', args: { status: 'paid' } },
    { summary: 'Change an order (PATCH /orders/2)' },
  ]);
  expect(requests.map(({ method, url, body }) => `${method} ${url} ${body}`)).toEqual([
    'GET /v1/orders?status=open ',
    'PATCH /v1/orders/9007199254740993 {"status":"paid"}',
    'PATCH /v1/orders/2 {"status":"paid"}',
  ]);
  const keys = requests.map(({ headers }) => headers['idempotency-key']);
  expect(keys).toEqual([undefined, expect.any(String), expect.any(String)]);
  expect(keys[1]).not.toBe(keys[2]);
});

test('only GET and HEAD are reads, and a write that is denied is not sent', async () => {
  const methods = ['get', 'head', 'post', 'put', 'patch', 'delete', 'options'];
  const { tools, run, requests } = await connect(
    documentOf({ '/a': Object.fromEntries(methods.map((method) => [method, {}])) }),
  );
  expect(tools.map(({ effect }) => effect)).toEqual(['read', 'read', ...Array(5).fill('write')]);
  await testTool(tools[5], {}, { answers: 'deny' });
  expect(requests).toEqual([]);
  expect((await run({}, tools[1])).result).toEqual({ status: 200, 'content-type': 'application/json' });
});

test('a retry has the same key, in the header that the owner chose', async () => {
  const statuses = [429, 200];
  const options = {
    filter: ['post_a'],
    idempotencyHeader: 'X-Request-Id',
    overrides: { post_a: { retries: 1 } },
  };
  const { run, requests } = await connect(both, options, () => ({ status: statuses.shift() }));
  expect((await run()).status).toBe('succeeded');
  const [first, second] = requests.map(({ headers }) => headers['x-request-id']);
  expect([typeof first, second]).toEqual(['string', first]);
  const without = await connect(both, { filter: ['post_a'], idempotencyHeader: false });
  expect((await without.run()).sent.headers).not.toHaveProperty('idempotency-key');
});

test.each([
  ...[400, 401, 403, 404, 409, 422, 429].map((status) => [
    { status, body: '{"why":"no"}' },
    'failed',
    `HTTP ${status}: {"why":"no"}`,
  ]),
  ...[408, 500, 502, 504].map((status) => [{ status }, 'unknown', `HTTP ${status}`]),
  ['hang up', 'unknown', 'gave no answer'],
  [{ headers: { 'content-type': 'text/html' }, body: '<p>Sign in' }, 'unknown', 'is a web page'],
  [{ body: '{"cut":' }, 'unknown', 'not valid JSON'],
  [{ status: 303, headers: { location: 'http://[' } }, 'unknown', 'a redirect, which was not followed'],
])('after %j a write is %s, and a read has failed', async (answer, status, words) => {
  const { tools, requests } = await connect(both, {}, () => answer);
  const error = { message: expect.stringContaining(words) };
  expect(await testTool(tools[1])).toMatchObject({ status, error });
  expect(requests).toHaveLength(1);
  expect(await testTool(tools[0])).toMatchObject({ status: 'failed', error });
});

test('a result has the document’s shape for the model, and may depart from it', async () => {
  const user = {
    ...object({ id: integer, name: text, password: { ...text, writeOnly: true } }, [
      'id',
      'name',
      'password',
    ]),
    additionalProperties: false,
  };
  const get = { responses: { 404: content(text), 200: content(user) } };
  const { run, tools } = await connect(documentOf({ '/me': { get } }), {}, () => ({
    body: '{"id":"7","name":null,"more":1}',
  }));
  expect(tools[0].outputSchema['~standard'].jsonSchema.output()).toEqual(
    object({ id: integer, name: text }, ['id', 'name']),
  );
  expect(await run()).toMatchObject({ status: 'succeeded', result: { id: '7', name: null, more: 1 } });
});

test('a result may be empty, text or a file, but not over 16 MB', async () => {
  const answers = [
    { status: 204, body: '' },
    { headers: { 'content-type': 'text/csv' }, body: 'a,b' },
    { headers: { 'content-type': 'image/png' }, body: Buffer.from([0, 255, 16]) },
    { body: Buffer.alloc(16_000_001, 32) },
  ];
  const { run } = await connect(both, {}, () => answers.shift());
  expect((await run()).result).toBeNull();
  expect((await run()).result).toBe('a,b');
  expect((await run()).result).toMatchObject({ url: 'data:image/png;base64,AP8Q' });
  expect((await run()).error.message).toBe('The answer is over 16 MB.');
});

describe('the owner’s credentials', () => {
  const headers = { authorization: 'Bearer top/secret-token' };

  test('go to the document’s own origin, below a relative server with variables', async () => {
    const { url, requests } = await serve((request) => ({
      body: request.url === '/docs/shop.yaml' ? shop : '[]',
    }));
    const { tools } = await connectOpenApi({ url: `${url}/docs/shop.yaml`, headers });
    await testTool(tools[0]);
    expect(requests).toMatchObject([{ headers }, { url: '/api/v2/orders', headers }]);
  });

  test('never go to a server that only the document names', async () => {
    const other = await serve();
    const servers = [{ url: `${other.url}/x` }];
    const document = documentOf({ '/a': { get: {} }, '/b': { servers, get: {} } });
    const home = await serve(() => ({ body: JSON.stringify(document) }));
    for (const more of [{ headers }, { credentials: 'include' }])
      await expect(connectOpenApi({ url: home.url, ...more })).rejects.toThrow(
        `Set options.baseURL. The OpenAPI document names ${other.url}`,
      );
    await testTool((await connectOpenApi({ document, headers, baseURL: home.url })).tools[1]);
    expect([home.requests.at(-1).url, other.requests]).toEqual(['/b', []]);
    await testTool((await connectOpenApi({ url: home.url })).tools[1]);
    expect(other.requests).toMatchObject([{ url: '/x/b' }]);
  });

  test('are not sent for a document that is kept apart from the API', async () => {
    const files = await serve(() => ({ body: shop }));
    await connectOpenApi({ url: files.url, baseURL: 'http://127.0.0.1', headers });
    expect(files.requests[0].headers).not.toHaveProperty('authorization');
  });

  test('follow a read’s redirect within the origin, and no other', async () => {
    const other = await serve();
    const moves = { '/v1/a': '/v1/b', '/v1/c': other.url, '/v1/d': '/v1/d' };
    const document = documentOf({ '/a': { get: {}, post: {} }, '/c': { get: {} }, '/d': { get: {} } });
    const { tools, url, requests } = await connect(document, { headers }, (request) =>
      moves[request.url] ? { status: 307, headers: { location: moves[request.url] } } : {},
    );
    const statuses = [];
    for (const tool of tools) statuses.push((await testTool(tool)).status);
    expect(statuses).toEqual(['succeeded', 'unknown', 'failed', 'failed']);
    expect(requests.filter((request) => request.url === '/v1/b')).toMatchObject([{ method: 'GET', headers }]);
    await expect(connectOpenApi({ url: `${url}/v1/c`, headers })).rejects.toThrow('redirect');
    expect(other.requests).toEqual([]);
  });

  test('are refreshed after a 401, and hidden when a server quotes them', async () => {
    let token = 'stale-token';
    const fresh = ({ refresh }) => {
      if (refresh) token = 'top/secret-token';
      return { authorization: `Bearer ${token}` };
    };
    const { url } = await serve((request) => ({
      status: request.headers.authorization === headers.authorization ? 200 : 401,
      body: JSON.stringify([request.headers.authorization, request.url]).replaceAll('/', '\\/'),
    }));
    const { tools } = await connectOpenApi({
      document: both,
      baseURL: `${url}/?key=long-api-key`,
      headers: fresh,
    });
    expect((await testTool(tools[0])).result).toEqual(['Bearer [hidden]', '/a?key=[hidden]']);
    expect(tools[0].origin).toBe(url);
  });

  test('that cannot be had stop a write before it is sent', async () => {
    const { run } = await connect(both, {
      filter: ['post_a'],
      headers: () => Promise.reject(new Error('a token')),
    });
    expect(await run()).toMatchObject({
      status: 'failed',
      sent: undefined,
      error: { message: 'Nothing was sent, as the headers option failed.' },
    });
  });
});
