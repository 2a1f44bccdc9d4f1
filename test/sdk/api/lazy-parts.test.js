import { memoryJournal } from 'agent-chat';
import { scriptedModel } from 'agent-chat/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod/mini';
import { call, pending, plan, planOf, quickRecovery, start, statuses, tool } from '../support.js';

const unavailable = { code: 'part_unavailable', message: expect.stringMatching(/could not be loaded/) };

/** A fresh copy of the SDK, to which one file cannot be fetched until `reconnect`. */
async function without(file, script, options) {
  const path = `../../../src/sdk/${file}.js`;
  const reconnect = () => vi.doUnmock(path);
  vi.resetModules();
  vi.doMock(path, () => Promise.reject(new Error('Failed to fetch')));
  onTestFinished(reconnect);
  const { createAgent } = await import('../../../src/sdk/index.ts');
  const model = scriptedModel(script);
  const agent = createAgent({ model, ...options });
  onTestFinished(() => agent.close());
  return { agent, model, reconnect };
}

test('options and tools are checked, and tools listed, without the engine', async () => {
  const inputSchema = { type: 'object', properties: { size: { const: 'S' } } };
  const { agent } = await without('api/engine', [], { name: 'shop', user: 7 });
  agent.registerTool(tool('find', 'read', undefined, { inputSchema }));
  expect(agent.tools()[0].inputSchema.properties).toEqual({ size: { type: 'string', enum: ['S'] } });
  expect(() => agent.registerTool(tool('bad', 'read', undefined, { inputSchema: { type: 'text' } }))).toThrow(
    'inputSchema is invalid',
  );
  expect(() => agent.configure({ planning: 'often' })).toThrow('planning must be one of');
  expect(agent.scope).toBe('["shop","","7"]');
});

test('a call rejects while the engine cannot be loaded, and the next one finds every tool and setting', async () => {
  const { agent, model, reconnect } = await without('api/engine', [call('pay'), 'Paid.']);
  const pay = tool('pay', 'write');
  agent.registerTool(pay);
  await expect(agent.session()).rejects.toMatchObject(unavailable);
  agent.configure({ instructions: 'Be brief.' });
  reconnect();
  expect(await (await agent.session()).send('Pay')).toMatchObject({ text: 'Paid.' });
  expect(pay.calls).toHaveLength(1);
  expect(model.requests[0].messages[0].content).toContain('Be brief.');
  expect(agent.scope).toBe('["default","",""]');
});

test('calls made before the engine has loaded keep their order', async () => {
  const { agent, reconnect } = await without('api/engine', []);
  reconnect();
  const [, , before, , after] = await Promise.all([
    agent.newSession({ id: 'first' }),
    agent.renameSession('first', 'Renamed'),
    agent.sessions(),
    agent.renameSession('first', 'Again'),
    agent.sessions(),
  ]);
  expect([before, after]).toMatchObject([[{ id: 'first', title: 'Renamed' }], [{ title: 'Again' }]]);
});

test('closing before the engine has loaded refuses the calls that wait, and later ones without a fetch', async () => {
  const { agent, reconnect } = await without('api/engine', []);
  agent.close();
  await expect(agent.sessions()).rejects.toMatchObject({ code: 'agent_closed' });
  reconnect();

  const other = await without('api/engine', []);
  other.reconnect();
  const opening = other.agent.session();
  other.agent.close();
  await expect(opening).rejects.toMatchObject({ code: 'agent_closed' });
});

test('signing out works on an agent that was closed before the engine had loaded', async () => {
  const stored = { name: 'signed-out', user: 'ada', journal: memoryJournal() };
  const first = await start(['Hello.'], stored);
  await first.session.send('Hi');
  const { scope } = first.agent;
  first.agent.close();
  expect(await stored.journal.list(scope)).toHaveLength(1);

  const { agent, reconnect } = await without('api/engine', [], stored);
  reconnect();
  agent.close();
  await agent.signOut();
  expect(await stored.journal.list(scope)).toEqual([]);
});

test('a run with a plan and no rules does without the code for rules', async () => {
  const pay = tool('pay', 'write');
  const script = [plan('await pay({});'), 'Paid.'];
  const { agent } = await without('features/rules/check-rules', script, { tools: [pay] });
  expect(await (await agent.session()).send('Pay')).toMatchObject({ status: 'completed' });
  expect(pay.calls).toHaveLength(1);
});

test('a direct call does without the code for plans', async () => {
  const { agent } = await without('features/plans/run-plans', [call('pay'), 'Paid.'], {
    tools: [tool('pay', 'write')],
  });
  expect(await (await agent.session()).send('Pay')).toMatchObject({ text: 'Paid.', usage: { toolCalls: 1 } });
});

test('a plan fails while its code cannot be loaded, and Retry runs it without asking the model again', async () => {
  const pay = tool('pay', 'write');
  const script = [plan('for (const n of [1, 2]) await pay({ n });'), 'Paid.'];
  const { agent, reconnect } = await without('features/plans/run-plans', script, { tools: [pay] });
  const session = await agent.session();
  expect([await session.send('Pay'), pay.calls]).toMatchObject([
    { status: 'failed', error: unavailable },
    [],
  ]);
  reconnect();
  expect(await session.resume()).toMatchObject({ text: 'Paid.', usage: { modelCalls: 2 } });
  expect(pay.calls).toEqual([{ n: 1 }, { n: 2 }]);
});

