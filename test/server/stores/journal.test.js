import { checkJournal } from 'agent-chat/testing';
import { expect, test } from 'vitest';
import { collect, newDatabase, page, refused, start, stored } from '../harness.js';

const ada = { user: 'ada', tenant: 'north' };

test('the routes make a journal that keeps the contract', async () => {
  const client = (await start()).as(ada);
  await expect(
    checkJournal({
      read: async (scope, id, from) => (await client.read(id, { scope, from })).records,
      append: async (scope, info, position, records) =>
        (await client.append(info.id, position, records, { scope, info })).appended,
      list: (scope) => client.list({ scope }),
      delete: (scope, id) => client.delete(id, { scope }),
    }),
  ).resolves.toBeUndefined();
});

test('records come back as the same JSON', async () => {
  const client = (await start()).as(ada);
  const json = String.raw`[{"z":1,"a":{"__proto__":[],"y":null}},"\u0000 \ud83d \udc00 😀 \n \\n ?",1e+21,0.1,[],"",null]`;
  await client.append('a', 0, JSON.parse(json));
  const response = await client.post('journal/read', { scope: 'shop', session: 'a', from: 0 });
  expect(await response.text()).toBe(`{"records":${json},"hasMore":false}`);
});

test('names with any characters, at their longest, are kept and kept apart', async () => {
  const server = await start();
  const names = ['\u0000', '\u0001', '\ud800', '\ud801', '\ufffd', "'", '%', '\u00e9'].map((one) =>
    one.repeat(256),
  );
  for (const name of names) {
    const scope = name.repeat(4);
    const client = server.as({ user: name, tenant: name });
    const tail = await client.tail({ scope });
    expect(
      await client.append(name, 0, [name], { scope, id: name, sender: name, info: { title: name } }),
    ).toEqual(stored);
    expect(await tail.next()).toEqual({ type: 'appended', session: name, sender: name });
    expect(await client.list({ scope })).toEqual([{ id: name, title: name }]);
    expect(await client.read(name, { scope })).toEqual(page(name));
    const staff = server.as({ user: 'staff', tenant: name, role: 'support' });
    expect((await staff.call('support/list', {})).conversations).toMatchObject([
      { user: name, scope, session: name, title: name },
    ]);
    expect(await server.as(ada).append(name, 0, [1])).toEqual(stored);
  }
});

test('of appends that race through two servers, exactly one wins each position', async () => {
  const database = await newDatabase();
  const clients = (await Promise.all([start({ database }), start({ database })])).map((server) =>
    server.as(ada),
  );
  const winners = [];
  for (let position = 0; position < 10; position += 2) {
    const results = await Promise.all(
      [0, 1, 2, 3, 4, 5].map((n) => clients[n % 2].append('a', position, [n, n])),
    );
    expect(results.map(({ appended }) => appended).sort()).toEqual([false, false, false, false, false, true]);
    const winner = results.findIndex(({ appended }) => appended);
    winners.push(winner, winner);
  }
  expect(await clients[0].read('a')).toEqual(page(...winners));
});

test('an append retried with its id succeeds, and changes nothing', async () => {
  const client = (await start()).as(ada);
  const first = () => client.append('a', 0, [1, 2], { id: 'first' });
  expect(await Promise.all([first(), first()])).toEqual([stored, stored]);
  await client.append('a', 2, [3], { info: { title: 'Later' } });
  expect(await first()).toEqual(stored);
  expect(await client.append('a', 1, [2], { id: 'first' })).toEqual(refused);
  expect(await client.append('a', 0, [1, 2], { id: 'other' })).toEqual(refused);
  expect([await client.read('a'), await client.list()]).toEqual([
    page(1, 2, 3),
    [{ id: 'a', title: 'Later' }],
  ]);
});

test('no late append revives a deleted session, and its id can be used anew', async () => {
  const client = (await start()).as(ada);
  await client.append('a', 0, [1], { id: 'first' });
  await client.delete('a');
  expect(await client.append('a', 0, [1], { id: 'first' })).toEqual(refused);
  expect(await client.append('a', 1, [2])).toEqual(refused);
  expect(await client.append('a', 1, [])).toEqual(refused);
  expect(await client.list()).toEqual([]);
  expect(await client.append('a', 0, [3])).toEqual(stored);
  expect(await client.read('a')).toEqual(page(3));
});

test('an append of no records only updates the info', async () => {
  const client = (await start()).as(ada);
  await client.append('a', 0, [1]);
  expect(await client.append('a', 0, [], { info: { title: 'Stale' } })).toEqual(refused);
  expect(await client.append('a', 1, [], { info: { idle: true } })).toEqual(stored);
  expect([await client.read('a'), await client.list()]).toEqual([
    page(1),
    [{ id: 'a', title: 'Hello', idle: true }],
  ]);
  expect(await client.append('a', 1, [2])).toEqual(stored);
});

