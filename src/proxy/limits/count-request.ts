import type { Add } from './counters.js';
import { limitedBy, overLimit, periodOf } from './over-limit.js';
import type { Scope } from './scopes.js';

/** Counts one request. One that a user's limit refuses is not counted against their tenant or the site. */
export async function countRequest(add: Add, scopes: Scope[]): Promise<void> {
  const minute = periodOf(60_000);
  for (const [scope, limit] of limitedBy(scopes, 'requestsPerMinute')) {
    if ((await add(`requests:${minute.number}:${scope.key}`, 1, 120)) <= limit) continue;
    throw overLimit('rate_limited', scope, `may make ${limit} requests a minute`, minute.leftMs);
  }
}
