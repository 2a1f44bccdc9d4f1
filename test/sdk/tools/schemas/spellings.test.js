import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import * as mini from 'zod/mini';
import {
  direct,
  errorCodes,
  listOf,
  object,
  planned,
  play,
  text,
  use,
} from '../../features/rules/harness.js';
import { call, lastResult, start, tool } from '../../support.js';

// One order, as each kind of author would write it.

const nil = { type: 'null' };
const count = { type: 'integer', exclusiveMinimum: 0 };
const line = object({ sku: { type: 'string', pattern: '^[A-Z]-\\d+$' }, count: { ...count, default: 1 } }, [
  'sku',
]);
const fields = {
  id: text,
  lines: listOf(line),
  status: { type: 'string', enum: ['open', 'paid'], default: 'open' },
  note: { type: ['string', 'null'], description: 'For staff' },
  box: { type: 'array', prefixItems: [count, count], items: false, minItems: 2 },
  gift: { type: ['object', 'null'], properties: { to: text }, required: ['to'] },
};
const inline = object(fields, ['id', 'lines']);

const oldCount = { type: 'integer', minimum: 0, exclusiveMinimum: true };
const oldLine = object(
  { sku: { type: 'string', pattern: '^[A-Z]\\-\\d+$' }, count: { ...oldCount, default: 1 } },
  ['sku'],
);
const gift = object({ to: text }, ['to']);
const ref = (name, folder = '$defs') => ({ $ref: `#/${folder}/${name}` });
const component = (name) => ref(name, 'components/schemas');
const zodCount = z.int().positive();
const miniCount = mini.int().check(mini.positive());
const classic = z.object({
  id: z.string(),
  lines: z.array(
    z.object({ sku: z.string().regex(/^[A-Z]-\d+$/), count: zodCount.default(1) }).meta({ id: 'Line' }),
  ),
  status: z.enum(['open', 'paid']).default('open'),
  note: z.string().nullish().describe('For staff'),
  box: z.tuple([zodCount, zodCount]).optional(),
  gift: z.object({ to: z.string() }).nullish(),
});

const spellings = {
  Pydantic: {
    title: 'OrderArguments',
    ...object(
      {
        id: { ...text, title: 'Id' },
        lines: { ...listOf(ref('Line')), title: 'Lines' },
        status: { ...ref('Status'), default: 'open' },
        note: { anyOf: [text, nil], default: null, description: 'For staff', title: 'Note' },
        box: { type: 'array', prefixItems: [count, count], minItems: 2, maxItems: 2, title: 'Box' },
        gift: { anyOf: [ref('Gift'), nil], default: null },
      },
      ['lines', 'id'],
    ),
    $defs: {
      Line: { ...line, title: 'Line' },
      Status: { type: 'string', enum: ['open', 'paid'], title: 'Status' },
      Gift: { ...gift, title: 'Gift' },
    },
  },
  'draft 4': {
    $schema: 'http://json-schema.org/draft-04/schema#',
    ...ref('Order', 'definitions'),
    definitions: {
      Line: oldLine,
      Order: object(
        {
          ...fields,
          lines: listOf(ref('Line', 'definitions')),
          status: { enum: ['open', 'paid'], default: 'open' },
          box: { type: 'array', items: [oldCount, oldCount], additionalItems: false, minItems: 2 },
          gift: { oneOf: [nil, gift] },
        },
        ['id', 'lines'],
      ),
    },
  },
  'OpenAPI 3.0, with inheritance': {
    allOf: [
      component('Record'),
      object(
        {
          lines: listOf({ allOf: [component('Line')] }),
          status: { allOf: [component('Status')], default: 'open' },
          note: { ...text, nullable: true, description: 'For staff' },
          box: { type: 'array', items: [oldCount, oldCount], minItems: 2, maxItems: 2 },
          gift: { allOf: [component('Gift')], nullable: true },
        },
        ['lines'],
      ),
    ],
    components: {
      schemas: {
        Record: object({ id: text }, ['id']),
        Line: oldLine,
        Status: { type: 'string', enum: ['open', 'paid'], nullable: false },
        Gift: gift,
      },
    },
  },
  'constants, anchors and a narrowed base': {
    $id: 'An order',
    ...ref('Base'),
    properties: {
      ...fields,
      lines: listOf({ $ref: '#line' }),
      status: { oneOf: [{ const: 'open' }, { const: 'paid' }], default: 'open' },
      note: { anyOf: [nil, { anyOf: [{ ...text, description: 'For staff' }] }] },
    },
    required: ['lines', 'lines'],
    $defs: {
      Base: object({ id: { type: ['string', 'number'] } }, ['id']),
      Line: { $anchor: 'line', ...line },
    },
  },
  zod: classic,
  'zod/mini': mini.object({
    id: mini.string(),
    lines: mini.array(
      mini.object({
        sku: mini.string().check(mini.regex(/^[A-Z]-\d+$/)),
        count: mini._default(miniCount, 1),
      }),
    ),
    status: mini._default(mini.union([mini.literal('open'), mini.literal('paid')]), 'open'),
    note: mini.nullish(mini.string()).register(z.globalRegistry, { description: 'For staff' }),
    box: mini.optional(mini.tuple([miniCount, miniCount])),
    gift: mini.nullish(mini.object({ to: mini.string() })),
  }),
  'another Standard Schema': {
    '~standard': {
      vendor: 'other',
      validate: classic['~standard'].validate,
      jsonSchema: { input: () => spellings['draft 4'], output: () => spellings['draft 4'] },
    },
  },
};

