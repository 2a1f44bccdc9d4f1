import { expect, test } from 'vitest';
import { call, never, pending, plan, start, tool } from '../support.js';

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
  const steps = [
    { id: 's1', tool: 'save', args: {} },
    { id: 's2', tool: 'mail', args: {} },
  ];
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
