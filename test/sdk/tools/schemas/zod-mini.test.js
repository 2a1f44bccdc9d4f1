import { scriptedModel } from 'agent-chat/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod/mini';
import { call, lastResult, start, tool } from '../../support.js';

// In a file of its own, because importing classic zod gives zod/mini its English messages too.
test('a zod/mini issue says what was expected, with no locale loaded', async () => {
  const inputSchema = z.object({ size: z.enum(['S', 'L']), count: z.number() });
  const { session, model } = await start([call('a', { size: 'M' }), 'Sorry.'], {
    tools: [tool('a', 'read', undefined, { inputSchema })],
  });
  await session.send('Go');
  expect(lastResult(model).error).toMatch(/size: .*S,L.*count: .*number/);
});

describe('before the converter has come', () => {
  const inputSchema = z.object({ size: z._default(z.enum(['S', 'L']), 'S') });
  /** A copy of the SDK that has not met zod/mini yet. */
  async function startAfresh(tools, replies = ['Done.']) {
    vi.resetModules();
    const { createAgent } = await import('../../../../src/sdk/index.ts');
    const model = scriptedModel(replies);
    const agent = createAgent({ model, tools });
    onTestFinished(() => agent.close());
    return { agent, model, listed: agent.tools().map(({ name }) => name), session: await agent.session() };
  }

  test('a run waits, and the model is told the real schema, with the tools in their order', async () => {
    const { listed, session, model } = await startAfresh([
      tool('a', 'read', undefined, { inputSchema }),
      tool('b', 'read'),
    ]);
    expect(listed).toEqual(['b']);
    await session.send('Go');
    const [a, b] = model.requests[0].tools.slice(-2).map((offered) => offered.function);
    expect([a.parameters.properties.size.enum, b.name]).toEqual([['S', 'L'], 'b']);
  });

  test('a direct call waits too, and gets its defaults', async () => {
    const { session } = await startAfresh([tool('a', 'read', (args) => args, { inputSchema })]);
    expect(await session.callTool('a')).toMatchObject({ result: { size: 'S' } });
  });

  test('a schema that cannot be converted is logged, and fails runs until its tool is removed', async () => {
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const { agent, session } = await startAfresh([]);
    const remove = agent.registerTool(
      tool('a', 'read', undefined, { inputSchema: z.object({ ids: z.set(z.string()) }) }),
    );
    const failed = await session.send('Go');
    expect([failed.reason, failed.error.message]).toEqual([
      'invalid_tool',
      expect.stringMatching(/"a".*a set/),
    ]);
    expect(logged).toHaveBeenCalledWith(expect.stringMatching(/"a".*a set/));
    remove();
    expect((await session.send('Again')).status).toBe('completed');
  });
});
