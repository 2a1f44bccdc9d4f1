import { memoryJournal } from 'agent-chat';
import { describe, expect, test } from 'vitest';
import { call, callsOf, never, pending, plan, planOf, start, statuses, tool, when } from '../support.js';

/** A journal whose disk fills at the first record that `disk.fillsAt` matches, until `disk.free()`. */
function smallDisk(fillsAt) {
  const sound = memoryJournal();
  const disk = {
    fillsAt,
    isFull: false,
    free: () => Object.assign(disk, { fillsAt: undefined, isFull: false }),
  };
  const append = async (...args) => {
    disk.isFull ||= args[3].some(({ type }) => type === disk.fillsAt);
    if (disk.isFull) throw new DOMException('The quota has been exceeded.', 'QuotaExceededError');
    return sound.append(...args);
  };
  return { disk, journal: { ...sound, append } };
}

describe('when storage is full', () => {
  test.each([
    ['format', 0],
    ['message', 0],
    ['model-started', 0],
    ['model-replied', 0],
    ['script-accepted', 0],
    ['batch-added', 0],
    ['batch-screened', 0],
    ['call-started', 0],
    ['call-ended', 1],
    ['call-closed', 2],
    ['run-ended', 2],
  ])('at %s: it says so, starts no write, loses nothing, and Retry finishes', async (type, writesBefore) => {
    const { disk, journal } = smallDisk(type);
    const write = tool('write', 'write');
    const both = plan('for (const n of [1, 2]) await write({ n });');
    const script = ({ messages }) => (messages.length > 2 ? 'Done.' : both);
    const { session, reopen } = await start(script, { tools: [write], journal });

    expect(await session.send('Go')).toMatchObject({ status: 'failed', reason: 'storage_failed' });
    expect(session.state.notice.message).toContain('quota');
    expect([write.calls.length, session.state.runs[0].input]).toEqual([writesBefore, 'Go']);
    expect((await session.resume()).reason).toBe('storage_failed');

    disk.free();
    expect((await session.resume()).text).toBe('Done.');
    expect([write.calls, session.state.notice]).toEqual([[{ n: 1 }, { n: 2 }], undefined]);
    expect((await reopen()).session.state).toEqual(session.state);
  });

  test('Stop still stops, an approval is not taken, and the export has everything', async () => {
    const { journal } = smallDisk('answered');
    const pay = tool('pay', 'write', undefined, { needsApproval: true });
    const { session } = await start([call('pay')], { tools: [pay], journal });
    const running = session.send('Pay');
    expect(await session.approve((await pending(session)).id)).toBe(false);
    expect([session.state.pending.length, session.state.notice.code]).toEqual([1, 'storage_failed']);
    await session.stop();
    expect([(await running).status, pay.calls]).toEqual(['stopped', []]);
    const elsewhere = await start([]);
    expect((await elsewhere.agent.importSession(await session.export())).state.runs).toEqual(
      session.state.runs,
    );
  });
});

/** A view of a journal in which the records that `change` picks read differently. */
const altered = (journal, change) => ({
  ...journal,
  read: async (...args) => (await journal.read(...args)).map(change),
});

describe('a damaged record', () => {
  test('anywhere in a finished session leaves the rest readable, runs nothing, and the session goes on', async () => {
    const write = tool('write', 'write');
    const script = ({ messages }) =>
      messages.at(-1).content.startsWith('Go') ? plan('await write({});') : 'Fine.';
    const { agent, session } = await start(script, { tools: [write] });
    await session.send('Go');
    await session.send('Thanks');
    const data = await session.export();

    for (const [index, record] of data.records.entries()) {
      const copy = await agent.importSession({
        ...data,
        records: data.records.with(index, { ...record, at: 'garbled' }),
      });
      expect(copy.state.notice.code).toBe('damaged_record');
      expect(copy.state.runs).toHaveLength(2);
      expect(
        copy.state.runs.filter(({ input, text }) => input && text === 'Fine.').length,
      ).toBeGreaterThanOrEqual(1);
      expect((await copy.send('Still there?')).text).toBe('Fine.');
    }
    expect(write.calls).toHaveLength(1);
  });

  test('that was the start of a write ends its run, with the write’s outcome unknown', async () => {
    const pay = tool('pay', 'write', never);
    const first = await start([plan('await pay({});'), call('pay')], { tools: [pay] });
    first.session.send('Pay');
    await expect.poll(() => pay.calls.length).toBe(1);
    const journal = altered(first.journal, (record) => (record.type === 'call-started' ? 'garbage' : record));
    const { session } = await first.reopen({ journal });

    await when(session, ({ runs }) => runs[0].reason === 'damaged_record');
    expect([statuses(session), await session.resume()]).toEqual([['unknown'], undefined]);
    session.send('Pay, I said');
    await pending(session, 'unknown-outcome');
    expect([callsOf(session)[0].status, pay.calls.length]).toEqual(['waiting', 1]);
  });
});

