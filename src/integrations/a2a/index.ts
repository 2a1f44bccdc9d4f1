export { type A2aConnection, connectA2a, defineA2aTool } from './connect-a2a.js';
export type { A2aOptions } from './options.js';
export type { A2aResult } from './task-result.js';
