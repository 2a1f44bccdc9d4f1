import { RateLimiterMemory, RateLimiterRedis } from 'rate-limiter-flexible';
import type { RedisOptions } from '../options.js';
import { ProxyError } from '../proxy-error.js';

/** Adds to a counter, atomically, and gives its new value. A new counter lasts for `seconds`. */
export type Add = (key: string, amount: number, seconds: number) => Promise<number>;

const redisTimeoutMs = 1000;

/** Limits differ from key to key, so the caller compares, and the limiter's own go unused. */
const unlimited = { points: Number.MAX_SAFE_INTEGER, duration: 60 };

function adding(limiter: RateLimiterMemory | RateLimiterRedis): Add {
  return async (key, amount, seconds) =>
    (await limiter.penalty(key, amount, { customDuration: seconds })).consumedPoints;
}

export const memoryCounters = (): Add => adding(new RateLimiterMemory(unlimited));

/** Throws `limits_unavailable` while Redis is down or slow. */
export function redisCounters({ client, keyPrefix = 'agent-chat' }: RedisOptions): Add {
  const useRedisPackage = !('defineCommand' in client);
  const add = adding(
    new RateLimiterRedis({
      ...unlimited,
      storeClient: client,
      keyPrefix,
      useRedisPackage,
      rejectIfRedisNotReady: true,
    }),
  );
  return (key, amount, seconds) =>
    new Promise((resolve, reject) => {
      const fail = () => {
        const headers = { 'retry-after': '2' };
        reject(
          new ProxyError(503, 'limits_unavailable', 'The proxy cannot reach its usage counters.', {
            headers,
          }),
        );
      };
      const added = add(key, amount, seconds);
      const timer = setTimeout(() => {
        fail();
        // The caller holds nothing now, so a charge that lands late is taken back.
        if (amount > 0) added.then(() => add(key, -amount, seconds)).catch(() => {});
      }, redisTimeoutMs);
      added.then(resolve, fail).finally(() => clearTimeout(timer));
    });
}
