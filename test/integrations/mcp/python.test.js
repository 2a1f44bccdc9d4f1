import { expect, test } from 'vitest';
import { plan } from '../../sdk/support.js';
import { revisions, serveByHand, text } from './servers.js';
import { asRead, connect, offered } from './support.js';

// Replays, in short, what Python's `mcp` 2.4.1 sends for each annotation and value.

const texts = (...items) => ({ content: items.flatMap((item) => text(item).content) });
const optional = (schema, fallback = null) => ({ anyOf: [schema, { type: 'null' }], default: fallback });
const datetime = { format: 'date-time', type: 'string' };
const decimal = { anyOf: [{ type: 'number' }, { type: 'string' }] };
const pair = {
  maxItems: 2,
  minItems: 2,
  prefixItems: [{ type: 'integer' }, { type: 'string' }],
  type: 'array',
};
const $defs = {
  Status: { enum: ['open', 'paid'], type: 'string' },
  Order: {
    properties: {
      placed: datetime,
      total: decimal,
      status: { $ref: '#/$defs/Status' },
      note: optional({ type: 'string' }),
    },
    required: ['placed', 'total', 'status'],
    type: 'object',
  },
};
const Order = { $ref: '#/$defs/Order' };
const order = { placed: '2026-03-01T09:30:00.123456', total: '19.90', status: 'paid', note: null };

/** What a script's `expression` gives, and the arguments that reached the server. */
async function runScript(expression, fields, answer) {
  const site = await serveByHand(revisions[1], {
    'tools/list': () => ({ tools: [offered('act', fields)] }),
    'tools/call': () => answer,
  });
  const { session, agent } = await connect(site, asRead, [
    plan(`await own({ value: ${expression} });`),
    'Done.',
  ]);
  const started = {};
  agent.on('tool-start', ({ tool, args }) => Object.assign(started, { [tool]: args }));
  await session.send('Go');
  return { result: started.own?.value, sent: site.calls()[0]?.params.arguments };
}

test.each([
  ['a list of dicts', texts('{\n  "id": 1\n}', '{\n  "id": 2\n}'), [{ id: 1 }, { id: 2 }]],
  ['a list of strings', texts('north', 'south\nwest'), ['north', 'south\nwest']],
  ['a tuple of a heading and a dict', texts('Found', '{"id":1}'), ['Found', { id: 1 }]],
  ['a datetime', text('"2026-03-01T09:30:00"'), '2026-03-01T09:30:00'],
  ['a Decimal', text('"19.90"'), '19.90'],
  [
    'an Image',
    { content: [{ type: 'image', mimeType: 'image/png', data: 'iVBORw==' }] },
    [{ type: 'image', mimeType: 'image/png', url: 'data:image/png;base64,iVBORw==' }],
  ],
  ['False', text('false'), false],
  ['None', texts(), null],
  ['a dict, beside a null structuredContent', { ...text('{"id":1}'), structuredContent: null }, { id: 1 }],
])('a script gets %s from a tool with no outputSchema', async (_, answer, result) => {
  expect((await runScript('await act({})', {}, answer)).result).toEqual(result);
});

test.each([
  ['list[Order], with naive datetimes', { items: Order, type: 'array' }, [order, order]],
  ['list[dict]', { items: { additionalProperties: true, type: 'object' }, type: 'array' }, [{ id: 1 }]],
  ['Optional[Order]', optional(Order), order],
  ['Optional[Order], which is None', optional(Order), null],
  ['tuple[int, str]', pair, [1, 'a']],
  ['list[time]', { items: { format: 'time', type: 'string' }, type: 'array' }, ['09:30:00']],
  [
    'list[timedelta]',
    { items: { format: 'duration', type: 'string' }, type: 'array' },
    ['P1DT1.5S', '-PT1H'],
  ],
])('a script gets the result of a tool that returns %s', async (_, schema, result) => {
  const outputSchema = { $defs, properties: { result: schema }, required: ['result'], type: 'object' };
  const answer = { ...text('Unused'), structuredContent: { result } };
  expect((await runScript('[(await act({})).result]', { outputSchema }, answer)).result).toEqual([result]);
});

test.each([
  ['datetime', datetime, '2026-03-01T09:30:00'],
  ['time | None', optional({ format: 'time', type: 'string' }), '09:30:00'],
  ['Decimal', decimal, '19.90'],
  ['tuple[int, str]', pair, [1, 'a']],
  ['Order', Order, order],
  ['int | None = 10', optional({ type: 'integer' }, 10), null],
  ['str = None', { default: null, type: 'string' }, undefined],
])('an argument of %s reaches the server as the script gave it', async (_, schema, value) => {
  const inputSchema = { $defs, properties: { value: schema }, type: 'object' };
  const { sent } = await runScript(`await act(${JSON.stringify({ value })})`, { inputSchema }, text('ok'));
  expect(sent).toEqual({ value });
});