test('a download that a reload cancels fails nothing, and the next page runs the plan', async () => {
  vi.stubGlobal('addEventListener', (type, listener) => type === 'beforeunload' && listener());
  vi.stubGlobal('removeEventListener', () => {});
  onTestFinished(() => vi.unstubAllGlobals());
  const pay = tool('pay', 'write');
  const stored = { name: 'leaving', journal: memoryJournal(), tools: [pay], recovery: quickRecovery };
  const { agent, model, reconnect } = await without(
    'features/plans/run-plans',
    [plan('await pay({});')],
    stored,
  );
  const leaving = await agent.session();
  leaving.send('Pay').catch(() => {});
  await vi.waitFor(() => expect(model.requests).toHaveLength(1));
  await new Promise((resolve) => setTimeout(resolve, 300));
  expect(leaving.state.runs[0].status).toBe('running');
  agent.close();

  reconnect();
  const { session } = await start(['Paid.'], stored);
  await vi.waitFor(() => expect(session.state.runs[0].text).toBe('Paid.'), { timeout: 4000 });
  expect(pay.calls).toHaveLength(1);
});

test('a half-done script is shown without the code for plans, and Retry does only the rest', async () => {
  const pay = tool('pay', 'write', undefined, { needsApproval: ({ n }) => n === 2 });
  const stored = { name: 'half-done', journal: memoryJournal(), tools: [pay], recovery: quickRecovery };
  const lines = ["if ((await pay({ n: 1 })) === 'ok') await pay({ n: 2 });", "return 'Both';"];
  const first = await start([plan(...lines)], stored);
  first.session.send('Pay');
  const { id } = await pending(first.session);
  first.agent.close();

  const { agent, reconnect } = await without('features/plans/run-plans', ['Paid.'], stored);
  const session = await agent.session();
  expect(statuses(session)).toEqual(['succeeded', 'waiting']);
  await session.approve(id);
  expect(await session.resume()).toMatchObject({ status: 'failed', error: unavailable });
  reconnect();
  expect(await session.resume()).toMatchObject({ text: 'Paid.' });
  expect([pay.calls, planOf(session).scripts[0].result]).toEqual([[{ n: 1 }, { n: 2 }], 'Both']);
});

test.each([
  ['a direct call', call('pay')],
  ['a plan', plan('await pay({});')],
])('%s does not run while the site’s checks cannot be loaded, and Retry applies them', async (_, turn) => {
  const pay = tool('pay', 'write', undefined, { allowedRoles: ['staff'] });
  const { agent, model, reconnect } = await without('features/rules/check-rules', [turn, 'Not allowed.'], {
    tools: [pay],
  });
  const session = await agent.session();
  expect(await session.send('Pay')).toMatchObject({ status: 'failed', error: unavailable });
  reconnect();
  expect(await session.resume()).toMatchObject({ status: 'completed' });
  expect(model.requests[1].messages.at(-1).content).toMatch(/role|permit|allowed/i);
  expect(pay.calls).toEqual([]);
});

test('a tool whose schema cannot be converted yet is not offered without it', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const find = tool('find', 'read', undefined, { inputSchema: z.object({ id: z.string() }) });
  const { agent, model, reconnect } = await without('tools/zod-mini', ['Hello.'], { tools: [find] });
  const session = await agent.session();
  expect(await session.send('Hi')).toMatchObject({ status: 'failed', error: unavailable });
  expect(model.requests).toEqual([]);
  reconnect();
  expect(await session.resume()).toMatchObject({ text: 'Hello.' });
  expect(model.requests[0].tools.at(-1).function.parameters.required).toEqual(['id']);
});

test('a saved conversation that cannot be read yet is refused, and then opens whole', async () => {
  const stored = { name: 'saved', journal: memoryJournal() };
  const first = await start(['Hello.'], stored);
  await first.session.send('Hi');
  first.agent.close();
  const { agent, reconnect } = await without('api/engine', [], stored);
  await expect(agent.session()).rejects.toMatchObject(unavailable);
  reconnect();
  expect((await agent.session()).state.runs).toMatchObject([{ input: 'Hi', text: 'Hello.' }]);
});

test('an import that cannot be read yet stores nothing', async () => {
  const first = await start(['Hello.']);
  await first.session.send('Hi');
  const data = await first.session.export();
  const { agent, reconnect } = await without('format/import-records', [], { journal: memoryJournal() });
  await expect(agent.importSession(data)).rejects.toMatchObject(unavailable);
  expect(await agent.sessions()).toEqual([]);
  reconnect();
  expect((await agent.importSession(data)).state.runs).toMatchObject([{ text: 'Hello.' }]);
});

test('40 tools do without the code for searching them, and 41 wait for it', async () => {
  const tools = Array.from({ length: 40 }, (_, at) => tool(`tool${at}`, 'read'));
  const { agent, reconnect } = await without('features/tool-search/search-tools', ['One.', 'Two.'], {
    tools,
  });
  const session = await agent.session();
  expect(await session.send('Hi')).toMatchObject({ text: 'One.' });
  agent.registerTool(tool('another', 'read'));
  expect(await session.send('Hi')).toMatchObject({ status: 'failed', error: unavailable });
  reconnect();
  expect(await session.resume()).toMatchObject({ text: 'Two.' });
});
