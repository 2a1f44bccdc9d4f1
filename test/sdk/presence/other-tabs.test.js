import { describe, expect, test, vi } from 'vitest';
import { call, deferred, pause, pending, start, tool, when } from '../support.js';

const patient = { recovery: { takeoverMs: 60_000 } };
const pay = () => tool('pay', 'write', undefined, { needsApproval: true });

/** A second tab that has read the first tab's session, but gets the records only when `meanwhile` is done. */
async function openSlowly({ session, journal, openTab }, open, meanwhile) {
  const [isRead, mayGoOn] = [deferred(), deferred()];
  const read = async (scope, id, from) => {
    const records = await journal.read(scope, id, from);
    if (id === session.id) await (isRead.resolve() ?? mayGoOn.promise);
    return records;
  };
  const { agent } = await openTab({ journal: { ...journal, read, list: async () => [] } });
  const opening = open(agent, session.id);
  await isRead.promise;
  await meanwhile();
  // The first tab's notices arrive.
  await pause(200);
  mayGoOn.resolve();
  return opening;
}

describe.each([
  ['session(id)', (agent, id) => agent.session(id), 'no_such_session'],
  ['newSession({ id })', (agent, id) => agent.newSession({ id }), []],
])('while %s reads a session in a second tab', (_, open, whenGone) => {
  test('an approval that the first tab asks for is shown there, and can be given', async () => {
    const first = await start([call('pay'), 'Paid.'], { tools: [pay()], ...patient });
    const second = await openSlowly(first, open, () => {
      first.session.send('Pay');
      return pending(first.session);
    });
    await expect.poll(() => second.state.pending).toEqual(first.session.state.pending);
    await second.approve(second.state.pending[0].id);
    await when(second, ({ runs }) => runs[0].text === 'Paid.');
  });

  test.each([
    ['deleting it', ({ agent, session }) => agent.deleteSession(session.id)],
    ['signing out', ({ agent }) => agent.signOut()],
  ])('%s in the first tab leaves nothing of it on show', async (_, remove) => {
    const first = await start(['Hi.'], { user: 'leaving' });
    await first.session.send('Private');
    const opening = openSlowly(first, open, () => remove(first));
    expect(
      await opening.then(
        ({ state }) => state.runs,
        ({ code }) => code,
      ),
    ).toEqual(whenGone);
  });
});

test('a tab hears that another has ended a wait which it began itself', async () => {
  const first = await start(['Hi.', call('pay'), 'Paid.'], { tools: [pay()], ...patient });
  const second = await first.openTab();
  const heard = vi.fn();
  first.agent.on('sessions-change', heard);
  await second.session.send('Hello');
  await expect.poll(() => heard, { timeout: 10_000 }).toHaveBeenCalled();

  first.session.send('Pay');
  const { id } = await pending(second.session);
  heard.mockClear();
  await second.session.approve(id);
  await expect.poll(() => heard, { timeout: 10_000 }).toHaveBeenCalled();
});
