import { expect, onTestFinished, test, vi } from 'vitest';
import { page, start } from '../harness.js';

const helper = { user: 'helper', tenant: 'north', role: 'support' };
const visitor = (user) => ({ user, tenant: 'north' });

function setClock(time) {
  vi.setSystemTime(time);
  onTestFinished(() => vi.useRealTimers());
}

test('every mix of filters lists exactly its matches, the last changed first, page by page', async () => {
  const server = await start();
  const all = [];
  for (let n = 0; n < 110; n++) {
    const user = n % 7 ? 'ada' : 'bo';
    const support = {
      status: ['completed', 'failed', 'completed', undefined, 'completed'][n % 5],
      rating: ['up', 'down', undefined][n % 3],
      isReported: n % 4 === 0,
    };
    // Many share a millisecond, also across the end of a page.
    const updatedAt = 1000 + Math.floor(n / 8);
    setClock(updatedAt);
    await server.as(visitor(user)).append(`s${n}`, 0, [n], { info: { support, updatedAt: -n } });
    all.unshift({ user, scope: 'shop', session: `s${n}`, title: 'Hello', updatedAt, ...support });
  }
  const staff = server.as(helper);
  for (const user of [undefined, 'ada'])
    for (const status of [undefined, 'failed', 'waiting'])
      for (const rating of [undefined, 'down'])
        for (const isReported of [undefined, true, false]) {
          const filter = { user, status, rating, isReported };
          const pages = [await staff.call('support/list', filter)];
          while (pages.at(-1).next)
            pages.push(await staff.call('support/list', { ...filter, after: pages.at(-1).next }));
          const matches = all.filter((entry) =>
            Object.entries(filter).every(([name, value]) => value === undefined || entry[name] === value),
          );
          expect(pages.flatMap(({ conversations }) => conversations)).toEqual(matches);
          expect(pages).toHaveLength(Math.ceil(matches.length / 50) || 1);
        }
});

test('the list follows the latest info, and only new records move a conversation up', async () => {
  const server = await start();
  const client = server.as(visitor('ada'));
  const listed = async (filter) =>
    (await server.as(helper).call('support/list', filter)).conversations.map(({ session }) => session);
  setClock(1);
  await client.append('a', 0, [1], { info: { support: { status: 'running' } } });
  await client.append('b', 0, [1]);
  setClock(2);
  await client.append('a', 1, [2], { info: { support: { status: 'failed' } } });
  setClock(3);
  await client.append('b', 1, [], { info: { support: { status: 'failed' } } });
  expect([await listed({ status: 'running' }), await listed({ status: 'failed' })]).toEqual([[], ['a', 'b']]);
  await client.delete('a');
  expect(await listed({})).toEqual(['b']);
});

test('what a visitor makes up is not indexed, and an entry with no title is hidden from staff', async () => {
  const server = await start();
  const [client, staff] = [server.as(visitor('ada')), server.as(helper)];
  const support = { status: ['failed'], rating: 'up/reported', isReported: 'yes' };
  await client.append('a', 0, [1], { info: { support, user: 'bo' } });
  await client.append('task-1', 0, [2], { info: { title: '' } });
  await client.append('b', 0, [3], { info: { title: { length: 1 }, support: null } });
  expect((await staff.call('support/list', {})).conversations).toEqual([
    {
      user: 'ada',
      scope: 'shop',
      session: 'a',
      title: 'Hello',
      updatedAt: expect.any(Number),
      isReported: false,
    },
  ]);
  const read = (session) => staff.call('support/read', { user: 'ada', scope: 'shop', session, from: 0 });
  expect([await read('a'), await read('task-1')]).toEqual([page(1), page()]);
});

test("staff cannot change or follow a user's conversation", async () => {
  const server = await start();
  const [client, staff] = [server.as(visitor('ada')), server.as(helper)];
  const tail = await staff.tail({ user: 'ada' });
  await client.append('a', 0, [1]);
  expect(await staff.append('a', 1, [2], { user: 'ada' })).toEqual({ appended: false });
  await staff.delete('a', { user: 'ada' });
  await staff.signal('own');
  expect([await client.read('a'), await tail.next()]).toEqual([page(1), { type: 'signal', message: 'own' }]);
});
