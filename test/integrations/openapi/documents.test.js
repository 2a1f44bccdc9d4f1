import { readFileSync } from 'node:fs';
import { connectOpenApi } from 'agent-chat/openapi';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { start } from '../../sdk/support.js';
import { content, documentOf, load, object, parameter, ref, serve, text, withBody } from './support.js';

const yaml = readFileSync(new URL('shop.yaml', import.meta.url), 'utf8');
const json = JSON.stringify(parse(yaml, { merge: true }), null, 2);
const namesIn = async (...given) => (await load(...given)).tools.map(({ name }) => name);
const refusal = (loading) =>
  loading.then(
    () => expect.unreachable(),
    ({ code, message }) => `${code}: ${message}`,
  );
const utf16 = (words) => Buffer.from(`\uFEFF${words}`, 'utf16le');

test.each([
  ['an object', JSON.parse(json)],
  ['JSON', json],
  ['YAML', yaml],
  ['JSON with a byte order mark', `\uFEFF${json}`],
  ['YAML with Windows line ends and a start mark', `---\n${yaml}`.replaceAll('\n', '\r\n')],
  ['YAML whose version is a number', yaml.replace('3.1.0', '3.0')],
  ['UTF-8 bytes', Buffer.from(yaml)],
  ['UTF-16 bytes', utf16(json)],
  ['big-endian UTF-16 bytes', utf16(yaml).swap16()],
])('a document may be %s', async (_, document) => {
  const { tools } = await load(document);
  expect(tools).toMatchObject([
    { name: 'listOrders', title: 'List the café’s orders', effect: 'read', origin: 'http://127.0.0.1' },
    {
      name: 'orders_update',
      description: 'Change an order. Changes only the fields that are given. (PATCH /orders/{id})',
      effect: 'write',
    },
  ]);
  expect(tools[1].inputSchema).toEqual({
    type: 'object',
    properties: {
      id: { type: ['integer', 'string'], pattern: '^-?\\d+$' },
      note: { type: ['string', 'null'] },
      status: { enum: ['open', 'paid'] },
    },
    required: ['id'],
    additionalProperties: false,
  });
});

test.each([
  ['Swagger 2', { swagger: '2.0', paths: {} }, 'is Swagger 2. Convert it to OpenAPI 3'],
  ['a later version', { openapi: '3.10.0' }, 'has the version "3.10.0" at #/openapi'],
  ['other JSON', '{"detail":"Not found"}', 'has no version at #/openapi'],
  ['no paths', { openapi: '3.1.0' }, 'has no operations at #/paths'],
  ['a web page', '<!doctype html>', 'is a web page'],
  ['nothing', ' \n', 'is empty'],
  ['Latin-1', Buffer.from('title: Café x', 'latin1'), 'Save it as UTF-8'],
  ['JSON with a comma missing', '{\n"openapi": "3.0.0"\n"paths": {}\n}', 'is not valid JSON at line 3'],
  ['JSON with a comment', '{\n"openapi": "3.0.0",\n// old\n"paths": {}\n}', 'is not valid JSON at line 3'],
  ['YAML with a tab', 'openapi: 3.0.0\npaths:\n\t/a: {}', 'is not valid YAML at line 3'],
  ['YAML with a repeated path', 'paths:\n  /a: {}\n  /a: {}', 'line 3, column 3: the key "/a" is repeated'],
  ['YAML that holds itself', 'a: &a\n  b: *a', 'line 2, column 6: no anchor &a'],
  ['two YAML documents', 'a: 1\n---\nb: 1', 'line 2, column 1: a second document'],
])('%s is refused, with the cause', async (_, document, words) => {
  expect(await refusal(load(document))).toMatch(/^invalid_document: The OpenAPI document /);
  expect(await refusal(load(document))).toContain(words);
});

test.each([
  [{}, 'either document or url'],
  [{ document: yaml, url: 'http://127.0.0.1' }, 'not both'],
  [{ document: '/openapi.json' }, 'Give its address as url'],
  [{ document: Promise.resolve(yaml) }, 'options.document must be'],
  [{ document: yaml, baseUrl: '/' }, 'has no option "baseUrl"'],
  [
    { document: yaml },
    'Set options.baseURL. The OpenAPI document names no http or https server: #/servers/0/url',
  ],
])('a mistake in the options is named: %#', async (options, words) => {
  expect(await refusal(connectOpenApi(options))).toMatch(/^invalid_option/);
  expect(await refusal(connectOpenApi(options))).toContain(words);
});

