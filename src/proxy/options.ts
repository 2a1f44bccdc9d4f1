import type { Auth, Caller } from './auth/options.js';
import type { RequestRecord } from './request-record.js';
import type { ModelOptions, UpstreamOptions } from './upstream/options.js';
import type { ProxyWarning } from './warnings.js';

/** What `createProxy` takes. Nothing is read from the environment. */
export interface ProxyOptions {
  /** The OpenAI-compatible provider. */
  upstream: UpstreamOptions;
  /** Alias to provider model. The browser can name only these; the SDK asks for `default`. */
  models: Record<string, string | ModelOptions>;
  /** The same for `POST /embeddings`. Without it, that route is off. */
  embeddingModels?: Record<string, string | ModelOptions> | undefined;
  /** The origins whose pages may call the proxy, its own included, such as `https://shop.example`. */
  allowedOrigins: readonly string[];
  /** Who may call it. Of a list, the first that knows the caller counts. */
  auth: Auth | readonly Auth[];
  /** How much they may use. */
  limits?: ProxyLimits | undefined;
  /** The addresses or CIDR ranges of your load balancers. `X-Forwarded-For` counts only from these. */
  trustedProxies?: readonly string[] | undefined;
  /** Keeps the counters in Redis, so that replicas share them. */
  redis?: RedisOptions | undefined;
  /** Put ahead of the browser's system prompt in every chat request. */
  systemPrompt?: string | undefined;
  /** The most that one reply may write, reasoning included. Default: 8,192. */
  maxOutputTokens?: number | undefined;
  /** The largest request body. Default: 2 MiB. */
  maxBodyBytes?: number | undefined;
  /** The gap between comments sent while a streamed reply is silent. Default: 15 s. */
  keepAliveMs?: number | undefined;
  /** Hears of each request once it is over. A record holds no message and no credential. */
  onRequestEnd?: ((record: RequestRecord) => unknown) | undefined;
  /** Hears of faults that are yours to mend, each cause at most once in ten minutes. Default: `console.warn`. */
  onWarning?: ((warning: ProxyWarning) => unknown) | undefined;
}

/** `Infinity` lifts a default. Minutes and days are those of the UTC clock. */
export interface Allowance {
  requestsPerMinute?: number | undefined;
  concurrentStreams?: number | undefined;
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
  /** An `ioredis` or `redis` client. You connect it, unless it has `lazyConnect`, and close it. */
  client: object;
  /** Proxies with the same prefix share their counters. Default: `agent-chat`. */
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
