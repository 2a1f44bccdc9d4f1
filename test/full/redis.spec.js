import { once } from 'node:events';
import { createProxy } from 'agent-chat/proxy';
import { Redis } from 'ioredis';
import { createClient } from 'redis';
import { ask, expect, question, test } from './replicas/fixtures.js';
import { redisPassword } from './replicas/servers.js';

const outages = {
  down: { begin: (stack) => stack.redis.stop(), end: (stack) => stack.restartRedis() },
  frozen: {
    begin: ({ redis }) => redis.child.kill('SIGSTOP'),
    end: ({ redis }) => redis.child.kill('SIGCONT'),
  },
};

async function readiness({ url }) {
  const response = await fetch(`${url}/ready`);
  return [response.status, (await response.json()).status];
}

/** The sum of the counters of one kind that Redis holds for everyone together. */
async function counted({ redis }, kind) {
  const client = new Redis(redis.url);
  const keys = await client.keys(`agent-chat:${kind}:*total*`);
  // Streams are counted by the half minute, and a count that is past is left to expire.
  const isCurrent = (key) =>
    kind !== 'streams' || Number(key.split(':')[2]) >= Math.floor(Date.now() / 30_000);
  const values = await Promise.all(keys.filter(isCurrent).map((key) => client.get(key)));
  client.disconnect();
  return values.reduce((sum, value) => sum + Number(value), 0);
}

for (const [state, outage] of Object.entries(outages)) {
  for (const whenDown of ['refuse', 'count-locally']) {
    test(`with Redis ${state} and "${whenDown}", open streams finish and the proxy recovers`, async ({
      stack,
    }) => {
      const limits = ['--total-concurrent-streams', '2'];
      const replica = await stack.replica(['--redis-when-down', whenDown, ...limits]);
      const underWay = await ask(replica.url);
      await outage.begin(stack);

      const during = [await ask(replica.url), await ask(replica.url), await ask(replica.url)];
      expect(await readiness(replica)).toEqual([whenDown === 'refuse' ? 503 : 200, 'redis_down']);
      expect((await fetch(`${replica.url}/health`)).status).toBe(200);
      stack.provider.finish();
      expect(await Promise.all(during.map(({ ended }) => ended))).toEqual(
        whenDown === 'refuse'
          ? Array(3).fill('limits_unavailable')
          : [undefined, undefined, 'too_many_streams'],
      );
      expect(stack.provider.streams).toHaveLength(whenDown === 'refuse' ? 1 : 3);
      expect([await underWay.ended, underWay.text]).toEqual([undefined, expect.stringContaining('[DONE]')]);

      await outage.end(stack);
      await expect.poll(() => readiness(replica)).toEqual([200, 'ready']);
      const after = await ask(replica.url);
      stack.provider.finish();
      expect([after.status, await after.ended]).toEqual([200, undefined]);
      // A frozen Redis catches up on the first stream. One that was restarted knows only of the last.
      await expect.poll(() => counted(stack, 'tokens')).toBe(state === 'frozen' ? 2000 : 1000);
      expect(await counted(stack, 'streams')).toBe(0);

      replica.child.kill();
      expect(await replica.ended).toMatchObject({ code: 0, errors: '' });
      expect(replica.entries('request').filter(({ countedLocally }) => countedLocally)).toHaveLength(
        whenDown === 'refuse' ? 0 : 3,
      );
      if (state === 'down')
        expect([replica.entries('redis_down').length, replica.entries('redis_back').length]).toEqual([1, 1]);
    });
  }
}

test('a stream that outlives what Redis knew leaves no credit behind', async ({ stack }) => {
  const replica = await stack.replica(['--total-concurrent-streams', '2']);
  const reply = await ask(replica.url);
  await stack.redis.stop();
  await stack.restartRedis();
  await replica.logged('redis_back');
  stack.provider.finish();
  await reply.ended;
  expect([await counted(stack, 'tokens'), await counted(stack, 'streams')]).toEqual([0, 0]);
});

test('a frozen Redis does not hold up a shutdown', async ({ stack }) => {
  const replica = await stack.replica(['--shutdown-grace-ms', '0']);
  const reply = await ask(replica.url);
  stack.redis.child.kill('SIGSTOP');
  replica.child.kill();
  expect([await reply.ended, (await replica.ended).code]).toEqual(['shutting_down', 0]);
});

test('a wrong password or a stopped Redis is named at the start, without the password', async ({ stack }) => {
  const wrong = await stack.command([], { AGENT_CHAT_REDIS_URL: stack.redis.url.replace('@', '2@') }).ended;
  await stack.redis.stop();
  const stopped = await stack.command().ended;
  expect([wrong, stopped]).toMatchObject([
    { code: 1, errors: expect.stringContaining('(WRONGPASS)') },
    { code: 1, errors: expect.stringContaining('(ECONNREFUSED)') },
  ]);
  expect(JSON.stringify([wrong, stopped])).not.toContain(redisPassword);
});

test('proxies with an ioredis and a redis client share a budget, and both ride out a restart', async ({
  stack,
}) => {
  const clients = [new Redis(stack.redis.url), createClient({ url: stack.redis.url })];
  for (const client of clients) client.on('error', () => {});
  await Promise.all([once(clients[0], 'ready'), clients[1].connect()]);
  const statusOf = clients.map((client) => {
    const proxy = createProxy({
      upstream: { baseURL: stack.provider.url },
      models: { default: 'mock' },
      allowedOrigins: [],
      auth: 'anonymous',
      maxOutputTokens: 10_000,
      limits: { total: { tokensPerDay: 25_000 } },
      redis: { client },
    });
    const init = { method: 'POST', body: JSON.stringify(question) };
    return async () => {
      const response = await proxy(new Request('http://127.0.0.1/chat/completions', init), {
        address: '127.0.0.1',
      });
      response.text().catch(() => {});
      return response.status;
    };
  });
  const both = async () => [await statusOf[0](), await statusOf[1]()];
  try {
    expect([...(await both()), ...(await both())]).toEqual([200, 200, 429, 429]);
    stack.provider.finish();
    await expect.poll(() => counted(stack, 'tokens')).toBe(2000);
    await stack.redis.stop();
    expect(await both()).toEqual([503, 503]);
    await stack.restartRedis();
    for (const status of statusOf) await expect.poll(status).toBe(200);
  } finally {
    clients[0].disconnect();
    clients[1].destroy();
  }
});
