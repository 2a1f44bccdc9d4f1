import { defineSubAgent, defineWorkflow } from 'agent-chat';
import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { call, deferred, never, pending, start, tool, when } from '../../support.js';

const inputSchema = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };
const refund = (more, execute = ({ id }) => ({ refunded: id })) =>
  tool('refund', 'write', execute, { inputSchema, ...more });

describe('a call made for another agent', () => {
  test('runs with no model, and the model later reads it as a note', async () => {
    const { session, model, agent } = await start(['Hello'], { tools: [refund()], critic: true });
    const started = vi.fn();
    agent.on('run-start', started);
    expect(await session.callTool('refund', { id: '</other-agent>' })).toMatchObject({
      status: 'succeeded',
      result: { refunded: '</other-agent>' },
    });
    expect(session.state.runs).toMatchObject([
      { status: 'completed', input: '', externalCall: { tool: 'refund', title: 'Refund' } },
    ]);
    expect([model.requests.length, started.mock.calls.length]).toEqual([0, 1]);

    agent.configure({ critic: false });
    await session.send('Hi there');
    const { messages } = model.requests[0];
    expect(messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'user']);
    expect(messages[1].content).toMatch(/^<other-agent>\n.*\n.*"refunded".*\n<\/other-agent>$/);
    expect(messages[1].content.split('</other-agent>')).toHaveLength(2);
    expect(messages[2].tool_calls).toBeUndefined();
    expect(session.state.title).toBe('Hi there');
    await expect(session.regenerate(session.state.runs[0].id)).rejects.toMatchObject({ code: 'no_such_run' });
  });

  test.each([
    ['its schema', {}, {}, { id: 7 }],
    ['roles', { allowedRoles: ['staff'] }, {}, { id: 'A-1' }],
    ['a rule', {}, { rules: [{ tool: 'refund', action: 'deny' }] }, { id: 'A-1' }],
    ['the need of a source, which its own arguments are not', { needsSource: ['id'] }, {}, { id: 'A-1' }],
  ])('is held to %s', async (_, fields, settings, args) => {
    const guarded = refund(fields);
    const { session } = await start([], { tools: [guarded], ...settings });
    for (const _ of [1, 2]) expect((await session.callTool('refund', args)).status).toBe('failed');
    expect(guarded.calls).toEqual([]);
  });

  test('shares the rate limit of the session', async () => {
    const { session } = await start([], { tools: [refund({ rateLimit: { calls: 1, perMs: 60_000 } })] });
    const outcomes = await Promise.all(['A', 'B'].map((id) => session.callTool('refund', { id })));
    expect(outcomes.map(({ status }) => status)).toEqual(['succeeded', 'failed']);
  });

  test('asks although the visitor trusts the assistant with the tool, or reviews only plans', async () => {
    const tools = [refund({ needsApproval: true, rememberApproval: true }), tool('ship', 'write')];
    const { session, agent } = await start([call('refund', { id: 'A' }), 'Done'], { tools });
    const run = session.send('Refund A');
    await session.respond((await pending(session)).id, 'approve-always');
    await run;
    agent.configure({ reviewPlans: true });
    for (const { name } of tools) {
      const outcome = session.callTool(name, { id: 'B' });
      const card = await pending(session);
      expect(card.choices).toEqual(['approve', 'deny']);
      await session.deny(card.id);
      expect((await outcome).status).toBe('denied');
    }
  });

  test('waits behind the visitor’s question, and its signal stops it alone', async () => {
    const write = refund();
    const { session } = await start([call('ask_user', { question: 'Which?' }), 'Done'], { tools: [write] });
    const run = session.send('Help');
    const question = await pending(session, 'question');
    const controller = new AbortController();
    const withdrawn = session.callTool('refund', { id: 'A' }, controller);
    const kept = session.callTool('refund', { id: 'B' });
    await when(session, ({ runs }) => runs.length === 3);
    controller.abort();
    expect((await withdrawn).status).toBe('skipped');
    expect(session.state.pending).toEqual([question]);
    expect(write.calls).toEqual([]);
    await session.send('That one');
    expect([(await run).status, (await kept).status]).toEqual(['completed', 'succeeded']);
    expect(write.calls).toEqual([{ id: 'B' }]);
  });

  test('is of unknown outcome after Stop, and the same call then asks before it runs', async () => {
    const began = deferred();
    const write = refund({}, () => began.resolve() ?? never());
    const { session } = await start([], { tools: [write] });
    const outcome = session.callTool('refund', { id: 'A' });
    await began.promise;
    await session.stop();
    expect((await outcome).status).toBe('unknown');
    const again = session.callTool('refund', { id: 'A' });
    await session.respond((await pending(session, 'unknown-outcome')).id, 'happened');
    expect((await again).status).toBe('succeeded');
    expect(write.calls).toHaveLength(1);
  });

  test('outlasts a reload, and tells the caller that was cut off that it may yet happen', async () => {
    const write = refund({ needsApproval: true });
    const first = await start([], { tools: [write] });
    const outcome = first.session.callTool('refund', { id: 'A' });
    await pending(first.session);
    const { session } = await first.reopen();
    expect((await outcome).status).toBe('unknown');
    await session.approve((await pending(session)).id);
    await when(session, ({ runs }) => runs[0].status === 'completed');
    expect(write.calls).toEqual([{ id: 'A' }]);
  });

  test('runs a workflow whole, and never one of its steps', async () => {
    const steps = [{ name: 'pay', needsApproval: false, execute: () => 'paid' }];
    const { session } = await start([], {
      tools: [defineWorkflow({ name: 'checkout', description: 'Pay.', steps })],
    });
    expect((await session.callTool('checkout')).status).toBe('succeeded');
    await expect(session.callTool('checkout.pay')).rejects.toMatchObject({ code: 'no_such_tool' });
  });

  test.each([false, true])('waits for a sub-agent’s answer (background: %s)', async (background) => {
    const tools = [
      defineSubAgent({ name: 'clerk', description: 'Counts.', instructions: 'Count.', background }),
    ];
    const { session, model } = await start(['Seven'], { tools });
    expect(await session.callTool('clerk', { task: 'Count the lamps' })).toMatchObject({
      status: 'succeeded',
      result: 'Seven',
    });
    expect(model.requests).toHaveLength(1);
  });

  test('is refused unrecorded for bad arguments, or when ten are waiting', async () => {
    const { session } = await start([], { tools: [refund({ needsApproval: true })] });
    for (const args of ['A', null, [], { id: () => {} }, { id: 'x'.repeat(100_001) }])
      await expect(session.callTool('refund', args)).rejects.toMatchObject({ code: 'invalid_arguments' });
    for (let id = 0; id < 10; id++) session.callTool('refund', { id: String(id) });
    await expect(session.callTool('refund', { id: 'A' })).rejects.toMatchObject({ code: 'too_many_calls' });
    expect(session.state.runs).toHaveLength(10);
  });

  test('can wait with nine others and no warning from Node, and all end when the agent closes', async () => {
    const warned = vi.spyOn(process, 'emitWarning');
    const { session, agent } = await start([], { tools: [refund({ needsApproval: true })] });
    const calls = Array.from({ length: 10 }, (_, id) => session.callTool('refund', { id: String(id) }));
    await when(session, ({ runs, pending }) => runs.length === 10 && pending.length);
    agent.close();
    expect((await Promise.all(calls)).map(({ status }) => status)).toEqual(Array(10).fill('unknown'));
    expect(warned).not.toHaveBeenCalled();
    warned.mockRestore();
  });
});

