import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import * as mini from 'zod/mini';
import { direct, planned, play, use } from '../../features/rules/harness.js';
import { call, callsOf, lastResult, pending, start, tool, when } from '../../support.js';

const moment = '2027-03-01T09:30:00.000Z';
const date = new Date(moment);

describe.each([
  ['z.coerce.date()', z.object({ at: z.coerce.date() })],
  ['z.date()', z.object({ at: z.date().min(new Date(0)) })],
  ['zod/mini', mini.object({ at: mini.date() })],
  ['a union', z.object({ at: z.union([z.date(), z.null()]) })],
  ['a preprocessor', z.object({ at: z.preprocess((given) => new Date(given), z.date()) })],
])('a date argument from %s', (_, inputSchema) => {
  const tools = { book: { inputSchema } };

  test('is text to the model and in the record, and a Date to the tool', async () => {
    const { ran, session, model } = await play(tools, [direct(use('book', { at: moment }))]);
    expect([ran[0].args.at, callsOf(session)[0].args.at]).toEqual([date, moment]);
    expect(model.requests[0].tools.at(-1).function.parameters.properties.at.format).toBe('date-time');
    const scripted = await play(tools, [planned(`await book({ at: new Date(${date.getTime()}) });`)]);
    expect(scripted.ran[0].args.at).toEqual(date);
  });

  test.each(['2027-02-30', '03/04/2027', 'tomorrow', 20270301])('refuses %j', async (at) => {
    const { ran, model } = await play(tools, [direct(use('book', { at }))]);
    expect([ran, lastResult(model).error]).toEqual([[], expect.stringContaining('at: ')]);
  });
});

test.each([moment, '2027-03-01T17:30+08:00'])(
  'a write for one moment is not made again for %s after a reload',
  async (at) => {
    const book = tool('book', 'write', undefined, { inputSchema: z.object({ at: z.date() }) });
    const replies = [
      call('book', { at: moment }),
      call('ask_user', { question: 'Sure?' }),
      call('book', { at }),
      'Done.',
    ];
    const opened = await start(replies, { tools: [book] });
    opened.session.send('Go').catch(() => {});
    await pending(opened.session, 'question');
    const { session } = await opened.reopen();
    await session.respond((await pending(session, 'question')).id, 'Yes');
    await when(session, ({ runs }) => runs[0].status === 'completed');
    expect(book.calls).toEqual([{ at: date }]);
  },
);

test('dates in a list, a default date and a BigInt reach the tool as such', async () => {
  const inputSchema = z.object({
    days: z.array(z.date()),
    from: z.date().default(() => date),
    id: z.bigint(),
  });
  const { ran } = await play({ f: { inputSchema } }, [
    direct(use('f', { days: ['2027-03-01'], id: '1790000000000000123' })),
  ]);
  expect(ran[0].args).toEqual({ days: [new Date('2027-03-01')], from: date, id: 1790000000000000123n });
});

class Price {
  cents = 5;
}

test.each([
  ['a Date', z.date(), date, moment, 'string'],
  ["a date in a response's JSON", z.date(), moment, moment, 'string'],
  ['a Set', z.set(z.date()), new Set([date]), [moment], 'any[]'],
  ['an instance', z.instanceof(Price), new Price(), { cents: 5 }, 'any'],
  ['a transform', z.int().transform((cents) => cents / 100), 1999, 19.99, 'any'],
  [
    'a transform of a date',
    z
      .date()
      .transform((at) => at.getUTCFullYear())
      .pipe(z.int()),
    date,
    2027,
    'integer',
  ],
  ['a coercion', z.coerce.number(), '5', 5, 'number'],
  ['a codec', z.stringbool(), 'yes', true, 'boolean'],
])(
  'an outputSchema with %s gives what the model is told it does',
  async (_, value, returned, result, type) => {
    const outputSchema = z.object({ value });
    const getter = (value) => ({ get: { effect: 'read', outputSchema, gives: () => ({ value }) } });
    const { model } = await play(getter(returned), [direct(use('get'))]);
    expect(lastResult(model)).toEqual({ value: result });
    expect(model.requests[0].tools.at(-1).function.description).toContain(`Returns {value:${type}}`);
    const wrong = await play(getter('other'), [direct(use('get'))]);
    expect(callsOf(wrong.session)[0].error.code).toBe('invalid_result');
  },
);
