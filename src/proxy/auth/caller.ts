import { createHash } from 'node:crypto';
import { ProxyError } from '../proxy-error.js';

/** Who is calling, as far as verified credentials say. With no `user`, limits go by client address. */
export interface Caller {
  user?: string | undefined;
  tenant?: string | undefined;
}

/** Give one of `secret`, `publicKey` and `jwksUrl`. The token comes as `Authorization: Bearer`, and must expire. */
export interface JwtOptions {
  /** For HS256, HS384 or HS512. At least 32 bytes. */
  secret?: string | undefined;
  /** In PEM form. */
  publicKey?: string | undefined;
  /** Where an identity provider publishes its keys. It needs `issuer`. */
  jwksUrl?: string | undefined;
  /** What the token's `aud` must include. One with no `aud`, such as Cognito's, must have it as its `client_id`. */
  audience: string;
  /** What the token's `iss` must be. */
  issuer?: string | undefined;
  /** Default: `sub`. */
  userClaim?: string | undefined;
  /** The claim that every token must then have. Default: `tenant`, where a token has it. */
  tenantClaim?: string | undefined;
}

type Verdict = Caller | boolean | null | undefined;

/**
 * A way to authenticate callers. A function lets a request in by returning a caller or `true`, and refuses it
 * by returning nothing or `false`, or by throwing a 401 or a JWT library's refusal. Any other error is an
 * outage, and gets 503. It must not read the body.
 */
export type Auth =
  | 'anonymous'
  | { jwt: JwtOptions }
  | { apiKeys: readonly { key: string; user: string; tenant?: string | undefined }[] }
  | ((request: Request) => Verdict | Promise<Verdict>);

/** One entry of `auth`. It gives nothing if it does not know the caller, and throws `ProxyError` if it can say why. */
export type Authenticator = (request: Request) => Promise<Caller | undefined>;

const longestId = 256;

/** A caller with these ids, or nothing if either is not a text or an integer: every object would become "[object Object]". */
export function readCaller(user: unknown, tenant: unknown): Caller | undefined {
  const given = Object.entries({ user, tenant }).filter(([, id]) => id != null);
  const isId = (id: unknown) =>
    Number.isSafeInteger(id) || (typeof id === 'string' && id !== '' && id.length <= longestId);
  if (!given.every(([, id]) => isId(id))) return undefined;
  return Object.fromEntries(given.map(([name, id]) => [name, String(id)]));
}

/** A page that builds the header whether or not it has a token sends `undefined` or `null` as one. */
export function bearerToken(request: Request): string | undefined {
  return /^Bearer +(?!undefined$|null$)(\S+)$/i.exec(request.headers.get('authorization') ?? '')?.[1];
}

/** Signing in would help: nobody has, or their token has run out. */
export const signInNeeded = (cause?: string): ProxyError =>
  new ProxyError(401, 'unauthorized', 'Sign in to use the assistant.', {
    headers: { 'www-authenticate': 'Bearer' },
    cause,
  });

/** A new token would be refused like this one. The challenge tells the SDK so, and it does not ask for a sign-in. */
export const notAccepted = (cause: string): ProxyError =>
  new ProxyError(401, 'unauthorized', "The sign-in was not accepted. The proxy's log says why.", {
    headers: { 'www-authenticate': 'Bearer error="invalid_token"' },
    cause,
  });

/** Not a 401, which would send the visitor off to sign in again. */
export const authUnavailable = (cause: string): ProxyError =>
  new ProxyError(503, 'auth_unavailable', 'The sign-in cannot be checked at the moment.', { cause });

/** On every reply, so that the SDK can tell this proxy from an endpoint that has no identity route. */
export const markerHeader = 'agent-chat-proxy';

/** What `POST /identity` answers. */
export interface CallerIdentity {
  id: string;
  /** Whom stored conversations belong to. */
  history: 'user' | 'tab' | 'browser';
}

/** The id is a digest with no key: any secret may be rotated, and every user's history would be lost with it. */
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
