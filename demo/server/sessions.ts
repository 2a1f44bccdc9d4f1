import { randomUUID } from 'node:crypto';
import type { Context } from 'hono';
import { deleteCookie, setCookie } from 'hono/cookie';
import { parse } from 'hono/utils/cookie';
import type { Account, Role } from '../accounts.js';

/** Beyond this many, the oldest session is signed out. */
const mostSessions = 1000;

export type Sessions = ReturnType<typeof createSessions>;

/** Cookie sessions, in memory. A real site has its own, and needs only something like `accountOf`. */
export function createSessions(port: number | string) {
  const accounts = new Map<string, Account>();
  // Cookies are shared between ports, so two demos on one machine would sign each other out.
  const cookieName = (role: Role) => `tallgrass-${role}-${port}`;
  const tokenOf = (request: Request, role: Role) =>
    parse(request.headers.get('cookie') ?? '')[cookieName(role)] ?? '';

  return {
    /** Who is signed in with that role, if anyone. */
    accountOf(request: Request, role: Role): Account | undefined {
      const account = accounts.get(tokenOf(request, role));
      return account?.role === role ? account : undefined;
    },

    /** Ends the session that the browser had in that role. */
    signIn(context: Context, account: Account) {
      accounts.delete(tokenOf(context.req.raw, account.role));
      const token = randomUUID();
      accounts.set(token, account);
      const [oldest = ''] = accounts.keys();
      if (accounts.size > mostSessions) accounts.delete(oldest);
      setCookie(context, cookieName(account.role), token, { httpOnly: true, sameSite: 'Lax' });
    },

    signOut(context: Context, role: Role) {
      accounts.delete(tokenOf(context.req.raw, role));
      deleteCookie(context, cookieName(role));
    },
  };
}
