import { inputRequired } from '@modelcontextprotocol/server';
import { connectMcp } from 'agent-chat/mcp';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { call, callsOf, deferred, pending, plan, when } from '../../sdk/support.js';
import { revisions, serveOfficial, serveSessions, text } from './servers.js';
import { asRead, connect, serveAct } from './support.js';

const inputSchema = z.object({ id: z.string().default('A') });
const serveTool = (revision, execute, more) =>
  serveOfficial(revision, (server) => server.registerTool('act', { inputSchema, ...more }, execute));

describe.each(revisions)('the official server of %s', (revision) => {
  test('has its tool asked about, and its structured result used in a plan', async () => {
    const site = await serveTool(
      revision,
      ({ id }) => ({ ...text('Done'), structuredContent: { next: `${id}+` } }),
      {
        outputSchema: z.object({ next: z.string() }),
        annotations: { readOnlyHint: true },
      },
    );
    const steps = plan('const { next } = await act({ id: "A" });', 'await own({ id: next });');
    const { session, agent, mcp } = await connect(site, {}, [steps, 'Done']);
    const started = [];
    agent.on('tool-start', ({ args }) => started.push(args));
    const run = session.send('Go');
    const card = await pending(session);
    expect(site.calls()).toEqual([]);
    await session.approve(card.id);
    expect((await run).status).toBe('completed');
    expect(started).toEqual([{ id: 'A' }, { id: 'A+' }]);
    expect(site.calls()).toMatchObject([
      {
        headers: { 'mcp-protocol-version': revision },
        params: { _meta: { 'agent-chat/idempotency-key': card.callId } },
      },
    ]);
    await mcp.close();
    expect(agent.tools()).toHaveLength(1);
    await vi.waitFor(() => expect(site.openRequests).toBe(0));
  });

  test('shows progress, and is cancelled by Stop with no request left open', async () => {
    const cancelled = deferred();
    const site = await serveTool(revision, async (_, { mcpReq }) => {
      mcpReq.signal.addEventListener('abort', cancelled.resolve);
      const params = { progressToken: mcpReq._meta.progressToken, progress: 1, total: 4 };
      await mcpReq.notify({ method: 'notifications/progress', params });
      await cancelled.promise;
      return text('Late');
    });
    const { session, run } = await connect(site, { listen: false });
    const outcome = run('act');
    await when(session, ({ runs }) => runs[0]?.parts[0]?.call.progress === '25%');
    await session.stop();
    await cancelled.promise;
    expect((await outcome).status).toBe('unknown');
    await vi.waitFor(() => expect(site.openRequests).toBe(0));
  });

  test.each([
    [{}, 'unknown'],
    [{ trustErrors: true }, 'failed'],
    [asRead, 'failed'],
  ])('with %j, makes a tool that threw %s', async (options, status) => {
    const site = await serveTool(revision, () => {
      throw new Error('Paid, but the receipt failed');
    });
    const { run } = await connect(site, options);
    expect(await run('act')).toMatchObject({
      status,
      error: { message: `The MCP server at ${site.url} reported an error: Paid, but the receipt failed.` },
    });
    expect(site.calls()).toHaveLength(1);
  });

  test('is sent a write once, though the token had expired, and never has that token stored', async () => {
    let [valid, held] = ['first-secret', 'first-secret'];
    const site = await serveTool(revision, () => text(`You sent ${valid}`));
    site.front = (_, { headers }) =>
      headers.get('authorization') === `Bearer ${valid}` ? undefined : new Response(null, { status: 401 });
    const headers = vi.fn(async ({ refresh }) => {
      if (refresh) held = 'second-secret';
      return { authorization: `Bearer ${held}` };
    });
    const { run, session } = await connect(site, { headers, listen: false });
    valid = 'second-secret';
    expect(await run('act')).toMatchObject({ status: 'succeeded', result: 'You sent [hidden]' });
    valid = 'third-secret';
    expect(await run('act', { id: 'B' })).toMatchObject({
      status: 'failed',
      error: { message: expect.stringContaining('HTTP 401') },
    });
    expect(headers.mock.calls.filter(([{ refresh }]) => refresh)).toHaveLength(2);
    expect(site.calls()).toHaveLength(1);
    expect(JSON.stringify(await session.export())).not.toContain('-secret');
  });

  test('has its changes followed, also after the connection dropped', async () => {
    const site = await serveTool(revision, () => text('ok'));
    const { names, mcp } = await connect(site);
    const [first] = mcp.tools;
    const add = (name) => site.change((server) => server.registerTool(name, {}, () => text('ok')));
    await vi.waitFor(() => expect(site.openRequests).toBe(1));
    add('more');
    await vi.waitFor(() => expect(names()).toEqual(['act', 'more']), 5000);
    expect(mcp.tools[0]).toBe(first);
    site.dropConnections();
    add('unheard');
    await vi.waitFor(() => expect(names()).toContain('unheard'), 5000);
  });
});

