import { describe, expect, test } from 'vitest';
import { call, never, pending, plan, start, tool } from '../../support.js';

const inputs = (session) => session.state.runs.map(({ input }) => input);
const sent = (model) => JSON.stringify(model.requests.at(-1).messages);

describe('edit and regenerate', () => {
  test('an edit takes the place of its run and those after it, for the visitor and the model', async () => {
    const { session, model, reopen } = await start(['One', 'Two', 'Three', 'Second, again']);
    await session.send('first');
    const second = await session.send('secnod');
    await session.send('third');

    expect(await session.edit(second.id, 'second')).toMatchObject({
      status: 'completed',
      text: 'Second, again',
    });
    expect(sent(model)).toMatch(/first.*One.*second/);
    expect(sent(model)).not.toMatch(/secnod|Two|third|Three/);
    expect(inputs((await reopen()).session)).toEqual(['first', 'second']);
  });

  test('regenerating runs reads again, but hands the model the recorded result of the same write', async () => {
    const [look, refund] = [tool('look', 'read'), tool('refund', 'write', () => 'receipt 7')];
    const job = plan('await look({});', "await refund({ id: 'A' });");
    const { session, model } = await start([job, 'Done', job, 'Again', job, 'Thrice'], {
      tools: [look, refund],
    });

    const again = await session.regenerate((await session.send('Refund A')).id);
    expect(JSON.stringify(model.requests[2].messages)).toMatch(/<already-done>.*receipt 7/);
    await session.regenerate(again.id);

    expect(look.calls).toHaveLength(3);
    expect(refund.calls).toHaveLength(1);
    expect(session.state.runs).toMatchObject([
      { text: 'Thrice', replaces: again.id, earlierWrites: [{ tool: 'refund', args: { id: 'A' } }] },
    ]);
  });

  test('the same write in other words asks the visitor, even if its tool needs no approval', async () => {
    const mail = tool('mail', 'write');
    const script = [call('mail', { text: 'Hi' }), 'Sent', call('mail', { text: 'Hello' }), 'Not sent'];
    const { session } = await start(script, { tools: [mail] });
    const ended = session.regenerate((await session.send('Greet them')).id);

    const card = await pending(session);
    expect(card.cautions.join()).toContain('was replaced');
    await session.deny(card.id);
    await ended;
    expect(mail.calls).toEqual([{ text: 'Hi' }]);
  });

  test('an edit in the middle of a write stops the run, and the write is not made again unasked', async () => {
    const refund = tool('refund', 'write', never);
    const { session } = await start([call('refund'), call('refund'), 'Left it'], { tools: [refund] });
    const first = session.send('Refund it');
    await expect.poll(() => refund.calls).toHaveLength(1);
    const second = session.edit(session.state.runs[0].id, 'Refund it, please');

    expect(await first).toMatchObject({ status: 'stopped', reason: 'superseded' });
    await session.respond((await pending(session, 'unknown-outcome')).id, 'skip');
    await second;
    expect(refund.calls).toHaveLength(1);
  });

  test('a run that is unknown or already replaced is refused', async () => {
    const { session } = await start(['One', 'Two']);
    const { id } = await session.send('first');
    await session.regenerate(id);
    await expect(session.regenerate(id)).rejects.toMatchObject({ code: 'no_such_run' });
    await expect(session.edit('nope', 'text')).rejects.toMatchObject({ code: 'no_such_run' });
  });
});

describe('ratings', () => {
  test('a rating is stored, announced, can be taken back, and is never shown to the model', async () => {
    const { agent, session, reopen, model } = await start(['Answer', 'Next']);
    const heard = [];
    agent.on('feedback', (event) => heard.push(event));
    const { id } = await session.send('Question');
    await session.rate(id, 'up');
    await session.rate(id);
    await session.rate(id, 'down');

    const about = { sessionId: session.id, runId: id, input: 'Question', text: 'Answer' };
    expect(heard).toEqual([{ ...about, rating: 'up' }, about, { ...about, rating: 'down' }]);
    await expect(session.rate(id, 5)).rejects.toMatchObject({ code: 'invalid_rating' });
    const later = (await reopen()).session;
    expect(later.state.runs[0].rating).toBe('down');
    await later.send('More');
    expect(sent(model)).not.toMatch(/\bdown\b/);
  });
});
