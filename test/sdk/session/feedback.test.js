import { expect, test } from 'vitest';
import { memoryJournal } from '../../../src/sdk/index.js';
import { call, never, pending, start, tool } from '../support.js';

function heardBy(agent) {
  const heard = [];
  for (const type of ['feedback', 'report']) agent.on(type, (event) => heard.push({ type, ...event }));
  return heard;
}

const supportOf = async ({ journal, agent }) => (await journal.list(agent.scope))[0].support;

test('comments and reports are stored and announced, and no model reads them', async () => {
  const { agent, session, reopen, model } = await start(['Answer', 'Next']);
  const heard = heardBy(agent);
  const { id: runId } = await session.send('Question');
  await session.rate(runId, 'down', ' Wrong zebra\n');
  await session.report('Another zebra');
  await session.report(' ');
  const sessionId = session.id;
  expect(heard).toEqual([
    {
      type: 'feedback',
      sessionId,
      runId,
      rating: 'down',
      comment: 'Wrong zebra',
      input: 'Question',
      text: 'Answer',
    },
    { type: 'report', sessionId, comment: 'Another zebra' },
    { type: 'report', sessionId },
  ]);

  const later = (await reopen()).session;
  const createdAt = expect.any(Number);
  expect(later.state.runs[0].ratingComment).toBe('Wrong zebra');
  expect(later.state.reports).toEqual([
    { runId, createdAt, comment: 'Another zebra' },
    { runId, createdAt },
  ]);
  await later.send('More');
  expect(JSON.stringify(model.requests)).not.toContain('zebra');
  await later.rate(runId, 'up');
  expect(later.state.runs[0]).not.toHaveProperty('ratingComment');
});

test('a comment is text of at most 2,000 characters, and needs a rating', async () => {
  const { session } = await start(['Answer']);
  const { id } = await session.send('Question');
  const refusal = { code: 'invalid_comment', message: expect.stringContaining('2000') };
  for (const bad of ['x'.repeat(2001), 5, {}]) {
    await expect(session.rate(id, 'down', bad)).rejects.toMatchObject(refusal);
    await expect(session.report(bad)).rejects.toMatchObject(refusal);
  }
  await expect(session.rate(id, undefined, 'Why')).rejects.toMatchObject({ code: 'invalid_comment' });
  expect(session.state.runs[0].rating ?? session.state.reports).toBeUndefined();
  await session.report('x'.repeat(2000));
  expect(session.state.reports[0].comment).toHaveLength(2000);
});

test('what is not stored is refused and not announced, and a report made twice is stored once', async () => {
  const stored = memoryJournal();
  let isFull = false;
  const full = new DOMException('Full', 'QuotaExceededError');
  const append = (...args) => (isFull ? Promise.reject(full) : stored.append(...args));
  const { agent, session } = await start(['Answer'], { journal: { ...stored, append } });
  const heard = heardBy(agent);
  const { id } = await session.send('Question');
  isFull = true;
  await expect(session.report('Help')).rejects.toMatchObject({ code: 'storage_failed' });
  await expect(session.rate(id, 'down', 'Wrong')).rejects.toMatchObject({ code: 'storage_failed' });
  expect(heard).toEqual([]);
  isFull = false;
  await Promise.all([session.report('Help'), session.report('Help')]);
  expect(session.state.reports).toHaveLength(1);
  await agent.deleteSession(session.id);
  await expect(session.report('Gone')).rejects.toMatchObject({ code: 'session_deleted' });
});

test('the stored info has the worst rating, even of an answer that was regenerated', async () => {
  const chat = await start(['One', 'Two', 'Two again']);
  const { session } = chat;
  expect(await supportOf(chat)).toEqual({ isReported: false });
  const [first, second] = [await session.send('1'), await session.send('2')];
  for (const [{ id }, rating, worst] of [
    [first, 'up', 'up'],
    [second, 'down', 'down'],
    [second, 'down', 'down'],
    [second, undefined, 'up'],
    [first, undefined, undefined],
    [second, 'down', 'down'],
  ]) {
    await session.rate(id, rating);
    expect((await supportOf(chat)).rating).toBe(worst);
  }
  await session.regenerate(second.id);
  expect(await supportOf(chat)).toEqual({ status: 'completed', rating: 'down', isReported: false });
});

test('a run that waits or is stuck can be reported, and the stored info has its public status', async () => {
  const refund = tool('refund', 'write', never, { needsApproval: true });
  const chat = await start([call('refund')], { tools: [refund] });
  const { session } = chat;
  session.send('Refund it');
  await pending(session);
  await session.report();
  expect(await supportOf(chat)).toEqual({ status: 'waiting', isReported: true });
  await session.approve(session.state.pending[0].id);
  await session.report('Stuck');
  expect((await supportOf(chat)).status).toBe('running');
  await session.stop();
  expect((await supportOf(chat)).status).toBe('stopped');
});
