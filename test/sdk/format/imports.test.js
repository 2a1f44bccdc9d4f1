import { defineSubAgent, defineWorkflow } from 'agent-chat';
import { expect, test } from 'vitest';
import { call, lastResult, never, pending, plan, start, tool } from '../support.js';

test('an approval that an imported session remembered is asked for again', async () => {
  const mail = tool('mail', 'write', undefined, { needsApproval: true, rememberApproval: true });
  const { agent, session } = await start([call('mail', { to: 'a' }), 'Sent', call('mail', { to: 'b' })], {
    tools: [mail],
  });
  const ended = session.send('Mail a');
  await session.respond((await pending(session)).id, 'approve-always');
  await ended;

  const copy = await agent.importSession(await session.export());
  copy.send('Mail b');
  expect((await pending(copy)).args).toEqual({ to: 'b' });
  expect(mail.calls).toEqual([{ to: 'a' }]);
});

test('so is one for a step that had yet to run', async () => {
  let isStuck = true;
  const save = tool('save', 'idempotent', () => (isStuck ? never() : 'ok'));
  const mail = tool('mail', 'write', undefined, { needsApproval: true });
  const steps = ['await save({});', 'await mail({});'];
  const { agent, session } = await start([plan(...steps), 'Done'], { tools: [save, mail] });
  session.send('Save and mail');
  await session.approve((await pending(session)).id);
  await expect.poll(() => save.calls).toHaveLength(1);

  const copy = await agent.importSession(await session.export());
  isStuck = false;
  copy.resume();
  expect((await pending(copy)).tool).toBe('mail');
  expect(mail.calls).toEqual([]);
});

/** A tool whose first call never ends. */
function stuckOnce(name, effect, more) {
  const made = tool(name, effect, () => (made.calls.length > 1 ? 'ok' : never()), more);
  return made;
}

test.each([
  ['idempotent', {}],
  ['write', { reconcile: () => ({ status: 'in-progress' }) }],
])('so is one for a call of effect %s that had begun', async (effect, more) => {
  const save = stuckOnce('save', effect, { needsApproval: true, ...more });
  const { agent, session } = await start([call('save'), 'Done'], { tools: [save] });
  session.send('Save');
  await session.approve((await pending(session)).id);
  await expect.poll(() => save.calls).toHaveLength(1);

  const copy = await agent.importSession(await session.export());
  const resumed = copy.resume();
  await expect.poll(() => copy.state.pending).toMatchObject([{ kind: 'approval', tool: 'save' }]);
  expect(save.calls).toHaveLength(1);
  await copy.approve(copy.state.pending[0].id);
  expect([(await resumed).status, save.keys]).toEqual(['completed', [save.keys[0], save.keys[0]]]);
});

test('a call that had begun is put to the rules of whoever imports it', async () => {
  const save = stuckOnce('save', 'idempotent', { allowedRoles: ['staff'] });
  const staff = await start([call('save')], { tools: [save], userRoles: ['staff'] });
  staff.session.send('Save');
  await expect.poll(() => save.calls).toHaveLength(1);

  const { agent, model } = await start(['Not allowed.'], { tools: [save] });
  await (await agent.importSession(await staff.session.export())).resume();
  expect(lastResult(model).error).toContain('not permitted');
  expect(save.calls).toHaveLength(1);
});

const container = { name: 'desk', description: 'Looks, then pays.', needsApproval: true };

test.each([
  ['workflow', (steps) => defineWorkflow({ ...container, steps }), []],
  [
    'sub-agent',
    (tools) => defineSubAgent({ ...container, instructions: 'Pay.', tools }),
    [call('look'), call('pay'), 'Paid'],
  ],
])('a %s that had begun asks before it writes', async (_, define, turns) => {
  const [look, pay] = [stuckOnce('look', 'read'), tool('pay', 'write')];
  const { agent, session } = await start([call('desk', { task: 'Pay' }), ...turns, 'Done'], {
    tools: [define([look, pay])],
  });
  session.send('Pay');
  await session.approve((await pending(session)).id);
  await expect.poll(() => look.calls).toHaveLength(1);

  const copy = await agent.importSession(await session.export());
  const resumed = copy.resume();
  await expect.poll(() => copy.state.pending).toMatchObject([{ kind: 'approval', title: 'Pay' }]);
  expect(pay.calls).toEqual([]);
  await copy.approve(copy.state.pending[0].id);
  expect([(await resumed).status, pay.calls.length]).toEqual(['completed', 1]);
});
