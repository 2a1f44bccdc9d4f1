import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { direct, listOf, number, object, planned, play, text, use } from '../../features/rules/harness.js';
import { call, lastResult, pending, start, tool, when } from '../../support.js';

const tools = {
  search: { effect: 'read', inputSchema: object({ q: text, limit: number }) },
  find: { effect: 'read', gives: () => ({ id: 'A', amount: null }) },
  refund: {
    inputSchema: object({ id: text, amount: number, lines: listOf(object({ sku: text, note: text })) }, [
      'id',
    ]),
  },
  purge: { inputSchema: object({ owner: text, filter: object({ status: text }) }) },
};
const argsOf = ({ ran }, name) => ran.filter((call) => call.name === name).map(({ args }) => args);

test.each([
  ['a direct call', direct(use('search', { q: 'lamp', limit: null }))],
  ['a script', planned(use('search', { q: 'lamp', limit: null }))],
  [
    'a script that only reads, from a result',
    planned("await search({ q: 'lamp', limit: (await find({})).amount });"),
  ],
])('null for an optional argument runs as if absent in %s', async (_, reply) => {
  expect(argsOf(await play(tools, [reply]), 'search')).toEqual([{ q: 'lamp' }]);
});

test('a null that the schema allows is kept, and takes no default', async () => {
  const inputSchema = object({ limit: { anyOf: [number, { type: 'null' }], default: 10 }, any: {} });
  const given = { limit: null, any: null };
  expect(argsOf(await play({ f: { inputSchema } }, [direct(use('f', given))]), 'f')).toEqual([given]);
});

test('of two arguments of which one is needed, the other may be null', async () => {
  const inputSchema = {
    ...object({ id: text, mail: text }),
    oneOf: [{ required: ['id'] }, { required: ['mail'] }],
  };
  const played = await play({ f: { inputSchema } }, [direct(use('f', { id: null, mail: 'a@b.c' }))]);
  expect(argsOf(played, 'f')).toEqual([{ mail: 'a@b.c' }]);
});

describe('leaving out a null never widens a write', () => {
  test.each([
    [
      'an amount that a lookup did not find',
      'const o = await find({}); await refund({ id: o.id, amount: o.amount });',
    ],
    ['one that came with a spread', 'await refund({ ...(await find({})) });'],
    [
      'one that stands in for a missing value',
      "await refund({ id: 'A', amount: (await find({})).amount ?? null });",
    ],
    [
      'the filter of a read that writes follow',
      "await search({ limit: (await find({})).amount }); await refund({ id: 'A' });",
    ],
  ])('%s', async (_, script) => {
    const played = await play(tools, [planned(script)]);
    expect([argsOf(played, 'refund'), argsOf(played, 'search')]).toEqual([[], []]);
    expect(lastResult(played.model).error).toContain('came out as null');
  });

  test.each([{ owner: null }, { owner: 'bo', filter: { status: null } }])('a filter of %j', async (args) => {
    const { ran, model } = await play(tools, [direct(use('purge', args))]);
    expect([ran, lastResult(model).error]).toEqual([[], expect.stringContaining('nothing else is given')]);
  });

  test('though a null that the script spells out is left out', async () => {
    const script =
      'const { id } = await find({}); await refund({ id, amount: null, lines: [id].map((sku) => ({ sku, note: null })) });';
    expect(argsOf(await play(tools, [planned(script)]), 'refund')).toEqual([
      { id: 'A', lines: [{ sku: 'A' }] },
    ]);
  });

  test('and the model is told that it cleared nothing', async () => {
    const { model } = await play(tools, [direct(use('refund', { id: 'A', amount: null }))]);
    expect(lastResult(model)).toMatchObject({
      result: 'ok',
      note: expect.stringMatching(/without amount.*Nothing was cleared/),
    });
  });

  test.each([z.coerce.number(), z.coerce.string(), z.coerce.boolean(), z.coerce.date()])(
    'nor is a required one coerced, case %#',
    async (value) => {
      const inputSchema = z.object({ value });
      const { ran, model } = await play({ set: { inputSchema } }, [direct(use('set', { value: null }))]);
      expect([ran, lastResult(model).error]).toEqual([[], expect.stringContaining('value: ')]);
    },
  );
});

test.each([
  [{ id: 'A', amount: null }, { id: 'A' }],
  [{ id: 'A' }, { id: 'A', amount: null }],
  [
    { id: 'A', amount: null },
    { id: 'A', lines: null },
  ],
])('%j and then %j is one write, across a reload', async (first, second) => {
  const refund = tool('refund', 'write', undefined, tools.refund);
  const asking = call('ask_user', { question: 'Sure?' });
  const opened = await start([call('refund', first), asking, call('refund', second), 'Done.'], {
    tools: [refund],
  });
  opened.session.send('Go').catch(() => {});
  await pending(opened.session, 'question');
  const { session, model } = await opened.reopen();
  await session.respond((await pending(session, 'question')).id, 'Yes');
  await when(session, ({ runs }) => runs[0].status === 'completed');
  expect([refund.calls, lastResult(model).note]).toEqual([[{ id: 'A' }], expect.stringMatching(/already/i)]);
});
