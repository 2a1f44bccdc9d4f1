import { RateLimiterMemory, RateLimiterRedis } from 'rate-limiter-flexible';
import type { RedisOptions } from '../options.js';
import { ProxyError } from '../proxy-error.js';

/**
 * Adds to a counter, atomically, and gives its new value. A new counter lasts for `seconds`.
 * A `correction` is owed whether or not its caller is still waiting for it.
 */
export type Add = (key: string, amount: number, seconds: number, kind?: 'correction') => Promise<number>;

const redisTimeoutMs = 1000;
/** After a timeout, nobody waits for Redis until it answers or this has passed. */
const restMs = 5000;

const unavailable = () =>
  new ProxyError(503, 'limits_unavailable', 'The proxy cannot reach its usage counters.', {
    headers: { 'retry-after': '2' },
  });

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
  let restsUntil = 0;

  const send: Add = async (key, amount, seconds) => {
    const value = await add(key, amount, seconds);
    restsUntil = 0;
    // A Redis that restarted empty has forgotten the charge, and its refund must not become credit.
    return amount < 0 && value < 0 ? add(key, Math.min(-amount, -value), seconds) : value;
  };

  return (key, amount, seconds, kind) =>
    new Promise((resolve, reject) => {
      if (performance.now() < restsUntil) {
        if (kind === 'correction') send(key, amount, seconds).catch(() => {});
        return reject(unavailable());
      }
      const added = send(key, amount, seconds);
      const timer = setTimeout(() => {
        restsUntil = performance.now() + restMs;
        reject(unavailable());
        // The caller holds nothing now, so a charge that lands late is taken back.
        if (kind !== 'correction') added.then(() => send(key, -amount, seconds)).catch(() => {});
      }, redisTimeoutMs);
      added.then(resolve, () => reject(unavailable())).finally(() => clearTimeout(timer));
    });
}
