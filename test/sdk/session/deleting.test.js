import { afterEach, expect, test, vi } from 'vitest';
import { call, pause, pending, start, tool } from '../support.js';

afterEach(() => vi.useRealTimers());

/** A request is with the approver, in a session that the page, once reloaded, does not open. */
async function leaveWithApprover() {
  const approver = { send: vi.fn(), check() {}, cancel: vi.fn() };
  const pay = tool('pay', 'write', undefined, { needsApproval: 'outside' });
  const first = await start([call('pay')], { tools: [pay], approver });
  first.session.send('Pay');
  const request = await pending(first.session, 'outside-approval');
  await expect.poll(() => approver.send).toHaveBeenCalled();
  await pause(10);
  await first.agent.newSession();
  return { ...first, approver, request };
}

const ids = async (agent) => (await agent.sessions()).map(({ id }) => id);
const unreachable = () => Promise.reject(new TypeError('Failed to fetch'));

test.each(['deleteSession', 'signOut'])(
  '%s withdraws the request of a session that is not open',
  async (method) => {
    const { session, reopen, approver, request } = await leaveWithApprover();
    const { agent } = await reopen();
    await agent[method](session.id);
    expect(approver.cancel.mock.calls).toMatchObject([[{ id: request.id }]]);
    expect(await ids(agent)).not.toContain(session.id);
  },
);

test('a session is not deleted until its cancel is acknowledged, but a sign-out deletes it', async () => {
  const { session, reopen, approver } = await leaveWithApprover();
  const { agent } = await reopen();
  approver.cancel.mockImplementation(unreachable);
  vi.useFakeTimers();
  const refused = expect(agent.deleteSession(session.id)).rejects.toMatchObject({ code: 'cancel_pending' });
  await vi.advanceTimersByTimeAsync(5000);
  await refused;
  expect(await agent.sessions()).toContainEqual(
    expect.objectContaining({ id: session.id, activity: 'cancelling' }),
  );

  await Promise.all([agent.signOut(), vi.advanceTimersByTimeAsync(2000)]);
  expect(await ids(agent)).toEqual([]);
});

test('a cancel that is owed arrives after a reload, though its session is not opened', async () => {
  const { agent, session, reopen, approver } = await leaveWithApprover();
  approver.cancel.mockImplementation(unreachable);
  await session.stop();
  await agent.newSession();
  const cancel = vi.fn();
  const later = await reopen({ approver: { ...approver, cancel } });
  expect(later.session.id).not.toBe(session.id);
  await expect
    .poll(async () => (await later.agent.sessions()).flatMap(({ activity }) => activity ?? []))
    .toEqual([]);
  expect(cancel).toHaveBeenCalledOnce();
});

test('signOut finishes though the agent is closed straight after', async () => {
  const { agent, session, reopen } = await start(['Hi.']);
  await session.send('Private');
  const signedOut = agent.signOut();
  agent.close();
  await signedOut;
  expect(await ids((await reopen()).agent)).not.toContain(session.id);
});
