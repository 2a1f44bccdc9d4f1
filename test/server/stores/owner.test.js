import { createAgent, memoryJournal } from 'agent-chat';
import { scriptedModel } from 'agent-chat/testing';
import { expect, onTestFinished, test } from 'vitest';
import { collect, newDatabase, page, start, stored } from '../harness.js';

const ada = { user: 'ada', tenant: 'north' };

test('an export has every scope and every record, and an agent imports it', async () => {
  const newAgent = () => {
    const agent = createAgent({ model: scriptedModel(['It ships today.']), journal: memoryJournal() });
    onTestFinished(() => agent.close());
    return agent;
  };
  const session = await newAgent().session();
  await session.send('Where is my order?');
  const { records } = await session.export();
  const long = Array.from({ length: 5 }, (_, n) => `${n}`.repeat(600_000));
  const server = await start();
  await server.as(ada).append('a', 0, records);
  await server.as(ada).append('b', 0, long, { scope: 'other', info: { title: '' } });

  const exported = await collect(server.exportUser(ada));
  expect(exported).toEqual([
    { type: 'agent-chat-session', scope: 'shop', info: { id: 'a', title: 'Hello' }, records },
    { type: 'agent-chat-session', scope: 'other', info: { id: 'b', title: '' }, records: long },
  ]);
  const imported = await newAgent().importSession(exported[0]);
  expect(imported.state.runs).toMatchObject([{ input: 'Where is my order?', text: 'It ships today.' }]);
});

test('an export reads each session only when it is asked for', async () => {
  const server = await start();
  for (const id of ['a', 'b', 'c']) await server.as(ada).append(id, 0, [id]);
  const seen = [];
  for await (const { records } of server.exportUser(ada)) {
    seen.push(...records);
    await server.as(ada).delete('b');
  }
  expect(seen).toEqual(['a', 'c']);
});

test("deleting a user empties every scope, tells other servers' tails, and frees the room", async () => {
  const options = { database: await newDatabase(), limits: { sessionsPerUser: 60 } };
  const [server, other] = await Promise.all([start(options), start(options)]);
  const client = other.as({ user: 7 });
  for (let n = 0; n < 59; n++) await client.append(`s${n}`, 0, [n], { scope: 'other' });
  const tail = await client.tail();
  await client.append('a', 0, [1]);
  await tail.next();
  await server.deleteUser({ user: 7 });
  expect(await tail.next()).toEqual({ type: 'deleted', session: 'a' });
  expect([await client.read('a'), await collect(server.exportUser({ user: '7' }))]).toEqual([page(), []]);
  expect(await client.append('b', 0, [1])).toEqual(stored);
});

test('closing ends the tails, and refuses what comes later', async () => {
  const server = await start();
  const tail = await server.as(ada).tail();
  await server.close();
  expect(await tail.next()).toBeUndefined();
  expect(await server.as(ada).read('a')).toEqual({ status: 503, code: 'shutting_down' });
  await expect(server.deleteUser(ada)).rejects.toThrow('shutting down');
});
