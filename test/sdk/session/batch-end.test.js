import { defineWorkflow, ToolError } from 'agent-chat';
import { expect, test } from 'vitest';
import { pending, plan, start, tool } from '../support.js';

const refuseTwo = ({ id }) => (id === 2 ? Promise.reject(new ToolError('No.')) : id);

/** `seen` has each tool's start and each batch's end, in order. */
async function watch(script, tools) {
  const started = await start(script, { tools });
  const seen = [];
  started.agent.on('tool-start', ({ tool }) => seen.push(tool));
  started.agent.on('batch-end', ({ writes }) => seen.push(writes.map(({ status }) => status)));
  return { ...started, seen };
}
const ok = 'succeeded';

test('fires once after each batch of writes, before the next read, and never for reads', async () => {
  const script = plan(
    'await list({});',
    'for (const id of [1, 2, 3]) await save({ id });',
    'if (await list({ again: true })) await save({ id: 4 });',
  );
  const { session, seen } = await watch([script, 'Done.'], [tool('list', 'read'), tool('save', 'write')]);
  await session.send('Go');
  expect(seen).toEqual(['list', 'save', 'save', 'save', [ok, ok, ok], 'list', 'save', [ok]]);
});

test('fires once for the direct calls of one reply, for a workflow, and for an undo', async () => {
  const steps = ['first', 'second'].map((name) => ({ name, needsApproval: false, execute: () => 1 }));
  const tools = [
    tool('save', 'write', () => 1, { undo() {} }),
    defineWorkflow({ name: 'both', description: 'Both.', steps }),
  ];
  const calls = [1, 2].map((id) => ({ name: 'save', args: { id } }));
  const { session, seen } = await watch([{ calls }, 'Done.'], tools);
  const { id } = await session.send('Go');
  await session.undo(id);
  await session.callTool('both');
  expect(seen.filter(Array.isArray)).toEqual(Array(3).fill([ok, ok]));
});

test('fires for a batch that halts, and not for one that changed nothing', async () => {
  const script = (ids) => plan(`for (const id of [${ids}]) await save({ id });`);
  const { session, seen } = await watch(
    [script([1, 2, 3]), 'Hm.', script([2]), 'No.'],
    [tool('save', 'write', refuseTwo)],
  );
  await session.send('Go');
  await session.send('Again');
  expect(seen).toEqual(['save', 'save', [ok, 'failed', 'skipped'], 'save']);
});

test('fires for a write that may have happened', async () => {
  const { session, seen } = await watch([], [tool('save', 'write', () => Promise.reject(new Error('Lost')))]);
  await session.callTool('save');
  expect(seen).toEqual(['save', ['unknown']]);
});

test('fires before the run waits for the visitor, and not for a refusal or after a reload', async () => {
  const tools = [tool('save', 'write'), tool('send', 'write', () => 1, { needsApproval: true })];
  const { session, seen, reopen } = await watch(
    [{ calls: [{ name: 'save' }, { name: 'send' }] }, 'Fine.'],
    tools,
  );
  session.send('Go').catch(() => {});
  await pending(session);
  expect(seen).toEqual(['save', [ok]]);
  const next = await reopen();
  next.agent.on('batch-end', (event) => seen.push(event));
  await next.session.deny((await pending(next.session)).id);
  await expect.poll(() => next.session.state.runs[0].status).toBe('completed');
  expect(seen).toHaveLength(2);
});
