import { exportJWK, exportSPKI, generateKeyPair, jwtVerify, SignJWT, UnsecuredJWT } from 'jose';
import { describe, expect, test } from 'vitest';
import { inProcess, listen, refusal } from './harness.js';

const secret = 'a secret of at least thirty-two bytes';
const audience = 'assistant';
const issuer = 'https://sign-in.example';
const now = Math.floor(Date.now() / 1000);
const claims = { sub: 'u1', tenant: 't1', aud: audience, iss: issuer, exp: now + 600 };
const [pair, otherPair] = await Promise.all([generateKeyPair('ES256'), generateKeyPair('ES256')]);
const publicKey = await exportSPKI(pair.publicKey);

const signWith = (key, alg) => (changes) =>
  new SignJWT({ ...claims, ...changes }).setProtectedHeader({ alg, kid: 'k1' }).sign(key);
const bySecret = (text) => signWith(Buffer.from(text), 'HS256');

async function identityProvider(status = 200) {
  const keys = [{ ...(await exportJWK(pair.publicKey)), kid: 'k1' }];
  const provider = { fetches: 0 };
  provider.jwksUrl = await listen((_, response) => {
    provider.fetches++;
    response.writeHead(status).end(JSON.stringify({ keys }));
  });
  return provider;
}

describe.each([
  ['a secret', async () => ({ secret }), bySecret(secret), bySecret(`${secret}!`)],
  [
    'a public key',
    async () => ({ publicKey }),
    signWith(pair.privateKey, 'ES256'),
    signWith(otherPair.privateKey, 'ES256'),
  ],
  [
    "an identity provider's keys",
    async () => ({ jwksUrl: (await identityProvider()).jwksUrl }),
    signWith(pair.privateKey, 'ES256'),
    signWith(otherPair.privateKey, 'ES256'),
  ],
])('a JWT checked with %s', (_, keyOf, sign, forge) => {
  const open = async (more) =>
    inProcess({ auth: { jwt: { ...(await keyOf()), audience, issuer, ...more } } });

  test('gives the user and the tenant, and nothing else in the request does', async () => {
    const { post, records, calls } = await open();
    const body = { messages: [{ role: 'user', content: 'Hi' }], user: 'u2', tenant: 't2' };
    await post({ token: await sign(), body, headers: { 'x-user': 'u2', 'x-tenant-id': 't2' } });
    expect(records).toMatchObject([{ status: 200, user: 'u1', tenant: 't1' }]);
    expect(JSON.stringify(calls)).not.toMatch(/u2|t2/);
  });

  test.each([
    ['no token', async () => undefined],
    ['nonsense', async () => 'a.b.c'],
    ['an expired token', () => sign({ exp: now - 60 })],
    ['one that never expires', () => sign({ exp: undefined })],
    ['one that is not valid yet', () => sign({ nbf: now + 300 })],
    ['a wrong signature', () => forge()],
    ['no signature', async () => new UnsecuredJWT(claims).encode()],
    ['the public key used as a secret', () => bySecret(publicKey)()],
    ['another audience', () => sign({ aud: 'billing' })],
    ['another issuer', () => sign({ iss: 'https://other.example' })],
    ['no user', () => sign({ sub: undefined })],
    ['a tenant that is no id', () => sign({ tenant: { id: 't1' } })],
  ])('%s never reaches the provider', async (_, tokenOf) => {
    const { post, calls } = await open();
    expect(await refusal(post({ token: await tokenOf() }))).toEqual([401, 'unauthorized']);
    expect(calls).toEqual([]);
  });

  test('a named tenant claim must be there', async () => {
    const { ask, records } = await open({ userClaim: 'uid', tenantClaim: 'org' });
    expect(await ask({ token: await sign({ uid: 7 }) })).toBe(401);
    expect(await ask({ token: await sign({ uid: 7, org: 'o1' }) })).toBe(200);
    expect(records[1]).toMatchObject({ user: '7', tenant: 'o1' });
  });
});

