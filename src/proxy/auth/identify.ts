import { createHash } from 'node:crypto';
import * as z from 'zod/mini';
import { gaveUp, within } from '../../sdk/base/waiting.js';
import { check, group, must, OptionError, text } from '../option-error.js';
import { asProxyError, describeError, type ProxyError } from '../proxy-error.js';
import { createWarn, type Warn } from '../warnings.js';
import {
  type Auth,
  type Authenticator,
  authUnavailable,
  bearerToken,
  type Caller,
  notAccepted,
  readCaller,
  signInNeeded,
} from './caller.js';
import { byJwt } from './jwt.js';

const choose =
  "must be chosen: 'anonymous' lets anyone spend your model budget. Or give { jwt }, { apiKeys }, a function that checks each request, or a list of these.";

/**
 * Makes the function that says who sent a request, without reading its body. It throws `ProxyError`.
 * With `keepsDetails`, the caller also has whatever else the owner's function returned.
 */
export function createIdentify(
  auth: Auth | readonly Auth[],
  keepsDetails = false,
  warn: Warn = createWarn(),
): (request: Request) => Promise<Caller> {
  const given: Auth[] = [auth].flat();
  if (!given.length) throw new OptionError('auth', choose);
  const ways = given
    .filter((way) => way !== 'anonymous')
    .map((way) => authenticatorFor(way, keepsDetails, warn));
  const admitsAnyone = ways.length < given.length;

  return async (request) => {
    const refusals: ProxyError[] = [];
    for (const authenticate of ways) {
      const caller = await authenticate(request).catch((error) => void refusals.push(asProxyError(error)));
      if (caller) return caller;
    }
    const outage = refusals.find(({ status }) => status !== 401);
    if (outage) throw outage;
    const isTokenRefused = ways.length > 0 && hasToken(request);
    // One authenticator may recognise the token as expired while the others reject it as foreign. Its reason wins.
    const expired = refusals.find(({ message }) => message === signInNeeded().message);
    const cause = expired ? expired.cause : refusals.map((refusal) => refusal.cause).join(' ') || undefined;
    // An `auth` function that returns nothing for a token may also mean that it has expired.
    const mayHaveExpired = expired || (isTokenRefused && refusals.length < ways.length);
    // A caller with an expired token must get a 401, and not silently become anonymous.
    if (!admitsAnyone || isTokenRefused)
      throw cause && !mayHaveExpired ? notAccepted(cause) : signInNeeded(cause);
    if (cause && !expired) warn('taken_for_anonymous', cause);
    return {};
  };
}

/** On a site behind a password, the browser adds `Basic` to every request by itself. */
const hasToken = ({ headers }: Request): boolean =>
  !/^(Basic .*|Bearer( +(undefined|null))?|)$/i.test(headers.get('authorization') ?? '');

function authenticatorFor(way: Exclude<Auth, 'anonymous'>, keepsDetails: boolean, warn: Warn): Authenticator {
  if (typeof way === 'function') return byFunction(way, keepsDetails);
  const [kind, ...others] = Object.keys(way ?? {});
  if (others.length || !['jwt', 'apiKeys'].includes(kind ?? '')) throw new OptionError('auth', choose);
  return 'jwt' in way ? byJwt(way.jwt, warn) : byApiKey(way.apiKeys);
}

type ApiKeys = Extract<Auth, { apiKeys: unknown }>['apiKeys'];

const key = must(
  'be at least 16 ASCII characters, with no spaces.',
  (value) => typeof value === 'string' && /^[!-~]{16,}$/.test(value),
);
const schema = z.array(
  group({ key, user: text, tenant: z.optional(text) }),
  'must be a list of { key, user, tenant }.',
);

/** Keys are looked up by digest, so the time that a lookup takes says nothing of them. */
const digest = (secret: string) => createHash('sha256').update(secret).digest('base64');

function byApiKey(keys: ApiKeys): Authenticator {
  check('auth.apiKeys', schema, keys);
  const callers = new Map(keys.map(({ key, ...caller }) => [digest(key), caller]));
  if (callers.size < keys.length) throw new OptionError('auth.apiKeys', 'has the same key twice.');
  return async (request) => {
    const token = bearerToken(request);
    if (!token) return undefined;
    const caller = callers.get(digest(token));
    if (!caller) throw notAccepted('The token is not one of `auth.apiKeys`.');
    return { ...caller };
  };
}

/** Less than the SDK waits, which would then take the silence for a lost connection. */
const timeoutMs = 8000;

/** Only `true` or an object with a `user` or `tenant` admits: `{ ok: false }` or a `Response` must not. */
function byFunction(ask: (request: Request) => unknown, keepsDetails: boolean): Authenticator {
  return async (request) => {
    const verdict = await within((async () => ask(request))(), { timeoutMs }).catch((error) => {
      const cause = `The \`auth\` function threw: ${describeError(error, request)}`;
      throw isRefusal(error) ? signInNeeded(cause) : authUnavailable(cause);
    });
    if (verdict === gaveUp)
      throw authUnavailable(`The \`auth\` function gave no answer in ${timeoutMs / 1000} s.`);
    if (verdict === true) return {};
    if (!verdict) return undefined;

    const { user, tenant, ...details } = Object(verdict);
    const caller = readCaller(user, tenant);
    if (caller?.user || caller?.tenant) return { ...(keepsDetails && details), ...caller };
    if (caller && 'user' in Object(verdict)) return undefined;
    const cause =
      'The `auth` function must return true, nothing, or { user, tenant } with a text or a whole number for each.';
    // A session or a user's record in place of an id: someone has signed in.
    const isSignedIn =
      !caller || typeof verdict !== 'object' || ['id', 'userId', 'sub'].some((id) => details[id]);
    throw isSignedIn ? notAccepted(cause) : signInNeeded(cause);
  };
}

/** How HTTP frameworks, jose and jsonwebtoken say no. Any other error says nothing of the caller. */
function isRefusal(error: unknown): boolean {
  const { status, statusCode, code, name } = Object(error);
  return (
    [401, 403].includes(status ?? statusCode) ||
    /^ERR_(JW[ST]_|JWKS_NO_MATCHING_KEY|JOSE_ALG_NOT_ALLOWED)/.test(code) ||
    /^(JsonWebToken|TokenExpired|NotBefore)Error$/.test(name)
  );
}
