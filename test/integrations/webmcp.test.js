import { defineWorkflow, ToolError } from 'agent-chat';
import { connectWebMcp, publishTools } from 'agent-chat/webmcp';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { deferred, never, start, tool } from '../sdk/support.js';

afterEach(() => vi.unstubAllGlobals());

/** A simulated context in the manner of the polyfills: schemas and input are JSON text. */
function textContext() {
  const tools = new Map();
  const context = Object.assign(new EventTarget(), {
    registerTool(tool) {
      if (tools.has(tool.name)) throw new Error('Duplicate tool name');
      tools.set(tool.name, tool);
      context.dispatchEvent(new Event('toolchange'));
    },
    unregisterTool: (name) => tools.delete(name) && context.dispatchEvent(new Event('toolchange')),
    getTools: async () =>
      [...tools.values()].map((tool) => ({ ...tool, inputSchema: JSON.stringify(tool.inputSchema) })),
    executeTool: async ({ name }, input) => JSON.stringify(await tools.get(name).execute(JSON.parse(input))),
  });
  vi.stubGlobal('window', {});
  vi.stubGlobal('addEventListener', () => {});
  vi.stubGlobal('document', { modelContext: context });
  return { context, names: () => [...tools.keys()] };
}

test('with no WebMCP, both directions do nothing', async () => {
  const { agent } = await start([]);
  for (const link of [await connectWebMcp({ target: agent }), await publishTools(agent)]) {
    expect(link.supported).toBe(false);
    link.close();
  }
  expect(agent.tools()).toEqual([]);
});

test('input goes as text where that is wanted, and a tool that throws is still called once', async () => {
  const { context, names } = textContext();
  const execute = vi
    .fn()
    .mockRejectedValueOnce(new TypeError('Halfway'))
    .mockResolvedValue({ content: ['kept'], id: 1 });
  const inputSchema = { type: 'object', required: ['id'] };
  context.registerTool({
    name: 'find',
    description: 'Find.',
    inputSchema,
    annotations: { readOnlyHint: true },
    execute,
  });
  const { agent, session } = await start([]);
  await connectWebMcp({ target: agent, trustHints: true });
  expect(agent.tools()).toMatchObject([{ effect: 'read', inputSchema }]);
  expect((await session.callTool('find', { id: 1 })).error.message).toBe('Halfway');
  expect(execute.mock.calls).toEqual([[{ id: 1 }]]);
  expect((await session.callTool('find', { id: 2 })).result).toEqual({ content: ['kept'], id: 1 });
  expect(names()).toEqual(['find']);
});

test('publishing leaves the page’s tool of the same name, and writes and a server’s tools unless they are named', async () => {
  const { context, names } = textContext();
  context.registerTool({ name: 'taken', description: 'The page’s.', execute() {} });
  const tools = [
    tool('taken', 'read'),
    tool('mine', 'read'),
    tool('pay', 'write'),
    tool('save', 'idempotent'),
    tool('remote', 'read', undefined, { origin: 'a server' }),
  ];
  const { agent } = await start([], { tools });
  const onError = vi.fn();
  const publication = await publishTools(agent, { onError });
  expect(onError.mock.calls).toMatchObject([[{ code: 'tool_not_published' }]]);
  expect(names()).toEqual(['taken', 'mine']);
  expect((await connectWebMcp()).tools.map(({ name }) => name)).toEqual(['taken']);
  expect(await context.executeTool({ name: 'mine' }, '{}')).toBe('"ok"');
  publication.close();
  await publishTools(agent, { filter: ['pay', 'remote'] });
  expect(names()).toEqual(['taken', 'pay', 'remote']);
});

test('a published workflow that fails after a write tells its caller of that write', async () => {
  const { context } = textContext();
  const steps = [
    { name: 'charge', needsApproval: false, execute: () => 'ok' },
    { name: 'ship', needsApproval: false, execute: () => Promise.reject(new ToolError('Out of stock.')) },
  ];
  const { agent } = await start([], {
    tools: [defineWorkflow({ name: 'order', description: 'Orders.', steps })],
  });
  await publishTools(agent, { filter: ['order'] });
  expect(await context.executeTool({ name: 'order' }, '{}')).toMatch(/Out of stock.*not undone: Charge/);
});

