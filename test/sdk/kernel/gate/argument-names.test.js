import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import * as mini from 'zod/mini';
import {
  direct,
  errorCodes,
  listOf,
  number,
  object,
  planned,
  play,
  text,
  use,
} from '../../features/rules/harness.js';
import { callsOf, lastResult } from '../../support.js';

const filter = object({ status: text });
const zodFilter = z.object({ status: z.string() });
const [good, bad] = [{ status: 'new' }, { status: 'new', rating_lte: 2 }];
const kinds = (name, fields) => object({ kind: { const: name }, ...fields }, ['kind']);
const tree = z.object({
  status: z.string(),
  get children() {
    return z.array(tree).optional();
  },
});

/** Each has the schema, where a filter goes in its arguments, and that place's path. */
const inFilter = [(filter) => ({ filter }), 'filter'];
const inList = [(filter) => ({ filter: [good, filter] }), 'filter.1'];
const inRecord = [(filter) => ({ filter: { north: filter } }), 'filter.north'];
const closed = {
  'zod object': [z.object({ filter: zodFilter }), ...inFilter],
  'zod/mini object': [mini.object({ filter: mini.object({ status: mini.string() }) }), ...inFilter],
  'zod list': [z.object({ filter: z.array(zodFilter) }), ...inList],
  'zod tuple': [z.object({ filter: z.tuple([z.looseObject({}), zodFilter]) }), ...inList],
  'zod record': [z.object({ filter: z.record(z.string(), zodFilter) }), ...inRecord],
  'zod nullable': [z.object({ filter: zodFilter.nullish() }), ...inFilter],
  'zod transform': [z.object({ filter: zodFilter.transform(({ status }) => status) }), ...inFilter],
  'zod intersection': [z.object({ filter: zodFilter.and(z.object({})) }), ...inFilter],
  'zod recursion': [
    tree,
    (filter) => ({ ...good, children: [{ ...good, children: [filter] }] }),
    'children.0.children.0',
  ],
  'JSON object': [object({ filter }), ...inFilter],
  'JSON list': [object({ filter: listOf(filter) }), ...inList],
  'list sent as a string': [
    object({ filter: listOf(filter) }),
    (one) => ({ filter: JSON.stringify([good, one]) }),
    'filter.1',
  ],
  'JSON record': [object({ filter: { type: 'object', additionalProperties: filter } }), ...inRecord],
  patternProperties: [object({ filter: { patternProperties: { '^n': filter } } }), ...inRecord],
  anyOf: [object({ filter: { anyOf: [text, filter, { type: 'null' }] } }), ...inFilter],
  $ref: [{ ...object({ filter: { $ref: '#/$defs/filter' } }), $defs: { filter } }, ...inFilter],
  allOf: [{ allOf: [object({ filter: { allOf: [filter, { required: ['status'] }] } })] }, ...inFilter],
};

describe.each(Object.entries(closed))('an unknown key under %s', (_, [inputSchema, place, path]) => {
  const tools = { reject: { inputSchema } };
  const told = `reject has no argument ${path}.rating_lte (${path} takes: status`;

  test('is refused in a direct call, in a script and in callTool', async () => {
    const { ran, session, model } = await play(tools, [direct(use('reject', place(bad)))]);
    expect(callsOf(session)[0].error.code).toBe('unknown_argument');
    expect(lastResult(model).error).toContain(told);
    expect((await session.callTool('reject', place(bad))).error.message).toContain(told);

    const literal = await play(tools, [planned(use('reject', place(bad)))]);
    expect(literal.events.map(errorCodes)).toEqual([['unknown_argument']]);
    const computed = await play(tools, [
      planned(`await reject(JSON.parse(${JSON.stringify(JSON.stringify(place(bad)))}));`),
    ]);
    expect(lastResult(computed.model).error).toContain(told);
    expect([ran, literal.ran, computed.ran]).toEqual([[], [], []]);

    expect((await session.callTool('reject', place(good))).status).toBe('succeeded');
  });
});

const outcomeOf = async (schema, filter) => {
  const inputSchema = '~standard' in schema ? z.object({ filter: schema }) : object({ filter: schema });
  const { session, ran } = await play({ reject: { inputSchema } }, [direct(use('reject', { filter }))]);
  return ran[0]?.args.filter ?? callsOf(session)[0].error.message;
};

test.each([
  ['additionalProperties', { ...filter, additionalProperties: true }],
  ['no properties', { type: 'object' }],
  ['z.looseObject', z.looseObject({ status: z.string() })],
  ['z.catchall', zodFilter.catchall(z.number())],
  ['an open side of a union', { anyOf: [filter, { type: 'object' }] }],
  ['two sides of allOf', { allOf: [filter, object({ rating_lte: number })] }],
  ['two sides of anyOf', { anyOf: [filter, object({ rating_lte: number })] }],
  // biome-ignore lint/suspicious/noThenProperty: the keyword of JSON Schema
  ['then', { ...filter, if: object({ status: { const: 'new' } }), then: object({ rating_lte: number }) }],
])('a key that %s allows reaches the tool', async (_, schema) => {
  expect(await outcomeOf(schema, bad)).toEqual(bad);
});

test('a key of another kind in a union is refused', async () => {
  const schema = { oneOf: [kinds('all', {}), kinds('rated', { rating_lte: number })] };
  expect(await outcomeOf(schema, { kind: 'all', rating_lte: 2 })).toContain(
    'filter.rating_lte (filter takes: kind)',
  );
  expect(await outcomeOf(schema, { kind: 'rated', rating_lte: 2 })).toEqual({ kind: 'rated', rating_lte: 2 });
});

test.each([
  ['the first side of a union', z.union([zodFilter, zodFilter.extend({ rating_lte: z.number() })])],
  ['an object with no fields', z.object({})],
])('a key that zod would strip for %s is refused', async (_, schema) => {
  expect(await outcomeOf(schema, bad)).toMatch(/has no argument .*filter\.rating_lte/);
});

test('a strict object also says what would have worked', async () => {
  expect(await outcomeOf(z.strictObject({ status: z.string() }), bad)).toContain('(filter takes: status)');
});

test("a script's use of a result is checked through $ref and allOf", async () => {
  const outputSchema = { ...listOf({ allOf: [{ $ref: '#/$defs/filter' }] }), $defs: { filter } };
  const { events, model } = await play({ list: { effect: 'read', outputSchema } }, [
    planned('return (await list({})).map((row) => row.state);'),
  ]);
  expect(events.map(errorCodes)).toEqual([['unknown_field']]);
  expect(lastResult(model).error).toContain('{status?:string}');
});