const least = { id: 'A', lines: [{ sku: 'B-1' }] };
const filled = { id: 'A', lines: [{ sku: 'B-1', count: 1 }], status: 'open' };
const accepted = [
  [{}, {}],
  [{ status: null, box: null, lines: [{ sku: 'B-1', count: null }] }, {}],
  [{ status: '', box: '' }, {}],
  [
    { note: null, gift: null },
    { note: null, gift: null },
  ],
  [{ note: '' }, { note: '' }],
  [
    { lines: '[{"sku":"B-1"}]', gift: '{"to":"Bo"}', box: ['2', 3] },
    { gift: { to: 'Bo' }, box: [2, 3] },
  ],
  [{ lines: [{ sku: 'B-1', count: '4' }] }, { lines: [{ sku: 'B-1', count: 4 }] }],
];
const refused = [
  [{ id: null }, 'id: '],
  [{ lines: [{ sku: 'b1' }] }, 'lines.0.sku: '],
  [{ lines: [{ sku: 'B-1', count: 0 }] }, 'lines.0.count: '],
  [{ lines: [null] }, 'lines.0: '],
  [{ status: 'lost' }, 'status: '],
  [{ box: [1, 2, 3] }, 'box: '],
  [{ gift: {} }, 'gift.to: '],
  [{ gift: { to: 'Bo', wrap: true } }, 'no argument gift.wrap (gift takes: to)'],
  [{ colour: null }, 'no argument colour'],
];

describe.each(Object.entries({ inline, ...spellings }))('a schema in the style of %s', (_, schema) => {
  const tools = { order: { inputSchema: schema } };

  test.each([
    ['a direct call', direct],
    ['a script', planned],
  ])('accepts, repairs and refuses the same arguments in %s', async (_, made) => {
    for (const [given, got] of accepted) {
      const { ran } = await play(tools, [made(use('order', { ...least, ...given }))]);
      expect(ran).toEqual([{ name: 'order', args: { ...filled, ...got } }]);
    }
    for (const [given, told] of refused) {
      const { ran, model } = await play(tools, [made(use('order', { ...least, ...given }))]);
      expect([ran, lastResult(model).error]).toEqual([[], expect.stringContaining(told)]);
    }
  });

  test('is put to the model in the same words', async () => {
    const offered = async (schema) => {
      const { model } = await play({ order: { inputSchema: schema, outputSchema: schema } }, []);
      return model.requests[0].tools.at(-1).function;
    };
    const [own, plain] = [await offered(schema), await offered(inline)];
    expect(JSON.stringify(own, null, 1)).toBe(JSON.stringify(plain, null, 1));
    expect(own.description).toContain(
      '{id:string,lines:{sku:string,count?:integer}[],status?:"open"|"paid",note?:string|null (For staff),box?:[integer,integer],gift?:{to:string}|null}',
    );
  });

  test("checks a result, and a script's use of it", async () => {
    const getter = (result) => ({ get: { effect: 'read', outputSchema: schema, gives: () => result } });
    const good = await play(getter({ ...least, note: null }), [
      planned('return (await get({})).lines[0].sku;'),
    ]);
    expect(lastResult(good.model).result).toBe('B-1');
    const bad = await play(getter({ ...least, status: null }), [direct(use('get'))]);
    expect(lastResult(bad.model).error).toContain('outputSchema: status: ');
    const misread = await play(getter(least), [planned('return (await get({})).gift.from;')]);
    expect(misread.events.map(errorCodes)).toEqual([['unknown_field']]);
  });
});

