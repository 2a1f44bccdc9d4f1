import { describe, expect, test } from 'vitest';
import { checkFields } from '../../../../../src/sdk/features/plans/check-fields.js';
import { readScript } from '../../../../../src/sdk/features/plans/script/read-script.js';

const [string, number] = [{ type: 'string' }, { type: 'number' }];
const object = (properties, more) => ({ type: 'object', properties, ...more });
const array = (items) => ({ type: 'array', items });
const order = object({ id: string, total: number, lines: array(object({ sku: string })) });
const outputs = {
  list: array(order),
  page: object({ orders: array(order), next: { type: ['string', 'null'] } }),
  get: { anyOf: [order, { type: 'null' }] },
  either: { anyOf: [order, object({ error: string })] },
  open: object({ id: string }, { additionalProperties: true }),
  mixed: object({ a: object({ id: string }) }, { allOf: [object({ a: object({ more: string }) })] }),
  linked: array({ $ref: '#/$defs/row' }),
  untyped: undefined,
  pay: undefined,
};
const input = object({ id: string, ids: array(string), amount: number });

function check(source) {
  const { script, problems } = readScript(source, Object.keys(outputs));
  expect(problems).toBeUndefined();
  return checkFields(
    script,
    ({ name }) => outputs[name],
    () => input,
  );
}

const wrong = {
  unknown_field: [
    '(await get()).amount',
    'const o = await get(); if (o?.amount) pay();',
    'const { amount = 0 } = await get();',
    'const { orders: [first] } = await page(); first.amount;',
    'const [a, b] = await Promise.all([list(), page()]); b.orders[0].amount;',
    'for (const o of await list()) for (const { amount } of o.lines) pay();',
    'const rows = await list(); for (let i = 0; i < rows.length; i++) rows[i].amount;',
    '(await list()).filter((o) => o.total).slice(1).find((o) => o.id).amount',
    '[...(await list())].sort((a, b) => b.amount)',
    '(await list()).reduce((sums, o) => { sums[o.id] = o.amount; return sums; }, {})',
    'const out = []; (await list()).forEach((o) => out.push(o.amount || 0));',
    '(await Promise.all((await list()).map((o) => get(o)))).map((o) => o.amount)',
    'get().then((o) => o.id.amount)',
    '(await either()).amount',
  ],
  wrong_shape: [
    '(await list()).orders',
    'const { orders } = await list();',
    '(await page()).filter((o) => o.id)',
    '(await page()).length',
    '(await page())[0]',
    'for (const o of await page()) pay();',
    'const [first] = await page();',
    '[...(await page())]',
  ],
  argument_type: [
    'pay({ id: await get() })',
    'const ids = (await list()).map((o) => o.id); pay({ id: ids });',
    'pay({ ids: (await get()).id })',
    'pay({ ids: [await get()] })',
    'pay({ id: (await get()).total })',
  ],
};

describe.each(Object.entries(wrong))('%s', (code, sources) => {
  test.each(sources)('%s', (source) => expect(check(source)).toMatchObject([{ code }]));
});

test('a message gives the line and the real shape', () => {
  expect(check('const rows = await list();\nreturn rows.map((o) => o.amount + o.amount);')).toEqual([
    {
      code: 'unknown_field',
      line: 2,
      message: '`o` has no field `amount`. Its shape is {id?:string,total?:number,lines?:{sku?:string}[]}.',
    },
  ]);
});

test.each([
  'const o = await get(); return [o.id.length, o.id[0], o.id.slice(1), o.total.toFixed(), o.toString(), o.lines.length];',
  'let o = await get(); o = { amount: 1 }; o.amount;',
  'const rows = await list(); for (const o of rows) o.amount = 1; rows[0].amount;',
  'const o = await get(); o.id = { deep: 1 }; o.id.deep;',
  "const o = await get(); for (const key of ['amount']) o[key] = 1; o.amount;",
  'const o = await get(); Object.assign(o, { amount: 1 }); o.amount;',
  'const rows = await list(); const add = (to) => to.push({ amount: 1 }); add(rows); rows.at(-1).amount;',
  'const rows = [...(await list())]; rows.push({ amount: 1 }); rows.at(-1).amount;',
  'const rows = await list(); rows[0] = { amount: 1 }; rows[0].amount;',
  '(await list()).map((o) => ({ ...o, amount: 1 })).map((o) => o.amount)',
  '(await list()).reduce((sum, o) => ({ amount: sum.amount + o.total }), { amount: 0 })',
  'const o = await get(); [{ amount: 1 }].map((o) => o.amount);',
  'const r = await list(); return Array.isArray(r) ? r : r.orders;',
  'const r = await page(); return Array.isArray(r.orders) ? r.orders : r.orders.items;',
  'const r = await list(); return r.orders ?? r;',
  'const o = await get(); return o.total ?? o.amount;',
  '[(await either()).error, (await open()).x, (await mixed()).a.more, (await linked())[0].x, (await untyped()).x]',
  '(await get().catch(() => ({ amount: 0 }))).amount',
  'const o = await get(); pay({ amount: o.id, ids: o.lines.map((line) => line.sku), id: String(o.total) });',
  'pay({ id: await get(), ...{ id: "a" } })',
])('says nothing of %s', (source) => expect(check(source)).toEqual([]));
