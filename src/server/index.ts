export type { Auth, Caller } from '../proxy/auth/caller.js';
export { createSessionServer, type SessionServer, type StoredSession } from './create-session-server.js';
export type { SessionServerLimits, SessionServerOptions } from './options.js';
