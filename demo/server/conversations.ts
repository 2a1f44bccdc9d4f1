import { createSessionServer } from 'agent-chat/server';
import { accountsOf } from '../accounts.js';
import type { Sessions } from './sessions.js';

/** Beyond this many browsers, the conversations of the one that was last seen longest ago are deleted. */
const mostTenants = 100;

/** The session server. It keeps members' conversations in memory, and lets staff read those of their own tenant. */
export function serveConversations(allowedOrigins: readonly string[], sessions: Sessions) {
  const tenants = new Set<string>();
  const server = createSessionServer({
    database: ':memory:',
    allowedOrigins,
    limits: { userBytes: 32 * 1024 * 1024 },
    auth(request) {
      // One browser can be signed in as both.
      const isForStaff = new URL(request.url).pathname.includes('/support/');
      const caller =
        (isForStaff && sessions.callerOf(request, 'staff')) || sessions.callerOf(request, 'member');
      if (caller) keep(caller.tenant);
      return caller;
    },
    staff: ({ user }) => accountsOf('staff').some(({ id }) => id === user),
  });

  function keep(tenant: string): void {
    tenants.delete(tenant);
    tenants.add(tenant);
    if (tenants.size <= mostTenants) return;
    const [oldest = ''] = tenants;
    tenants.delete(oldest);
    for (const { id } of accountsOf('member'))
      server.deleteUser({ user: id, tenant: oldest }).catch(console.warn);
  }

  return server;
}