test('reads are paged by bytes, from any position, and a large record has a page of its own', async () => {
  const client = (await start()).as(ada);
  const records = Array.from({ length: 60 }, (_, n) => `${n}`.padEnd(n === 30 ? 3_000_000 : 100_000, '.'));
  await client.append('a', 0, records.slice(0, 45));
  await client.append('a', 45, records.slice(45));
  const pages = [await client.read('a', { from: 1 })];
  const read = () => pages.flatMap((one) => one.records);
  while (pages.at(-1).hasMore) pages.push(await client.read('a', { from: 1 + read().length }));
  expect(read().join()).toBe(records.slice(1).join());
  expect(pages.map((one) => one.records.length)).toEqual([19, 10, 1, 20, 9]);
  expect(await client.read('a', { from: 61 })).toEqual(page());
});

test('what was stored is there after a restart', async () => {
  const database = await newDatabase();
  const before = await start({ database });
  await before.as(ada).append('a', 0, [1], { id: 'first' });
  await before.close();
  const client = (await start({ database })).as(ada);
  expect(await client.append('a', 0, [1], { id: 'first' })).toEqual(stored);
  expect(await client.read('a')).toEqual(page(1));
});

test("tails hear their scope's appends, signals and deletions, also through another server", async () => {
  const database = await newDatabase();
  const [near, far] = (await Promise.all([start({ database }), start({ database })])).map((server) =>
    server.as(ada),
  );
  const tails = [await near.tail(), await far.tail()];
  const message = '\u0000'.repeat(341);
  await near.append('elsewhere', 0, [1], { scope: 'shop2' });
  await near.append('a', 0, [1], { sender: 'phone', id: 'first' });
  await near.append('a', 0, [1], { sender: 'phone', id: 'first' });
  await near.append('a', 0, [2]);
  await near.signal(message, { sender: 'phone' });
  await near.delete('unknown');
  await near.delete('a');
  for (const { first, next } of tails) {
    expect([first, await next(), await next(), await next()]).toEqual([
      { type: 'ready' },
      { type: 'appended', session: 'a', sender: 'phone' },
      { type: 'signal', message, sender: 'phone' },
      { type: 'deleted', session: 'a' },
    ]);
  }
});

test.each([
  ['another user', { user: 'bo', tenant: 'north' }],
  ['the same name in another tenant', { user: 'ada', tenant: 'south' }],
  ['the same name with no tenant', { user: 'ada' }],
  ['names that join to the same text', { user: 'hada', tenant: 'nort' }],
  ["another tenant's staff", { user: 'ada', tenant: 'south', role: 'support' }],
  ['staff with no tenant', { user: 'ada', role: 'support' }],
])('%s, who knows the id, reaches nothing on any route', async (_, caller) => {
  const server = await start();
  const [owner, other] = [server.as(ada), server.as(caller)];
  const [ownTail, otherTail] = [await owner.tail(), await other.tail(ada)];
  await owner.append('a', 0, ['secret'], { id: 'first' });
  await owner.signal('secret');

  expect(await other.call('journal/identity', {})).not.toEqual(await owner.call('journal/identity', {}));
  expect([await other.list(ada), await other.read('a', ada)]).toEqual([[], page()]);
  const notStaff = { status: 403, code: 'not_staff' };
  for (const filter of [{}, ada])
    expect(await other.call('support/list', filter)).toEqual(caller.role ? { conversations: [] } : notStaff);
  expect(await other.call('support/read', { ...ada, scope: 'shop', session: 'a', from: 0 })).toEqual(
    caller.role ? page() : notStaff,
  );
  expect(await other.append('a', 1, ['forged'], ada)).toEqual(refused);
  await other.delete('a', ada);
  await other.signal('own', ada);
  expect(await other.append('a', 0, ['own'], { ...ada, id: 'first' })).toEqual(stored);
  expect(await other.read('a')).toEqual(page('own'));
  const names = { user: caller.user, tenant: caller.tenant };
  expect(await collect(server.exportUser(names))).toMatchObject([{ records: ['own'] }]);
  await server.deleteUser(names);

  expect(await otherTail.next()).toEqual({ type: 'signal', message: 'own' });
  await owner.signal('end');
  expect([await ownTail.next(), await ownTail.next(), await ownTail.next()]).toEqual([
    { type: 'appended', session: 'a' },
    { type: 'signal', message: 'secret' },
    { type: 'signal', message: 'end' },
  ]);
  expect([await owner.read('a'), await owner.list()]).toEqual([
    page('secret'),
    [{ id: 'a', title: 'Hello' }],
  ]);
});