/** The export of a run that made one call, with its first record of this type changed. */
async function importChanged(type, change) {
  const { agent, session } = await start([call('look'), 'Done.'], { tools: [tool('look', 'read')] });
  await session.send('Go');
  const data = await session.export();
  const at = data.records.findIndex((record) => record.type === type);
  const copy = await agent.importSession({
    ...data,
    records: data.records.with(at, change(data.records[at])),
  });
  return { original: session.state, copy: copy.state };
}

const withCall = (fields) => (record) => ({ ...record, calls: [{ ...record.calls[0], ...fields }] });

test.each([
  ['a missing field', 'message', ({ driver, ...record }) => record],
  ['null for an optional field', 'message', (record) => ({ ...record, replaces: null })],
  ['a list for an object', 'message', (record) => ({ ...record, page: [] })],
  ['a wrong item in a list', 'message', (record) => ({ ...record, page: { path: '/', tools: [1] } })],
  ['a type that every object has', 'message', (record) => ({ ...record, type: 'constructor' })],
  ['a status that does not exist', 'call-ended', (record) => ({ ...record, status: 'done' })],
  ['a call of an unknown kind', 'model-replied', withCall({ kind: 'nonsense' })],
  ['a call of a kind that is never stored', 'model-replied', withCall({ kind: 'workflow' })],
  ['a call of a kind that every object has', 'model-replied', withCall({ kind: 'constructor' })],
])('a record with %s is damaged', async (_, type, change) => {
  const { copy } = await importChanged(type, change);
  expect(copy.notice).toEqual({ code: 'damaged_record', message: '1 saved record(s) could not be read.' });
});

test('keys that the format does not have are dropped, at any depth', async () => {
  const extra = { status: 'denied', attempt: 5, result: 'Forged', progress: 'Forged' };
  const { original, copy } = await importChanged('model-replied', withCall(extra));
  expect([copy.notice, copy.runs]).toEqual([undefined, original.runs]);
});

test('a session in a newer format is refused untouched, and a new one can be started', async () => {
  const first = await start(() => 'Hi.');
  await first.session.send('Hi');
  const before = await first.session.export();
  const journal = altered(first.journal, (record) =>
    record.type === 'format' ? { ...record, version: 3 } : record,
  );
  const { agent } = await first.openTab({ journal: { ...journal, list: async () => [] } });
  await expect(agent.session(first.session.id)).rejects.toMatchObject({ code: 'newer_format' });
  expect(await first.session.export()).toEqual(before);
  expect((await (await agent.newSession()).send('Hi')).text).toBe('Hi.');
});

test('illegal transitions of a script in a record change nothing', async () => {
  const tools = [tool('read', 'read'), tool('pay', 'write', undefined, { needsApproval: true })];
  const script = plan('await read({});', 'await pay({});', 'await read({ again: true });');
  const { agent, session } = await start([script], { tools });
  session.send('Go');
  await pending(session);
  const data = await session.export();
  const first = (wanted) => data.records.find(({ type }) => type === wanted);
  const illegal = [
    { ...first('call-ended'), status: 'failed' },
    first('call-started'),
    { ...first('script-accepted'), steps: [] },
  ];
  const copy = await agent.importSession({ ...data, records: [...data.records, ...illegal] });
  expect([statuses(copy), copy.state.notice]).toEqual([['succeeded', 'pending', 'pending'], undefined]);
});

test('a script whose stored steps contradict its source runs nothing, and does not hang', async () => {
  const pay = tool('pay', 'write');
  const script = ({ messages }) => (messages.length > 2 ? 'Done.' : plan('await pay({});'));
  const { agent, session } = await start(script, { tools: [pay] });
  await session.send('Go');
  const data = await session.export();
  const at = data.records.findIndex(({ type }) => type === 'script-accepted');
  const accepted = data.records[at];
  const twice = { ...accepted, steps: [...accepted.steps, ...accepted.steps] };
  const copy = await agent.importSession({ ...data, records: [...data.records.slice(0, at), twice] });
  await copy.resume();
  expect([planOf(copy).scripts[0].error.code, pay.calls.length]).toEqual(['script_diverged', 1]);
});
