import { expect, test } from 'vitest';
import { call, never, pending, start, tool, when } from '../support.js';

test('a session and a run with ids of your own are made once, even from two tabs', async () => {
  const first = await start(['Once.']);
  const second = await first.openTab();
  const sessions = await Promise.all([first, second].map(({ agent }) => agent.newSession({ id: 'ticket7' })));
  const results = await Promise.all(sessions.map((session) => session.send('Go', { runId: 'message1' })));
  expect(results).toMatchObject(Array(2).fill({ id: 'message1', text: 'Once.' }));
  expect(await first.agent.newSession({ id: 'ticket7' })).toBe(sessions[0]);
  expect(first.model.requests).toHaveLength(1);
});

test('a message with a run id starts a run, and is not taken for an answer', async () => {
  const tools = [tool('pick', 'read', (_, { ask }) => ask('Which?'))];
  const { session } = await start([call('pick'), 'New.'], { tools });
  const asking = session.send('Go');
  await pending(session, 'question');
  expect(await session.send('Something else', { runId: 'next' })).toMatchObject({ id: 'next', text: 'New.' });
  expect(await asking).toMatchObject({ status: 'stopped', reason: 'superseded' });
});

test('stopping a queued run by its id leaves the current one', async () => {
  const { session } = await start([call('slow')], { tools: [tool('slow', 'read', never)] });
  session.send('First');
  const queued = session.send('Second', { runId: 'second' });
  await when(session, ({ runs }) => runs.length === 2);
  await session.stop({ runId: 'second' });
  expect((await queued).status).toBe('stopped');
  expect(session.state.runs[0].status).toBe('running');
});

test.each(['', '../other', 'x'.repeat(65), 7])('the id %j is refused', async (id) => {
  const { agent, session } = await start([]);
  await expect(agent.newSession({ id })).rejects.toMatchObject({ code: 'invalid_id' });
  await expect(session.send('Go', { runId: id })).rejects.toMatchObject({ code: 'invalid_id' });
});
