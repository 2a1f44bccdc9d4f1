import { gaveUp, within } from '../../sdk/base/waiting.js';
import { describeError } from '../describe-error.js';
import { authUnavailable, notAccepted, type Recognise, readCaller, signInNeeded } from './read-caller.js';

/** Less than the SDK waits, which would then take the silence for a lost connection. */
const timeoutMs = 8000;

/** Only `true` or an object with a `user` or `tenant` admits: `{ ok: false }` or a `Response` must not. */
export function byFunction(ask: (request: Request) => unknown, keepsDetails: boolean): Recognise {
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
