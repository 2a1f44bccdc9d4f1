import { createAgent, memoryJournal } from 'agent-chat';
import { httpJournal } from 'agent-chat/sync';
import { checkJournal, scriptedModel } from 'agent-chat/testing';
import { describe, expect, test } from 'vitest';
import { called, deferred, never, pause, pending, plan, tool, when } from '../support.js';
import { openNetwork, url } from './network.js';

const titles = async ({ agent }) => (await agent.sessions()).map(({ title }) => title).filter(Boolean);
const say = async ({ agent }, text) => (await agent.session()).send(text);
const ended = (session) => when(session, ({ runs }) => runs.at(-1)?.status === 'completed');

describe('httpJournal', () => {
  const journal = () => httpJournal({ url, headers: { 'x-user': 'alice' } });
  const info = { id: 'a', title: 'A', createdAt: 1, updatedAt: 1 };

  test('passes checkJournal', async () => {
    openNetwork();
    await expect(checkJournal(journal())).resolves.toBeUndefined();
  });

  test('reads back a session of many pages, and half of a surrogate pair, as they were', async () => {
    openNetwork();
    const records = Array.from({ length: 12 }, (_, n) => ({ text: `${n}\ud83d`.padEnd(1_000_000) }));
    await journal().append('scope', info, 0, records);
    expect(await journal().read('scope', 'a', 1)).toEqual(records.slice(1));
  });

  test('takes an append whose answer was lost for a success, and stores it once', async () => {
    const device = openNetwork().device();
    device.line = async (_, deliver) => {
      device.plugIn();
      await deliver();
      throw new TypeError('fetch failed');
    };
    const own = httpJournal({ url, headers: { 'x-user': 'alice', 'x-device': '0' } });
    expect(await own.append('scope', info, 0, [{ n: 1 }])).toBe(true);
    expect([device.line, await own.read('scope', 'a', 0)]).toEqual([undefined, [{ n: 1 }]]);
  });

  test.each([
    [200, '<!doctype html>', 'storage_failed', /mounted there/],
    [200, '{"ok":true}', 'storage_failed', /mounted there/],
    [404, 'Not found', 'storage_failed', /HTTP 404/],
    [413, '<h1>Too large</h1>', 'record_too_large', /client_max_body_size/],
    [502, 'Bad gateway', 'sync_unreachable', /HTTP 502/],
  ])('names the cause when something else answers %i', async (status, body, code, message) => {
    const device = openNetwork().device();
    device.line = () => new Response(body, { status });
    await expect(device.agent.sessions()).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });

  test('needs an address, and is not given beside sync', () => {
    expect(() => httpJournal({})).toThrow(/url must be/);
    const options = { model: scriptedModel([]), sync: url, journal: memoryJournal() };
    expect(() => createAgent(options)).toThrow(/sync or journal/);
  });
});

