import { expect, test } from 'vitest';
import { call, lastResult, plan, start, tool } from '../../support.js';

const text = { type: 'string' };
const objectOf = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
const listOf = (items) => ({ type: 'array', items });
const read = (name, more) => tool(name, 'read', () => [], more);
const statusOf = (request) => request.messages.at(-1).content.split('<status>')[1];

async function firstRequest(tools, options, message) {
  const { session, model } = await start(['Hello.'], { tools, ...options });
  await session.send('Hi', message);
  return model.requests[0];
}

const describedIn = async (tools) =>
  (await firstRequest(tools)).tools.slice(-tools.length).map((offered) => offered.function);

test('a result is described as a TypeScript type', async () => {
  const outputSchema = {
    ...objectOf({
      tags: listOf({ enum: ['a', 'b'] }),
      rows: listOf(objectOf({ state: { type: ['string', 'null'] } })),
      either: listOf({ anyOf: [objectOf({ a: text }), objectOf({ b: { const: 1 } })] }),
      totals: { type: 'object', additionalProperties: { type: 'number' }, description: 'by month' },
    }),
    required: ['tags', 'rows', 'either'],
  };
  const [{ description }] = await describedIn([read('report', { outputSchema })]);
  expect(description).toBe(
    'The report tool.\nReturns {tags:("a"|"b")[],rows:{state:string|null}[],either:({a:string}|{b:1})[],totals?:Record<string,number> (by month)}',
  );
});

test('a type that tools share is written once, and two types never share a name', async () => {
  const entry = objectOf({ id: text, title: text, author: text, shelf: text });
  const other = objectOf({ id: text, amount: text, account: text, day: text });
  const described = await describedIn([
    read('listEntries', { outputSchema: listOf(entry) }),
    read('getEntry', { outputSchema: entry }),
    read('ledger', { outputSchema: objectOf({ entries: listOf(other), last: other }) }),
  ]);
  expect(described.map(({ description }) => description.split('\n')[1])).toEqual([
    'Returns Entry[]; Entry={id:string,title:string,author:string,shelf:string}',
    'Returns Entry',
    'Returns {entries:Entry1[],last:Entry1}; Entry1={id:string,amount:string,account:string,day:string}',
  ]);
});

test('an argument is explained once, unless its meaning differs between tools', async () => {
  const taking = (name, id) =>
    read(name, {
      inputSchema: objectOf({ id: { ...text, description: id }, shop: { ...text, description: 'A code' } }),
    });
  const described = await describedIn([
    taking('a', 'An order'),
    taking('b', 'A user'),
    taking('c', 'An order'),
  ]);
  expect(
    described.map(({ parameters: { properties } }) => [
      properties.id.description,
      properties.shop.description,
    ]),
  ).toEqual([
    ['An order', 'A code'],
    ['A user', undefined],
    ['An order', undefined],
  ]);
});

test('date ranges are spelt out where no script can take them from the calendar, or a tool takes a period', async () => {
  const sales = read('sales', { inputSchema: objectOf({ startDate: text }) });
  const requests = [
    await firstRequest([read('orders')]),
    await firstRequest([read('orders')], { planning: 'never' }),
    await firstRequest([sales]),
  ];
  expect(requests.map((request) => statusOf(request).includes('Today: '))).toEqual([true, true, true]);
  expect(requests.map((request) => statusOf(request).includes('Last month: '))).toEqual([false, true, true]);
});

test('readTable and earlier are taught once there is data for them, and the start stays the same', async () => {
  const replies = [plan('return await orders({});'), 'None.', 'Two rows.'];
  const { session, model } = await start(replies, { tools: [read('orders')] });
  await session.send('Any orders?');
  await session.send('And here?', { attachments: [{ kind: 'text', name: 'sales.csv', text: 'a,b\n1,2' }] });
  const [first, , last] = model.requests;
  expect(JSON.stringify(first)).not.toMatch(/readTable|earlier\(/);
  expect(statusOf(last)).toMatch(/readTable\(fileName\).*earlier\(handle\)/s);
  expect([last.messages[0], last.tools]).toEqual([first.messages[0], first.tools]);
});

test('a field named handle in a tool’s result does not bring up earlier()', async () => {
  const tools = [tool('product', 'read', () => ({ handle: 'blue-shirt' }))];
  const { session, model } = await start([call('product'), 'Blue.', 'Welcome.'], { tools });
  await session.send('Which shirt?');
  await session.send('Thanks');
  expect(statusOf(model.requests.at(-1))).not.toContain('earlier(');
});

test('the first status note brings up plans only where a result type is known, or they are required', async () => {
  const requests = [
    await firstRequest([read('orders')]),
    await firstRequest([read('orders', { outputSchema: listOf(objectOf({ id: text })) })]),
    await firstRequest([read('orders')], { planning: 'always' }),
  ];
  expect(requests.map((request) => statusOf(request).includes('```plan'))).toEqual([false, true, true]);
  expect(requests[0].messages[0].content).toContain('```plan');
});

const customerRows = listOf(objectOf({ id: text, country: text }));

test.each([
  ['a field of the rows', 'country', true, customerRows],
  ['a field of rows inside the result', 'country', true, objectOf({ rows: customerRows })],
  ['any other name', 'contry', false, customerRows],
])(
  'a script that passes %s as a filter is refused, with code for it if it has any',
  async (_, name, isField, outputSchema) => {
    const customers = read('customers', {
      inputSchema: { type: 'object', properties: { tier: text } },
      outputSchema,
    });
    const replies = [plan(`return await customers({ ${name}: 'Spain' });`), 'Sorry.'];
    const { session, model } = await start(replies, { tools: [customers] });
    await session.send('Who is in Spain?');
    const { error } = lastResult(model);
    expect(error).toContain(`has no argument ${name}`);
    expect([error.includes(`.filter(row => row.${name}`), customers.calls]).toEqual([isField, []]);
  },
);