test('a document that cannot be fetched is named without its query', async () => {
  const { url } = await serve((request) =>
    request.url === '/slow' ? new Promise(() => {}) : { status: 404 },
  );
  expect(await refusal(connectOpenApi({ url: `${url}/api.json?key=secret` }))).toBe(
    `openapi_unavailable: Could not fetch the OpenAPI document at ${url}/api.json. It answered HTTP 404.`,
  );
  expect(await refusal(connectOpenApi({ url: `${url}/slow`, connectTimeoutMs: 20 }))).toContain('over 20 ms');
});

test('references lead to path items, parameters, bodies and responses, and the document is not changed', async () => {
  const operation = {
    parameters: [{ ...ref('alias', 'parameters'), description: 'Which note.' }],
    requestBody: ref('note', 'requestBodies'),
    responses: { '2XX': ref('note', 'responses') },
  };
  const components = {
    pathItems: { note: { parameters: [parameter('path', 'id', { type: 'boolean' })], put: operation } },
    parameters: { alias: ref('a~1b%20c', 'parameters'), 'a/b c': parameter('path', 'id') },
    requestBodies: { note: content(ref('Note')) },
    responses: { note: content(ref('Note')) },
    schemas: { Note: object({ words: text }) },
  };
  const document = documentOf({ '/notes/{id}': ref('note', 'pathItems') }, { components });
  const before = structuredClone(document);
  const { agent } = await start([], await load(document).then(({ tools }) => ({ tools })));
  expect(agent.tools()).toMatchObject([
    {
      name: 'put_notes_by_id',
      inputSchema: { properties: { id: { type: 'string', description: 'Which note.' }, words: text } },
      outputSchema: { properties: { words: text } },
    },
  ]);
  expect(document).toEqual(before);
});

describe('a faulty operation', () => {
  const at = 'POST /bad: #/paths/~1bad/post';
  const withBad = (post, more) =>
    documentOf(
      { '/good': { get: {} }, '/bad': { post }, ...more },
      { components: { parameters: { loop: ref('loop', 'parameters') } } },
    );

  test.each([
    [
      { requestBody: content(ref('Gone')) },
      '/requestBody/content/application~1json/schema/$ref refers to "#/components/schemas/Gone"',
    ],
    [
      { requestBody: content(object({ a: { type: 'strin' } })) },
      '/requestBody/content/application~1json/schema/properties/a/type must be one of',
    ],
    [
      { requestBody: content(object({ a: 'string' })) },
      '/requestBody/content/application~1json/schema/properties/a must be a schema',
    ],
    [{ responses: { 200: ref('constructor', 'parameters') } }, '/responses/200/$ref refers to'],
    [{ parameters: {} }, '/parameters must be a list'],
    [{ parameters: [ref('loop', 'parameters')] }, '/parameters/0 has a $ref that leads back to itself'],
    [
      { parameters: [parameter('body', 'a')] },
      '/parameters/0/in must be path, query, header or cookie, not "body"',
    ],
    [{ parameters: [parameter('header', 'a\r\nb')] }, '/parameters/0/name must be the name of a header'],
    [
      { parameters: [parameter('query', 'a', text, { style: 'label' })] },
      '/parameters/0/style must be one of form',
    ],
    ['soon', ' must be an object'],
  ])('is named with its place: %#', async (post, words) => {
    expect(await refusal(load(withBad(post)))).toContain(at + words);
  });

  test.each([
    [
      { '/a/{id}': { get: {} } },
      'GET /a/{id}: #/paths/~1a~1{id}/get/parameters must have the path parameter "id"',
    ],
    [{ '/a/%2E./b': { get: {} } }, 'must be a path that starts with "/"'],
    [{ '@127.0.0.2/a': { get: {} } }, 'must be a path that starts with "/"'],
    [{ '/a': ref('gone', 'pathItems') }, '/a: #/paths/~1a/$ref refers to'],
  ])('or path is named: %#', async (paths, words) => {
    expect(await refusal(load(withBad({}, paths)))).toContain(words);
    expect(await namesIn(withBad({}, paths), { filter: ({ path }) => path === '/good' })).toEqual([
      'get_good',
    ]);
  });

  test('is left out if the owner listens, and what is outside the document is never fetched', async () => {
    const { url, requests } = await serve();
    const errors = [];
    const document = withBad({ requestBody: { $ref: `${url}/body.json` } });
    expect(await namesIn(document, { onError: (error) => errors.push(error) })).toEqual(['get_good']);
    expect(errors).toMatchObject([
      { code: 'invalid_document', message: expect.stringContaining(`${at}/requestBody/$ref leads outside`) },
    ]);
    expect(requests).toEqual([]);
  });

  test('registers nothing when it fails the connection', async () => {
    const { agent } = await start([]);
    await refusal(load(withBad('soon'), { target: agent }));
    expect(agent.tools()).toEqual([]);
  });
});

