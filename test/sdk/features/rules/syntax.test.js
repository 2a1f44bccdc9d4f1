import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { callsOf, planOf } from '../../support.js';
import {
  direct,
  errorCodes,
  expectBatchPair,
  expectDirectPair,
  expectPlanPair,
  listOf,
  number,
  object,
  planned,
  play,
  text,
  use,
} from './harness.js';

const order = object({ id: text, total: number, tags: listOf(text) });
const tools = {
  log: {},
  list: {
    effect: 'read',
    outputSchema: object({ orders: listOf(order), best: { anyOf: [order, { type: 'null' }] } }),
    gives: () => ({ orders: [{ id: '7', total: 5, tags: ['new'] }], best: { id: '7' } }),
  },
  loose: { effect: 'read', gives: () => ({ rows: [{ id: 'A' }], count: 1 }) },
  refund: {
    inputSchema: object({ id: text, amount: { ...number, maximum: 100 }, tags: listOf(text) }, ['id']),
  },
  zodRefund: { inputSchema: z.object({ id: z.string(), note: z.string().nullable().optional() }) },
};
const log = use('log');
const list = 'const found = await list({});';
const refund = (args) => use('refund', { id: 'A', ...args });
const each = (items, id) => `for (const item of ${items}) await refund({ id: ${id} });`;
const refunding = (args) => `await refund({ ${args} });`;

describe('a script is stopped before any of it runs by', () => {
  test.each([
    ['syntax_error', 'Line 3', 'await refund({ id: "A" ;', refund()],
    ['unsupported_syntax', 'Classes', 'class Refund {}', refund()],
    ['unknown_tool', 'refunds', use('refunds', { id: 'A' }), refund()],
    ['unknown_tool', 'refunds', 'if (!found) await refunds({});', 'if (!found) await refund({ id: "A" });'],
    ['unknown_name', 'orderId', refunding('id: orderId'), refunding('id: found.best.id')],
    ['script_forbidden', 'constructor', 'return found.constructor;', 'return found.best;'],
    ['template_in_quotes', 'Line 3', refunding('id: "{{s2.best.id}}"'), refunding('id: found.best.id')],
    ['missing_argument', 'id: is required', use('refund', { amount: 1 }), refund({ amount: 1 })],
    [
      'missing_argument',
      'id:',
      'await zodRefund({ note: found.best.id });',
      'await zodRefund({ id: "A", note: found.best.id });',
    ],
    ['invalid_argument', 'id: Instance type', refund({ id: 7 }), refund({ id: '7' })],
    ['invalid_argument', 'greater than 100', refund({ amount: 101 }), refund({ amount: 100 })],
    [
      'invalid_argument',
      'id: Instance type',
      refunding('id: [found.best.id]'),
      refunding('id: "A", tags: [found.best.id]'),
    ],
    [
      'unknown_argument',
      'no argument amout (arguments: id, amount, tags)',
      refund({ amout: 1 }),
      refund({ amount: 1 }),
    ],
    [
      'unknown_argument',
      'no argument notes',
      'await zodRefund({ id: "A", notes: found.best.id });',
      'await log({ notes: found.best.id });',
    ],
    ['unknown_field', '{orders', refunding('id: found.order[0].id'), refunding('id: found.orders[0].id')],
    ['unknown_field', 'name', refunding('id: found.best.name'), refunding('id: found.best.id')],
    ['unknown_field', '{id', each('found.orders', 'item.sku'), each('found.orders', 'item.id')],
    [
      'wrong_shape',
      'list',
      refunding('id: found.orders.id'),
      refunding('id: "A", amount: found.orders.length'),
    ],
    ['wrong_shape', 'list', each('found', '"A"'), each('found.orders[0].tags', 'item')],
    [
      'argument_type',
      'id',
      refunding('id: found.orders[0].tags'),
      refunding('id: "A", tags: found.orders[0].tags'),
    ],
    [
      'argument_type',
      'amount',
      refunding('id: "A", amount: found.orders[0]'),
      refunding('id: "A", amount: found.best.id'),
    ],
  ])('%s: %s', (code, told, bad, good) =>
    expectPlanPair({ tools, code, told, bad: [log, list, bad], good: [log, list, good] }),
  );

  test('step_count, which counts places and not calls', () =>
    expectPlanPair({
      tools,
      code: 'step_count',
      told: 'in 2 places',
      bad: [log, list, refund()],
      good: [log, each('["A", "B", "C"]', 'item')],
      options: { limits: { planSteps: 2 } },
    }));
});

