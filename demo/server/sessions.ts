import { createHash, randomUUID } from 'node:crypto';
import type { Context } from 'hono';
import { deleteCookie, setCookie } from 'hono/cookie';
import { parse } from 'hono/utils/cookie';
import type { Account, Role } from '../accounts.js';

/** Beyond this many, the oldest session is signed out. */
const mostSessions = 1000;

/** The sample accounts are open to all, so each browser is a tenant of its own. */
interface SignIn {
  account: Account;
  tenant: string;
}

export type Sessions = ReturnType<typeof createSessions>;

/** Cookie sessions, in memory. A real site has its own, and needs only something like `callerOf`. */
export function createSessions(port: number | string) {
  const accounts = new Map<string, SignIn>();
  // Cookies are shared between ports, so two demos on one machine would sign each other out.
  const cookieName = (role: Role | 'browser') => `tallgrass-${role}-${port}`;
  const tokenOf = (request: Request, role: Role | 'browser') =>
    parse(request.headers.get('cookie') ?? '')[cookieName(role)] ?? '';

  function signInOf(request: Request, role: Role): SignIn | undefined {
    const signIn = accounts.get(tokenOf(request, role));
    return signIn?.account.role === role ? signIn : undefined;
  }

  return {
    /** Who is signed in with that role, if anyone. */
    accountOf: (request: Request, role: Role) => signInOf(request, role)?.account,

    /** The same, as the proxy and the session server are told it. */
    callerOf(request: Request, role: Role) {
      const signIn = signInOf(request, role);
      return signIn && { user: signIn.account.id, tenant: signIn.tenant };
    },

    /** Ends the session that the browser had in that role. */
    signIn(context: Context, account: Account) {
      accounts.delete(tokenOf(context.req.raw, account.role));
      const token = randomUUID();
      const browser = tokenOf(context.req.raw, 'browser') || randomUUID();
      // The cookie is a secret, and a tenant's name gets into logs.
      accounts.set(token, { account, tenant: createHash('sha256').update(browser).digest('hex') });
      const [oldest = ''] = accounts.keys();
      if (accounts.size > mostSessions) accounts.delete(oldest);
      setCookie(context, cookieName(account.role), token, { httpOnly: true, sameSite: 'Lax' });
      setCookie(context, cookieName('browser'), browser, {
        httpOnly: true,
        sameSite: 'Lax',
        maxAge: 400 * 86_400,
      });
    },

    signOut(context: Context, role: Role) {
      accounts.delete(tokenOf(context.req.raw, role));
      deleteCookie(context, cookieName(role));
    },
  };
}
