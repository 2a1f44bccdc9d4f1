import { createHash } from 'node:crypto';
import { ProxyError } from '../proxy-error.js';
import type { Auth, Caller } from './options.js';

/** On every reply, so that the SDK can tell this proxy from an endpoint that has no identity route. */
export const markerHeader = 'agent-chat-proxy';

/** What `POST /identity` answers. */
export interface CallerIdentity {
  id: string;
  /** Whom stored conversations belong to. */
  history: 'user' | 'tab' | 'browser';
}

/**
 * The id is a digest with no key. Every secret that the proxy has may be rotated, and each user's history would
 * be lost with it.
 */
export function identityOf({ user, tenant }: Caller, auth: Auth | readonly Auth[]): CallerIdentity {
  const hasSignIn = [auth].flat().some((way) => way !== 'anonymous');
  const history = user ? 'user' : hasSignIn ? 'tab' : 'browser';
  const names = JSON.stringify(['agent-chat identity', history, tenant, user]);
  return { id: createHash('sha256').update(names).digest('base64url').slice(0, 32), history };
}

/** Refuses a request that was made for another user than the one whose credentials it carries. */
export function checkExpectedUser(request: Request, { id }: CallerIdentity): void {
  const expected = request.headers.get('agent-chat-user');
  if (expected !== null && expected !== id)
    throw new ProxyError(
      409,
      'user_changed',
      'This request was made for another user than the one signed in.',
    );
}
