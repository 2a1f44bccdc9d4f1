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
