import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { play } from './play.js';
import { scenarios } from './scenarios.js';

const seed = Number(process.env.CRASH_SEED ?? 1);
const wanted = Number(process.env.CRASH_POINTS ?? 300);
const accidents = ['crash', 'race', 'freeze'];

beforeEach(() => vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

/** Plays seeded scenarios, with the accident before and after each append in turn, until enough are done. */
async function sweep(accident, enough, store) {
  const total = { points: 0, plans: 0, questions: 0 };
  for (const scenario of scenarios(seed * accidents.length + accidents.indexOf(accident), enough)) {
    const { points } = await play(scenario, { accident });
    for (let at = 1; at <= points; at++) {
      const played = await play(scenario, { accident, at, store }).catch((error) => {
        error.message = `${accident} at point ${at} of ${JSON.stringify(scenario)}: ${error.message}`;
        throw error;
      });
      expect(played.points).toBeGreaterThanOrEqual(at);
      total.questions += played.questions;
    }
    total.plans++;
    total.points += points;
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
      `${accident}: ${total.points} points in ${total.plans} plans, ${total.questions} unknown outcomes put to the visitor`,
    );
    expect(total.points * accidents.length).toBeGreaterThanOrEqual(wanted);
  },
);

test('the same sweep finds a repeated write when "started" is not stored', { timeout: 120_000 }, async () => {
  const withoutStarts = (record) =>
    record.type === 'call-started' ? { type: 'renamed', title: 'x', at: record.at } : record;
  await expect(sweep('crash', 300, withoutStarts)).rejects.toThrow('a write ran twice');
});