describe('none of a batch runs after', () => {
  const loose = 'const { rows, count } = await loose({});';
  test.each([
    ['invalid_arguments', 'id: Instance type', each('["A", 2]', 'item'), each('["A", "B"]', 'item')],
    ['invalid_arguments', 'id: Instance type', refunding('id: count'), refunding('id: "#" + count')],
    [
      'unknown_argument',
      'no argument count',
      'await refund({ ...rows[0], count });',
      'await refund(rows[0]);',
    ],
    ['unknown_field', '{ id }', each('rows', 'item.sku'), each('rows', 'item.id')],
    ['script_error', 'list', each('count', '"A"'), each('rows', '"A"')],
  ])('%s: %s', (code, told, bad, good) =>
    expectBatchPair({ tools, code, told, bad: [loose, log, bad], good: [loose, log, good] }),
  );

  test('a loop over an askModel that gives text', async () => {
    const script = (schema) =>
      planned(
        `const ids = await askModel({ task: "Pick", schema: ${JSON.stringify(schema)} });`,
        'await Promise.all(ids.map((id) => refund({ id })));',
      );
    const { names, session } = await play(tools, [script(), '["A"]', script(listOf(text)), '["A"]']);
    expect([names(), planOf(session).scripts[0].status]).toEqual([['refund'], 'succeeded']);
    expect(session.state.runs[0].parts[0].plan.scripts[0].status).toBe('failed');
  });
});

test.each([
  { additionalProperties: true },
  { additionalProperties: text },
  { patternProperties: { '^x': text } },
  { allOf: [object({ x: text })] },
  { required: ['x'] },
])('a schema with %j allows an argument and a result field that it does not list', async (more) => {
  const schema = { ...object({ id: text }), ...more };
  const echo = { inputSchema: schema, outputSchema: schema, gives: (args) => args };
  const { ran } = await play({ echo }, [
    planned('const { x } = await echo({ x: "y" });', 'await echo({ x: x + "!" });'),
  ]);
  expect(ran.map(({ args }) => args)).toEqual([{ x: 'y' }, { x: 'y!' }]);
});

test('a direct call with an unknown argument is refused', () =>
  expectDirectPair({
    tools,
    code: 'unknown_argument',
    bad: [refund({ amout: 1 })],
    good: [refund({ amount: 1 })],
  }));

describe('code mends', () => {
  const inputSchema = object({
    size: { type: 'integer', default: 10 },
    price: { anyOf: [number, { type: 'null' }] },
    gift: { type: 'boolean' },
    code: { type: ['string', 'number'] },
    name: text,
    sizes: listOf(number),
  });

  test.each([
    [{}, { size: 10 }],
    [
      { size: '3', price: '-1.5', gift: 'false' },
      { size: 3, price: -1.5, gift: false },
    ],
    [
      { sizes: '["1", 2]', code: '7', name: '7' },
      { size: 10, sizes: [1, 2], code: '7', name: '7' },
    ],
  ])('%j with no model call', async (given, args) => {
    const { events, ran, model } = await play({ set: { inputSchema } }, [planned(use('set', given))]);
    expect(events.map(({ outcome }) => outcome)).toEqual(['mended']);
    expect(ran).toEqual([{ name: 'set', args }]);
    expect(model.requests).toHaveLength(2);
    expect((await play({ set: { inputSchema } }, [direct(use('set', given))])).ran).toEqual(ran);
  });

  test.each([
    ...['007', '1.50', '1e3', ' 1', '', '-0', '9007199254740993', 'null'].map((price) => ({ price })),
    { size: '1.5' },
    { gift: 'True' },
    { gift: '1' },
    { name: 7 },
  ])('nothing in %j, which would lose something', async (given) => {
    const { events, ran, session } = await play({ set: { inputSchema } }, [
      planned(use('set', given)),
      direct(use('set', given)),
    ]);
    expect(events.map(errorCodes)).toEqual([['invalid_argument']]);
    expect(callsOf(session).at(-1).error.code).toBe('invalid_arguments');
    expect(ran).toEqual([]);
  });
});
