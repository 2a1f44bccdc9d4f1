import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { inProcess, listen, refusal } from './harness.js';

afterEach(() => vi.useRealTimers());

const audience = 'assistant';
const issuer = 'https://sign-in.example/';
const inMinutes = (minutes) => Math.floor(Date.now() / 1000) + minutes * 60;

async function signingKey(kid) {
  const { publicKey, privateKey } = await generateKeyPair('ES256');
  const sign = (claims) =>
    new SignJWT({ sub: 'u1', aud: audience, iss: issuer, exp: inMinutes(10), ...claims })
      .setProtectedHeader({ alg: 'ES256', kid })
      .sign(privateKey);
  return { jwk: { ...(await exportJWK(publicKey)), kid }, sign };
}
const [first, second, renewed, nameless, otherNameless] = await Promise.all(
  ['k1', 'k2', 'k1', undefined, undefined].map(signingKey),
);

/** The proxy behind an identity provider, whose `keys`, `status` and `body` the test may change. */
async function signedIn(keys = [first], options = {}) {
  const provider = { keys, status: 200, fetches: 0 };
  const jwksUrl = await listen((_, response) => {
    provider.fetches++;
    const body = provider.body ?? JSON.stringify({ keys: provider.keys.map(({ jwk }) => jwk) });
    response.writeHead(provider.status).end(body);
  });
  const auth = { jwt: { jwksUrl, issuer, audience, ...options } };
  const proxy = inProcess({ auth });
  const statusOf = async (key, claims) => proxy.ask({ token: await key.sign(claims) });
  return { ...proxy, auth, provider, statusOf };
}

function passMinutes(minutes) {
  const now = Date.now() + minutes * 60_000;
  vi.useFakeTimers({ toFake: ['Date'] }).setSystemTime(now);
}

describe("an identity provider's keys", () => {
  test.each([
    ['fails', { status: 500 }],
    ['answers with a page', { body: '<h1>Maintenance</h1>' }],
    ['lists none', { keys: [] }],
  ])('last for a day while it %s, and the owner is told', async (_, outage) => {
    const { provider, statusOf, warnings } = await signedIn();
    await statusOf(first);
    Object.assign(provider, outage);
    passMinutes(11);
    expect([await statusOf(first), await statusOf(first), await statusOf(second)]).toEqual([200, 200, 503]);
    expect(warnings[0]).toEqual({ code: 'stale_keys', cause: expect.stringContaining('`auth.jwt.jwksUrl`') });
    passMinutes(24 * 60);
    expect(await statusOf(first)).toBe(503);
  });

  test.each([
    ['a new name', first, second],
    ['the old name', first, renewed],
    ['no name', nameless, otherNameless],
  ])('follow a rotation at once, to a key with %s', async (_, before, after) => {
    const { provider, statusOf } = await signedIn([before]);
    expect(await statusOf(before)).toBe(200);
    provider.keys = [after];
    expect([await statusOf(after), await statusOf(before)]).toEqual([200, 401]);
  });

  test('lose one that was withdrawn within ten minutes', async () => {
    const { provider, statusOf } = await signedIn([first, second]);
    await statusOf(first);
    provider.keys = [second];
    passMinutes(11);
    expect(await statusOf(first)).toBe(401);
  });

  test('are each tried for a token that names none', async () => {
    const { statusOf } = await signedIn([otherNameless, nameless]);
    expect([await statusOf(nameless), await statusOf(nameless, { exp: 1 })]).toEqual([200, 401]);
  });

  test('are fetched once for many tokens with an unknown key', async () => {
    const { provider, statusOf, ask } = await signedIn();
    await statusOf(first);
    const token = await second.sign();
    const statuses = await Promise.all(Array.from({ length: 30 }, () => ask({ token })));
    expect([new Set(statuses), provider.fetches]).toEqual([new Set([401]), 2]);
  });

  test("are not fetched for another issuer's token", async () => {
    const [one, other] = [await signedIn(), await signedIn([second], { issuer: 'other' })];
    const { ask } = inProcess({ auth: [one.auth, other.auth] });
    expect([await ask({ token: await second.sign({ iss: 'other' }) }), one.provider.fetches]).toEqual([
      200, 0,
    ]);
  });

  test.each([
    [{ status: 404 }, /HTTP 404/],
    [{ body: '{"jwks_uri":"https://sign-in.example/keys"}' }, /Give its jwks_uri: https:.*keys/],
  ])('at a wrong address (%j) are named as the cause', async (answer, cause) => {
    const { provider, statusOf, records } = await signedIn();
    Object.assign(provider, answer);
    expect(await statusOf(first)).toBe(503);
    expect(records[0].cause).toMatch(cause);
  });
});

