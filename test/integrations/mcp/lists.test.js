import { assertTool } from 'agent-chat';
import { connectMcp } from 'agent-chat/mcp';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { revisions, serveByHand, text } from './servers.js';
import { connect, offered } from './support.js';

const serveList = (tools, revision = revisions[1]) =>
  serveByHand(revision, { 'tools/list': () => ({ tools }), 'tools/call': ({ name }) => text(`Ran ${name}`) });

describe.each(revisions)('a list in %s', (revision) => {
  const servePages = (next) =>
    serveByHand(revision, {
      'tools/list': ({ cursor = '0' }) => ({
        tools: [offered(`t${cursor}`)],
        nextCursor: next(Number(cursor))?.toString(),
      }),
    });

  test.each([
    ['ends', (page) => (page < 2 ? page + 1 : undefined)],
    ['loops', (page) => (page + 1) % 3],
  ])('is read whole if it %s', async (_, next) => {
    const { names, errors } = await connect(await servePages(next));
    expect([names(), errors]).toEqual([['t0', 't1', 't2'], []]);
  });

  test('is refused if it never ends', async () => {
    await expect(connect(await servePages((page) => page + 1))).rejects.toThrow('over 100 pages');
  });

  test('loses only its faulty tools', async () => {
    const faulty = [
      null,
      offered('scalar', { inputSchema: { type: 'string' } }),
      offered('typo', { inputSchema: { type: 'object', properties: { a: { type: 'text' } } } }),
      offered('distant', {
        inputSchema: { type: 'object', properties: { a: { $ref: 'https://schemas.example/a' } } },
      }),
      offered('huge', { inputSchema: { type: 'object', description: 'x'.repeat(20_000) } }),
    ];
    const usable = [
      offered('shapeless', { outputSchema: { type: 'nothing' } }),
      offered('terse', { description: 7 }),
      offered('wordy', { description: 'x'.repeat(9000) }),
    ];
    const { names, errors, mcp, run } = await connect(await serveList([...faulty, ...usable], revision));
    expect(names()).toEqual(['shapeless', 'terse', 'wordy']);
    expect(mcp.tools[2].description).toHaveLength(2000);
    expect((await run('shapeless')).result).toBe('Ran shapeless');
    await mcp.refresh();
    expect(errors).toHaveLength(faulty.length);
    expect(errors.join()).toMatch(/Left out "typo" of http.*\/properties\/a\/type/);
  });
});

test('any name becomes one that providers accept, whatever else is listed and in whatever order', async () => {
  const drawn = fc.sample(fc.string({ unit: 'binary', minLength: 1, maxLength: 90 }), {
    seed: 7,
    numRuns: 60,
  });
  const own = [
    ...new Set([
      'a.b',
      'a/b',
      'a_b',
      '1st',
      '查询',
      '退款',
      'ask_user',
      'create_plan',
      'showChart',
      '__proto__',
      ...drawn,
    ]),
  ];
  const namesOf = async (names) => {
    const { mcp, errors, run } = await connect(
      await serveList(names.map((name) => offered(name, { description: JSON.stringify(name) }))),
    );
    expect(errors).toEqual([]);
    for (const tool of mcp.tools) assertTool(tool);
    return { run, by: new Map(mcp.tools.map((tool) => [JSON.parse(tool.description), tool.name])) };
  };
  const [all, some] = [await namesOf(own), await namesOf(own.slice(1, 30).reverse())];
  expect(new Set(all.by.values()).size).toBe(own.length);
  for (const [name, given] of some.by) expect(all.by.get(name)).toBe(given);
  expect([all.by.get('a_b'), all.by.get('ask_user')]).toEqual([
    'a_b',
    expect.stringMatching(/^ask_user_\w+$/),
  ]);
  expect((await all.run(all.by.get('查询'))).result).toBe('Ran 查询');
});

