import * as z from 'zod/mini';
import type { Caller } from '../auth/caller.js';
import type { SanitizedRequest } from '../guards/request-fields.js';
import { check, group, must } from '../option-error.js';
import { type Allowance, defaults, type ProxyLimits, type ProxyOptions } from '../options.js';
import { ProxyError } from '../proxy-error.js';
import type { Warn } from '../warnings.js';
import { type Add, memoryCounters, redisCounters } from './counters.js';

/** Frees a call's slot among the concurrent streams, and corrects its reserve to the tokens spent. It never rejects. */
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

/** Counts one request. One that a user's limit refuses is not counted against their tenant or the site. */
async function countRequest(add: Add, scopes: Scope[]): Promise<void> {
  const minute = periodOf(60_000);
  for (const [scope, limit] of limitedBy(scopes, 'requestsPerMinute')) {
    if ((await add(`requests:${minute.number}:${scope.key}`, 1, 120)) <= limit) continue;
    throw overLimit('rate_limited', scope, `may make ${limit} requests a minute`, minute.leftMs);
  }
}

const periodMs = 30_000;
const counterSeconds = 120;

/**
 * Takes a slot among the concurrent streams of each scope, and gives the function that frees it.
 * A stream counts in this period and the next, and keeps adding itself to later ones while it lives.
 * So the slots of a replica that dies are free within two periods, with nobody to clean up.
 */
async function holdStream(add: Add, scopes: Scope[]): Promise<() => Promise<unknown>> {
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
      // In turn: side by side, two replicas could each take the last slot of one period, and both be refused.
      if ((await enter(scope, number)) <= limit && (await enter(scope, number + 1)) <= limit) continue;
      throw overLimit('too_many_streams', scope, `may have ${limit} replies under way at once`, 2000);
    }
  } catch (error) {
    await free();
    throw error;
  }
  return free;
}

const dayMs = 86_400_000;
/** A reserve counts as open in the period of its start and the next. One that a dead replica left is then spent. */
const openPeriodMs = 300_000;
const openSeconds = 900;

/**
 * Takes the most that a call can cost from each scope's budget, and gives the function that corrects it to
 * what was spent. A call belongs to the day on which it began. If it is never settled, the reserve stands.
 */
async function reserveTokens(add: Add, scopes: Scope[], most: number) {
  const day = periodOf(dayMs);
  const period = periodOf(openPeriodMs).number;
  const seconds = Math.ceil(day.leftMs / 1000) + 3600;
  const usedBy = ({ key }: Scope) => `tokens:${day.number}:${key}`;
  const openFor = ({ key }: Scope, number: number) => `reserved:${day.number}:${number}:${key}`;

  const corrections: ((spent: number) => Promise<number>)[] = [];
  const settle = (spent: number): Promise<unknown> =>
    Promise.allSettled(corrections.toReversed().map((correct) => correct(spent)));

  /** Gives the tokens used, with this reserve. It is marked as open first, so that it never seems spent. */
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

const whose = { user: 'This user', tenant: "This user's organisation", total: 'This site' };
const limitOf: Record<string, string> = {
  rate_limited: 'requestsPerMinute',
  too_many_streams: 'concurrentStreams',
  budget_exceeded: 'tokensPerDay',
};

/** A 429 that says whose limit was met, and when to come back. A `waitMs` of `Infinity` says that waiting cannot help. */
function overLimit(code: string, { kind }: Scope, what: string, waitMs: number, cause?: string): ProxyError {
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
function periodOf(lengthMs: number): { number: number; leftMs: number } {
  const now = Date.now();
  return { number: Math.floor(now / lengthMs), leftMs: lengthMs - (now % lengthMs) };
}

/** The scopes that have a limit of this name, each with that limit. */
function limitedBy(scopes: Scope[], name: keyof Scope['allowance']): [Scope, number][] {
  const all = scopes.map((scope): [Scope, number] => [scope, scope.allowance[name] ?? Infinity]);
  return all.filter(([, limit]) => limit < Infinity);
}

/** The most that a request can cost. */
export interface TokenBounds {
  input: number;
  output: number;
}

/** Providers bill an image by its pixels, and their bytes say nothing of those. */
const imageTokens = 5000;
/** For the instructions that a provider adds to explain tools. */
const toolPreambleTokens = 600;

/** No tokenizer makes more tokens than a text has bytes. A lower estimate could be beaten with chosen text. */
export function tokenBounds({ body }: SanitizedRequest): TokenBounds {
  let input = Buffer.byteLength(JSON.stringify(body)) + (body.tools ? toolPreambleTokens : 0);
  for (const { content } of (body.messages ?? []) as { content: unknown }[]) {
    for (const { image_url: image } of Array.isArray(content) ? content : []) {
      if (image) input += imageTokens - image.url.length;
    }
  }
  return { input, output: Number(body.max_tokens ?? 0) };
}

/** A user, a tenant or everyone, with what they may use. */
interface Scope {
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
function createScopes({ limits = {} }: ProxyOptions) {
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