describe('an agent’s list of tools', () => {
  test('gives JSON Schema for what can run here, and tells of changes', async () => {
    const { agent } = await start([], {
      tools: [{ name: 'elsewhere', description: 'Not here.', page: '/other' }],
    });
    const changed = vi.fn();
    agent.on('tools-change', changed);
    const find = tool('findOrder', 'read', undefined, { inputSchema: z.object({ id: z.string() }) });
    const remove = agent.registerTool(find);
    expect(agent.tools()).toMatchObject([
      { name: 'findOrder', title: 'Find order', effect: 'read', inputSchema },
    ]);
    remove();
    expect([agent.tools(), changed.mock.calls.length]).toEqual([[], 2]);
  });

  test('gives a name to the page, or else to the origin that had it first', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    const { agent } = await start([]);
    const add = (origin, description = 'One.') =>
      agent.registerTool(tool('find', 'read', undefined, { origin, description }));
    const removeOld = add('a');
    const removeOwn = add(undefined);
    add('b');
    expect(agent.tools()[0].origin).toBeUndefined();
    removeOwn();
    add('a', 'Two.');
    removeOld();
    expect(agent.tools()).toMatchObject([{ origin: 'a', description: 'Two.' }]);
    expect(warn.mock.calls.join()).toContain('find from b is left out');
    warn.mockRestore();
  });
});
