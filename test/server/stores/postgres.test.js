import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { newDatabase, page, serve, start, stored } from '../harness.js';

const ada = { user: 'ada' };
const unavailable = { status: 503, code: 'store_unavailable' };

/** A way to the database that a test can cut (`reset`), or make silent for good on the connections it has (`silent`). */
async function relayTo(database) {
  const url = new URL(database);
  const target = { host: url.hostname, port: url.port };
  const sockets = new Set();
  let fault;
  const relay = createServer({ allowHalfOpen: true }, (near) => {
    sockets.add(near.on('error', () => {}));
    if (fault === 'reset') near.destroy();
    if (fault) return;
    const far = connect(target).on('error', () => {});
    sockets.add(far);
    near.pipe(far).pipe(near);
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  const set = (next) => {
    fault = next;
    if (fault) for (const socket of sockets) socket[fault === 'reset' ? 'destroy' : 'unpipe']();
  };
  onTestFinished(() => {
    set('reset');
    relay.close();
  });
  url.host = `127.0.0.1:${relay.address().port}`;
  return { url: url.href, set };
}

describe.runIf(process.env.AGENT_CHAT_TEST_POSTGRES)('PostgreSQL', () => {
  test.each(['reset', 'silent'])(
    '%s connections give 503s, and tails get `ready` afterwards',
    async (fault) => {
      const database = await newDatabase();
      const relay = await relayTo(database);
      const client = (await start({ database: relay.url })).as(ada);
      const other = (await start({ database })).as(ada);
      await client.append('a', 0, [1]);
      const tail = await client.tail({ scope: 'other' });

      relay.set(fault);
      const calls = [client.read('a'), client.list(), client.append('a', 1, ['lost']), client.signal(1)];
      expect(await Promise.all(calls)).toEqual([unavailable, undefined, unavailable, unavailable]);
      expect(await other.append('a', 1, [2])).toEqual(stored);

      relay.set(undefined);
      expect(await tail.next()).toEqual({ type: 'ready' });
      await other.signal('back', { scope: 'other' });
      expect(await tail.next()).toEqual({ type: 'signal', message: 'back' });
      expect(await client.read('a')).toEqual(page(1, 2));
    },
  );

  test('the owner is told when every connection is busy', async () => {
    const database = await newDatabase();
    const server = await start({ database });
    const locker = new pg.Client(database);
    await locker.connect();
    await locker.query('begin; lock table agent_chat_sessions');
    const reads = Array.from({ length: 11 }, (_, user) => server.as({ user }).read('a'));
    expect(await Promise.race(reads).finally(() => locker.end())).toEqual(unavailable);
    expect(server.warnings[0].cause).toBe('All 10 connections to the `database` were busy for 3 s.');
  });

  test('a server closes although its connections are silent', async () => {
    const relay = await relayTo(await newDatabase());
    const server = await start({ database: relay.url });
    relay.set('silent');
    await expect(server.close()).resolves.toBeUndefined();
  });

  test('a server that starts before its database says why, without the password, and then recovers', async () => {
    const relay = await relayTo(await newDatabase());
    relay.set('reset');
    const server = serve({ database: relay.url });
    await expect(server.ready()).rejects.toThrow('The `database` could not be opened');
    expect(JSON.stringify(server.warnings)).not.toContain(new URL(relay.url).password);
    relay.set(undefined);
    await expect.poll(() => server.as(ada).read('a'), { timeout: 10_000 }).toEqual(page());
  });

  test("installations in two schemas do not hear each other's events", async () => {
    const [one, other] = [(await start()).as(ada), (await start()).as(ada)];
    const tail = await one.tail();
    await other.signal('other');
    await one.signal('own');
    expect(await tail.next()).toEqual({ type: 'signal', message: 'own' });
  });
});
