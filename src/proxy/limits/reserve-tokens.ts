import type { Add } from './counters.js';
import { limitedBy, overLimit, periodOf } from './over-limit.js';
import type { Scope } from './scopes.js';

const dayMs = 86_400_000;

/**
 * Takes the most that a call can cost from each scope's budget, and gives the function that corrects it to
 * what was spent. A call belongs to the day on which it began. If it is never settled, the reserve stands.
 */
export async function reserveTokens(add: Add, scopes: Scope[], most: number) {
  const day = periodOf(dayMs);
  const seconds = Math.ceil(day.leftMs / 1000) + 3600;
  const charged: string[] = [];
  const settle = (spent: number): Promise<unknown> =>
    Promise.allSettled(charged.map((counter) => add(counter, spent - most, seconds, 'correction')));

  try {
    for (const [scope, limit] of limitedBy(scopes, 'tokensPerDay')) {
      const refusal = () =>
        overLimit(
          'budget_exceeded',
          scope,
          `has too little left of ${limit} tokens a day for a request that may take ${most}`,
          day.leftMs,
        );
      // Even a brief charge of more than the budget would turn others away.
      if (most > limit) throw refusal();
      const counter = `tokens:${day.number}:${scope.key}`;
      const used = await add(counter, most, seconds);
      charged.push(counter);
      if (used > limit) throw refusal();
    }
  } catch (error) {
    await settle(0);
    throw error;
  }
  return settle;
}
