import { describe, expect, test } from 'vitest';
import {
  connect,
  content,
  documentOf,
  integer,
  listOf,
  object,
  parameter,
  ref,
  text,
  withBody,
} from './support.js';

const colours = { text: 'blue', list: ['blue', 'black'], object: { R: 100, G: 200 } };

test.each([
  ['path', 'simple', false, ['blue', 'blue,black', 'R,100,G,200']],
  ['path', 'simple', true, ['blue', 'blue,black', 'R=100,G=200']],
  ['path', 'label', false, ['.blue', '.blue,black', '.R,100,G,200']],
  ['path', 'label', true, ['.blue', '.blue.black', '.R=100.G=200']],
  ['path', 'matrix', false, [';c=blue', ';c=blue,black', ';c=R,100,G,200']],
  ['path', 'matrix', true, [';c=blue', ';c=blue;c=black', ';R=100;G=200']],
  ['query', undefined, undefined, ['?c=blue', '?c=blue&c=black', '?R=100&G=200']],
  ['query', 'form', false, ['?c=blue', '?c=blue,black', '?c=R,100,G,200']],
  ['query', 'spaceDelimited', false, ['?c=blue', '?c=blue%20black', '?c=R%20100%20G%20200']],
  ['query', 'pipeDelimited', false, ['?c=blue', '?c=blue%7Cblack', '?c=R%7C100%7CG%7C200']],
  ['query', 'deepObject', true, ['?c=blue', '?c%5B0%5D=blue&c%5B1%5D=black', '?c%5BR%5D=100&c%5BG%5D=200']],
  ['header', 'simple', false, ['blue', 'blue,black', 'R,100,G,200']],
  ['header', 'simple', true, ['blue', 'blue,black', 'R=100,G=200']],
])('a %s parameter in the style %s, with explode %s', async (location, style, explode, expected) => {
  const parameters = [parameter(location, 'c', {}, { style, explode })];
  const { run } = await connect(
    documentOf({ [location === 'path' ? '/{c}' : '/']: { get: { parameters } } }),
  );
  const seen = [];
  for (const c of Object.values(colours)) {
    const { sent } = await run({ c });
    seen.push(sent.headers.c ?? sent.url.slice('/v1/'.length));
  }
  expect(seen).toEqual(expected);
});

test('a parameter may be JSON, false or 0, and a path may have a query and a fragment', async () => {
  const parameters = [
    { in: 'query', name: 'where', ...content(object({ a: integer })) },
    ...['on', 'page[size]', 'gone', 'q', 'action'].map((name) => parameter('query', name, {})),
  ];
  const { run, schema } = await connect(
    documentOf({ '/a?action=find&q={q}#second': { get: { parameters } } }),
  );
  expect(Object.keys(schema.properties)).toEqual(['where', 'on', 'page_size', 'gone', 'q']);
  const { sent } = await run({ where: { a: 1 }, on: false, page_size: 0, gone: null, q: 'a b' });
  expect(sent.url).toBe('/v1/a?action=find&where=%7B%22a%22%3A1%7D&on=false&page%5Bsize%5D=0&q=a%20b');
});

test('one name in the path, query, header and body gives four arguments', async () => {
  const parameters = ['header', 'query', 'path'].map((location) => parameter(location, 'id'));
  const put = { parameters, requestBody: content(object({ id: text })) };
  const { run } = await connect(documentOf({ '/a/{id}': { put } }));
  const { sent } = await run({ id: 'p', id_query: 'q', id_header: 'h', body: { id: 'b' } });
  expect(sent).toMatchObject({ url: '/v1/a/p?id=q', headers: { id: 'h' }, body: '{"id":"b"}' });
});

