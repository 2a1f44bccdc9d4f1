import { expect, test } from 'vitest';
import { accidentNames, sweep } from './sweep.js';

const options = { timeout: 300_000 };
/** A quick sweep spreads its few points over many plans. */
const stride = 13;

test.each(accidentNames)('every promise holds after this at any append: %s', options, async (accident) => {
  expect((await sweep(accident, 50, { stride })).points).toBeGreaterThanOrEqual(50);
});

test('the same sweep finds a repeated write when "started" is not stored', options, async () => {
  const store = (record) =>
    record.type === 'call-started' ? { type: 'renamed', title: 'x', at: record.at } : record;
  await expect(sweep('crash', 300, { stride, store })).rejects.toThrow(/a write ran twice|hides a change/);
});
