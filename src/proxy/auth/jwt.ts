import { createPublicKey } from 'node:crypto';
import { createRemoteJWKSet, errors, type JWTVerifyGetKey, jwtVerify } from 'jose';
import * as z from 'zod/mini';
import { check, group, must, OptionError, text, webUrl } from '../option-error.js';
import { ProxyError } from '../proxy-error.js';
import type { JwtOptions } from './options.js';
import { bearerToken, type Recognise, readCaller } from './read-caller.js';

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

export function byJwt(options: JwtOptions): Recognise {
  check('auth.jwt', schema, options);
  const { audience, issuer, userClaim = 'sub', tenantClaim } = options;
  const key = keyOf(options);
  const rules = { audience, issuer, clockTolerance: 5, requiredClaims: ['exp'] };

  return async (request) => {
    const token = bearerToken(request);
    if (!token) return undefined;
    try {
      const { payload } = await jwtVerify(token, key, rules);
      const caller = readCaller(payload[userClaim], payload[tenantClaim ?? 'tenant']);
      return caller?.user && (caller.tenant || !tenantClaim) ? caller : undefined;
    } catch (error) {
      if (error instanceof ProxyError) throw error;
      return undefined;
    }
  };
}

/** jose takes only the algorithms that fit the type of the key, and never `none`. */
function keyOf({ secret, publicKey, jwksUrl, issuer }: JwtOptions): JWTVerifyGetKey {
  if ([secret, publicKey, jwksUrl].filter(Boolean).length !== 1) {
    throw new OptionError('auth.jwt', 'needs exactly one of secret, publicKey and jwksUrl.');
  }
  if (jwksUrl) {
    if (!issuer)
      throw new OptionError(
        'auth.jwt.issuer',
        'is needed with jwksUrl: providers share keys between issuers.',
      );
    return publishedKeys(jwksUrl);
  }
  if (secret?.includes('-----BEGIN')) {
    throw new OptionError(
      'auth.jwt.secret',
      'is a PEM key. Give it as publicKey, or anyone who has it could sign.',
    );
  }
  try {
    const key = publicKey ? createPublicKey(publicKey) : new TextEncoder().encode(secret);
    return () => key;
  } catch {
    throw new OptionError('auth.jwt.publicKey', 'must be a public key in PEM form.');
  }
}

/** A provider that is down is not a wrong token: a 401 would send the visitor off to sign in again. */
function publishedKeys(url: string): JWTVerifyGetKey {
  const keys = createRemoteJWKSet(new URL(url));
  const tokenFaults = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported];
  return (header, token) =>
    keys(header, token).catch((error) => {
      if (tokenFaults.some((fault) => error instanceof fault)) throw error;
      throw new ProxyError(503, 'auth_unavailable', "The identity provider's keys could not be fetched.");
    });
}
