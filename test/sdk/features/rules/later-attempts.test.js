import { ToolError } from 'agent-chat';
import { describe, expect, test } from 'vitest';
import { call, callsOf, never, pending, start, tool } from '../../support.js';

const staff = { userRoles: ['staff'] };

/** A tool for staff whose first attempt does `first`, and whose second succeeds. */
function twoAttempts(effect, first, more) {
  const made = tool('save', effect, (_, context) => (made.calls.length > 1 ? 'ok' : first(context)), {
    allowedRoles: ['staff'],
    ...more,
  });
  return made;
}

const startSaving = (save) => start([call('save'), 'Done'], { tools: [save], ...staff });

async function reloadDuring(save, settings) {
  const { session, reopen } = await startSaving(save);
  session.send('Save');
  await expect.poll(() => save.calls).toHaveLength(1);
  return (await reopen(settings)).session;
}

/** Each way to a second attempt, with `settings` changed after the first. */
const ways = {
  async 'a retry'(settings) {
    const busy = () => {
      agent.configure(settings);
      throw new ToolError('Busy.', { retryable: true });
    };
    const save = twoAttempts('write', busy, { retries: 1 });
    const { agent, session } = await startSaving(save);
    await session.send('Save');
    return { save, session, ifRefused: 'failed' };
  },
  async 'a reload'(settings) {
    const save = twoAttempts('idempotent', never);
    const session = await reloadDuring(save, settings);
    await session.resume();
    return { save, session, ifRefused: 'failed' };
  },
  async 'Run again'(settings) {
    const save = twoAttempts('write', never);
    const session = await reloadDuring(save, settings);
    await session.respond((await pending(session, 'unknown-outcome')).id, 'run-again');
    await session.resume();
    return { save, session, ifRefused: 'unknown' };
  },
  async 'an answer to the tool’s question'(settings) {
    const save = twoAttempts('write', ({ ask }) => ask('Where?'));
    const { agent, session } = await startSaving(save);
    const ended = session.send('Save');
    const { id } = await pending(session, 'question');
    agent.configure(settings);
    await session.respond(id, 'Here');
    await ended;
    return { save, session, ifRefused: 'unknown' };
  },
};

describe.each(Object.entries(ways))('the attempt after %s', (_, attemptAgain) => {
  test.each([
    ['not_permitted', { userRoles: [] }],
    ['rule_denied', { rules: [{ tool: 'save', action: 'deny' }] }],
  ])('is refused with %s once the call is forbidden', async (code, settings) => {
    const { save, session, ifRefused } = await attemptAgain(settings);
    expect(save.calls).toHaveLength(1);
    expect(callsOf(session)).toMatchObject([{ status: ifRefused, error: { code } }]);
    expect(callsOf(session)[0].error.message).toMatch(/^Not run again: /);
  });

  test('needs no new approval, and is not put to the owner’s checks again', async () => {
    const { save, session } = await attemptAgain({
      rules: [{ tool: 'save', action: 'ask' }],
      checks: [() => [{ message: 'Closed.' }]],
    });
    expect([save.calls.length, callsOf(session)[0].status]).toEqual([2, 'succeeded']);
  });
});
