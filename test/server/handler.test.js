import { once } from 'node:events';
import { createServer } from 'node:http';
import { createProxy } from 'agent-chat/proxy';
import { toNodeListener } from 'agent-chat/proxy/node';
import { createSessionServer } from 'agent-chat/server';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { auth, headersOf, page, serve, stored } from './harness.js';

const ada = { user: 'ada' };
const inMemory = (options) => serve({ database: ':memory:', ...options });
const journalRoutes = ['identity', 'list', 'read', 'append', 'delete', 'signal', 'tail'];
const routes = [...journalRoutes.map((name) => `journal/${name}`), 'support/list', 'support/read'];

function useFakeTimers() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
}

test.each([
  [undefined, '`options` must be an object'],
  [{}, '`auth` must say who each user is'],
  [{ auth: 'anonymous' }, "'anonymous' names nobody"],
  [{ auth: ['anonymous'] }, "'anonymous' names nobody"],
  [{ auth: { jwt: { secret: 'short', audience: 'a' } } }, '`auth.jwt.secret` must be at least 32 bytes'],
  [{ auth, allowedOrigins: ['*'] }, '`allowedOrigins` has "*"'],
  [{ auth, database: 'mysql://a:secret@localhost/b' }, "`database` must be a SQLite file's path"],
  [{ auth, database: 'host=localhost password=secret' }, "`database` must be a SQLite file's path"],
  [{ auth, database: '' }, "`database` must be a SQLite file's path"],
  [{ auth, limits: { userbytes: 1 } }, '`limits` has no setting "userbytes"'],
  [
    { auth, limits: { sessionBytes: 2 ** 30 } },
    '`limits.sessionBytes` must be a whole number from 1 to 268435456',
  ],
  [{ auth, staff: true }, '`staff` must be a function'],
])('the options %j are refused', (options, message) => {
  expect(() => createSessionServer(options)).toThrow(/^createSessionServer: /);
  expect(() => createSessionServer(options)).toThrow(message);
});

describe('callers', () => {
  test.each(routes)('%s needs a signed-in user', async (route) => {
    const [strict, open] = [inMemory(), inMemory({ auth: [auth, 'anonymous'] })];
    expect(await strict.as(null).call(route, {})).toEqual({ status: 401, code: 'unauthorized' });
    for (const client of [open.as(null), strict.as({ tenant: 'north', role: 'support' })])
      expect(await client.call(route, {})).toEqual({ status: 403, code: 'no_user' });
  });

  test("the identity is the proxy's, and a request that was made for another is refused", async () => {
    const upstream = { baseURL: 'http://127.0.0.1/v1', apiKey: 'unused' };
    const proxy = createProxy({ upstream, models: { default: 'any' }, allowedOrigins: [], auth });
    const asked = new Request('https://shop.example/identity', { method: 'POST', headers: headersOf(ada) });
    const { id } = await (await proxy(asked)).json();
    const server = inMemory();
    expect(await server.as(ada).call('journal/identity', {})).toEqual({ id });
    const call = (caller, route) =>
      server.as(caller).call(route, { scope: '' }, { headers: { 'agent-chat-user': id } });
    expect(await call(ada, 'journal/list')).toEqual({ sessions: [] });
    for (const route of routes.slice(1))
      expect(await call({ user: 'bo' }, route)).toEqual({ status: 409, code: 'user_changed' });
  });

  test.each([undefined, () => 'true', () => 1, async () => ({})])(
    '`staff: %s` admits nobody',
    async (staff) => {
      const client = inMemory({ staff }).as({ ...ada, role: 'support' });
      for (const route of ['support/list', 'support/read'])
        expect(await client.call(route, {})).toEqual({ status: 403, code: 'not_staff' });
    },
  );

  test('`staff` gets the details and the request, and only the owner hears why it failed', async () => {
    const staff = vi.fn().mockResolvedValueOnce(true).mockRejectedValueOnce('The directory is down.');
    const server = inMemory({ staff });
    const client = server.as({ ...ada, groups: ['help'] });
    expect(await client.call('support/list', {})).toEqual({ conversations: [] });
    expect(staff).toHaveBeenCalledWith({ ...ada, groups: ['help'] }, expect.any(Request));
    const response = await client.post('support/list', {});
    expect([response.status, await response.text()]).toEqual([503, expect.not.stringContaining('directory')]);
    expect(server.warnings).toEqual([
      { code: 'auth_unavailable', cause: 'The `staff` function threw: The directory is down.' },
    ]);
  });

  test.each([
    undefined,
    'ada',
    { user: '' },
    { user: 'ada', tenantId: 'north' },
    { user: 'ada', tenant: {} },
  ])("the owner's methods refuse %j", async (owner) => {
    const server = inMemory();
    expect(() => server.exportUser(owner)).toThrow('exportUser takes { user, tenant }');
    await expect(server.deleteUser(owner)).rejects.toThrow('deleteUser takes { user, tenant }');
  });
});

