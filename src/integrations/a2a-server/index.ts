export { type A2aServer, createA2aServer } from './create-a2a-server.js';
export type { A2aAuth, A2aCard, A2aPart, A2aServerOptions, ServedAgent } from './options.js';
