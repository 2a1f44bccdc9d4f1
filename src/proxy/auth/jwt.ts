import { createPublicKey } from 'node:crypto';
import {
  createLocalJWKSet,
  decodeJwt,
  decodeProtectedHeader,
  errors,
  type JSONWebKeySet,
  type JWTPayload,
  type JWTVerifyGetKey,
  type JWTVerifyOptions,
  type JWTVerifyResult,
  jwtVerify,
} from 'jose';
import * as z from 'zod/mini';
import { sleep, within } from '../../sdk/base/waiting.js';
import { check, group, must, OptionError, text, webUrl } from '../option-error.js';
import { describeError, ProxyError } from '../proxy-error.js';
import type { Warn } from '../warnings.js';
import {
  type Authenticator,
  authUnavailable,
  bearerToken,
  type Caller,
  type JwtOptions,
  notAccepted,
  readCaller,
  signInNeeded,
} from './caller.js';

const isSafeUrl = (url?: URL) =>
  url && (url.protocol === 'https:' || ['localhost', '127.0.0.1', '[::1]'].includes(url.hostname));

const schema = group({
  secret: z.optional(
    must('be at least 32 bytes.', (value) => typeof value === 'string' && value.length >= 32),
  ),
  publicKey: z.optional(text),
  jwksUrl: z.optional(must('be an https URL.', (value) => isSafeUrl(webUrl(value)))),
  audience: must(
    'say whom tokens are for, or one made for another service would pass.',
    (value) => text.safeParse(value).success,
  ),
  issuer: z.optional(text),
  userClaim: z.optional(text),
  tenantClaim: z.optional(text),
});

const rules = { clockTolerance: 5, requiredClaims: ['exp'] };

export function byJwt(options: JwtOptions, warn: Warn): Authenticator {
  check('auth.jwt', schema, options);
  const verify = verifierOf(options, warn);

  return async (request) => {
    const token = bearerToken(request);
    if (!token) return undefined;
    try {
      // Before the signature, so that a token of another issuer in the list sets off no search for its key.
      checkParties(decodeJwt(token), options);
      return callerOf((await verify(token, rules)).payload, options);
    } catch (error) {
      throw error instanceof ProxyError ? error : refusalOf(error, token, options);
    }
  };
}

const quote = (value: unknown): string => (JSON.stringify(value) ?? 'missing').slice(0, 200);

function checkParties({ iss, aud, client_id: client }: JWTPayload, { issuer, audience }: JwtOptions): void {
  if (issuer && iss !== issuer)
    throw notAccepted(`The token's iss is ${quote(iss)}, but \`auth.jwt.issuer\` is ${quote(issuer)}.`);
  // Cognito's access tokens have no `aud`, and name the app in `client_id`.
  const [claim, value] = aud === undefined && client !== undefined ? ['client_id', client] : ['aud', aud];
  if (![value].flat().includes(audience))
    throw notAccepted(
      `The token's ${claim} is ${quote(value)}, but \`auth.jwt.audience\` is ${quote(audience)}.`,
    );
}

function callerOf(claims: JWTPayload, { userClaim = 'sub', tenantClaim }: JwtOptions): Caller {
  const caller = readCaller(claims[userClaim], claims[tenantClaim ?? 'tenant']);
  if (caller?.user && (caller.tenant || !tenantClaim)) return caller;
  const [claim, option] = readCaller(claims[userClaim], undefined)?.user
    ? [tenantClaim ?? 'tenant', 'tenantClaim']
    : [userClaim, 'userClaim'];
  throw notAccepted(
    `The token has no text or whole number in ${quote(claim)}. Set \`auth.jwt.${option}\` to one of its claims: ${quote(Object.keys(claims))}.`,
  );
}

function refusalOf(error: unknown, token: string, { secret, publicKey }: JwtOptions): ProxyError {
  const now = Math.round(Date.now() / 1000);
  if (error instanceof errors.JWTExpired)
    return signInNeeded(
      `The token expired ${now - Number(error.payload.exp)} s ago. If it is new, check this server's clock.`,
    );
  if (error instanceof errors.JWTClaimValidationFailed)
    return notAccepted(
      error.claim === 'nbf' && error.reason === 'check_failed'
        ? `The token is not valid for another ${Number(error.payload.nbf) - now} s. Check this server's clock.`
        : `The token's ${error.claim} is ${quote(error.payload[error.claim])}, and must be a time in seconds.`,
    );
  try {
    decodeJwt(token);
    const { alg, kid } = decodeProtectedHeader(token);
    const option = secret ? 'secret' : publicKey ? 'publicKey' : 'jwksUrl';
    return notAccepted(
      `The token's signature (${quote({ alg, kid })}) was not made with the key of \`auth.jwt.${option}\`.`,
    );
  } catch {
    return notAccepted('The token is not a signed JWT. It may be opaque or encrypted: send a signed one.');
  }
}

