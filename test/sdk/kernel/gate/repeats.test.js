import { defineWorkflow } from 'agent-chat';
import { describe, expect, test } from 'vitest';
import { delegate, helper } from '../../features/sub-agents/team.js';
import { call, callsOf, never, pending, start, tool, when } from '../../support.js';

const refund = call('refund', { id: 'A-1' });
const cutOff = () => Promise.reject(new Error('Cut off'));
const sent = (model) => JSON.stringify(model.requests.at(-1).messages);

describe('regenerating', () => {
  test.each(['the visitor', 'reconcile'])('does not repeat a write that %s confirmed', async (who) => {
    const reconcile =
      who === 'reconcile' ? () => ({ status: session.state.runs[1] ? 'done' : 'unknown' }) : undefined;
    const pay = tool('refund', 'write', cutOff, { reconcile });
    const { session } = await start([refund, 'Unsure', refund, 'Done', refund, 'Again'], { tools: [pay] });
    await session.send('Refund it');
    const second = session.send('Try again');
    if (!reconcile) await session.respond((await pending(session, 'unknown-outcome')).id, 'happened');

    await session.regenerate((await second).id);
    expect(pay.calls).toHaveLength(1);
    expect(session.state.runs[1].earlierWrites).toMatchObject([{ tool: 'refund', status: 'succeeded' }]);
  });

  test('lists a write once, as it was last known', async () => {
    const pay = tool('refund', 'write', cutOff, { reconcile: () => ({ status: 'done' }) });
    const { session } = await start([refund, 'Unsure', refund, 'Done', 'Again'], { tools: [pay] });
    const second = await session.regenerate((await session.send('Refund it')).id);
    await session.regenerate(second.id);
    expect(session.state.runs[0].earlierWrites).toMatchObject([{ status: 'succeeded' }]);
  });

  test("does not show the model a workflow's inner state", async () => {
    const steps = [
      { name: 'card', needsApproval: false, effect: 'read', execute: () => 'card 4242' },
      { name: 'pay', needsApproval: false, execute: () => 'token 99' },
    ];
    const flow = defineWorkflow({ name: 'flow', description: 'Pays.', steps, result: () => 'Paid' });
    const { session, model } = await start([call('flow'), 'Done', 'Again'], { tools: [flow] });
    await session.regenerate((await session.send('Pay')).id);
    expect(sent(model)).toContain('flow.pay');
    expect(sent(model)).not.toMatch(/4242|token 99/);
  });
});

describe('a write that one agent began and another takes up', () => {
  test('is reconciled with the notes that it kept', async () => {
    let jobs = 0;
    const jobOf = ({ memory, idempotencyKey }) => memory.get(idempotencyKey);
    const execute = async (_, context) => {
      if (jobOf(context)) return 'Finished';
      await context.memory.set(context.idempotencyKey, ++jobs);
      return cutOff();
    };
    const reconcile = (_, context) => ({ status: jobOf(context) ? 'in-progress' : 'not-done' });
    const pay = tool('refund', 'write', execute, { reconcile });
    const { session } = await start([delegate('billing'), refund, 'Done'], {
      tools: [pay, helper('billing', [refund, 'Unsure'], [pay])],
    });
    await session.send('Go');
    expect(jobs).toBe(1);
    expect(callsOf(session)[1].result).toBe('Finished');
  });

  test('is made once if its tool was imported twice from one origin', async () => {
    const [own, shared] = [1, 2].map(() => tool('refund', 'write', undefined, { origin: 'shop' }));
    const { session } = await start([delegate('billing'), refund, 'Done'], {
      tools: [shared, helper('billing', [refund, 'Ok'], [own])],
    });
    await session.send('Go');
    expect([own.calls.length, shared.calls.length]).toEqual([1, 0]);
  });
});

test('a write left open by a failed run is in doubt, though the next run ends before it starts', async () => {
  const pay = tool('refund', 'write', (_, { ask }) => ask('To which card?'));
  const billing = helper('billing', [refund], [pay], { background: true });
  const outage = async () => {
    await pending(session, 'question');
    return { error: { status: 401 } };
  };
  const { session } = await start([delegate('billing'), outage, refund], {
    tools: [billing, pay, tool('look', 'read', never)],
  });
  expect((await session.send('Go')).status).toBe('failed');
  const withdrawn = new AbortController();
  const looked = session.callTool('look', {}, { signal: withdrawn.signal });
  withdrawn.abort();
  await looked;

  session.send('Try again');
  expect((await when(session, (state) => state.pending[0])).kind).toBe('unknown-outcome');
  expect(pay.calls).toHaveLength(1);
});

describe("another agent's call that ends after one of its writes", () => {
  test.each([
    ['Stop', (session) => session.stop(), 'unknown'],
    ['a refusal', (session, card) => session.deny(card.id), 'denied'],
  ])('by %s tells the caller and the model what was done', async (_, end, status) => {
    const steps = [
      { name: 'charge', needsApproval: false, execute: () => 'ok' },
      { name: 'confirm', approve: () => 'Ship it?' },
    ];
    const order = defineWorkflow({ name: 'order', description: 'Orders.', steps });
    const { session, model } = await start(['Hello'], { tools: [order] });
    const outcome = session.callTool('order');
    await end(session, await pending(session));

    const warning = { code: 'partly_done', message: expect.stringContaining('Charge') };
    expect(await outcome).toMatchObject({ status, warning });
    await session.send('Hi');
    expect(sent(model)).toContain('Charge');
  });

  test('at a limit cannot be continued into a success', async () => {
    const billing = helper('billing', [refund, 'Ok'], [tool('refund', 'write')]);
    const { session } = await start([], { tools: [billing], limits: { modelCalls: 1 } });
    expect((await session.callTool('billing', { task: 'Go' })).status).toBe('unknown');
    expect(await session.continue()).toBeUndefined();
    expect(session.state.runs[0].status).toBe('limited');
  });
});
