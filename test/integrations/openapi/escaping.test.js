import fc from 'fast-check';
import { expect, test } from 'vitest';
import { connect, content, documentOf, parameter, text, withBody } from './support.js';

const anyKeys = { type: 'object', additionalProperties: text };
const parameters = [
  parameter('path', 'id'),
  parameter('query', 'q'),
  parameter('query', 'owner'),
  parameter('query', 'more', anyKeys),
  parameter('query', 'where', anyKeys, { style: 'deepObject' }),
  parameter('query', 'where[tenant]'),
  parameter('query', 'piped', { type: 'array' }, { style: 'pipeDelimited' }),
  parameter('header', 'X-Note'),
];
const securitySchemes = { key: { type: 'apiKey', in: 'query', name: 'api_key' } };
const document = documentOf(
  {
    '/orders/{id}': { get: { parameters } },
    '/orders/all': { get: {} },
    '/orders/{id}/secrets': { get: { parameters } },
  },
  { components: { securitySchemes } },
);
const options = { filter: ['get_orders_by_id'] };

test.each([
  ...[
    '',
    ' ',
    '.',
    '..',
    '../a',
    'a/../..',
    'a\\..\\b',
    '%2e%2E',
    '%252e',
    '..;a',
    '.. ',
    '/',
    'a/',
    '/a',
    'a\nb',
    '\ud800',
  ].map((id) => ({ id })),
  ...['all', '1/secrets', '1%2FSecrets', '1\\secrets'].map((id) => ({ id })),
  ...[
    'owner',
    'OWNER',
    'owner[]',
    'owner[a]',
    '[owner]',
    'owner.id',
    ' owner',
    'api.key',
    'id',
    '_method',
    'where[a]',
  ].map((key) => ({ id: '1', more: { [key]: 'a' } })),
  ...['tenant', 'a][b', ''].map((key) => ({ id: '1', where: { [key]: 'a' } })),
  { id: '1', piped: ['a|b'] },
  { id: '1', X_Note: 'a\r\nAuthorization: b' },
  { id: '1', X_Note: 'é' },
])('%j is refused, and nothing is sent', async (args) => {
  const { run } = await connect(document, options);
  expect(await run(args)).toMatchObject({
    status: 'failed',
    sent: undefined,
    error: { message: expect.stringMatching(/^Nothing was sent: /) },
  });
});

test('an empty filter is refused, since leaving it out would match everything', async () => {
  const filters = [parameter('query', 'ids', {}), parameter('query', 'where', {}, { style: 'deepObject' })];
  const { run } = await connect(documentOf({ '/orders': { delete: { parameters: filters } } }));
  for (const args of [{ ids: [] }, { ids: null }, { ids: { a: null } }, { where: { a: 1, ids: [] } }])
    expect(await run(args)).toMatchObject({
      sent: undefined,
      error: { message: expect.stringContaining('is empty') },
    });
});

test('a body with any keys cannot change the method', async () => {
  const { run } = await connect(withBody(content(anyKeys, 'application/x-www-form-urlencoded')));
  expect((await run({ body: { method: 'card' } })).sent.body).toBe('method=card');
  expect((await run({ body: { _method: 'DELETE' } })).sent).toBeUndefined();
});

test('a slash that leads to no other operation is encoded', async () => {
  const { run } = await connect(document, options);
  expect((await run({ id: 'eu/7?a=#.b' })).sent.url).toBe('/v1/orders/eu%2F7%3Fa%3D%23.b');
});

test('any text either arrives as it was, in its own place, or is not sent', async () => {
  const { tools, requests } = await connect(document, options);
  const pieces = [...'./\\?#&=%+;,[]: \r\n\t\0é😀', '..', '%2e', '%2F', '%00', 'owner', 'secrets', '\ud800'];
  const piece = fc.oneof(fc.constantFrom(...pieces), {
    weight: 2,
    arbitrary: fc.constantFrom('a', 'B', '7'),
  });
  const words = fc.string({ unit: piece, minLength: 1, maxLength: 4 });
  const send = async (id, q, key, note) => {
    const before = requests.length;
    const args = { id, q, owner: 'me', more: { [key]: q }, X_Note: note };
    const error = await tools[0].execute(args, {}).then(
      () => undefined,
      (thrown) => thrown,
    );
    if (error) return void expect([error.name, requests.length]).toEqual(['ToolError', before]);
    const { url, headers } = requests[before];
    const [, segment, query] = /^\/v1\/orders\/([^/?#]+)\?([^#]*)$/.exec(url);
    expect(decodeURIComponent(segment)).toBe(id);
    // A proxy that decodes the path and then resolves it stays below the collection too.
    const resolved = new URL(`http://127.0.0.1/v1/orders/${segment.replace(/%2F|%5C/g, '/')}`).pathname;
    expect(resolved).toMatch(/^\/v1\/orders\/[^/]/);
    const pairs = new URLSearchParams(query);
    expect([...pairs]).toEqual([
      ['q', q],
      ['owner', 'me'],
      [key, q],
    ]);
    expect(pairs.getAll('owner')).toEqual(['me']);
    expect(headers['x-note']).toBe(note.trim());
  };
  await fc.assert(fc.asyncProperty(words, words, words, words, send), { seed: 7, numRuns: 600 });
  expect(requests.length).toBeGreaterThan(200);
  expect(requests.length).toBeLessThan(500);
});

test('credentials, the idempotency key and the owner’s own headers and query are never arguments', async () => {
  const headers = [
    'Authorization',
    'cookie',
    'Idempotency-Key',
    'X-HTTP-Method-Override',
    'X-Secret',
    'X-Tenant',
    'X_Tenant',
    'X-Note',
  ];
  const post = {
    parameters: [
      ...headers.map((name) => parameter('header', name)),
      parameter('cookie', 'session'),
      parameter('query', 'api_key'),
    ],
  };
  const schemes = { ...securitySchemes, secret: { type: 'apiKey', in: 'header', name: 'x-secret' } };
  const given = { 'x-tenant': 'mine' };
  const { run, schema } = await connect(
    documentOf({ '/a': { post } }, { components: { securitySchemes: schemes } }),
    { headers: () => given },
  );
  expect(Object.keys(schema.properties)).toEqual(['X_Note']);
  expect((await run({ Authorization: 'a' })).sent).toBeUndefined();
  given['x-note'] = 'mine too';
  expect((await run({ X_Note: 'chosen' })).sent.headers).toMatchObject(given);
});
