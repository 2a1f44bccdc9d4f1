import { describe, expect, test } from 'vitest';
import { revisions, serveByHand, text } from './servers.js';
import { connect, offered } from './support.js';

const header = (name, type = 'string') => ({ type, 'x-mcp-header': name });
const act = (properties) => offered('act', { inputSchema: { type: 'object', properties } });
const sentBy = (site) =>
  site
    .calls()
    .map(({ headers }) =>
      Object.fromEntries(Object.entries(headers).filter(([name]) => name.startsWith('mcp-param-'))),
    );
const serveTools = (revision, tools, answer = () => text('ok')) =>
  serveByHand(revision, { 'tools/list': () => ({ tools }), 'tools/call': answer });

describe.each(revisions)('in revision %s', (revision) => {
  test('arguments with x-mcp-header are repeated in headers', async () => {
    const site = await serveTools(revision, [
      act({
        repo: header('Repo'),
        page: header('Page', 'integer'),
        place: { type: 'object', properties: { open: header('Open', 'boolean') } },
        none: header('None', ['string', 'null']),
        absent: header('Absent'),
        'x-mcp-header': { type: 'string' },
      }),
    ]);
    await (await connect(site)).run('act', { repo: 'a b', page: 0, place: { open: false }, none: null });
    expect(sentBy(site)).toEqual([
      { 'mcp-param-repo': 'a b', 'mcp-param-page': '0', 'mcp-param-open': 'false' },
    ]);
  });

  test('after a mismatch the list is read again, and a write goes once more only with other headers', async () => {
    const tools = [act({ repo: { type: 'string' } })];
    const error = { code: -32020, message: 'Header mismatch' };
    const site = await serveTools(revision, tools, (_, id) =>
      sentBy(site).at(-1)['mcp-param-repo']
        ? text('ok')
        : Response.json({ jsonrpc: '2.0', id, error }, { status: 400 }),
    );
    const { run } = await connect(site);
    expect((await run('act', { repo: 'a' })).status).toBe('failed');
    await expect.poll(() => site.seen.filter(({ method }) => method === 'tools/list').length).toBe(3);
    tools[0] = act({ repo: header('Repo') });
    expect((await run('act', { repo: 'b' })).result).toBe('ok');
    expect(sentBy(site)).toEqual([{}, {}, { 'mcp-param-repo': 'b' }]);
  });
});

test.each(['世界', ' padded ', 'a\r\nb: c', '=?base64?literal?=', ''])(
  'the value %j is sent as Base64',
  async (repo) => {
    const site = await serveTools(revisions[0], [act({ repo: header('Repo') })]);
    await (await connect(site)).run('act', { repo });
    expect(sentBy(site)).toEqual([
      { 'mcp-param-repo': `=?base64?${Buffer.from(repo).toString('base64')}?=` },
    ]);
  },
);

test.each([
  ['no header name', { a: header('A b') }],
  ['used twice', { a: header('A'), b: header('a') }],
  ['on a list', { a: header('A', 'array') }],
  ['within a list', { a: { type: 'array', items: header('A') } }],
  ['within a choice', { a: { anyOf: [header('A')] } }],
])('a tool whose x-mcp-header is %s is left out alone', async (_, properties) => {
  const { names, errors } = await connect(await serveTools(revisions[1], [act(properties), offered('good')]));
  expect([names(), errors]).toEqual([['good'], [expect.stringContaining('x-mcp-header')]]);
});
