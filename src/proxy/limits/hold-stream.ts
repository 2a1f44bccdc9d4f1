import type { Add } from './counters.js';
import { limitedBy, overLimit, periodOf } from './over-limit.js';
import type { Scope } from './scopes.js';

const periodMs = 30_000;
const counterSeconds = 120;

/**
 * Takes a place among the open streams of each scope, and gives the function that frees it.
 * A stream counts in this period and the next, and keeps adding itself to later ones while it lives.
 * So the places of a replica that dies are free within two periods, with nobody to clean up.
 */
export async function holdStream(add: Add, scopes: Scope[]): Promise<() => Promise<unknown>> {
  const limited = limitedBy(scopes, 'concurrentStreams');
  const held = new Map<string, { period: number; count: Promise<number> }>();
  const enter = ({ key }: Scope, period: number): Promise<number> => {
    const counter = `streams:${period}:${key}`;
    const place = held.get(counter) ?? { period, count: add(counter, 1, counterSeconds) };
    held.set(counter, place);
    place.count.catch(() => held.delete(counter));
    return place.count;
  };
  const enterBoth = (scope: Scope) => {
    const { number } = periodOf(periodMs);
    return Promise.all([enter(scope, number), enter(scope, number + 1)]);
  };
  const renewal = setInterval(() => {
    for (const [scope] of limited) enterBoth(scope).catch(() => {});
  }, periodMs / 3);
  renewal.unref?.();

  const free = () => {
    clearInterval(renewal);
    const current = [...held].filter(([, { period }]) => period >= periodOf(periodMs).number);
    return Promise.allSettled(
      current.map(([counter, { count }]) => count.then(() => add(counter, -1, counterSeconds, 'correction'))),
    );
  };

  try {
    for (const [scope, limit] of limited) {
      const { number } = periodOf(periodMs);
      // In turn: side by side, two replicas could each take the last place of one period, and both be refused.
      if ((await enter(scope, number)) <= limit && (await enter(scope, number + 1)) <= limit) continue;
      throw overLimit('too_many_streams', scope, `may have ${limit} replies under way at once`, 2000);
    }
  } catch (error) {
    await free();
    throw error;
  }
  return free;
}
