import type { Caller } from '../auth/options.js';
import type { ProxyOptions } from '../options.js';
import { ProxyError } from '../proxy-error.js';
import type { Warn } from '../warnings.js';
import { countRequest } from './count-request.js';
import { type Add, memoryCounters } from './counters.js';
import { holdStream } from './hold-stream.js';
import { redisCounters } from './redis-counters.js';
import { reserveTokens } from './reserve-tokens.js';
import { createScopes } from './scopes.js';

/** Frees a call's place and corrects its reserve to the tokens spent. It never rejects. */
export type Settle = (tokens: number) => Promise<unknown>;

/**
 * Makes the function that counts a request against its caller's limits, before its body is read. That gives
 * the function that reserves for the call. Both throw `ProxyError`.
 */
export function createLimits(options: ProxyOptions, warn: Warn) {
  const scopesOf = createScopes(options);
  const { redis } = options;
  const local = memoryCounters();
  const shared = redis && redisCounters(redis);

  return async (caller: Caller, address: string | undefined, onCountingLocally: () => void) => {
    const scopes = await scopesOf(caller, address);
    let counters = shared ?? local;
    const counting = <Result>(work: (add: Add) => Promise<Result>): Promise<Result> =>
      work(counters).catch((error) => {
        const isDown = error instanceof ProxyError && error.code === 'limits_unavailable';
        if (!isDown || redis?.whenDown !== 'count-locally') throw error;
        warn('counted_locally', `${error.cause} Meanwhile each replica counts by itself.`);
        onCountingLocally();
        counters = local;
        return work(local);
      });

    await counting((add) => countRequest(add, scopes));
    return (mostTokens: number): Promise<Settle> =>
      counting(async (add) => {
        const free = await holdStream(add, scopes);
        const settle = await reserveTokens(add, scopes, mostTokens).catch(async (error) => {
          await free();
          throw error;
        });
        return (tokens) => Promise.all([free(), settle(tokens)]);
      });
  };
}
