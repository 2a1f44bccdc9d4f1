import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { callsOf, revise } from '../support.js';
import {
  direct,
  errorCodes,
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
const [log, list] = [use('log'), use('list')];
const refund = (args, more) => use('refund', { id: 'A', ...args }, more);
const each = (forEach, id) => refund({ id }, { forEach });

describe('a plan is stopped by', () => {
  test.each([
    ['unknown_tool', 'no tool "refunds"', use('refunds', { id: 'A' }), refund()],
    [
      'malformed_plan',
      'unknown fields (needs)',
      refund({}, { needs: ['s1'] }),
      refund({}, { after: ['s1'] }),
    ],
    ['invalid_id', 'an id such as', refund({}, { id: '3' }), refund({}, { id: 's_3' })],
    ['repeated_id', 'two steps', refund({}, { id: 's1' }), refund({}, { id: 'S1' })],
    ['invalid_step', 'not both', refund({}, { instruction: 'Do it' }), refund({}, { title: 'Do it' })],
    ['unknown_dependency', 'no step "s9"', refund({}, { after: ['s9'] }), refund({}, { after: ['s2'] })],
    ['cycle', 'cycle: s3', refund({}, { after: ['s3'] }), refund({}, { after: ['s2'] })],
    ['missing_argument', 'id: is required', use('refund', { amount: 1 }), refund({ amount: 1 })],
    [
      'missing_argument',
      'id:',
      use('zodRefund', { note: '{{s1}}' }),
      use('zodRefund', { id: 'A', note: '{{s1}}' }),
    ],
    ['invalid_argument', 'id: Instance type', refund({ id: 7 }), refund({ id: '7' })],
    ['invalid_argument', 'greater than 100', refund({ amount: 101 }), refund({ amount: 100 })],
    ['invalid_argument', 'id: Instance type', refund({ id: ['{{s1}}'] }), refund({ tags: ['{{s1}}'] })],
    ['invalid_argument', 'id: Instance type', each(['A', 2], '{{item}}'), each(['A', 'B'], '{{item}}')],
    [
      'unknown_argument',
      'no argument amout (arguments: id, amount, tags)',
      refund({ amout: 1 }),
      refund({ amount: 1 }),
    ],
    [
      'unknown_argument',
      'no argument notes',
      use('zodRefund', { id: 'A', notes: '{{s1}}' }),
      use('log', { notes: '{{s1}}' }),
    ],
    ['malformed_reference', 'no expressions', refund({ id: '{{s1 + 1}}' }), refund({ id: '{{s1}} + 1' })],
    [
      'unresolved_reference',
      's2 gives {orders',
      refund({ id: '{{s2.order[0].id}}' }),
      refund({ id: '{{s2.orders[0].id}}' }),
    ],
    [
      'unresolved_reference',
      'will not resolve',
      refund({ id: '{{s2.orders.id}}' }),
      refund({ amount: '{{s2.orders.length}}' }),
    ],
    [
      'unresolved_reference',
      'will not resolve',
      refund({ id: '{{s2.best.name}}' }),
      refund({ id: '{{s2.best.id}}' }),
    ],
    [
      'unresolved_reference',
      'item gives {id',
      each('{{s2.orders}}', '{{item.sku}}'),
      each('{{s2.orders}}', '{{item.id}}'),
    ],
    [
      'unresolved_reference',
      'item is {id:string}',
      each([{ id: 'A' }], '{{item.sku}}'),
      each([{ id: 'A' }], '{{item.id}}'),
    ],
    ['not_a_list', 'forEach needs a list', each('{{s2}}', 'A'), each('{{s2.orders[*].tags[*]}}', '{{item}}')],
    [
      'reference_type',
      'id must be string',
      refund({ id: '{{s2.orders[0].total}}' }),
      refund({ id: '#{{s2.orders[0].total}}' }),
    ],
    [
      'reference_type',
      'id must be string',
      refund({ id: '{{s2.orders[*].id}}' }),
      refund({ tags: '{{s2.orders[*].id}}' }),
    ],
    [
      'reference_type',
      'amount must be number',
      refund({ amount: '{{s2.best}}' }),
      refund({ amount: '{{s2.best.id}}' }),
    ],
  ])('%s: %s', (code, told, bad, good) =>
    expectPlanPair({ tools, code, told, bad: [log, list, bad], good: [log, list, good] }),
  );

  test('step_count', () =>
    expectPlanPair({
      tools,
      code: 'step_count',
      told: '1 to 2 steps',
      bad: [log, list, refund()],
      good: [log, list],
      options: { limits: { planSteps: 2 } },
    }));

  test('a forEach over an instruction step that gives text', async () => {
    const steps = (output) => planned(log, { instruction: 'Pick', output }, each('{{s2}}', '{{item}}'));
    const { events, names } = await play(tools, [steps(), steps(listOf(text)), '["A"]']);
    expect(events.map(errorCodes)).toEqual([['not_a_list'], []]);
    expect(names()).toEqual(['log', 'refund']);
  });
});

test('a revision is checked against the real results of finished steps', async () => {
  const next = (step) => revise({ id: 's2', ...log }, { id: 's3', ...step });
  const { events, ran } = await play(tools, [
    planned(use('loose')),
    next(refund({ id: '{{s1.row[0].id}}' })),
    next(refund({ id: '{{s1.count}}' })),
    next(each('{{s1.count}}', 'A')),
    next(each('{{s1.rows}}', '{{item.id}}')),
  ]);
  expect(events.map(errorCodes)).toEqual([
    [],
    ['unresolved_reference'],
    ['invalid_argument'],
    ['not_a_list'],
    [],
  ]);
  expect(ran.slice(1)).toEqual([
    { name: 'log', args: {} },
    { name: 'refund', args: { id: 'A' } },
  ]);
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
  const { ran } = await play({ echo }, [planned(use('echo', { x: 'y' }), use('echo', { x: '{{s1.x}}!' }))]);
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