const parametersOf = async (inputSchema) =>
  (await play({ f: { inputSchema } }, [])).model.requests[0].tools.at(-1).function.parameters;

test('a recursive schema has one form too', async () => {
  const folder = z.object({
    name: z.string(),
    get parent() {
      return folder.nullish();
    },
  });
  const node = (parent) => object({ name: text, parent }, ['name']);
  const forms = [
    z.object({ folder }),
    { ...object({ folder: ref('F') }, ['folder']), $defs: { F: node({ anyOf: [ref('F'), nil] }) } },
    {
      ...object({ folder: { allOf: [component('F')] } }, ['folder']),
      components: { schemas: { F: node({ allOf: [component('F')], nullable: true }) } },
    },
  ];
  for (const form of forms)
    expect(await parametersOf(form)).toEqual({
      ...object({ folder: ref('type1') }, ['folder']),
      $defs: { type1: node({ anyOf: [ref('type1'), nil] }) },
    });
});

test('a kind may narrow a recursive field of its base, and a base may list its kinds', async () => {
  const kind = (name, own) => ({ allOf: [ref('Pet'), object({ kind: { const: name }, ...own })] });
  const $defs = {
    Pet: {
      ...object({ kind: text, mother: ref('Pet') }, ['kind']),
      oneOf: [ref('Cat'), ref('Dog')],
      discriminator: { propertyName: 'kind' },
    },
    Cat: kind('cat', { lives: count, mother: ref('Cat') }),
    Dog: kind('dog', { tricks: listOf(text) }),
  };
  const inputSchema = { ...object({ pet: ref('Pet') }), $defs };
  const { session } = await start([], { tools: [tool('add', 'read', (args) => args, { inputSchema })] });
  const add = (pet) => session.callTool('add', { pet });
  const cat = (mother) => ({ kind: 'cat', lives: 9, mother });
  expect((await add(cat({ kind: 'cat', lives: '3' }))).result.pet).toEqual(cat({ kind: 'cat', lives: 3 }));
  expect((await add({ kind: 'dog', mother: { kind: 'cat' } })).status).toBe('succeeded');
  expect((await add(cat({ kind: 'dog' }))).error.code).toBe('invalid_arguments');
  expect((await add({ kind: 'dog', lives: 1 })).error.message).toContain('no argument pet.lives');
});

test('what strict providers refuse is not sent: repeats, an $id that is no URI, a list with no items', async () => {
  const given = {
    $id: 'Parameters Schema',
    ...object({ op: { type: 'string', enum: ['in', 'is', 'in'] }, ids: { type: 'array' } }, ['op', 'op']),
  };
  expect(await parametersOf(given)).toEqual(
    object({ op: { type: 'string', enum: ['in', 'is'] }, ids: listOf({}) }, ['op']),
  );
});

test("OpenAPI's examples are data, and its bounds hold on both sides", async () => {
  const share = { type: 'number', minimum: 0, exclusiveMinimum: true, maximum: 1, exclusiveMaximum: false };
  const person = { ...object({ id: text }), example: { id: '7', type: 'staff' } };
  const split = tool('split', 'read', undefined, {
    inputSchema: object({ share, from: person, to: person }),
  });
  const shares = [0, 0.5, 1, 1.5];
  const { session } = await start([...shares.map((share) => call('split', { share })), 'Done.'], {
    tools: [split],
  });
  await session.send('Go');
  expect(split.calls).toEqual([{ share: 0.5 }, { share: 1 }]);
});

test('a part with no type is repaired as one with it, and a default that breaks its own schema is left out', async () => {
  const inputSchema = object({
    gift: { properties: { to: text } },
    tags: { items: text },
    size: { type: 'string', enum: ['S'], default: '' },
    page: { type: 'integer', default: '1' },
    mail: { type: 'string', format: 'email' },
  });
  const { ran } = await play({ f: { inputSchema } }, [
    direct(use('f', { gift: '{"to":"Bo"}', tags: '["a"]', mail: '' })),
  ]);
  expect(ran[0].args).toEqual({ gift: { to: 'Bo' }, tags: ['a'], page: 1 });
});
