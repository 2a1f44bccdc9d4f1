import { createSessionServer } from 'agent-chat/server';
import { accountsOf } from '../accounts.js';
import type { Sessions } from './sessions.js';

/** The session server. It keeps members' conversations, and lets staff read those of their own tenant. */
export function serveConversations(database: string, allowedOrigins: readonly string[], sessions: Sessions) {
  return createSessionServer({
    database,
    allowedOrigins,
    auth(request) {
      // One browser can be signed in as both.
      const isForStaff = new URL(request.url).pathname.includes('/support/');
      return (isForStaff && sessions.callerOf(request, 'staff')) || sessions.callerOf(request, 'member');
    },
    staff: ({ user }) => accountsOf('staff').some(({ id }) => id === user),
  });
}