describe('origins', () => {
  const post = (server, url, headers, method = 'POST') =>
    server(
      new Request(`${url}/journal/list`, {
        method,
        headers: { ...headersOf(ada), ...headers },
        body: '{"scope":""}',
      }),
    );
  const from = (origin, site) => ({ origin, ...(site && { 'sec-fetch-site': site }) });

  test.each([
    ['a program', 200, 'http://backend:8080', {}],
    [
      'its own page behind a reverse proxy',
      200,
      'http://backend:8080',
      from('https://shop.example', 'same-origin'),
    ],
    ['its own page over plain HTTP', 200, 'http://intranet:8080', from('http://intranet:8080')],
    ['another site', 403, 'https://shop.example', from('https://other.example', 'cross-site')],
    ['a subdomain', 403, 'https://shop.example', from('https://blog.shop.example', 'same-site')],
    ['its plain HTTP twin', 403, 'http://shop.example', from('http://shop.example', 'cross-site')],
    ['that twin in an old browser', 403, 'https://shop.example', from('http://shop.example')],
    ['another port', 403, 'http://intranet:8080', from('http://intranet:9090')],
    ['a sandboxed frame', 403, 'http://intranet', from('null')],
  ])('with no list, %s gets %i', async (_, status, url, headers) => {
    const response = await post(inMemory(), url, headers);
    expect([response.status, response.headers.get('access-control-allow-origin')]).toEqual([status, null]);
  });

  test('a listed origin may read responses and refusals', async () => {
    const server = inMemory({ allowedOrigins: ['https://shop.example'] });
    const headers = from('https://shop.example', 'cross-site');
    const responses = [
      await post(server, 'https://api.example', headers, 'OPTIONS'),
      await post(server, 'https://api.example', headers),
      await post(server, 'https://api.example', { ...headers, ...headersOf(null) }),
    ];
    expect(responses.map(({ status }) => status)).toEqual([204, 200, 401]);
    for (const response of responses)
      expect(response.headers.get('access-control-allow-origin')).toBe('https://shop.example');
    const refusal = await post(server, 'https://api.example', from('https://other.example'));
    expect((await refusal.json()).error.message).toContain('may not use this session server');
  });
});

describe('bodies', () => {
  const append = { scope: '', info: { id: 'a' }, position: 0, id: 'x', records: [] };

  test.each([
    ['journal/list', null, null],
    ['journal/list', { scope: 'x'.repeat(1025) }, 'scope'],
    ['journal/read', { scope: '', session: 'a', from: -1 }, 'from'],
    ['journal/delete', { scope: '', session: 'x'.repeat(257) }, 'session'],
    ['journal/append', { ...append, position: '0' }, 'position'],
    ['journal/append', { ...append, records: {} }, 'records'],
    ['journal/append', { ...append, id: undefined }, 'id'],
    ['journal/append', { ...append, info: { id: 1 } }, 'info.id'],
    ['journal/append', { ...append, info: { id: 'a', title: '你'.repeat(1400) } }, 'info'],
    ['journal/append', { ...append, other: 'x'.repeat(70_000) }, null],
    ['journal/signal', { scope: '', message: 'x'.repeat(2047) }, 'message'],
    ['journal/signal', { scope: '' }, 'message'],
    ['support/list', { status: 'lost' }, 'status'],
    ['support/list', { after: '1 or 1' }, 'after'],
  ])('%s names the field at fault (%#)', async (route, body, param) => {
    const response = await inMemory()
      .as({ ...ada, role: 'support' })
      .post(route, body);
    expect((await response.json()).error).toMatchObject({ status: 400, code: 'invalid_request', param });
  });

  test('other paths and methods are refused', async () => {
    const client = inMemory().as(ada);
    expect(await client.call('myjournal/list', {})).toEqual({ status: 404, code: 'not_found' });
    expect(await client.call('journal/list', undefined, { method: 'GET' })).toMatchObject({ status: 405 });
  });

  test('an append is taken exactly when it is JSON, and reads back as `JSON.parse` reads it', async () => {
    const client = inMemory().as(ada);
    const edit = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom('', ...'[]{}",:\\ \n\t\u00000-.eEu'));
    let count = 0;
    const property = fc.asyncProperty(
      fc.array(fc.jsonValue({ maxDepth: 3 }), { maxLength: 3 }),
      fc.nat(1),
      fc.array(edit, { maxLength: 2 }),
      async (records, indent, edits) => {
        const list = edits.reduce(
          (text, [at, cut, added]) =>
            text
              .split('')
              .toSpliced(at % text.length, cut, added)
              .join(''),
          JSON.stringify([...records, { records: [] }], null, indent),
        );
        const id = `s${count++}`;
        const body = `{"info":{"records":[1],"id":"${id}"},"records":${list},"scope":"shop","position":0,"id":"x"}`;
        const result = await client.call('journal/append', undefined, { body });
        const expected = await new Response(body).json().catch(() => {});
        if (!Array.isArray(expected?.records)) expect(result.status).toBe(400);
        else expect([result, await client.read(id)]).toEqual([stored, page(...expected.records)]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });

  test('a record may nest deeply, within a bound', async () => {
    const client = inMemory().as(ada);
    const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));
    expect(await client.append('a', 0, [nested(999)])).toEqual({ status: 400, code: 'body_too_deep' });
    expect(await client.append('a', 0, [nested(998)])).toEqual(stored);
  });

  test('an append that says it is larger than a session is refused before it arrives', async () => {
    const init = {
      headers: { 'content-length': `${65 * 2 ** 20}` },
      body: new ReadableStream(),
      duplex: 'half',
    };
    expect(await inMemory().as(ada).call('journal/append', undefined, init)).toEqual({
      status: 413,
      code: 'session_full',
    });
  });

  test('a user who leaves responses unread gets no more, until those are dropped', async () => {
    useFakeTimers();
    const client = inMemory().as(ada);
    await client.append('a', 0, ['x'.repeat(4 * 2 ** 20)]);
    const read = () => client.post('journal/read', { scope: 'shop', session: 'a', from: 0 });
    const unread = await Promise.all(Array.from({ length: 17 }, read));
    expect(unread.map(({ status }) => status)).toEqual([...Array(16).fill(200), 429]);
    expect(await client.append('b', 0, [1])).toEqual(stored);
    await vi.advanceTimersByTimeAsync(30_000);
    await expect(unread[0].text()).rejects.toThrow();
    expect((await read()).status).toBe(200);
  });
});