describe('what follows the user', () => {
  test('history does, apart by user and by the agent’s name', async () => {
    const { device } = openNetwork();
    await say(device(['Hello.']), 'From the desk');
    expect(await titles(device())).toEqual(['From the desk']);
    expect((await device().agent.session()).state.runs[0].text).toBe('Hello.');
    expect(await titles(device([], { user: 'bob' }))).toEqual([]);
    expect(await titles(device([], { name: 'other' }))).toEqual([]);
  });

  test('saved tasks do', async () => {
    const { device } = openNetwork();
    const tools = [tool('count', 'read')];
    const first = device([plan('return count({});'), 'Three.'], { tools });
    const { id } = await say(first, 'Count');
    const task = await first.agent.saveTask(await (await first.agent.session()).toTask(id));
    expect(await device([], { tools }).agent.tasks()).toEqual([task]);
  });

  test('an open page hears of a new message, a change of the list and a deletion', async () => {
    const { device } = openNetwork();
    const [first, second] = [device(['Hello.']), device()];
    const session = await first.agent.session();
    const mirror = await second.agent.session();
    await new Promise((resolve) => second.agent.on('sessions-change', resolve));
    const changed = new Promise((resolve) => second.agent.on('sessions-change', resolve));
    await session.send('Hi');
    await Promise.all([ended(mirror), changed]);
    expect(mirror.state).toEqual(session.state);
    await first.agent.deleteSession(session.id);
    await when(mirror, ({ notice }) => notice?.code === 'session_deleted');
  });

  test('neither signing out nor retentionDays deletes on the server', async () => {
    const { device, stored } = openNetwork();
    const first = device(['Hello.']);
    const session = await first.agent.session();
    await session.send('Keep this');
    const before = await stored();
    await first.agent.signOut();
    expect(session.state.runs).toEqual([]);
    await pause(5);
    expect(await titles(device([], { retentionDays: 1e-9 }))).toEqual(['Keep this']);
    expect(await stored()).toEqual(before);
  });

  test('signing out does not open them again with credentials that the page is about to drop', async () => {
    const first = openNetwork().device(['Hello.']);
    await say(first, 'Private');
    const changed = new Promise((resolve) => first.agent.on('user-change', resolve));
    const reopened = changed.then(() => first.agent.session());
    await first.agent.signOut();
    await pause(100);
    first.user = '';
    await expect(reopened).rejects.toMatchObject({ code: 'unauthorized' });
  });

  test('when the credentials turn into another user’s, nothing is shown to them or stored for them', async () => {
    const { device, stored } = openNetwork();
    const payment = deferred();
    const [pay, mail] = [tool('pay', 'write', () => payment.promise), tool('mail', 'write')];
    const first = device([plan('await pay({});', 'await mail({});'), 'Done.'], { tools: [pay, mail] });
    const session = await first.agent.session();
    session.send('Pay');
    await called(pay);
    first.user = 'bob';
    payment.resolve('paid');
    await when(session, ({ notice }) => notice?.code === 'user_changed');
    expect([session.state.runs, mail.calls, await titles(first), await stored('bob')]).toEqual([
      [],
      [],
      [],
      [],
    ]);

    // The outcome has waited on the device for its owner.
    first.user = 'alice';
    await expect(first.agent.sessions()).rejects.toMatchObject({ code: 'user_changed' });
    await ended(await first.agent.session());
    expect([pay.calls.length, mail.calls.length]).toEqual([1, 1]);
  });
});

describe('a run on another device', () => {
  const script = [plan('await pay({});', 'await mail({});'), 'Done.'];

  test('is approved from here, and is left to its device for as long as that answers', async () => {
    const { device } = openNetwork();
    const payment = deferred();
    const tools = () => [
      tool('pay', 'write', () => payment.promise, { needsApproval: true }),
      tool('mail', 'write'),
    ];
    const [own, other] = [tools(), tools()];
    const session = await device(script, { tools: own }).agent.session();
    const second = device([], { tools: other });
    let pings = 0;
    second.line = (route, deliver) => {
      if (route === 'signal') pings++;
      return deliver();
    };
    const mirror = await second.agent.session();
    session.send('Pay');
    await mirror.approve((await pending(mirror)).id);
    await called(own[0]);
    const before = pings;
    await expect.poll(() => pings - before, { timeout: 10_000 }).toBeGreaterThan(6);
    payment.resolve('paid');
    await ended(mirror);
    expect([...own, ...other].map(({ calls }) => calls.length)).toEqual([1, 1, 0, 0]);
    expect((await mirror.export()).records.filter(({ type }) => type === 'run-claimed')).toEqual([]);
  });

  test('is taken over once it is silent, but "not done" is not believed, and its late outcome counts', async () => {
    const { device } = openNetwork();
    const payment = deferred();
    const reconcile = () => ({ status: 'not-done' });
    const tools = () => [tool('pay', 'write', () => payment.promise, { reconcile }), tool('mail', 'write')];
    const [own, other] = [tools(), tools()];
    const first = device(script, { tools: own });
    (await first.agent.session()).send('Pay');
    await called(own[0]);
    first.unplug();
    const mirror = await device(['Done.'], { tools: other }).agent.session();
    await pending(mirror, 'unknown-outcome');
    payment.resolve('paid');
    first.plugIn();
    await ended(mirror);
    expect([...own, ...other].map(({ calls }) => calls.length)).toEqual([1, 0, 0, 1]);
  });

  test('is not taken over by a device that is itself cut off', async () => {
    const { device, stored } = openNetwork();
    const pay = tool('pay', 'write', never);
    (await device(script, { tools: [pay, tool('mail', 'write')] }).agent.session()).send('Pay');
    await called(pay);
    const second = device([], { tools: [tool('pay', 'write'), tool('mail', 'write')] });
    const mirror = await second.agent.session();
    second.unplug();
    await when(mirror, ({ notice }) => notice?.code === 'sync_unreachable');
    await pause(500);
    second.plugIn();
    await when(mirror, ({ notice }) => !notice);
    await pause(500);
    expect((await stored())[0]).not.toContain('run-claimed');
  });
});