test.each([{}, asRead])('an ended session is opened again, and the tool runs once (%j)', async (options) => {
  const execute = vi.fn(() => text('ok'));
  const site = await serveTool('2025-11-25', execute);
  const { run } = await connect(site, options);
  site.expire();
  expect((await run('act')).status).toBe('succeeded');
  expect(execute).toHaveBeenCalledOnce();
  expect(site.calls()).toHaveLength(options.overrides ? 2 : 1);
});

test("a server's session serves one conversation, and a call in the last one still ends", async () => {
  const [begun, released] = [deferred(), deferred()];
  const site = await serveTool(revisions[0], async ({ id }) => {
    if (id === 'slow') await (begun.resolve() ?? released.promise);
    return text(id);
  });
  const { agent, run } = await connect(site, asRead);
  await run('act');
  const slow = run('act', { id: 'slow' });
  await begun.promise;
  await (await agent.newSession()).callTool('act');
  released.resolve();
  expect((await slow).result).toBe('slow');
  const [first, second, third] = site.calls().map(({ headers }) => headers['mcp-session-id']);
  expect([second === first, third === first, site.calls().length]).toEqual([true, false, 3]);
});

test('a change of user ends the session, even if no call has used it', async () => {
  const site = await serveTool(revisions[0], () => text('ok'));
  const target = Object.assign(new EventTarget(), { registerTool: () => () => {} });
  await connect(site, { target });
  target.dispatchEvent(new Event('agent-user-change'));
  const count = (wanted) => site.seen.filter(({ method, verb }) => (method ?? verb) === wanted).length;
  await vi.waitFor(() => expect([count('DELETE'), count('initialize')]).toEqual([1, 2]), 3000);
});

test('an ended session is noticed with no call, when its stream drops', async () => {
  const site = await serveTool('2025-11-25', () => text('ok'));
  const { names } = await connect(site);
  await vi.waitFor(() => expect(site.openRequests).toBe(1));
  site.change((server) => server.registerTool('more', {}, () => text('ok')));
  await vi.waitFor(() => expect(names()).toContain('more'), 5000);
  site.expire();
  site.change((server) => server.registerTool('restarted', {}, () => text('ok')));
  site.dropConnections();
  await vi.waitFor(() => expect(names()).toContain('restarted'), 5000);
});

test.each([
  [text('Plain'), 'Plain'],
  [text('{"total":5}'), { total: 5 }],
  [text('{"id":12345678901234567890}'), { id: '12345678901234567890' }],
  [{ content: [] }, null],
  [text('"Yes," she said'), '"Yes," she said'],
  [text('12345'), '12345'],
  [{ content: [], structuredContent: { total: 5 } }, { total: 5 }],
  [{ ...text('{ "total": 5 }'), structuredContent: { total: 5 } }, { total: 5 }],
  [
    { ...text('# Report'), structuredContent: { pages: 1 } },
    { content: '# Report', pages: 1 },
  ],
  [
    { content: [{ type: 'resource', resource: { uri: 'file:///a.pdf', blob: 'AAAAAA==' } }] },
    [{ type: 'resource', uri: 'file:///a.pdf', url: 'data:application/octet-stream;base64,AAAAAA==' }],
  ],
])('the answer %j becomes %j', async (answer, result) => {
  const { run } = await connect(await serveAct(revisions[0], () => answer));
  expect((await run('act')).result).toEqual(result);
});

test('images are kept up to a bound, and the model reads none of their bytes', async () => {
  const image = { type: 'image', mimeType: 'image/png', data: 'iVBO'.repeat(200_000) };
  const site = await serveAct(revisions[0], () => ({ content: [image, image] }));
  const { session, model } = await connect(site, asRead, [call('act'), 'Done.']);
  await session.send('Go');
  expect(callsOf(session)[0].result.map(({ url, omittedBytes }) => url?.length ?? omittedBytes)).toEqual([
    800_022, 600_000,
  ]);
  expect(JSON.stringify(model.requests)).not.toContain('iVBOiVBO');
});

