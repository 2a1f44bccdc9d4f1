import * as z from 'zod/mini';
import type { Caller } from '../auth/options.js';
import { check, group, must } from '../option-error.js';
import { type Allowance, defaults, type ProxyLimits, type ProxyOptions } from '../options.js';

/** A user, a tenant or everyone, with what they may use. */
export interface Scope {
  kind: keyof ProxyLimits;
  key: string;
  allowance: Allowance;
}

const limit = z.optional(
  must<number>(
    'be a whole number, or Infinity.',
    (value) => value === Infinity || (Number.isSafeInteger(value) && value >= 0),
  ),
);
const allowanceSchema = z.optional(
  group({ requestsPerMinute: limit, concurrentStreams: limit, tokensPerDay: limit }),
);

/** Makes the function that gives the scopes of a caller, narrowest first. */
export function createScopes({ limits = {} }: ProxyOptions) {
  const fallbacks = { user: defaults.user, tenant: {}, total: defaults.total };
  const complete = (kind: Scope['kind'], given: Allowance | undefined): Allowance => {
    check(`limits.${kind}`, allowanceSchema, given);
    const set = Object.entries(given ?? {}).filter(([, value]) => value !== undefined);
    return { ...fallbacks[kind], ...Object.fromEntries(set) };
  };
  const scopeMaker = (kind: Scope['kind']) => {
    const given = limits[kind];
    const fixed =
      typeof given === 'function' && kind !== 'total' ? undefined : complete(kind, given as Allowance);
    return async (caller: Caller, ...names: unknown[]): Promise<Scope> => ({
      kind,
      // As JSON, no choice of names can spell another caller's key. The braces are Redis Cluster's hash tag.
      key: `{${JSON.stringify([kind, ...names])}}`,
      allowance: fixed ?? complete(kind, typeof given === 'function' ? await given({ ...caller }) : given),
    });
  };
  const [ofUser, ofTenant, ofAll] = [scopeMaker('user'), scopeMaker('tenant'), scopeMaker('total')];

  return (caller: Caller, address: string | undefined): Promise<Scope[]> => {
    const { user, tenant } = caller;
    return Promise.all([
      ofUser(caller, tenant, user, user ? undefined : address),
      ...(tenant ? [ofTenant(caller, tenant)] : []),
      ofAll(caller),
    ]);
  };
}
