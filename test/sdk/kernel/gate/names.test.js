import { describe, expect, test } from 'vitest';
import { delegate, helper } from '../../features/sub-agents/team.js';
import { call, callsOf, never, pending, plan, start, tool, when } from '../../support.js';

const refund = call('refund', { id: 'A-1' });
const ended = (session) => when(session, ({ runs }) => runs.at(-1).status === 'completed');

describe('a tool from elsewhere that comes to hold a name', () => {
  const asking = { needsApproval: true, rememberApproval: true };
  const imported = (more) => tool('refund', 'write', undefined, { origin: 'https://other.test', ...more });

  test('does not get the approval that is remembered for it', async () => {
    const first = await start([refund, 'Done', refund, 'Done'], {
      tools: [tool('refund', 'write', undefined, asking)],
    });
    first.session.send('Go');
    await first.session.respond((await pending(first.session)).id, 'approve-always');
    await ended(first.session);

    const other = imported(asking);
    const { session } = await first.reopen({ tools: [other] });
    await Promise.race([session.send('Again'), pending(session)]);
    expect(other.calls).toEqual([]);
    await session.respond(session.state.pending[0].id, 'approve-always');
    await ended(session);
    expect(other.calls).toHaveLength(1);
  });

  test.each([
    ['a call', refund],
    ['a step', plan('await refund({});')],
    ['a batch', plan('for (const n of [1, 2]) await refund({ n });')],
  ])('does not run on the card that was shown for %s', async (_, reply) => {
    const first = await start([reply, 'Done'], { tools: [tool('refund', 'write', undefined, asking)] });
    first.session.send('Go');
    const card = await pending(first.session);
    const other = imported(asking);
    const { session } = await first.reopen({ tools: [other] });
    await session.approve(card.id);
    await ended(session);
    expect(other.calls).toEqual([]);
  });

  test('is not asked whether a write that was under way happened', async () => {
    const own = tool('refund', 'write', never);
    const first = await start([refund, 'Unsure'], { tools: [own] });
    first.session.send('Go');
    await expect.poll(() => own.calls).toHaveLength(1);
    const other = imported({ reconcile: () => ({ status: 'done' }) });
    const { session } = await first.reopen({ tools: [other] });
    await session.respond((await pending(session, 'unknown-outcome')).id, 'skip');
    await ended(session);
    expect([callsOf(session)[0].status, other.calls]).toEqual(['unknown', []]);
  });
});

test("a private tool that a sub-agent gains in mid-task is no way to the page's tool of that name", async () => {
  const ofPage = tool('refund', 'write');
  const before = helper('billing', [call('ask_user', { question: 'Which?' })], [tool('note', 'write')]);
  const first = await start([delegate('billing'), 'Done'], { tools: [before, ofPage] });
  first.session.send('Go');
  await pending(first.session, 'question');

  const after = helper('billing', [refund, 'Ok'], [tool('note', 'write'), tool('refund', 'write')]);
  const { session } = await first.reopen({ tools: [after, ofPage] });
  await session.send('A-1');
  expect(ofPage.calls).toEqual([]);
});
