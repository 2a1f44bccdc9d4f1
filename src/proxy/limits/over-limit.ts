import { ProxyError } from '../proxy-error.js';
import type { Scope } from './scopes.js';

const whose = { user: 'This user', tenant: "This user's organisation", total: 'This site' };

/** A 429 that says whose limit was met, and when to come back. */
export function overLimit(code: string, { kind }: Scope, what: string, waitMs: number): ProxyError {
  const headers = {
    'retry-after': String(Math.ceil(waitMs / 1000)),
    ...(waitMs > 60_000 && { 'x-should-retry': 'false' }),
  };
  return new ProxyError(429, code, `${whose[kind]} ${what}.`, { headers });
}

/** The number of the clock period of this length that we are in, and how much of it is left. */
export function periodOf(lengthMs: number): { number: number; leftMs: number } {
  const now = Date.now();
  return { number: Math.floor(now / lengthMs), leftMs: lengthMs - (now % lengthMs) };
}

/** The scopes that have a limit of this name, each with that limit. */
export function limitedBy(scopes: Scope[], name: keyof Scope['allowance']): [Scope, number][] {
  const all = scopes.map((scope): [Scope, number] => [scope, scope.allowance[name] ?? Infinity]);
  return all.filter(([, limit]) => limit < Infinity);
}
