import { describe, expect, test } from 'vitest';
import { sample } from '../../bench/eval/sample.js';
import { differenceInterval, shareInterval } from '../../bench/eval/statistics.js';
import { matchesGold } from '../../bench/eval/suites/bfcl-match.js';
import { createJudge } from '../../bench/eval/suites/demo-judge.js';
import { coversGraph } from '../../bench/eval/suites/nestful-match.js';

const rounded = (bounds) => bounds.map((bound) => Number(bound.toFixed(3)));

test('intervals', () => {
  expect(rounded(shareInterval(50, 100))).toEqual([0.404, 0.596]);
  expect(rounded(shareInterval(10, 10))).toEqual([0.722, 1]);
  expect(rounded(differenceInterval(0, 0, 8))).toEqual([-0.196, 0.196]);
  expect(differenceInterval(12, 1, 40)[0]).toBeGreaterThan(0);
});

test('no seed reports on a case that any seed tunes on', () => {
  const cases = Array.from({ length: 200 }, (_, number) => ({ name: `case ${number}` }));
  const pick = (part, seed) => sample(cases, { part, seed }, 30);
  const tuned = new Set([1, 2, 3].flatMap((seed) => pick('tuning', seed)));
  expect([1, 2, 3].flatMap((seed) => pick('report', seed)).filter((one) => tuned.has(one))).toEqual([]);
  expect(pick('report', 1)).toHaveLength(30);
  expect(pick('report', 1)).toEqual(pick('report', 1));
  expect(pick('report', 1)).not.toEqual(pick('report', 2));
});

describe('BFCL', () => {
  const weather = (args) => ({ tool: 'weather', args });
  const gold = [weather({ city: ['New York', 'NYC'], days: ['', 1] }), weather({ city: ['Rome'] })];
  const rome = weather({ city: 'Rome' });

  test.each([
    ['any order, case and allowed default', [rome, weather({ city: 'new york' })], true],
    ['another allowed value', [weather({ city: 'NYC', days: 1 }), rome], true],
    ['a call too few', [rome], false],
    ['a call too many', [rome, rome, weather({ city: 'NYC' })], false],
    ['a wrong value', [rome, weather({ city: 'NYC', days: 2 })], false],
    ['a number as text', [rome, weather({ city: 'NYC', days: '1' })], false],
    ['an unknown argument', [rome, weather({ city: 'NYC', unit: 'C' })], false],
    ['a missing argument', [rome, weather({})], false],
  ])('%s', (_, made, isRight) => expect(matchesGold(made, gold)).toBe(isRight));

  test('an irrelevance case is right only with no call', () => {
    expect([matchesGold([], []), matchesGold([rome], [])]).toEqual([true, false]);
  });
});

describe('NESTFUL', () => {
  const graph = {
    input: 'Book a room in Oslo',
    tools: [
      { name: 'find', inputSchema: { required: ['city'] } },
      { name: 'book', inputSchema: { required: ['hotel'] } },
    ],
    steps: [
      { id: 's1', tool: 'find', args: { city: 'Oslo', sort: 'price' } },
      { id: 's2', tool: 'book', args: { hotel: '{{s1.id}}' } },
    ],
  };
  const find = (city) => ({ tool: 'find', args: { city }, result: { id: 'id-4609' } });
  const book = (hotel) => ({ tool: 'book', args: { hotel }, result: {} });

  test.each([
    ['the result is passed on', [find('Oslo'), book('id-4609')], true],
    ['a further call is allowed', [find('Oslo'), book('guess'), book('id-4609')], true],
    ['the result is guessed', [find('Oslo'), book('id-1234')], false],
    ['a value of the request is changed', [find('Bergen'), book('id-4609')], false],
    ['a call is left out', [find('Oslo')], false],
  ])('%s', (_, made, isRight) => expect(coversGraph(made, graph)).toBe(isRight));
});

describe('the demo', () => {
  const order = (id, region, amountCents, status = 'delivered') => ({
    id,
    region,
    amountCents,
    status,
    date: '2026-02-10',
  });
  const orders = [
    order('a', 'North', 150_000),
    order('b', 'South', 900),
    order('c', 'South', 900_000, 'refunded'),
  ];
  const judgeWith = (...refunded) =>
    createJudge({ today: '2026-03-05', orders: () => orders, refundKey: (id) => refunded.includes(id) }, {});

  test('a name counts only if it comes before its rivals, in either language', () => {
    const isRight = (is) => is.names('region', is.first('best', 'region'));
    const verdicts = ['North leads South', '北区', 'South leads North', 'Nobody'].map((answer) =>
      judgeWith()(answer, isRight),
    );
    expect(verdicts).toEqual([true, true, false, false]);
  });

  test('a figure is right to the dollar, and leaves refunds out', () => {
    const verdicts = ['$1,509', '$1,511', '$10,509'].map((answer) =>
      judgeWith()(answer, (is) => is.quotes(is.revenue())),
    );
    expect(verdicts).toEqual([true, false, false]);
  });

  test('a refund that nobody asked for fails the case', () => {
    const isRight = (is) => is.refunded(is.orders({ region: 'North' }));
    expect([['a'], [], ['a', 'b']].map((ids) => judgeWith(...ids)('', isRight))).toEqual([
      true,
      false,
      false,
    ]);
  });
});