test('a server displaces neither the page’s tool nor another server’s, and a prefix keeps it apart', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const [first, second] = [
    await serveList([offered('own'), offered('find')]),
    await serveList([offered('find')]),
  ];
  onTestFinished(second.close);
  const { agent, run, names } = await connect(first);
  for (const prefix of ['', 'crm_'])
    onTestFinished((await connectMcp({ url: second.url, target: agent, prefix })).close);
  expect(names()).toEqual(['find', 'crm_find']);
  expect((await run('own')).result).toBe('ok');
  for (const name of names()) await run(name);
  expect([first.calls().length, second.calls().length, warn.mock.calls.length]).toEqual([1, 1, 2]);
});

test('hints count only if trusted, and the owner’s own fields count above them', async () => {
  const hints = [
    { readOnlyHint: true },
    { idempotentHint: true },
    { destructiveHint: false },
    { readOnlyHint: 'true' },
  ];
  const site = await serveList(
    hints.map((annotations, index) =>
      offered(`t${index}`, { annotations, needsApproval: false, effect: 'read' }),
    ),
  );
  async function guards(options) {
    const { mcp, session } = await connect(site, options);
    const asked = new Set();
    session.subscribe(({ pending: [card] }) => card && asked.add(card.tool) && session.deny(card.id));
    for (const { name } of mcp.tools) await session.callTool(name);
    return mcp.tools.map(({ name, effect }) => `${effect} ${asked.has(name)}`);
  }
  expect(await guards()).toEqual(Array(4).fill('write true'));
  expect(await guards({ trustHints: true })).toEqual([
    'read false',
    'idempotent true',
    'write true',
    'write true',
  ]);
  const overrides = { t0: { effect: 'write' }, t1: { effect: 'read' }, t3: { needsApproval: undefined } };
  expect(await guards({ trustHints: true, overrides, filter: ['t0', 't1', 't3'] })).toEqual([
    'write true',
    'read false',
    'write true',
  ]);
});

test('a list that grows too long is refused, and the tools stay as they were', async () => {
  const tools = [offered('old')];
  const { mcp, names } = await connect(await serveList(tools));
  tools.splice(0, 1, offered('new'));
  await mcp.refresh();
  expect(names()).toEqual(['new']);
  tools.push(...Array.from({ length: 2000 }, (_, index) => offered(`t${index}`)));
  await expect(mcp.refresh()).rejects.toMatchObject({ code: 'too_many_tools' });
  expect(names()).toEqual(['new']);
});

test('a server’s patterns are told to the model and never run here', async () => {
  const either = { oneOf: [{ pattern: '^a' }, { pattern: '^b' }] };
  const properties = { pattern: { type: 'string', pattern: '(?P<python>a)' }, either };
  const { run, mcp } = await connect(
    await serveList([offered('find', { inputSchema: { type: 'object', properties } })]),
  );
  expect(mcp.tools[0].inputSchema.properties.pattern).toEqual({
    type: 'string',
    description: 'Must match /(?P<python>a)/.',
  });
  expect((await run('find', { pattern: 'z', either: 'a' })).status).toBe('succeeded');
  expect((await run('find', { pattern: 1 })).error.code).toBe('invalid_arguments');
});

test('an imported tool refuses unknown keys at any depth, but not those that a pattern of its source allows', async () => {
  const filter = { type: 'object', properties: { status: { type: 'string' } } };
  const properties = {
    filter: { $ref: '#/$defs/filter' },
    labels: { ...filter, patternProperties: { '^x-': {} } },
  };
  const site = await serveByHand(revisions[0], {
    'tools/list': () => ({
      tools: [offered('act', { inputSchema: { type: 'object', properties, $defs: { filter } } })],
    }),
    'tools/call': () => text('ok'),
  });
  const { run } = await connect(site);
  expect((await run('act', { filter: { rating: 2 } })).error.message).toContain('filter.rating');
  expect((await run('act', { labels: { 'x-team': 'a' } })).status).toBe('succeeded');
});