/** jose takes only the algorithms that fit the type of the key, and never `none`. */
function verifierOf({ secret, publicKey, jwksUrl, issuer }: JwtOptions, warn: Warn): Verify {
  if ([secret, publicKey, jwksUrl].filter(Boolean).length !== 1) {
    throw new OptionError('auth.jwt', 'needs exactly one of secret, publicKey and jwksUrl.');
  }
  if (jwksUrl) {
    if (!issuer)
      throw new OptionError(
        'auth.jwt.issuer',
        'is needed with jwksUrl: providers share keys between issuers.',
      );
    return publishedKeys(jwksUrl, warn);
  }
  if (secret?.includes('-----BEGIN')) {
    throw new OptionError(
      'auth.jwt.secret',
      'is a PEM key. Give it as publicKey, or anyone who has it could sign.',
    );
  }
  try {
    const key = publicKey ? createPublicKey(publicKey) : new TextEncoder().encode(secret);
    return (token, rules) => jwtVerify(token, key, rules);
  } catch {
    throw new OptionError('auth.jwt.publicKey', 'must be a public key in PEM form.');
  }
}

/** Gives a token's claims, if its signature and its times hold. */
type Verify = (token: string, rules: JWTVerifyOptions) => Promise<JWTVerifyResult>;

const timeoutMs = 5000;
const freshMs = 600_000;
/** While the provider is down, a key that it has withdrawn still passes. This bounds that. */
const usableMs = 86_400_000;
/** Anyone can send a token with an unknown key, so this is all that shields the provider. */
const betweenFetchesMs = 1000;

/** Throws `auth_unavailable`, with a cause that tells an outage from a wrong address. */
export async function fetchKeySet(url: string): Promise<JSONWebKeySet> {
  const fault = (what: string) => authUnavailable(`\`auth.jwt.jwksUrl\` ${what}`);
  const response = await fetch(url, {
    headers: { accept: 'application/json, application/jwk-set+json', 'user-agent': 'agent-chat-proxy' },
    redirect: 'manual',
    signal: AbortSignal.timeout(timeoutMs),
  }).catch((error) => Promise.reject(fault(`could not be reached: ${describeError(error)}.`)));
  const { keys, jwks_uri: published } = Object(await response.json().catch(() => {}));
  if (!response.ok) throw fault(`answered with HTTP ${response.status}.`);
  if (typeof published === 'string')
    throw fault(`is a discovery document. Give its jwks_uri: ${published.slice(0, 200)}`);
  if (!Array.isArray(keys) || !keys.length || !keys.every((key) => key?.kty))
    throw fault('did not answer with a JSON Web Key Set that holds keys.');
  return { keys };
}

/** Verifies with an identity provider's keys. It follows a rotation at once, and rides out an outage. */
function publishedKeys(url: string, warn: Warn): Verify {
  let known: { keys: JWTVerifyGetKey; at: number } | undefined;
  let pending: Promise<JWTVerifyGetKey> | undefined;
  let pause: Promise<unknown> | undefined;
  let isDown = false;

  const refresh = (): Promise<JWTVerifyGetKey> => {
    pending ??= (async () => {
      await pause;
      pause = sleep(betweenFetchesMs);
      try {
        known = { keys: createLocalJWKSet(await fetchKeySet(url)), at: Date.now() };
        isDown = false;
        return known.keys;
      } catch (error) {
        isDown = true;
        throw error;
      } finally {
        pending = undefined;
      }
    })();
    return pending;
  };

  return async (token, rules) => {
    const ageMs = known ? Date.now() - known.at : Infinity;
    if (!known || ageMs > usableMs) return verifyWith(await refresh(), token, rules);
    if (ageMs > freshMs) {
      const renewed = refresh().catch(({ cause }) =>
        warn('stale_keys', `${cause} The last keys are used for up to a day.`),
      );
      // Waiting keeps a withdrawn key out, but is no use with a provider that is down.
      if (!isDown) await within(renewed, { timeoutMs: 2 * betweenFetchesMs });
    }
    return verifyWith(known.keys, token, rules).catch(async (error) => {
      const isUnknown = error instanceof errors.JWKSNoMatchingKey;
      if (!isUnknown && !(error instanceof errors.JWSSignatureVerificationFailed)) throw error;
      // Some providers give a new key the old one's name, or none.
      const keys = await refresh().catch((outage: ProxyError) => Promise.reject(isUnknown ? outage : error));
      return verifyWith(keys, token, rules);
    });
  };
}

/** A token need not name its key, and is then tried with each that could have signed it. */
async function verifyWith(keys: JWTVerifyGetKey, token: string, rules: JWTVerifyOptions) {
  try {
    return await jwtVerify(token, keys, rules);
  } catch (error) {
    if (!(error instanceof errors.JWKSMultipleMatchingKeys)) throw error;
    for await (const key of error) {
      try {
        return await jwtVerify(token, key, rules);
      } catch (refusal) {
        if (!(refusal instanceof errors.JWSSignatureVerificationFailed)) throw refusal;
      }
    }
    throw new errors.JWSSignatureVerificationFailed();
  }
}
