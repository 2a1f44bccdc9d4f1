import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSessionServer } from 'agent-chat/server';
import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { auth, collect, newFolder, page, refused, runSql, serve, start, stored } from './harness.js';

const ada = { user: 'ada', tenant: 'north' };
const newFile = () => join(newFolder(), 'sessions.db');

test('with `auth` alone, the files are in the working folder, for their owner only', async () => {
  const folder = newFolder();
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(folder);
  const server = createSessionServer({ auth });
  onTestFinished(() => server.close());
  await server.ready().finally(() => cwd.mockRestore());
  const modes = readdirSync(folder).map((name) => [name, statSync(join(folder, name)).mode & 0o777]);
  expect(modes).toEqual(['', '-shm', '-wal'].map((end) => [`agent-chat-sessions.db${end}`, 0o600]));
});

test('a database of version 1 opens whole, and goes on', async () => {
  const database = newFile();
  await runSql(database, readFileSync(new URL('version-1.sql', import.meta.url), 'utf8'));
  const server = await start({ database, limits: { sessionsPerUser: 2 } });
  const client = server.as(ada);
  expect(await client.read('a')).toEqual(page({ z: 1, a: '你好 \u0000 \ud83d' }, 2, 3));
  expect(await server.as({ user: 'ada' }).read('a')).toEqual(page('no tenant'));
  expect((await client.list()).map(({ id }) => id).sort()).toEqual(['a', 'task-1']);
  expect(await collect(server.exportUser(ada))).toHaveLength(2);
  const filter = { status: 'failed', rating: 'down', isReported: true };
  expect(await server.as({ ...ada, role: 'support' }).call('support/list', filter)).toMatchObject({
    conversations: [{ user: 'ada', scope: 'shop', session: 'a', title: 'Hello', ...filter }],
  });
  expect(await client.append('a', 2, [3], { id: 'second' })).toEqual(stored);
  expect(await client.append('gone', 0, [1], { id: 'gone' })).toEqual(refused);
  expect(await client.append('b', 0, [1])).toMatchObject({ code: 'user_storage_full' });
  expect(await client.append('a', 3, [4])).toEqual(stored);
});

test("nothing of a deleted user's stays in the files, also where rows had moved between pages", async () => {
  const folder = newFolder();
  const server = await start({ database: join(folder, 'sessions.db') });
  const users = ['first-user', 'second-user', 'third-user', 'fourth-user'];
  const sizes = fc.sample(fc.noBias(fc.integer({ min: 1, max: 60 })), { seed: 1, numRuns: 240 });
  for (const [n, size] of sizes.entries()) {
    const user = users[size % 4];
    await server.as({ user }).append(`${user} ${n}`, 0, [user.repeat(size)], { info: { title: user } });
  }
  const isInFiles = (text) =>
    readdirSync(folder).some((name) => readFileSync(join(folder, name)).includes(text));
  for (const user of users) {
    await server.as({ user }).signal(user);
    expect(isInFiles(user)).toBe(true);
    await server.deleteUser({ user });
    expect(isInFiles(user)).toBe(false);
  }
});

test("an append waits for another connection's lock without blocking the process", async () => {
  const database = newFile();
  const client = (await start({ database })).as(ada);
  const other = new Sqlite(database).exec('begin immediate');
  setTimeout(() => other.close(), 100);
  expect(await client.append('a', 0, [1])).toEqual(stored);
});

test('a file that is no database is named as the cause, and left alone', async () => {
  const database = newFile();
  writeFileSync(database, 'Some notes.');
  await expect(serve({ database }).ready()).rejects.toThrow('file is not a database');
  expect(readFileSync(database, 'utf8')).toBe('Some notes.');
});

test.each([
  ['better-sqlite3', ':memory:'],
  ['pg', 'postgres://127.0.0.1/unused'],
])('without %s the entry loads, and the owner is told at once what to install', async (peer, database) => {
  vi.resetModules();
  vi.doMock(peer, () => Promise.reject(new Error('Cannot find package')));
  onTestFinished(() => vi.doUnmock(peer));
  const entry = await import('agent-chat/server');
  const onWarning = vi.fn();
  const server = entry.createSessionServer({ auth, database, onWarning });
  const cause = expect.stringContaining(`Run: npm install ${peer}`);
  await expect.poll(() => onWarning.mock.calls).toEqual([[{ code: 'store_unavailable', cause }]]);
  await expect(server.ready()).rejects.toMatchObject({ message: cause });
});
