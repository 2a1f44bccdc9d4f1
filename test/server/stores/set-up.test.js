import { expect, test } from 'vitest';
import { newDatabase, page, runSql, serve, start, stored } from '../harness.js';

const ada = { user: 'ada' };
const unavailable = { status: 503, code: 'store_unavailable' };

test('servers that start together on an empty database all work, without waiting for `ready`', async () => {
  const database = await newDatabase();
  const servers = [0, 1, 2, 3].map(() => serve({ database }));
  const results = await Promise.all(servers.map((server, n) => server.as(ada).append(`s${n}`, 0, [n])));
  expect(results).toEqual(Array(4).fill(stored));
  expect(servers.flatMap(({ warnings }) => warnings)).toEqual([]);
});

test("a newer version's database is refused, and opens once that is mended", async () => {
  const database = await newDatabase();
  const first = await start({ database });
  await first.as(ada).append('a', 0, [1]);
  await first.close();
  await runSql(database, 'insert into agent_chat_migrations values (99)');

  const server = serve({ database });
  const cause = expect.stringMatching(/has version 99 .* Upgrade agent-chat/);
  await expect(server.ready()).rejects.toMatchObject({ message: cause });
  expect(await server.as(ada).append('a', 1, [2])).toEqual(unavailable);
  expect(server.warnings).toEqual([{ code: 'store_unavailable', cause }]);
  await runSql(database, 'delete from agent_chat_migrations where version = 99');
  await expect.poll(() => server.as(ada).read('a'), { timeout: 10_000 }).toEqual(page(1));
});

test('an append that fails part of the way leaves nothing behind', async () => {
  const database = await newDatabase();
  const client = (await start({ database, limits: { sessionsPerUser: 1 } })).as(ada);
  // The second row of the append breaks this index.
  await runSql(database, 'create unique index one_row on agent_chat_chunks (session_id)');
  expect(await client.append('a', 0, [1, 'x'.repeat(300_000)])).toEqual(unavailable);
  expect([await client.list(), await client.read('a')]).toEqual([[], page()]);
  expect(await client.append('b', 0, [1])).toEqual(stored);
});
