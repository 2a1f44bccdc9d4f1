import * as z from 'zod/mini';
import type { Auth, Caller } from './auth/caller.js';
import { amount, callback, checkedElsewhere, group, must, text } from './option-error.js';
import type { RequestRecord } from './request-record.js';
import type { ModelOptions, UpstreamOptions } from './upstream/options.js';
import type { ProxyWarning } from './warnings.js';

/** What `createProxy` takes. Nothing is read from the environment. */
export interface ProxyOptions {
  /** Required. The model provider. */
  upstream: UpstreamOptions;
  /** Required. The models that the browser may ask for. The SDK asks for `default`. */
  models: Record<string, string | ModelOptions>;
  /** The same for `/embeddings`. Default: off. */
  embeddingModels?: Record<string, string | ModelOptions> | undefined;
  /** Required. The exact origins whose pages may call, your own included. */
  allowedOrigins: readonly string[];
  /** Required. Who may call. */
  auth: Auth | readonly Auth[];
  /** How much each user, each tenant and everyone may use. */
  limits?: ProxyLimits | undefined;
  /**
   * Your load balancers' addresses or CIDR ranges.
   *
   * `X-Forwarded-For` is read from the right, up to the first address that is not listed. An IPv6 visitor is their /64.
   */
  trustedProxies?: readonly string[] | undefined;
  /** Shares the counters between replicas. */
  redis?: RedisOptions | undefined;
  /** Put ahead of the browser's system prompt. */
  systemPrompt?: string | undefined;
  /** The cap on one reply, reasoning included. Default: 8,192. */
  maxOutputTokens?: number | undefined;
  /** The largest request. Default: 2 MiB. */
  maxBodyBytes?: number | undefined;
  /** The gap between comments on a silent stream. Default: 15,000. */
  keepAliveMs?: number | undefined;
  /** Gets a record of each request, for logs and metrics. */
  onRequestEnd?: ((record: RequestRecord) => unknown) | undefined;
  /** Gets set-up faults, with their causes. Default: `console.warn`. */
  onWarning?: ((warning: ProxyWarning) => unknown) | undefined;
}

/** `Infinity` lifts a default. Minutes and days are those of the UTC clock. */
export interface Allowance {
  /** Beyond it, a request gets `rate_limited`, and is not counted against the tenant or the total. */
  requestsPerMinute?: number | undefined;
  /** Replies under way at once. Beyond it, a request gets `too_many_streams`. */
  concurrentStreams?: number | undefined;
  /**
   * Beyond it, a request gets `budget_exceeded`, or `too_many_streams` if only open reserves leave it short.
   *
   * Three costs can pass their reserve, and are charged in full once reported: an image billed at over 5,000 tokens,
   * a schema whose references are inlined for Gemini, and output from a provider that ignores the cap.
   */
  tokensPerDay?: number | undefined;
}

type AllowanceFor = Allowance | ((caller: Caller) => Allowance | undefined | Promise<Allowance | undefined>);

export interface ProxyLimits {
  /** For each user or, where there is none, each client address. Default: 120, 10 and 2,000,000. */
  user?: AllowanceFor | undefined;
  /** For all the users of one tenant. Default: none. */
  tenant?: AllowanceFor | undefined;
  /** For everyone together. Default: 50,000,000 tokens a day. */
  total?: Allowance | undefined;
}

export interface RedisOptions {
  /**
   * An `ioredis` or `redis` client, or one of their cluster clients. You connect it, unless it has
   * `lazyConnect`, and close it.
   */
  client: object;
  /** Proxies with the same prefix share their counters, and their clocks should agree to seconds. Default: `agent-chat`. */
  keyPrefix?: string | undefined;
  /** While Redis is down: `refuse` (default) answers 503, and `count-locally` gives each replica its own counters. */
  whenDown?: 'refuse' | 'count-locally' | undefined;
}

export const defaults = {
  timeoutMs: 240_000,
  maxOutputTokens: 8192,
  maxBodyBytes: 2 * 1024 * 1024,
  keepAliveMs: 15_000,
  user: { requestsPerMinute: 120, concurrentStreams: 10, tokensPerDay: 2_000_000 },
  total: { tokensPerDay: 50_000_000 },
};

/** Each guard checks its own settings as it is made. */
export const optionsSchema = group({
  upstream: checkedElsewhere,
  models: checkedElsewhere,
  embeddingModels: checkedElsewhere,
  allowedOrigins: checkedElsewhere,
  auth: checkedElsewhere,
  trustedProxies: checkedElsewhere,
  limits: z.optional(group({ user: checkedElsewhere, tenant: checkedElsewhere, total: checkedElsewhere })),
  redis: z.optional(
    group({
      client: must('be an ioredis or redis client.', (client) => typeof Object(client).eval === 'function'),
      keyPrefix: z.optional(text),
      whenDown: z.optional(z.enum(['refuse', 'count-locally'], 'must be "refuse" or "count-locally".')),
    }),
  ),
  systemPrompt: z.optional(text),
  maxOutputTokens: z.optional(amount),
  maxBodyBytes: z.optional(amount),
  keepAliveMs: z.optional(amount),
  onRequestEnd: z.optional(callback),
  onWarning: z.optional(callback),
});
