import { memoryJournal } from 'agent-chat';
import { checkJournal } from 'agent-chat/testing';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { call, deferred, never, pause, pending, start, tool, when } from '../support.js';

afterEach(() => vi.useRealTimers());

const titles = async (agent) => (await agent.sessions()).map(({ title }) => title);

test('sessions are listed latest first, and can be opened, renamed and deleted', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { agent, session: first, model, reopen } = await start(() => 'Hi.');
  await first.send('  First\nquestion ');
  vi.advanceTimersByTime(1);
  const second = await agent.newSession();
  await second.send('Second');
  expect(model.requests[1].messages).toHaveLength(2);
  expect(await titles(agent)).toEqual(['Second', 'First question']);
  expect(await agent.session()).toBe(second);

  await first.rename('Lamps');
  await expect(first.rename(' ')).rejects.toMatchObject({ code: 'invalid_title' });
  await agent.deleteSession(second.id);
  expect(second.state).toMatchObject({ runs: [], notice: { code: 'session_deleted' } });
  expect((await second.send('Hello?')).reason).toBe('session_deleted');

  const later = await reopen();
  expect([await titles(later.agent), later.session.state.title]).toEqual([['Lamps'], 'Lamps']);
  await expect(later.agent.session(second.id)).rejects.toMatchObject({ code: 'no_such_session' });
});

test('a new session is the latest even within the same millisecond', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { agent } = await start([]);
  for (let count = 0; count < 5; count++) {
    const made = await agent.newSession();
    expect(await agent.session()).toBe(made);
  }
});

test('Stop and streamed text belong to their own session', async () => {
  const slow = deferred();
  const { agent, session: first } = await start(({ messages }) =>
    messages[1].content.startsWith('A') ? slow.promise : never(),
  );
  const second = await agent.newSession();
  const [a, b] = [first.send('A'), second.send('B')];
  await second.stop();
  slow.resolve('For A.');
  expect([await a, await b]).toMatchObject([{ text: 'For A.' }, { status: 'stopped', text: '' }]);
});

test('sessions untouched for longer than retentionDays are deleted', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { agent, session, reopen } = await start(() => 'Hi.');
  await session.send('Old');
  vi.advanceTimersByTime(2 * 86_400_000);
  await (await agent.newSession()).send('Recent');
  vi.advanceTimersByTime(6 * 86_400_000);
  expect(await titles((await reopen({ retentionDays: 7 })).agent)).toEqual(['Recent']);
});

describe('users', () => {
  test('see only their own sessions, even by id', async () => {
    const { session, openTab } = await start(() => 'Hi.', { tenant: 'a:b', user: 'c' });
    await session.send('Private');
    for (const other of [{ user: 'd' }, { tenant: 'a' }, { tenant: 'a', user: 'b:c' }, { name: 'another' }]) {
      const { agent } = await openTab(other);
      expect(await titles(agent)).toEqual(['']);
      await expect(agent.session(session.id)).rejects.toMatchObject({ code: 'no_such_session' });
    }
  });

  test("signing out stops runs and wipes one user's data in every tab, and a late result brings none back", async () => {
    const [begun, late] = [deferred(), deferred()];
    const slow = tool('slow', 'write', (_, { signal }) => begun.resolve(signal) ?? late.promise);
    const first = await start(['Hi.', call('slow')], { tools: [slow], user: 'leaving' });
    const staying = await first.openTab({ user: 'staying' });
    await staying.session.send('Mine');
    const running = first.session.send('Go');
    const signal = await begun.promise;

    const other = await first.openTab();
    await other.agent.signOut();
    expect(await running).toMatchObject({ status: 'stopped', reason: 'session_deleted' });
    late.resolve('secret');
    await pause(20);
    expect([signal.aborted, first.session.state.runs]).toEqual([true, []]);
    expect([await titles(other.agent), await titles(staying.agent)]).toEqual([[], ['Mine']]);
  });
});

