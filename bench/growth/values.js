// Large results and arguments, and schemas that are costly to check or to write out.
import { z } from 'zod';
import { createAgent } from '../../dist/sdk/index.js';
import { scriptedModel } from '../../dist/sdk/testing/index.js';
import { portableSchema } from '../../dist/shared/portable-schema.js';

const object = (properties) => ({ type: 'object', properties });
const listOf = (items, more) => ({ type: 'array', items, ...more });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const keyed = (rows) => Object.fromEntries(rows.map((row, index) => [`order-${index}`, row]));

/** One call of a read by a model, and then some more messages. Throws unless the model is told `words`. */
async function callOnce({ args = {}, result = 'ok', laterTurns = 0, ...fields }, words) {
  const model = scriptedModel(
    [{ calls: [{ name: 'read', args }] }, ...times(1 + laterTurns, () => 'Done.')],
    {
      chunkSize: 100_000,
    },
  );
  const tool = { name: 'read', description: 'Reads.', effect: 'read', execute: () => result, ...fields };
  const agent = createAgent({ model, tools: [tool] });
  const session = await agent.newSession();
  for (let turn = 0; turn <= laterTurns; turn++) await session.send('Go on');
  agent.close();
  const told = model.requests[1]?.messages.at(-1).content ?? session.state.runs[0].error?.message;
  if (!told.includes(words)) throw new Error(`The model was not told "${words}", but: ${told.slice(0, 300)}`);
}

const row = (size, words, fieldsOf) => ({
  size,
  prepare(count) {
    const fields = fieldsOf(count);
    return () => callOnce(fields, words);
  },
});

const sized = object({ size: { type: 'number' } });
const badRows = (outputSchema, arrange = (rows) => rows) =>
  row(5000, 'does not fit', (count) => ({
    outputSchema,
    result: arrange(times(count, () => ({ size: 'L' }))),
  }));

/** Letters that do not repeat themselves, since a reply that does is discarded as a loop. */
const letters = (count) =>
  times(count, (index) => (10 + ((Math.imul(index, index ^ 0x9e3779b1) >>> 9) % 26)).toString(36)).join('');

const formats = [
  ...['url', 'uri', 'uri-reference', 'uri-template', 'email', 'hostname', 'ipv4', 'ipv6', 'regex', 'uuid'],
  ...['date', 'time', 'date-time', 'duration', 'json-pointer', 'relative-json-pointer'],
];
const nearMisses = (count) =>
  ['a', 'a.', 'a-', '1', '1:', '/a', 'a@', '%41', '{a}'].flatMap((piece) =>
    ['', 'https://', 'a@', 'P'].map((start) => `${start}${piece.repeat(count / piece.length)}\n\\`),
  );

function doubling(count) {
  const before = (level) => ({ $ref: `#/$defs/d${level - 1}` });
  const levels = times(count, (level) => (level ? object({ a: before(level), b: before(level) }) : sized));
  return {
    ...object({ top: before(count) }),
    $defs: Object.fromEntries(levels.map((part, level) => [`d${level}`, part])),
  };
}

export const valueRows = {
  'Rows keyed by id, over five turns': row(2000, 'more entries not shown', (count) => ({
    result: keyed(times(count, (index) => ({ total: index, status: 'delivered' }))),
    laterTurns: 4,
  })),
  'Rows that each break `outputSchema`': badRows(listOf(sized)),
  'The same, under `maxItems`': badRows(listOf(sized, { maxItems: 1e6 })),
  'The same, keyed by id': badRows({ type: 'object', additionalProperties: sized }, keyed),
  'The same, in zod': badRows(z.array(z.object({ size: z.number() }))),
  'Rows under `uniqueItems`': row(5000, 'more items not shown', (count) => ({
    outputSchema: listOf(sized, { uniqueItems: true }),
    result: times(count, (size) => ({ size })),
  })),
  'Items of an argument with an unknown key': row(1000, 'has no argument rows.0.colour', (count) => ({
    inputSchema: object({ rows: listOf(sized) }),
    args: { rows: times(count, (size) => ({ size, colour: size.toString(36) })) },
  })),
  "Letters of a host, for `format: 'url'`": row(6, '"ok"', (count) => ({
    inputSchema: object({ url: { type: 'string', format: 'url' } }),
    args: { url: `https://${letters(count)}.blob.example.net?comp=list` },
  })),
  'Characters of near misses of 16 formats': row(1000, 'not shown', (count) => ({
    // `anyOf` tries every side.
    outputSchema: listOf({ anyOf: [...formats.map((format) => ({ format })), true] }),
    result: nearMisses(count),
  })),
  'Characters for a `pattern` that backtracks': row(10_000, 'does not match pattern', (count) => ({
    outputSchema: { type: 'string', pattern: '^(\\w+\\s?)+$' },
    result: `${letters(count)}!`,
  })),
  'Definitions that each refer twice to the last': {
    size: 16,
    prepare: (count) => async () => {
      const schema = doubling(count);
      JSON.stringify(portableSchema(schema));
      await callOnce({ inputSchema: schema, outputSchema: schema, result: {} }, '{}');
    },
  },
  'Numbers in a list; the larger, 19 MB, is refused': {
    size: 100_000,
    prepare(count) {
      const result = times(count, (index) => 1 / (3 + (index % 5) * 4));
      const isOver = JSON.stringify(result).length > 5e6;
      return () => callOnce({ result }, isOver ? 'returned over' : 'more items not shown');
    },
  },
};