describe('names', () => {
  const named = (ids) =>
    documentOf(
      Object.fromEntries(Object.entries(ids).map(([path, operationId]) => [path, { get: { operationId } }])),
    );

  test('can be written in a script, and stay the same when the document gains operations', async () => {
    const long = 'a'.repeat(70);
    const ids = {
      '/a': 'issues/list-all',
      '/b': undefined,
      '/c': '注文',
      '/d': `${long}1`,
      '/e': `${long}2`,
      '/f': 'same',
      '/g': 'same',
      '/h': 'ask_user',
      '/i': 'get_x',
      '/j': '2fa',
    };
    const names = await namesIn(named(ids));
    expect(names.slice(0, 3)).toEqual(['issues_list_all', 'get_b', 'get_c']);
    expect(new Set(names).size).toBe(10);
    for (const name of names) expect(name).toMatch(/^(?!(same|ask_user)$)[a-z_]\w{0,63}$/);
    const grown = await namesIn(named({ '/0': 'same', '/x': undefined, '/1': `${long}0`, ...ids }));
    expect(grown.slice(3)).toEqual(names);
    expect(await namesIn(named(ids), { filter: ({ path }) => path === '/g' })).toEqual([names[6]]);
  });

  test('filter and overrides take a name or an operationId, and a misspelt one is an error', async () => {
    const { agent } = await start([]);
    const overrides = { 'orders.update': { title: 'Edit', effect: undefined } };
    const api = await load(yaml, { target: agent, prefix: 'shop_', filter: ['orders_update'], overrides });
    expect(agent.tools()).toMatchObject([{ name: 'shop_orders_update', title: 'Edit', effect: 'write' }]);
    api.close();
    expect(agent.tools()).toEqual([]);
    expect(
      await namesIn(yaml, { filter: ({ method, tags }) => method === 'GET' && tags.includes('orders') }),
    ).toEqual(['listOrders']);
    expect(await refusal(load(yaml, { filter: ['listOrder'] }))).toContain(
      'options.filter names "listOrder"',
    );
    expect(await refusal(load(yaml, { overrides: { list: {} } }))).toContain(
      'options.overrides names "list"',
    );
  });
});

describe('limits', () => {
  const times = (length, make) => Object.fromEntries(Array.from({ length }, (_, index) => make(index)));

  test('a document that is too large is refused', async () => {
    expect(await refusal(load(' '.repeat(32_000_001)))).toContain('over 32 MB');
    expect(await refusal(load('a: 1\n'.repeat(800_001)))).toContain('over 4 MB of YAML');
    const many = documentOf(times(2001, (index) => [`/${index}`, { get: {} }]));
    expect(await refusal(load(many))).toContain('too_many_tools: The OpenAPI document has 2001 operations');
    expect(await namesIn(many, { filter: ['get_7'] })).toEqual(['get_7']);
  });

  test.each([
    ['properties', (next) => object(times(10, (index) => [`p${index}`, next]))],
    ['allOf', (next) => ({ allOf: Array.from({ length: 10 }, () => ({ ...next })) })],
    ['oneOf', (next) => ({ oneOf: Array.from({ length: 10 }, () => ({ ...next })) })],
  ])('references that multiply through %s give a small schema', async (_, make) => {
    const schemas = { ...times(15, (index) => [`S${index}`, make(ref(`S${index + 1}`))]), S15: text };
    const { agent } = await start([]);
    await load(withBody(content(ref('S0')), schemas), { target: agent });
    expect(JSON.stringify(agent.tools()).length).toBeLessThan(30_000);
  });

  test('so do YAML aliases and merges', async () => {
    const levels = Array.from(
      { length: 60 },
      (_, at) =>
        `  - &a${at + 1} { <<: [*a${at}, *a${at}], properties: { x: *a${at}, y: *a${at} }, enum: [*a${at}], default: *a${at} }`,
    );
    const body =
      'paths: { /a: { post: { requestBody: { content: { application/json: { schema: *a60 } } } } } }';
    const { tools } = await load(
      ['openapi: 3.0.0', 'x-parts:', '  - &a0 { type: object }', ...levels, body].join('\n'),
    );
    expect(JSON.stringify(tools).length).toBeLessThan(3000);
  });

  test('a long chain of references is refused, and so is a document that repeats a shorter one too often', async () => {
    const schemas = { ...times(20_000, (index) => [`S${index}`, ref(`S${index + 1}`)]), S20000: text };
    expect(await refusal(load(withBody(content(ref('S0')), schemas)))).toContain('combines over 200 schemas');
    const post = { requestBody: content(object(times(1000, (index) => [`p${index}`, ref('S19850')]))) };
    const document = documentOf(
      times(2000, (index) => [`/${index}`, { post }]),
      { components: { schemas } },
    );
    expect(await refusal(load(document, { onError() {} }))).toContain('expands to over');
  });
});