describe('export and import', () => {
  test('give the same conversation as a new session, from data or from a saved file', async () => {
    const { agent, session } = await start([call('a'), '你好。'], { tools: [tool('a', 'read')] });
    await session.send('Hi');
    const data = await session.export();
    for (const form of [data, `\ufeff${JSON.stringify(data, null, 2).replaceAll('\n', '\r\n')}`]) {
      const copy = await agent.importSession(form);
      expect(copy.id).not.toBe(session.id);
      expect(copy.state).toEqual({ ...session.state, id: copy.id });
    }
  });

  test('an unfinished run waits to be resumed, asks for its own approval, and keeps its keys', async () => {
    const pay = tool('pay', 'write', undefined, { needsApproval: true });
    const { agent, session } = await start([call('pay'), 'Paid.', 'Fine.'], { tools: [pay] });
    const running = session.send('Pay');
    const { id } = await pending(session);
    const data = await session.export();
    await session.approve(id);
    await running;

    const copy = await agent.importSession(data);
    await pause(100);
    expect(copy.state.pending).toMatchObject([{ kind: 'resume', reason: 'imported' }]);
    const resumed = copy.resume();
    const card = await pending(copy);
    expect(pay.calls).toHaveLength(1);
    await copy.approve(card.id);
    expect([(await resumed).status, pay.keys]).toEqual(['completed', [pay.keys[0], pay.keys[0]]]);
  });

  test.each([
    ['{"type":"agent-chat-session","records":[', 'not JSON'],
    [{ messages: [] }, 'not something that session.export() gave'],
    [undefined, 'not JSON'],
    [{ type: 'agent-chat-session', records: [1] }, 'no readable record'],
    [{ type: 'agent-chat-session', records: [{ type: 'format', version: 3, at: 1 }] }, 'format 3'],
    [`{"type":"agent-chat-session","records":${'['.repeat(200)}${']'.repeat(200)}}`, 'nests over'],
  ])('a bad import is refused and stores nothing: case %#', async (data, cause) => {
    const { agent } = await start([]);
    await expect(agent.importSession(data)).rejects.toThrow(cause);
    expect(await agent.sessions()).toHaveLength(1);
  });
});

describe('a second tab', () => {
  const patient = { recovery: { takeoverMs: 2000 } };

  test('mirrors the run, can answer and send, and leaves the tools and events to the driver', async () => {
    const [mine, theirs] = [0, 1].map(() => tool('pay', 'write', undefined, { needsApproval: true }));
    const first = await start([call('pay'), 'Paid.', 'Again.'], { tools: [mine], ...patient });
    const second = await first.openTab({ tools: [theirs] });
    const heard = [];
    second.agent.on('run-end', ({ text }) => heard.push(text));
    const running = first.session.send('Pay');
    const { id } = await pending(second.session);
    const answers = await Promise.all([second.session.approve(id), first.session.approve(id)]);
    await running;
    await second.session.send('More');
    await when(first.session, ({ runs }) => runs[1]?.text);

    expect(answers.sort()).toEqual([false, true]);
    expect([mine.calls.length, theirs.calls.length, heard]).toEqual([1, 0, ['Again.']]);
    expect(first.session.state).toEqual(second.session.state);
  });

  test('takes over only once it has the tools for the next step', async () => {
    const cut = tool('cut', 'read', vi.fn(() => 'ok').mockImplementationOnce(never));
    const first = await start([call('cut'), 'Done.'], { tools: [cut] });
    const second = await first.openTab({ tools: [] });
    first.session.send('Go');
    await expect.poll(() => cut.calls.length).toBe(1);
    first.agent.close();
    expect((await pending(second.session, 'resume')).reason).toBe('orphaned');
    second.agent.registerTool(cut);
    await when(second.session, ({ runs }) => runs[0].status === 'completed');
    expect(cut.calls).toHaveLength(2);
  });
});

describe('the Journal contract', () => {
  test('holds for the memory journal', () => expect(checkJournal(memoryJournal())).resolves.toBeUndefined());

  const checkThenWrite = (sound) => async (scope, info, position, records) => {
    const length = async () => (await sound.read(scope, info.id, 0)).length;
    if ((await length()) !== position) return false;
    while (!(await sound.append(scope, info, await length(), records)));
    return true;
  };
  test.each([
    ['racing appends', (sound) => ({ append: checkThenWrite(sound) })],
    ['a read starts at its position', (sound) => ({ read: (scope, id) => sound.read(scope, id, 0) })],
    ['a deleted session is gone', () => ({ delete: async () => {} })],
  ])('catches a store that breaks "%s"', async (rule, fault) => {
    const sound = memoryJournal();
    await expect(checkJournal({ ...sound, ...fault(sound) })).rejects.toThrow(rule);
  });
});

test('a session can be renamed without its unfinished run resuming', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { agent, session, model, reopen } = await start(never);
  session.send('Lamps');
  await vi.waitFor(() => expect(model.requests).toHaveLength(1));
  vi.advanceTimersByTime(1000);
  await agent.newSession();
  const later = await reopen();
  await later.agent.renameSession(session.id, ' Desk lamps ');
  await pause(50);
  expect(await titles(later.agent)).toContain('Desk lamps');
  expect(model.requests).toHaveLength(1);
  await later.agent.session(session.id);
  await vi.waitFor(() => expect(model.requests).toHaveLength(2));
  await expect(later.agent.renameSession(session.id, '')).rejects.toMatchObject({ code: 'invalid_title' });
  await expect(later.agent.renameSession('gone', 'Name')).rejects.toMatchObject({ code: 'no_such_session' });
});
