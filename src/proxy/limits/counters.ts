import { RateLimiterMemory } from 'rate-limiter-flexible';

/**
 * Adds to a counter, atomically, and gives its new value. A new counter lasts for `seconds`.
 * A `correction` is owed whether or not its caller is still waiting for it.
 */
export type Add = (key: string, amount: number, seconds: number, kind?: 'correction') => Promise<number>;

export function memoryCounters(): Add {
  // Limits differ from key to key, so the caller compares, and the limiter's own go unused.
  const limiter = new RateLimiterMemory({ points: Number.MAX_SAFE_INTEGER, duration: 60 });
  return async (key, amount, seconds) =>
    (await limiter.penalty(key, amount, { customDuration: seconds })).consumedPoints;
}
