import { ProxyError } from '../proxy-error.js';
import type { Scope } from './scopes.js';

const whose = { user: 'This user', tenant: "This user's organisation", total: 'This site' };
const limitOf: Record<string, string> = {
  rate_limited: 'requestsPerMinute',
  too_many_streams: 'concurrentStreams',
  budget_exceeded: 'tokensPerDay',
};

/** A 429 that says whose limit was met, and when to come back. A `waitMs` of `Infinity` says that waiting cannot help. */
export function overLimit(
  code: string,
  { kind }: Scope,
  what: string,
  waitMs: number,
  cause?: string,
): ProxyError {
  const headers = {
    ...(waitMs < Infinity && { 'retry-after': String(Math.ceil(waitMs / 1000)) }),
    ...(waitMs > 60_000 && { 'x-should-retry': 'false' }),
  };
  const message = `${whose[kind]} ${what}.`;
  if (kind === 'total')
    cause ??= `${message} Every visitor is being refused. See \`limits.total.${limitOf[code]}\`.`;
  return new ProxyError(429, code, message, { headers, cause });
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