test('a web link in an answer is cited, and no other kind', async () => {
  const content = ['https://shop.example/terms', 'javascript:void 0'].map((uri) => ({
    type: 'resource_link',
    name: 'Terms',
    uri,
  }));
  const { run, session } = await connect(await serveAct(revisions[1], () => ({ content })));
  await run('act');
  expect(session.state.runs[0].sources).toEqual([{ title: 'Terms', url: 'https://shop.example/terms' }]);
});

describe('a server that wants input', () => {
  const requestedSchema = {
    type: 'object',
    properties: {
      size: { type: 'string', enum: ['S', 'L'] },
      count: { type: 'integer', minimum: 1 },
      note: { type: 'string' },
    },
    required: ['size', 'count'],
  };
  const asking =
    (request) =>
    (_, { mcpReq }) =>
      mcpReq.inputResponses
        ? text(JSON.stringify(mcpReq.inputResponses.form))
        : inputRequired({ inputRequests: { form: request } });

  test('has the visitor asked for each field, again after a bad answer, and across a reload', async () => {
    const site = await serveTool(
      revisions[1],
      asking(inputRequired.elicit({ message: 'Which box?', requestedSchema })),
    );
    const first = await connect(site, asRead, [call('act'), 'Done']);
    const answer = async (session, words) => {
      const question = await pending(session, 'question');
      await session.respond(question.id, words);
      return question;
    };
    first.session.send('Go');
    expect(await answer(first.session, 'l')).toMatchObject({
      question: 'Which box?\nsize',
      choices: ['S', 'L'],
      from: 'Act',
    });
    await answer(first.session, '0');
    await pending(first.session, 'question');

    const mcp = await connectMcp({ url: site.url, ...asRead });
    onTestFinished(mcp.close);
    const { session } = await first.reopen({ tools: mcp.tools });
    await answer(session, '2');
    await when(session, ({ runs }) => runs[0].status === 'completed');
    expect(callsOf(session)[0].result).toEqual({ action: 'accept', content: { size: 'L', count: 2 } });
    expect(site.calls()).toHaveLength(2);
  });

  test('is declined a form that questions cannot fill', async () => {
    const properties = { tags: { type: 'array', items: { type: 'string', enum: ['a'] } } };
    const request = inputRequired.elicit({
      message: 'Tags?',
      requestedSchema: { type: 'object', properties },
    });
    const { run } = await connect(await serveTool(revisions[1], asking(request)));
    expect((await run('act')).result).toEqual({ action: 'decline' });
  });

  test('is declined in the older revision, and was not told that it could ask', async () => {
    const params = { message: 'Which box?', requestedSchema };
    const site = await serveTool(revisions[0], async (_, { mcpReq }) =>
      text((await mcpReq.send({ method: 'elicitation/create', params })).action),
    );
    const { run } = await connect(site);
    expect((await run('act')).result).toBe('decline');
    expect(site.seen.find(({ method }) => method === 'initialize').params.capabilities).toEqual({});
  });

  test('cannot go on asking for ever', async () => {
    const site = await serveAct(revisions[1], () => ({
      resultType: 'input_required',
      requestState: 'again',
    }));
    const { run } = await connect(site, asRead);
    expect((await run('act')).error.message).toContain('over 8 times');
  });
});

test('the reference server’s tools are all usable, and its results are read', async () => {
  // It is given no environment to tell of, and its tools that fetch or print one are filtered out.
  const { env } = process;
  process.env = {};
  onTestFinished(() => {
    process.env = env;
  });
  const { createServer } = await import('@modelcontextprotocol/server-everything/dist/server/index.js');
  const filter = ({ name }) => !/env|gzip/.test(name);
  const { run, errors, mcp } = await connect(await serveSessions(createServer), {
    filter,
    trustHints: true,
  });
  expect(errors).toEqual([]);
  expect(mcp.tools.find(({ name }) => name === 'get-sum')).toMatchObject({
    effect: 'read',
  });
  expect((await run('get-sum', { a: 2, b: 3 })).result).toContain('5');
  expect((await run('get-structured-content', { location: 'Chicago' })).result).toMatchObject({
    temperature: expect.any(Number),
  });
  expect((await run('get-resource-links', { count: 1 })).result[1]).toMatchObject({
    type: 'resource_link',
    uri: expect.any(String),
  });
  expect((await run('get-tiny-image')).result[1]).toEqual({
    type: 'image',
    mimeType: 'image/png',
    url: expect.stringMatching(/^data:image\/png;base64,iVBOR/),
  });
});
