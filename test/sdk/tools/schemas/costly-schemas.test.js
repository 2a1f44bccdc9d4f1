import { expect, test } from 'vitest';
import { portableSchema } from '../../../../src/shared/portable-schema.ts';
import { listOf, number, object, text } from '../../features/rules/harness.js';
import { call, lastResult, start, tool } from '../../support.js';

// Without its bound, most of these would never end. `npm run bench -- growth` times them.

async function checker(schema, $defs = {}) {
  const inputSchema = { ...object({ value: schema }), $defs };
  const { session } = await start([], { tools: [tool('check', 'read', undefined, { inputSchema })] });
  return async (value) => (await session.callTool('check', { value })).error?.message ?? 'valid';
}

test('format url takes public addresses, however long their names', async () => {
  const check = await checker({ type: 'string', format: 'url' });
  for (const url of [
    'https://mycompanystorageaccount.blob.example.net?comp=list',
    'http://8.8.8.8/a',
    'https://例子.中国',
  ])
    expect(await check(url)).toBe('valid');
  for (const url of [
    `https://${'a'.repeat(60)} b.com`,
    'example.com',
    'javascript:1',
    'http://localhost',
    'http://10.0.0.1',
  ])
    expect(await check(url)).toContain('does not match format "url"');
});

test('a pattern that backtracks is matched in linear time, beside its format', async () => {
  const check = await checker({ type: 'string', pattern: '^(\\w+\\s?)+@x\\.co$', format: 'email' });
  expect(await check(`${'a'.repeat(60)}@y.co`)).toContain('pattern /^(\\w+\\s?)+@x\\.co$/');
  expect(await check('a b@x.co')).toContain('format "email"');
  expect(await check('ab@x.co')).toBe('valid');
});

test('a pattern with lookahead still holds', async () => {
  const check = await checker({ type: 'string', pattern: '^(?!admin)([a-z]+\\.)*[a-z]+$' });
  expect([await check('a.b'), await check('admin.b')]).toEqual(['valid', expect.stringContaining('pattern')]);
});

test('uniqueItems holds in a long list, and only where it is asked for', async () => {
  const unique = { anyOf: [{ type: 'array', uniqueItems: true }, { type: 'null' }] };
  const check = await checker(object({ unique, other: listOf(number) }));
  const rows = Array.from({ length: 3000 }, (_, id) => ({ id, size: 1 }));
  expect(await check({ unique: rows, other: [1, 1] })).toBe('valid');
  expect(await check({ unique: [...rows, { size: 1, id: 7 }] })).toContain(
    'value.unique: Item 3000 is a duplicate',
  );
  expect(await check({ unique: [1, 1] })).toContain('Duplicate');
});

const nested = (depth, leaf) => (depth ? { op: 'or', of: nested(depth - 1, leaf) } : leaf);
const self = { $ref: '#/$defs/node' };

test('a deep value of a recursive union is checked, or refused as too costly', async () => {
  const union = (optionOf) => ({ node: { anyOf: [number, ...['and', 'or'].map(optionOf)] } });
  const check = await checker(
    self,
    union((op) => object({ op: { const: op }, of: self })),
  );
  expect(await check(nested(50, 1))).toBe('valid');
  expect(await check(nested(50, true))).toContain('Invalid arguments');
  const ambiguous = await checker(
    self,
    union(() => object({ op: text, of: self })),
  );
  expect(await ambiguous(nested(40, 1))).toContain('too many ways to match');
});

test('definitions that each refer twice to the one before stay small for a provider and in a signature', async () => {
  const $defs = { d0: text };
  for (let level = 1; level <= 40; level++) {
    const before = { $ref: `#/$defs/d${level - 1}` };
    $defs[`d${level}`] = object(Object.fromEntries([...'abcdefgh'].map((key) => [key, before])));
  }
  const schema = { ...object({ top: { $ref: '#/$defs/d40' } }), $defs };
  const portable = portableSchema(schema);
  expect(portable.properties.top.properties.a.type).toBe('object');
  expect(JSON.stringify(portable).length).toBeLessThan(10 * JSON.stringify(schema).length);

  const { session, model } = await start(['Done.'], {
    tools: [tool('a', 'read', undefined, { outputSchema: schema })],
  });
  await session.send('Go');
  const { description } = model.requests[0].tools.at(-1).function;
  expect([description.includes('{a?:'), description.length < 10_000]).toEqual([true, true]);
});

test('many rows that each break outputSchema give the first causes', async () => {
  const rows = Object.fromEntries(Array.from({ length: 50_000 }, (_, id) => [`r${id}`, { size: 'x' }]));
  const outputSchema = { type: 'object', additionalProperties: object({ size: number }) };
  const { session } = await start([], { tools: [tool('list', 'read', () => rows, { outputSchema })] });
  expect((await session.callTool('list')).error.message).toContain('r0.size: Instance type "string"');
});

test.each([
  ['numbers', () => new Array(300_000).fill(0.1234567890123456)],
  ['escapes', () => '\u0001'.repeat(1_000_000)],
  ['empty texts', () => new Array(1_700_000).fill('')],
])('a result of %s is measured as its JSON', async (_, execute) => {
  const { session } = await start([], { tools: [tool('list', 'read', execute)] });
  expect((await session.callTool('list')).error.code).toBe('result_too_large');
});

test('a large object keyed by id is cut as a list is, and can be read on', async () => {
  const rows = Object.fromEntries(Array.from({ length: 20_000 }, (_, id) => [`r${id}`, { size: id }]));
  const { session, model } = await start([call('list'), 'Done.'], {
    tools: [tool('list', 'read', () => rows)],
  });
  await session.send('Go');
  const shown = lastResult(model).result ?? lastResult(model);
  const kept = Object.keys(shown).length - 1;
  expect(shown.r1).toEqual({ size: 1 });
  expect(shown['…']).toMatch(
    RegExp(`^\\(${20_000 - kept} more entries not shown: read_more .*"offset":${kept}`),
  );
});