describe('tails', () => {
  const open = (client, init) => client.post('journal/tail', { scope: 'shop' }, init);

  test('a silent tail gets comments, and ends after four to six minutes', async () => {
    useFakeTimers();
    const response = await open(inMemory().as(ada));
    expect(response.headers.get('x-accel-buffering')).toBe('no');
    const text = response.text();
    await vi.advanceTimersByTimeAsync(360_000);
    expect(await text).toMatch(/^data: {"type":"ready"}\n\n(: keep-alive\n\n){16,24}$/);
  });

  test('a user has only so many, and one that ends makes room', async () => {
    const server = inMemory({ limits: { tailsPerUser: 2 } });
    const client = server.as(ada);
    const leaving = new AbortController();
    const [first] = [await open(client), await open(client, { signal: leaving.signal })];
    expect(await client.call('journal/tail', { scope: 'other' })).toEqual({
      status: 429,
      code: 'too_many_tails',
    });
    expect((await open(server.as({ user: 'bo' }))).status).toBe(200);
    await first.body.cancel();
    leaving.abort();
    const more = [await open(client), await open(client), await open(client)];
    expect(more.map(({ status }) => status)).toEqual([200, 200, 429]);
  });

  test('a reader who falls behind loses events, and then gets `ready`', async () => {
    const client = inMemory().as(ada);
    const reader = (await open(client)).body.getReader();
    for (let n = 0; n < 40; n++) await client.signal('x'.repeat(2000));
    const next = async () => JSON.parse(Buffer.from((await reader.read()).value).subarray(6)).type;
    const types = [await next()];
    do types.push(await next());
    while (types.at(-1) !== 'ready');
    expect(types).toHaveLength(19);
    await client.append('a', 0, [1]);
    expect(await next()).toBe('appended');
  });
});

test('it works as a Node listener, where a closed connection ends its tail', async () => {
  const listener = createServer(toNodeListener(inMemory({ limits: { tailsPerUser: 1 } }))).listen(
    0,
    '127.0.0.1',
  );
  onTestFinished(() => listener.close().closeAllConnections());
  await once(listener, 'listening');
  const origin = `http://127.0.0.1:${listener.address().port}`;
  const post = (route, body) =>
    fetch(`${origin}/any/mount/journal/${route}?v=1`, {
      method: 'POST',
      headers: { ...headersOf(ada), origin },
      body: JSON.stringify({ scope: '', ...body }),
    });
  const reader = (await post('tail')).body.pipeThrough(new TextDecoderStream()).getReader();
  await reader.read();
  const records = ['你'.repeat(200_000)];
  await post('append', { info: { id: 'a' }, position: 0, id: 'x', records });
  expect((await reader.read()).value).toBe('data: {"type":"appended","session":"a"}\n\n');
  expect(await (await post('read', { session: 'a', from: 0 })).json()).toEqual(page(...records));
  await reader.cancel();
  await expect.poll(async () => (await post('tail')).status).toBe(200);
});
