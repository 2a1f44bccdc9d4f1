import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeJson } from '../../../src/sdk/base/json.ts';
import { call, callsOf, start, tool } from '../support.js';

const rowsOf = (length) => Array.from({ length }, (_, id) => ({ id, note: '订单' }));
const row = { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] };

async function resultOf(execute, outputSchema) {
  const { agent, session } = await start([call('list'), 'Done.'], {
    tools: [tool('list', 'read', execute, { outputSchema })],
  });
  const ended = new Promise((resolve) => agent.on('tool-end', resolve));
  await session.send('Go');
  return { ...callsOf(session)[0], bytes: (await ended).resultBytes };
}

test('a long list is kept whole, though the page runs and reorders it while it is copied', async () => {
  const rows = rowsOf(100_000);
  const expected = JSON.stringify(rows);
  let timer;
  let turns = 0;
  const { result, bytes } = await resultOf(() => {
    timer = setInterval(() => rows.reverse() && turns++, 1);
    return rows;
  });
  clearInterval(timer);
  expect(turns).toBeGreaterThan(0);
  expect([JSON.stringify(result) === expected, bytes]).toEqual([true, Buffer.byteLength(expected)]);
});

test.each([
  ['a bad row', { type: 'array', items: row }, [...rowsOf(999), { id: 'x' }], 'rows.999.id: '],
  [
    'a missing field',
    { type: 'array', items: { $ref: '#/$defs/row' } },
    [...rowsOf(999), {}],
    'rows.999.id: is required',
  ],
  ['too many rows', { type: 'array', items: row, maxItems: 999 }, rowsOf(1000), 'too many items'],
  ['a list for an object', { type: 'object', items: row }, rowsOf(1000), 'Expected "object"'],
  ['nothing', { type: 'array', items: row, minItems: 1 }, rowsOf(1000), undefined],
])('in a long list, outputSchema finds %s', async (_, list, rows, issue) => {
  const schema = { type: 'object', properties: { rows: list }, $defs: { row } };
  const { error } = await resultOf(() => ({ rows }), schema);
  expect(error?.message).toEqual(issue && expect.stringContaining(issue));
});

test('a field named __proto__ stays a field', async () => {
  const text = '{"__proto__":{"admin":true},"constructor":1}';
  const { result } = await resultOf(() => JSON.parse(text));
  expect([JSON.stringify(result), result.admin]).toEqual([text, undefined]);
});

test('JSON written in pieces is the same as JSON written at once', async () => {
  const withList = fc
    .tuple(fc.jsonValue({ stringUnit: 'binary' }), fc.integer({ min: 495, max: 1505 }), fc.string())
    .map(([value, length, key]) => [value, { [key]: Array(length).fill(value), value }]);
  await fc.assert(
    fc.asyncProperty(withList, async (value) => {
      expect(new TextDecoder().decode(await encodeJson(value)) === JSON.stringify(value)).toBe(true);
    }),
    { seed: 1 },
  );
});
