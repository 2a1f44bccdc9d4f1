export type { Price } from '../shared/usage.js';
export type { Auth, Caller, JwtOptions } from './auth/caller.js';
export type { ClientInfo } from './auth/client-address.js';
export { createProxy, type ProxyHandler } from './create-proxy.js';
export type { Allowance, ProxyLimits, ProxyOptions, RedisOptions } from './options.js';
export type { RequestRecord } from './request-record.js';
export type {
  Dialect,
  FallbackOptions,
  ModelOptions,
  ProviderName,
  UpstreamOptions,
} from './upstream/options.js';
export type { ProxyWarning } from './warnings.js';