test("an identity provider's keys are fetched once, and its outage is not a 401", async () => {
  const token = await signWith(pair.privateKey, 'ES256')();
  const [up, down] = [await identityProvider(), await identityProvider(500)];
  const behind = ({ jwksUrl }) => inProcess({ auth: { jwt: { jwksUrl, audience, issuer } } });
  const { ask } = behind(up);
  expect([await ask({ token }), await ask({ token }), up.fetches]).toEqual([200, 200, 1]);
  expect(await refusal(behind(down).post({ token }))).toEqual([503, 'auth_unavailable']);
});

const apiKeys = [{ key: 'key-of-the-back-office', user: 'office', tenant: 't1' }];

test('an API key names its holder, and is in no record', async () => {
  const { ask, records } = inProcess({ auth: { apiKeys } });
  expect(await ask({ token: apiKeys[0].key })).toBe(200);
  expect(await ask({ token: `${apiKeys[0].key}x` })).toBe(401);
  expect(await ask()).toBe(401);
  expect(records[0]).toMatchObject({ user: 'office', tenant: 't1' });
  expect(JSON.stringify(records)).not.toContain(apiKeys[0].key);
});

test('in a list with anonymous, a stranger gets in but an expired token is told so', async () => {
  const { ask, records } = inProcess({ auth: [{ jwt: { secret, audience } }, { apiKeys }, 'anonymous'] });
  const tokens = [
    await bySecret(secret)(),
    apiKeys[0].key,
    undefined,
    await bySecret(secret)({ exp: now - 60 }),
  ];
  for (const token of tokens) await ask({ token });
  expect(records.map(({ status, user }) => [status, user])).toEqual([
    [200, 'u1'],
    [200, 'office'],
    [200, undefined],
    [401, undefined],
  ]);
});

describe("the owner's function", () => {
  test('decides, and says who it is', async () => {
    const auth = async (request) => request.headers.get('cookie') === 'id=1' && { user: 'u1', password: 'p' };
    const { ask, records } = inProcess({ auth });
    expect([await ask(), await ask({ headers: { cookie: 'id=1' } })]).toEqual([401, 200]);
    expect(records[1].user).toBe('u1');
    expect(records[1]).not.toHaveProperty('password');
  });

  test.each([
    ['returns nothing', () => {}],
    ['throws a 401', () => Promise.reject(Object.assign(new Error('No'), { statusCode: 401 }))],
    ['throws a response', () => Promise.reject(new Response(null, { status: 403 }))],
    ["lets a JWT library's refusal through", () => jwtVerify('a.b.c', Buffer.from(secret))],
    ['returns a response', () => new Response(null, { status: 401 })],
    ['returns an error', () => new Error('expired')],
    ['returns a verdict of its own shape', () => ({ ok: false })],
    ['returns an empty session', () => ({ user: null })],
  ])('refuses when it %s', async (_, auth) => {
    expect(await refusal(inProcess({ auth }).post())).toEqual([401, 'unauthorized']);
  });
});

test.each([
  [[], /`auth` must be chosen/],
  ['jwt', /`auth` must be chosen/],
  [{ jwt: { secret } }, /`auth.jwt.audience`/],
  [{ jwt: { secret: 'short', audience } }, /at least 32 bytes/],
  [{ jwt: { secret: publicKey, audience } }, /Give it as publicKey/],
  [{ jwt: { publicKey: 'nonsense', audience } }, /PEM/],
  [{ jwt: { secret, publicKey, audience } }, /exactly one/],
  [{ jwt: { jwksUrl: 'http://sign-in.example/keys', issuer, audience } }, /https/],
  [{ jwt: { jwksUrl: 'https://sign-in.example/keys', audience } }, /`auth.jwt.issuer`/],
  [{ apiKeys: [{ key: 'short', user: 'u1' }] }, /`auth.apiKeys.0.key`/],
  [{ apiKeys: [...apiKeys, ...apiKeys] }, /twice/],
])('wrong auth setting %# is refused at once', (auth, message) => {
  expect(() => inProcess({ auth })).toThrow(message);
});
