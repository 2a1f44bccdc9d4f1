import { describe, expect, test } from 'vitest';
import { delegate, helper } from '../../features/sub-agents/team.js';
import { call, deferred, never, pause, pending, start, tool, when } from '../../support.js';

test('a message answers the question that was asked first, though another has come since', async () => {
  const ready = deferred();
  const asker = (name, wait) =>
    tool(name, 'read', (_, { ask, answers }) => answers[0] ?? wait.then(() => ask(`${name}?`)));
  const { session } = await start([{ calls: [{ name: 'slow' }, { name: 'quick' }] }], {
    tools: [asker('slow', ready.promise), asker('quick', Promise.resolve())],
  });
  session.send('Go');
  await pending(session, 'question');
  await pause(5);
  ready.resolve();
  await when(session, (state) => state.pending.length === 2);

  session.send('Yes');
  await when(session, (state) => state.pending.length === 1);
  expect(session.state.pending[0].question).toBe('slow?');
});

describe('a job that is stopped from another tab', () => {
  async function twoTabs(hasTool) {
    const cancelled = [];
    const job = tool('job', 'write', never, { cancel: () => cancelled.push('job') });
    const first = await start([call('job'), 'Done'], { tools: [job], recovery: { takeoverMs: 60_000 } });
    first.session.send('Go');
    await expect.poll(() => job.calls).toHaveLength(1);
    const { session } = await first.openTab({ tools: hasTool ? [job] : [] });
    return { first, session, cancelled, runId: session.state.runs[0].id };
  }

  test.each([
    ['Stop', (session) => session.stop()],
    ['an edit', (session, runId) => session.edit(runId, 'Never mind')],
  ])('by %s is cancelled though its own tab has gone', async (_, end) => {
    const { first, session, cancelled, runId } = await twoTabs(true);
    first.agent.close();
    await end(session, runId);
    await pause(20);
    expect(cancelled).toEqual(['job']);
  });

  test('that lacks its tool is cancelled by its own tab', async () => {
    const { first, session, cancelled, runId } = await twoTabs(false);
    await session.stop({ runId });
    await first.session.resume();
    await pause(20);
    expect(cancelled).toEqual(['job']);
  });
});

test('a tool that waits for the visitor in the background is cancelled with its sub-agent, one call at a time', async () => {
  const cancelled = [];
  const book = tool('book', 'write', (_, { ask }) => ask('Which day?'), { cancel: () => cancelled.push(1) });
  const cancel = () => pending(session, 'question').then(() => call('cancel_sub_agent', { id: 'desk-1' }));
  const { session } = await start([delegate('desk'), call('look'), cancel, 'Done'], {
    tools: [
      helper('desk', [call('book')], [book], { background: true }),
      tool('look', 'read', () => pause(30)),
    ],
    limits: { concurrency: 1 },
  });
  expect((await session.send('Go')).status).toBe('completed');
  expect([cancelled, session.state.pending]).toEqual([[1], []]);
  expect(session.state.runs[0].parts[0].call.status).toBe('unknown');
});
