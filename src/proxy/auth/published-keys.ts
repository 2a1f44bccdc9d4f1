import {
  createLocalJWKSet,
  errors,
  type JSONWebKeySet,
  type JWTVerifyGetKey,
  type JWTVerifyOptions,
  type JWTVerifyResult,
  jwtVerify,
} from 'jose';
import { sleep, within } from '../../sdk/base/waiting.js';
import { describeError, type ProxyError } from '../proxy-error.js';
import type { Warn } from '../warnings.js';
import { authUnavailable } from './caller.js';

/** Gives a token's claims, if its signature and its times hold. */
export type Verify = (token: string, rules: JWTVerifyOptions) => Promise<JWTVerifyResult>;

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
export function publishedKeys(url: string, warn: Warn): Verify {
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