describe('a JSON body', () => {
  test('gives its fields as arguments, merged and without those that are read-only', async () => {
    const schemas = {
      Id: { ...text, readOnly: true },
      Base: { ...object({ id: ref('Id'), name: text }), additionalProperties: false },
      Pet: {
        allOf: [ref('Base'), object({ owner: { allOf: [ref('Base')], nullable: true } }, ['id', 'name'])],
      },
    };
    const { run, schema } = await connect(withBody(content(ref('Pet')), schemas));
    expect([Object.keys(schema.properties), schema.required]).toEqual([['name', 'owner'], ['name']]);
    const { sent } = await run({ name: 'Rex', owner: null });
    expect(sent).toMatchObject({
      body: '{"name":"Rex","owner":null}',
      headers: { 'content-type': 'application/json' },
    });
    for (const args of [{}, { name: 1 }, { name: 'Rex', id: 'a' }, { name: 'Rex', owner: { id: 'a' } }])
      expect(await run(args)).toMatchObject({ status: 'failed', sent: undefined });
  });

  test('may be a list, a choice of subtypes that overlap, or a tree', async () => {
    const schemas = {
      Pet: {
        ...object({ kind: text }),
        oneOf: [ref('Cat'), ref('Dog')],
        discriminator: { propertyName: 'kind' },
      },
      Cat: { allOf: [ref('Pet'), object({ lives: integer, kittens: listOf(ref('Cat')) })] },
      Dog: { allOf: [ref('Pet'), object({ bark: text })] },
    };
    const { run } = await connect(withBody(content(listOf(ref('Pet'))), schemas));
    const tree = (lives) => ({ kind: 'cat', kittens: [{ kittens: [{ kittens: [{ lives }] }] }] });
    const body = [{ kind: 'dog' }, tree(9)];
    expect(JSON.parse((await run({ body })).sent.body)).toEqual(body);
    expect((await run({ body: [{ kind: 'cat', wings: 2 }] })).sent).toBeUndefined();
  });

  test('keeps the limits and the words of each use of a shared schema', async () => {
    const first = { allOf: [ref('Tags')], minItems: 1 };
    const fields = { first, second: { ...ref('Tags'), description: 'To add.' }, third: ref('Tags') };
    const { run, schema } = await connect(withBody(content(object(fields)), { Tags: listOf(text) }));
    expect((await run({ second: [], third: [] })).status).toBe('succeeded');
    expect((await run({ first: [] })).status).toBe('failed');
    expect(schema.properties.third.description).toBe('');
  });

  test('has no default filled in, and a PATCH is not told of one', async () => {
    const fields = object({
      name: text,
      role: { ...text, default: 'guest' },
      deep: object({ on: { default: true } }),
    });
    const patch = await connect(withBody(content(fields, 'application/merge-patch+json'), {}, 'patch'));
    const { sent } = await patch.run({ name: 'Ada', deep: {} });
    expect(sent).toMatchObject({
      body: '{"name":"Ada","deep":{}}',
      headers: { 'content-type': 'application/merge-patch+json' },
    });
    expect(JSON.stringify(patch.schema)).not.toContain('guest');
    const post = await connect(withBody(content(fields)));
    expect(post.schema.properties.role.description).toBe('Default: "guest".');
    expect((await post.run({})).sent.body).toBe('{}');
  });

  test('is taken as generators and YAML write it', async () => {
    const fields = {
      code: { type: 'string', enum: [1, 2], required: true },
      name: { type: 'String', pattern: '(?P<python>a+)+$', maxLength: '5' },
      size: { type: 'number', minimum: 0, exclusiveMinimum: true },
      labels: { type: 'object', properties: [] },
    };
    const { run, schema } = await connect(withBody(content(object(fields), '*/*')));
    expect(schema.properties.name.description).toBe('Must match /(?P<python>a+)+$/.');
    const args = { code: '1', name: 'b', size: 0.5, labels: { a: 1 } };
    expect(JSON.parse((await run(args)).sent.body)).toEqual(args);
    expect((await run({ size: 0 })).status).toBe('failed');
  });
});

test('integers above 2^53 keep every digit, there and back', async () => {
  const long = { type: 'integer', format: 'int64' };
  const digits = '9007199254740993';
  const body = object({
    user_id: integer,
    parts: listOf({ allOf: [object({ n: long })] }),
    code: text,
    either: { oneOf: [long, text] },
    count: integer,
  });
  const post = {
    parameters: [parameter('path', 'id', long), parameter('query', 'after', long)],
    requestBody: content(body),
  };
  const { run } = await connect(documentOf({ '/a/{id}': { post } }), {}, (request) => ({
    body: request.body,
  }));
  const fields = { user_id: digits, parts: [{ n: digits }, { n: 7 }], code: digits, either: digits };
  const { sent, result } = await run({ id: digits, after: digits, ...fields });
  expect(sent.url).toBe(`/v1/a/${digits}?after=${digits}`);
  expect(sent.body).toBe(
    `{"user_id":${digits},"parts":[{"n":${digits}},{"n":7}],"code":"${digits}","either":"${digits}"}`,
  );
  expect(result).toEqual(fields);
  for (const args of [{ id: 1, count: digits }, { id: '1,"admin":true' }])
    expect((await run(args)).sent).toBeUndefined();
});

test('a form has repeated, nested and JSON fields', async () => {
  const fields = object({
    name: text,
    tags: listOf(text),
    items: listOf(object({ sku: text })),
    extra: { type: 'object' },
  });
  const encoding = { items: { style: 'deepObject', explode: true } };
  const { run } = await connect(withBody(content(fields, 'application/x-www-form-urlencoded', { encoding })));
  const { sent } = await run({ name: 'a&b=c+d', tags: ['x', 'y'], items: [{ sku: 'L' }], extra: { a: 1 } });
  expect([...new URLSearchParams(sent.body)]).toEqual([
    ['name', 'a&b=c+d'],
    ['tags', 'x'],
    ['tags', 'y'],
    ['items[0][sku]', 'L'],
    ['extra', '{"a":1}'],
  ]);
});

const png = 'data:image/png;base64,AP8Q';

test('a multipart body takes files as data: URLs', async () => {
  const fields = object({
    photos: listOf({ type: 'string', format: 'binary' }),
    note: text,
    about: object({ a: integer }),
  });
  const encoding = { about: { contentType: 'application/json' } };
  const { run } = await connect(withBody(content(fields, 'multipart/form-data', { encoding })));
  const { sent } = await run({ photos: [png], note: png, about: { a: 1 } });
  const form = await new Response(sent.bytes, { headers: sent.headers }).formData();
  expect(form.get('photos')).toMatchObject({ name: 'photos.png', type: 'image/png' });
  expect([...new Uint8Array(await form.get('photos').arrayBuffer())]).toEqual([0, 255, 16]);
  expect([form.get('note'), form.get('about').type, await form.get('about').text()]).toEqual([
    png,
    'application/json',
    '{"a":1}',
  ]);
  expect(await run({ photos: ['/etc/hosts'] })).toMatchObject({
    sent: undefined,
    error: { message: 'Nothing was sent: photos must be a file, as a data: URL.' },
  });
});

test('any other body is text or one file', async () => {
  const xml = await connect(withBody(content(object({ a: text }), 'application/xml')));
  expect((await xml.run({ body: '<a/>' })).sent).toMatchObject({
    body: '<a/>',
    headers: { 'content-type': 'application/xml' },
  });
  const image = await connect(withBody(content(undefined, 'image/*')));
  const { sent } = await image.run({ body: png });
  expect([sent.headers['content-type'], ...sent.bytes]).toEqual(['image/png', 0, 255, 16]);
});
