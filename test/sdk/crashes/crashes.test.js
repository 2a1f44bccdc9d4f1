import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { play } from './play.js';
import { scenarios } from './scenarios.js';

const seed = Number(process.env.CRASH_SEED ?? 1);
const wanted = Number(process.env.CRASH_POINTS ?? 300);
// The quick sweep spreads its points over more plans. A long one leaves none out.
const stride = wanted < 3000 ? 7 : 1;
const accidents = ['crash', 'race', 'freeze'];

beforeEach(() => vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

/** Plays seeded scenarios, with the accident at one point after another, until enough are done. */
async function sweep(accident, enough, store) {
  const total = { points: 0, plans: 0, questions: 0, repeatsDenied: 0 };
  for (const scenario of scenarios(seed * accidents.length + accidents.indexOf(accident), enough)) {
    const playWith = (options) =>
      play(scenario, { accident, ...options }).catch((error) => {
        error.message = `${accident} at point ${options.at} of ${JSON.stringify(scenario)}: ${error.message}`;
        throw error;
      });
    const { points } = await playWith({ at: 0 });
    for (let at = 1 + (total.plans % stride); at <= points; at += stride) {
      const played = await playWith({ at, store });
      expect(played.points).toBeGreaterThanOrEqual(at);
      total.points++;
      total.questions += played.questions;
      total.repeatsDenied += played.repeatsDenied;
    }
    total.plans++;
    if (total.points >= enough) break;
  }
  return total;
}

test.each(accidents)(
  'no write repeats and nothing is lost after a %s at any append',
  { timeout: wanted * 1000 },
  async (accident) => {
    const total = await sweep(accident, Math.ceil(wanted / accidents.length));
    console.log(
      `${accident}: ${total.points} points in ${total.plans} plans, ${total.questions} unknown outcomes put to the visitor, ${total.repeatsDenied} recomputed writes denied`,
    );
    expect(total.points * accidents.length).toBeGreaterThanOrEqual(wanted);
  },
);

test('the same sweep finds a repeated write when "started" is not stored', { timeout: 120_000 }, async () => {
  const withoutStarts = (record) =>
    record.type === 'call-started' ? { type: 'renamed', title: 'x', at: record.at } : record;
  await expect(sweep('crash', 300, withoutStarts)).rejects.toThrow('a write ran twice');
});
