import { expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { listOf, object, text } from '../features/rules/harness.js';
import { callsOf, lastResult, plan, start, tool } from '../support.js';

const id = '1790000000000000123';
const integer = { type: 'integer' };

/** A model whose first reply calls `act` with these arguments, as they are. */
function sending(given) {
  let count = 0;
  const calls = [{ index: 0, id: 'a', function: { name: 'act', arguments: given } }];
  return {
    async *stream() {
      yield {
        choices: [{ delta: count++ ? { content: 'Done.' } : { tool_calls: calls }, finish_reason: 'stop' }],
      };
    },
  };
}

async function outcomeOf(given, inputSchema) {
  const act = tool('act', 'write', undefined, { inputSchema });
  const { session } = await start([], { model: sending(given), tools: [act] });
  await session.send('Go');
  return act.calls[0] ?? callsOf(session)[0].error.message;
}

test.each([
  ['a string', `{"id":${id}}`, object({ id: text }), { id }],
  ['anything', `{"id":-${id},"note":"\\"${id}"}`, undefined, { id: `-${id}`, note: `"${id}` }],
  ['a list sent as a string', `{"ids":"[${id}]"}`, object({ ids: listOf(text) }), { ids: [id] }],
  ['a safe integer', '{"id":9007199254740991}', object({ id: integer }), { id: 2 ** 53 - 1 }],
  [
    'a round number',
    '{"a":5972000000000000000000000,"b":6.2e18}',
    z.object({ a: z.number(), b: z.number() }),
    { a: 5.972e24, b: 6.2e18 },
  ],
])("a model's long integer is exact for %s", async (_, given, schema, wanted) => {
  expect(await outcomeOf(given, schema)).toEqual(wanted);
});

test.each([
  ['a number', `{"id":${id}}`, object({ id: integer }), 'id has more digits than a number can hold'],
  ['a coerced number', `{"id":"${id}"}`, z.object({ id: z.coerce.number() }), 'id has more digits'],
  ['numbers in a string', `{"ids":"[1,${id}]"}`, object({ ids: listOf(integer) }), 'ids.1 has more digits'],
  ['an object that was parsed already', { id: Number(id) }, object({ id: text }), 'too large to be exact'],
])("a model's long integer is refused for %s", async (_, given, schema, told) => {
  expect(await outcomeOf(given, schema)).toContain(told);
});

test('arguments that an endpoint sends as an object keep their digits', async () => {
  const calls = `[{"id":"a","function":{"name":"act","arguments":{"id":${id}}}}]`;
  const deltas = [`{"tool_calls":${calls}}`, '{"content":"Done."}'];
  onTestFinished(() => vi.unstubAllGlobals());
  vi.stubGlobal('fetch', async (url) =>
    String(url).endsWith('/identity')
      ? new Response(null, { status: 404 })
      : new Response(`data: {"choices":[{"delta":${deltas.shift()},"finish_reason":"stop"}]}\n\n`),
  );
  const act = tool('act', 'write');
  const { session } = await start([], { model: undefined, endpoint: 'http://127.0.0.1/v1', tools: [act] });
  await session.send('Go');
  expect(act.calls).toEqual([{ id }]);
});

async function run(line, options) {
  const act = tool('act', 'write');
  const rounded = tool('rounded', 'read', () => ({ id: Number(id) }));
  const { session, model } = await start([plan(line), 'Done.'], { tools: [act, rounded] });
  await session.send('Go', options);
  return act.calls[0] ?? lastResult(model).error;
}

test.each([
  `await act({ id: ${id} });`,
  `await act({ id: String(${id}) });`,
  `await act({ id: String(Number('${id}')) });`,
  `await act({ id: '#' + parseInt('${id}', 10) });`,
  `if (+'${id}' === +'1790000000000000124') await act({});`,
  'await act({ id: 179e16 + 123 });',
  'await act(await rounded({}));',
])('a script cannot round one: %s', async (line) => {
  expect(await run(line)).toMatch(/more digits than a number can hold|too large a number to be exact/);
});

test("a script's JSON.parse and an attached table keep its digits", async () => {
  expect(await run(`await act(JSON.parse('{"id":${id}}'));`)).toEqual({ id });
  for (const [name, text] of [
    ['rows.json', `[{"id":${id},"size":2}]`],
    ['rows.csv', `id,size\n${id},2`],
  ]) {
    const attachments = [{ kind: 'text', name, text }];
    expect(await run(`await act(readTable('${name}')[0]);`, { attachments })).toEqual({ id, size: 2 });
  }
});

test('callTool refuses a number that may have been rounded', async () => {
  const { session } = await start([], { tools: [tool('act', 'write')] });
  expect((await session.callTool('act', { ids: [Number(id)] })).error.message).toContain(
    'ids.0 is too large',
  );
});

test('its digits fit an outputSchema that says integer', async () => {
  const outputSchema = listOf(object({ id: { anyOf: [integer, { type: 'null' }] } }));
  const { session } = await start([], { tools: [tool('list', 'read', () => [{ id }], { outputSchema })] });
  expect(await session.callTool('list')).toMatchObject({ status: 'succeeded', result: [{ id }] });
});
