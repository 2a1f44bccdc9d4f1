import { OptionError } from '../option-error.js';
import { ProxyError } from '../proxy-error.js';
import { byApiKey } from './api-keys.js';
import { byJwt } from './jwt.js';
import type { Auth, Caller } from './options.js';
import { type Recognise, readCaller } from './read-caller.js';

const choose =
  "must be chosen: 'anonymous' lets anyone spend your model budget. Or give { jwt }, { apiKeys }, a function that checks each request, or a list of these.";

/**
 * Makes the function that says who sent a request, without reading its body. It throws `ProxyError`.
 * With `keepsDetails`, the caller also has whatever else the owner's function returned.
 */
export function createIdentify(
  auth: Auth | readonly Auth[],
  keepsDetails = false,
): (request: Request) => Promise<Caller> {
  const given: Auth[] = [auth].flat();
  if (!given.length) throw new OptionError('auth', choose);
  const ways = given.filter((way) => way !== 'anonymous').map((way) => recogniser(way, keepsDetails));
  const admitsAnyone = ways.length < given.length;

  return async (request) => {
    let outage: unknown;
    for (const recognise of ways) {
      const caller = await recognise(request).catch((error) => {
        outage = error;
      });
      if (caller) return caller;
    }
    if (outage) throw outage;
    // An expired token must be told so, and not quietly count as a stranger.
    if (admitsAnyone && !(ways.length && request.headers.has('authorization'))) return {};
    const headers = { 'www-authenticate': 'Bearer' };
    throw new ProxyError(401, 'unauthorized', 'Sign in to use the assistant.', { headers });
  };
}

function recogniser(way: Exclude<Auth, 'anonymous'>, keepsDetails: boolean): Recognise {
  if (typeof way === 'function') return byFunction(way, keepsDetails);
  const [kind, ...others] = Object.keys(way ?? {});
  if (others.length || !['jwt', 'apiKeys'].includes(kind ?? '')) throw new OptionError('auth', choose);
  return 'jwt' in way ? byJwt(way.jwt) : byApiKey(way.apiKeys);
}

/** Only `true` or an object with a `user` or `tenant` admits: `{ ok: false }` or a `Response` must not. */
function byFunction(ask: (request: Request) => unknown, keepsDetails: boolean): Recognise {
  return async (request) => {
    try {
      const verdict = await ask(request);
      if (verdict === true) return {};
      const { user, tenant, ...details } = Object(verdict);
      const caller = readCaller(user, tenant);
      return caller?.user || caller?.tenant ? { ...(keepsDetails && details), ...caller } : undefined;
    } catch {
      return undefined;
    }
  };
}
