import { createPublicKey } from 'node:crypto';
import { decodeJwt, decodeProtectedHeader, errors, type JWTPayload, jwtVerify } from 'jose';
import * as z from 'zod/mini';
import { check, group, must, OptionError, text, webUrl } from '../option-error.js';
import { ProxyError } from '../proxy-error.js';
import type { Warn } from '../warnings.js';
import { type Authenticator, bearerToken, notAccepted, readCaller, signInNeeded } from './caller.js';
import type { Caller, JwtOptions } from './options.js';
import { publishedKeys, type Verify } from './published-keys.js';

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