test("a token with no aud, as Cognito's access tokens are, is judged by its client_id", async () => {
  const { statusOf } = await signedIn();
  const statuses = [
    await statusOf(first, { aud: undefined, client_id: audience, token_use: 'access' }),
    await statusOf(first, { aud: undefined, client_id: 'another-app', token_use: 'access' }),
    await statusOf(first, { aud: 'billing', client_id: audience }),
    await statusOf(first, { aud: undefined }),
    await statusOf(first, { aud: ['billing', audience] }),
  ];
  expect(statuses).toEqual([200, 401, 401, 401, 200]);
});

test.each([
  [() => first.sign({ aud: 'billing' }), /aud is "billing", but `auth.jwt.audience` is "assistant"/],
  [() => first.sign({ iss: issuer.slice(0, -1) }), /iss is "https:..sign-in.example", but `auth.jwt.issuer`/],
  [() => first.sign({ sub: undefined, oid: 'u1' }), /"sub".*`auth.jwt.userClaim`.*"oid"/],
  [() => first.sign({ tenant: { id: 1 } }), /"tenant".*`auth.jwt.tenantClaim`/],
  [() => first.sign({ exp: undefined }), /exp is missing/],
  [() => first.sign({ nbf: inMinutes(5) }), /not valid for another \d+ s.*clock/],
  [() => second.sign(), /"kid":"k2".*`auth.jwt.jwksUrl`/],
  [() => 'an-opaque-token-0123456789', /not a signed JWT/],
])('the owner learns why token %# was refused, and the caller only that it was', async (tokenOf, cause) => {
  const { post, records, warnings } = await signedIn();
  const token = await tokenOf();
  const response = await post({ token });
  expect(response.headers.get('www-authenticate')).toContain('invalid_token');
  expect(await response.text()).not.toMatch(/auth\.jwt|Sign in/);
  expect([records[0].cause, warnings[0].cause]).toEqual([expect.stringMatching(cause), records[0].cause]);
  expect(JSON.stringify([records, warnings])).not.toContain(token.slice(-20));
});

test('a visitor whose token has expired, or who has none, is asked to sign in', async () => {
  const { auth } = await signedIn();
  const apiKeys = [{ key: 'key-of-the-back-office', user: 'office' }];
  const { post, records } = inProcess({ auth: [{ apiKeys }, auth] });
  for (const token of [await first.sign({ exp: inMinutes(-2) }), undefined, 'undefined', 'null']) {
    expect((await post({ token })).headers.get('www-authenticate')).toBe('Bearer');
  }
  expect(records.map(({ cause }) => cause)).toEqual([
    expect.stringMatching(/expired 12\d s ago/),
    ...Array(3),
  ]);
});

test.each(['Basic dXNlcjpwYXNz', 'Bearer undefined', 'Bearer '])(
  'where strangers are welcome, "Authorization: %s" is a stranger',
  async (authorization) => {
    const { ask } = inProcess({ auth: [(await signedIn()).auth, 'anonymous'] });
    expect(await ask({ headers: { authorization } })).toBe(200);
  },
);

describe("the owner's function", () => {
  test.each([
    ['alone', (auth) => auth],
    ['before anonymous', (auth) => [auth, 'anonymous']],
  ])('that throws, %s, is an outage whose cause has no credential', async (_, listed) => {
    const auth = (request) => {
      throw new Error(`No session ${request.headers.get('cookie')} in postgres://app:hunter@db/shop`);
    };
    const { post, records, warnings } = inProcess({ auth: listed(auth) });
    const response = await post({ headers: { cookie: 'sid=opensesame' } });
    expect(await response.clone().text()).not.toContain('session');
    expect(await refusal(response)).toEqual([503, 'auth_unavailable']);
    expect(warnings[0].cause).toMatch(/`auth` function threw: Error: No session .*db\/shop/);
    expect(JSON.stringify([records, warnings])).not.toMatch(/opensesame|hunter/);
  });

  test('that no longer knows a token asks for a sign-in, although API keys are listed too', async () => {
    const apiKeys = [{ key: 'key-of-the-back-office', user: 'office' }];
    const { headers } = await inProcess({ auth: [() => undefined, { apiKeys }] }).post({
      token: 'old-session',
    });
    expect(headers.get('www-authenticate')).toBe('Bearer');
  });

  test('that never answers is an outage too', async () => {
    vi.useFakeTimers();
    const refused = refusal(inProcess({ auth: () => new Promise(() => {}) }).post());
    await vi.advanceTimersByTimeAsync(9000);
    expect(await refused).toEqual([503, 'auth_unavailable']);
  });

  test.each([[{ user: { id: 7 } }], [{ userId: 7 }], ['ada']])(
    'that returns %j is told what to return',
    async (verdict) => {
      for (const [ways, status] of [
        [[], 401],
        [['anonymous'], 200],
      ]) {
        const { ask, warnings } = inProcess({ auth: [() => verdict, ...ways] });
        expect(await ask()).toBe(status);
        expect(warnings).toMatchObject([{ cause: expect.stringContaining('{ user, tenant }') }]);
      }
    },
  );
});
