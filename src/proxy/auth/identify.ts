import { OptionError } from '../option-error.js';
import { asProxyError, type ProxyError } from '../proxy-error.js';
import { createWarn, type Warn } from '../warnings.js';
import { byApiKey } from './api-keys.js';
import { byJwt } from './jwt.js';
import type { Auth, Caller } from './options.js';
import { byFunction } from './owners-function.js';
import { notAccepted, type Recognise, signInNeeded } from './read-caller.js';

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
  const ways = given.filter((way) => way !== 'anonymous').map((way) => recogniser(way, keepsDetails, warn));
  const admitsAnyone = ways.length < given.length;

  return async (request) => {
    const refusals: ProxyError[] = [];
    for (const recognise of ways) {
      const caller = await recognise(request).catch((error) => void refusals.push(asProxyError(error)));
      if (caller) return caller;
    }
    const outage = refusals.find(({ status }) => status !== 401);
    if (outage) throw outage;
    const isTokenRefused = ways.length > 0 && hasToken(request);
    // One way may know the token for an expired one of its own, while to the rest it is foreign.
    const expired = refusals.find(({ message }) => message === signInNeeded().message);
    const cause = expired ? expired.cause : refusals.map((refusal) => refusal.cause).join(' ') || undefined;
    // A function that gives nothing for a token may mean the same.
    const mayHaveExpired = expired || (isTokenRefused && refusals.length < ways.length);
    // An expired token must be told so, and not quietly count as a stranger.
    if (!admitsAnyone || isTokenRefused)
      throw cause && !mayHaveExpired ? notAccepted(cause) : signInNeeded(cause);
    if (cause && !expired) warn('taken_for_anonymous', cause);
    return {};
  };
}

/** On a site behind a password, the browser adds `Basic` to every request by itself. */
const hasToken = ({ headers }: Request): boolean =>
  !/^(Basic .*|Bearer( +(undefined|null))?|)$/i.test(headers.get('authorization') ?? '');

function recogniser(way: Exclude<Auth, 'anonymous'>, keepsDetails: boolean, warn: Warn): Recognise {
  if (typeof way === 'function') return byFunction(way, keepsDetails);
  const [kind, ...others] = Object.keys(way ?? {});
  if (others.length || !['jwt', 'apiKeys'].includes(kind ?? '')) throw new OptionError('auth', choose);
  return 'jwt' in way ? byJwt(way.jwt, warn) : byApiKey(way.apiKeys);
}
