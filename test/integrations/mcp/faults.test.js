import { connectMcp } from 'agent-chat/mcp';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { never } from '../../sdk/support.js';
import { revisions, serve, text } from './servers.js';
import { asRead, connect, serveAct } from './support.js';

const typed = (body, type, status) => new Response(body, { status, headers: { 'content-type': type } });

test.each([
  [{}, 'url must be'],
  [{ url: '/mcp' }, 'relative only in a page'],
  [{ url: 'ftp://127.0.0.1/' }, 'http or https'],
  [{ url: 'http://me:secret@127.0.0.1/' }, 'Use headers'],
])('the options %j are refused', async (options, words) => {
  await expect(connectMcp(options)).rejects.toMatchObject({
    code: 'invalid_option',
    message: expect.stringContaining(words),
  });
});

test.each([
  ['is dead', undefined, 'could not be reached'],
  ['hangs', never, 'did not answer in time'],
  ['serves a page', () => typed('<html>', 'text/html'), 'not a valid MCP answer'],
  ['sends broken JSON', () => typed('{"js', 'application/json'), 'not a valid MCP answer'],
  ['is not there', () => new Response(null, { status: 404 }), 'HTTP 404'],
  ['fails', () => new Response('secret', { status: 503 }), 'HTTP 503'],
  ['wants credentials', () => new Response(null, { status: 401 }), 'did not accept the credentials'],
])('connecting to a server that %s says so, and leaves nothing open', async (_, handle, words) => {
  const site = await serve(handle);
  onTestFinished(site.close);
  if (!handle) site.close();
  const connectTimeoutMs = handle === never ? 200 : undefined;
  const { code, message } = await connectMcp({ url: `${site.url}?key=secret`, connectTimeoutMs }).catch(
    (error) => error,
  );
  expect(code).toBe('mcp_unavailable');
  expect(message).toContain(`The MCP server at ${site.url} `);
  expect(message).toContain(words);
  expect(message).not.toContain('secret');
  await vi.waitFor(() => expect(site.openRequests).toBe(0));
});

test('headers are not carried along a redirect to another origin', async () => {
  const other = await serve(() => new Response(null));
  onTestFinished(other.close);
  const site = await serve(() => Response.redirect(other.url, 307));
  await expect(connect(site, { headers: { 'x-api-key': 'secret-key' } })).rejects.toThrow('redirected');
  expect(other.seen).toEqual([]);
});

test('an invalid header is not quoted', async () => {
  const headers = { authorization: 'secret\nline' };
  const { message } = await connect(await serveAct(revisions[0]), { headers }).catch((error) => error);
  expect(message).toContain('its headers are invalid');
  expect(message).not.toContain('secret');
});

describe.each(revisions)('in %s', (revision) => {
  const rpcError = (code, status) => (_, id) =>
    Response.json({ jsonrpc: '2.0', id, error: { code, message: 'No' } }, { status });
  const flood = 'x'.repeat(16_000_001);

  test.each([
    [
      'a stream that ends early',
      () => typed(': nothing\n\n', 'text/event-stream'),
      'unknown',
      'closed the connection',
    ],
    [
      'a stream of nonsense',
      () => typed('data: {"js\n\n', 'text/event-stream'),
      'unknown',
      'closed the connection',
    ],
    ['a malformed result', () => ({ content: 5 }), 'unknown', 'not a valid MCP answer'],
    ['an oversized result', () => text(flood), 'unknown', 'over 16 MB'],
    ['an oversized stream', () => typed(`data: ${flood}`, 'text/event-stream'), 'unknown', 'over 16 MB'],
    ['a gateway’s error', () => new Response(null, { status: 502 }), 'unknown', 'HTTP 502'],
    ['an internal error', rpcError(-32603), 'unknown', 'error -32603: No'],
    ['a question that the tool could not ask', rpcError(-32600), 'unknown', 'error -32600'],
    ['the same under HTTP 400', rpcError(-32600, 400), 'unknown', 'error -32600'],
    ['a capability that the tool missed', rpcError(-32021, 400), 'unknown', 'error -32021'],
    ['a method that the tool missed', rpcError(-32601, 404), 'unknown', 'error -32601'],
    ['a header mismatch', rpcError(-32020), 'failed', 'error -32020'],
    ['a 401', () => new Response(null, { status: 401 }), 'failed', 'HTTP 401'],
    ['a 404', () => new Response(null, { status: 404 }), 'failed', 'HTTP 404'],
  ])('a write that meets %s is sent once', async (_, answer, status, words) => {
    const site = await serveAct(revision, answer);
    const { run } = await connect(site, { headers: () => ({}) });
    expect(await run('act')).toMatchObject({ status, error: { message: expect.stringContaining(words) } });
    expect(site.calls()).toHaveLength(1);
    expect((await run('own')).status).toBe('succeeded');
  });

  test.each(['application/json', 'text/event-stream'])(
    'a long integer in %s keeps its digits',
    async (type) => {
      const digits = '1790000000000000123';
      const results = [
        `{"content":[],"structuredContent":{"id":${digits},"size":2}}`,
        JSON.stringify(text(`{"id":${digits},"size":2}`)),
      ];
      const site = await serveAct(revision, (_, id) => {
        const json = `{"jsonrpc":"2.0","id":${id},"result":{"resultType":"complete",${results.shift().slice(1)}}`;
        return typed(type === 'application/json' ? json : `data: ${json}\r\n\r\n`, type);
      });
      const outputSchema = { type: 'object', properties: { id: { type: 'integer' } } };
      const { run } = await connect(site, { overrides: { act: { effect: 'read', outputSchema } } });
      for (const _ of [1, 2]) expect((await run('act')).result).toEqual({ id: digits, size: 2 });
    },
  );

  test('a write to a server that has died is known not to have happened', async () => {
    const site = await serveAct(revision);
    const { run } = await connect(site);
    site.close();
    expect(await run('act')).toMatchObject({
      status: 'failed',
      error: { message: expect.stringContaining('could not be reached') },
    });
  });

  test('a slow call times out, and its request is closed', async () => {
    const site = await serveAct(revision, never);
    const { run } = await connect(site, { overrides: { act: { effect: 'read', timeoutMs: 200 } } });
    expect(await run('act')).toMatchObject({ status: 'failed', error: { code: 'tool_timeout' } });
    await vi.waitFor(() => expect(site.openRequests).toBe(0));
  });

  test('a read is sent again with fresh headers after a 401', async () => {
    const answer = vi.fn(() => text('ok')).mockImplementationOnce(() => new Response(null, { status: 401 }));
    const site = await serveAct(revision, answer);
    const { run } = await connect(site, {
      ...asRead,
      headers: ({ refresh }) => ({ 'x-fresh': String(refresh) }),
    });
    expect((await run('act')).result).toBe('ok');
    expect(site.calls().map(({ headers }) => headers['x-fresh'])).toEqual(['false', 'true']);
  });
});

test('credentials that a server quotes while it refuses to connect are hidden', async () => {
  const site = await serve(async (request) => {
    const error = { code: -32603, message: `${request.headers.get('authorization')} has no access` };
    return Response.json({ jsonrpc: '2.0', id: (await request.json()).id, error });
  });
  const headers = { authorization: 'Bearer token-0123456789' };
  await expect(connect(site, { headers })).rejects.toThrow('Bearer [hidden] has no access');
});
