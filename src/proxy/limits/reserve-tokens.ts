import type { Add } from './counters.js';
import { limitedBy, overLimit, periodOf } from './over-limit.js';
import type { Scope } from './scopes.js';

const dayMs = 86_400_000;
/** A reserve counts as open in the period of its start and the next. One that a dead replica left is then spent. */
const openPeriodMs = 300_000;
const openSeconds = 900;

/**
 * Takes the most that a call can cost from each scope's budget, and gives the function that corrects it to
 * what was spent. A call belongs to the day on which it began. If it is never settled, the reserve stands.
 */
export async function reserveTokens(add: Add, scopes: Scope[], most: number) {
  const day = periodOf(dayMs);
  const period = periodOf(openPeriodMs).number;
  const seconds = Math.ceil(day.leftMs / 1000) + 3600;
  const usedBy = ({ key }: Scope) => `tokens:${day.number}:${key}`;
  const openFor = ({ key }: Scope, number: number) => `reserved:${day.number}:${number}:${key}`;

  const corrections: ((spent: number) => Promise<number>)[] = [];
  const settle = (spent: number): Promise<unknown> =>
    Promise.allSettled(corrections.toReversed().map((correct) => correct(spent)));

  /** Gives the tokens that are used, this reserve included. In this order, none seems spent while it is open. */
  async function charge(scope: Scope): Promise<number> {
    await add(openFor(scope, period), most, openSeconds);
    corrections.push(() => add(openFor(scope, period), -most, openSeconds, 'correction'));
    const used = await add(usedBy(scope), most, seconds);
    corrections.push((spent) => add(usedBy(scope), spent - most, seconds, 'correction'));
    return used;
  }

  async function spentBy(scope: Scope): Promise<number> {
    const open = [period - 1, period].map((number) => add(openFor(scope, number), 0, openSeconds));
    const [used, ...reserves] = await Promise.all([add(usedBy(scope), 0, seconds), ...open]);
    return reserves.reduce((spent, reserve) => spent - reserve, used);
  }

  try {
    for (const [scope, limit] of limitedBy(scopes, 'tokensPerDay')) {
      const short = `has too little left of ${limit} tokens a day for a request that may take ${most}`;
      // Even a brief charge of more than the budget would turn others away.
      if (most > limit) {
        const cause = `A request reserves its bytes and its output cap, here ${most} tokens, which is over the whole of \`limits.${scope.kind}.tokensPerDay\`. Raise that, or lower \`maxOutputTokens\`.`;
        throw overLimit('budget_exceeded', scope, short, Infinity, limit > 0 ? cause : undefined);
      }
      if ((await charge(scope)) <= limit) continue;
      if ((await spentBy(scope)) + most > limit) throw overLimit('budget_exceeded', scope, short, day.leftMs);
      const cause = `Replies under way have reserved the rest of \`limits.${scope.kind}.tokensPerDay\`.`;
      throw overLimit('too_many_streams', scope, `${short}, until other replies have ended`, 5000, cause);
    }
  } catch (error) {
    await settle(0);
    throw error;
  }
  return settle;
}
