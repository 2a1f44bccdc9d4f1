export { createProxy } from './create-proxy.js';
export type { ProxyOptions } from './options.js';
