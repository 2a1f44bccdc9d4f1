import { expect, test } from 'vitest';
import { newDatabase, page, start, stored } from '../harness.js';

const ada = { user: 'ada' };
const full = (code) => ({ status: 413, code });
/** Records that count for this many bytes, with the quotes and the 100 of their append. */
const weighing = (bytes) => ['x'.repeat(bytes - 102)];

test('a record is measured in bytes, and one that is too large refuses its whole append', async () => {
  const client = (await start({ limits: { recordBytes: 11 } })).as(ada);
  expect(await client.append('a', 0, [1, '你好吗!'])).toEqual(full('record_too_large'));
  expect(await client.list()).toEqual([]);
  expect(await client.append('a', 0, [1, '你好吗'])).toEqual(stored);
});

test('a full session takes no more records, but a retry and new info still succeed', async () => {
  const client = (await start({ limits: { sessionBytes: 1000 } })).as(ada);
  await client.append('a', 0, weighing(600));
  expect(await client.append('a', 1, weighing(401))).toEqual(full('session_full'));
  expect(await client.append('a', 1, weighing(400), { id: 'last' })).toEqual(stored);
  expect(await client.append('a', 2, [1])).toEqual(full('session_full'));
  expect(await client.append('a', 1, weighing(400), { id: 'last' })).toEqual(stored);
  expect(await client.append('a', 2, [], { info: { title: 'Full' } })).toEqual(stored);
  expect(await client.append('b', 0, [1])).toEqual(stored);
});

test.each([{ userBytes: 1000 }, { sessionsPerUser: 4 }])(
  '%o holds when two servers race, across scopes, and deleting frees the room',
  async (limits) => {
    const database = await newDatabase();
    const servers = await Promise.all([start({ database, limits }), start({ database, limits })]);
    const scopes = Array.from({ length: 12 }, (_, n) => `scope ${n}`);
    const client = (n) => servers[n % 2].as(ada);
    for (let round = 0; round < 2; round++) {
      const results = await Promise.all(
        scopes.map((scope, n) => client(n).append('a', 0, weighing(250), { scope })),
      );
      expect(results.filter(({ appended }) => !appended)).toEqual(Array(8).fill(full('user_storage_full')));
      expect(await servers[0].as({ user: 'bo' }).append(`${round}`, 0, weighing(250))).toEqual(stored);
      await Promise.all(scopes.flatMap((scope) => [0, 1].map((n) => client(n).delete('a', { scope }))));
    }
  },
);

test('a user over a limit that was lowered can still read and delete', async () => {
  const database = await newDatabase();
  await (await start({ database })).as(ada).append('a', 0, weighing(5000));
  const client = (await start({ database, limits: { recordBytes: 200, userBytes: 200 } })).as(ada);
  expect(await client.read('a')).toEqual(page(...weighing(5000)));
  expect(await client.append('b', 0, [1])).toEqual(full('user_storage_full'));
  await client.delete('a');
  expect(await client.append('b', 0, [1])).toEqual(stored);
});