test('a published write that is cut off when the agent closes is not said to be unrun', async () => {
  const { context } = textContext();
  const begun = deferred();
  const { agent } = await start([], { tools: [tool('pay', 'write', () => begun.resolve() ?? never())] });
  await publishTools(agent, { filter: ['pay'] });
  const answer = context.executeTool({ name: 'pay' }, '{}');
  await begun.promise;
  agent.close();
  expect(await answer).toContain('It may have happened');
});

test('a long integer keeps its digits in a result, and is refused once a caller has rounded it', async () => {
  const { context } = textContext();
  const json = '{"id":1790000000000000123}';
  context.registerTool({
    name: 'find',
    description: 'Find.',
    execute: () => ({ content: [{ type: 'text', text: json }] }),
  });
  const { agent, session } = await start([], { tools: [tool('look', 'read')] });
  await connectWebMcp({ target: agent, overrides: { find: { effect: 'read' } } });
  await publishTools(agent);
  expect((await session.callTool('find')).result).toEqual({ id: '1790000000000000123' });
  expect(await context.executeTool({ name: 'look' }, json)).toContain('too large a number to be exact');
});

/** A simulated context after the draft: listed tools have only getters, and `encode` makes a result into text. */
function draftContext(encode = JSON.stringify) {
  const { context } = textContext();
  const tools = [];
  const listed = (tool) =>
    Object.create({ inputSchema: null, outputSchema: null, annotations: null, source: window, ...tool });
  return Object.assign(context, {
    registerTool: (tool) => void tools.push(listed(tool)),
    getTools: async () => [...tools],
    executeTool: async (tool, input) => encode(await tool.execute(input)),
  });
}

const rawText = (value) => (typeof value === 'string' ? value : JSON.stringify(value));

describe.each([
  ['as JSON', JSON.stringify],
  ['with text unquoted', rawText],
])('where results come %s', (_, encode) => {
  test.each([
    [{ type: 'object', required: ['total'] }, { total: 5 }],
    [{ type: 'number' }, 42],
    [{ type: 'boolean' }, false],
    [{ type: 'string' }, '42'],
    [{ type: 'string' }, '{"a":1}'],
    [undefined, 'In stock'],
  ])('the outputSchema %j is imported, and the result is %j', async (outputSchema, result) => {
    draftContext(encode).registerTool({
      name: 'look',
      description: 'Looks.',
      outputSchema,
      execute: () => result,
    });
    const { agent, session } = await start([]);
    await connectWebMcp({ target: agent, overrides: { look: { effect: 'read' } } });
    expect(agent.tools()[0].outputSchema).toEqual(outputSchema);
    expect((await session.callTool('look')).result).toEqual(result);
  });
});

test('an outputSchema is published, and so is that a result comes from elsewhere', async () => {
  const context = draftContext();
  const outputSchema = { type: ['object', 'null'] };
  const tools = [
    tool('find', 'read', () => null, { outputSchema }),
    tool('far', 'read', undefined, { origin: 'a server' }),
  ];
  await publishTools((await start([], { tools })).agent, { filter: ['find', 'far'] });
  const [find, far] = await context.getTools();
  expect([find.outputSchema, far.outputSchema]).toEqual([outputSchema, null]);
  expect([find, far].map(({ annotations }) => annotations.untrustedContentHint)).toEqual([false, true]);
  expect(await context.executeTool(find, {})).toBe('null');
});

test('a frame’s tool, known by its `source`, does not take the place of the page’s', async () => {
  const context = draftContext();
  context.registerTool({ name: 'pay', description: 'The frame’s.', source: {} });
  context.registerTool({ name: 'pay', description: 'The page’s.' });
  expect((await connectWebMcp()).tools).toMatchObject([{ description: 'The page’s.' }]);
});

test('a tool for debugging is not offered to the model', async () => {
  draftContext().registerTool({ name: 'dump', description: 'All state.', annotations: { debugging: true } });
  expect((await connectWebMcp()).tools).toEqual([]);
});
