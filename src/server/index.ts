export type { Auth, Caller } from '../proxy/auth/caller.js';
export { createSessionServer, type ExportedSession, type SessionServer } from './create-session-server.js';
export type { SessionLimits, SessionServerOptions } from './options.js';
