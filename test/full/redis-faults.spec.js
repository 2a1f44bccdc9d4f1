import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { createProxy } from 'agent-chat/proxy';
import { Cluster, Redis } from 'ioredis';
import { createClient, createCluster } from 'redis';
import { freePort } from '../browser/support/free-port.js';
import { ask, clearOf, expect, question, test } from './replicas/fixtures.js';
import { redisPassword } from './replicas/servers.js';

function admin(stack) {
  const client = new Redis(stack.redis.url);
  stack.keep({ stop: () => client.disconnect() });
  return client;
}

/** Each gives a client that has begun to connect, with no listener for its errors. */
const clients = {
  ioredis(stack, url, options) {
    const client = new Redis(url, options);
    stack.keep({ stop: () => client.disconnect() });
    return client;
  },
  redis(stack, url) {
    const client = createClient({ url });
    client.connect().catch(() => {});
    stack.keep({ stop: () => client.isOpen && client.destroy() });
    return client;
  },
};

/** The library, in front of a provider whose every reply costs 1,000 tokens. */
function proxyOn(client, options) {
  const warnings = [];
  const proxy = createProxy({
    upstream: {
      baseURL: 'http://in-process.invalid/v1',
      fetch: async () => Response.json({ choices: [], usage: { prompt_tokens: 1000 } }),
    },
    models: { default: 'mock' },
    allowedOrigins: [],
    auth: 'anonymous',
    redis: { client },
    onWarning: (warning) => warnings.push(warning),
    ...options,
  });
  const init = { method: 'POST', body: JSON.stringify({ ...question, stream: false }) };
  const status = async () =>
    (await proxy(new Request('http://127.0.0.1/chat/completions', init), { address: '127.0.0.1' })).status;
  return { status, warnings };
}

const refusals = {
  'a read-only replica': {
    begin: async (redis) => redis.replicaof('127.0.0.1', await freePort()),
    end: (redis) => redis.replicaof('NO', 'ONE'),
    cause: /READONLY.*primary/,
  },
  'out of memory': {
    begin: (redis) => redis.config('SET', 'maxmemory', '1'),
    end: (redis) => redis.config('SET', 'maxmemory', '0'),
    cause: /OOM.*maxmemory/,
  },
  ...Object.fromEntries(
    [
      ['run scripts', ['-eval'], ['+eval']],
      ['count', ['-incrby'], ['+incrby']],
      ['use our keys', ['resetkeys', '~other:*'], ['~agent-chat:*']],
    ].map(([what, deny, allow]) => [
      `under an ACL that does not let it ${what}`,
      {
        begin: (redis) => redis.acl('SETUSER', 'default', ...deny),
        end: (redis) => redis.acl('SETUSER', 'default', ...allow),
        cause: /NOPERM.*INCRBY/,
      },
    ]),
  ),
};

for (const [state, { begin, end, cause }] of Object.entries(refusals)) {
  test(`with Redis ${state}, the command is not ready, says why once, and recovers`, async ({ stack }) => {
    const [redis, replica] = [admin(stack), await stack.replica()];
    const readiness = async () => (await fetch(`${replica.url}/ready`)).status;
    await begin(redis);
    for (let count = 0; count < 3; count++) {
      expect([await readiness(), await (await ask(replica.url)).ended]).toEqual([503, 'limits_unavailable']);
    }
    const checked = await stack.command(['--check', '--timeout-ms', '100']).ended;
    expect(checked.output.split('\nRedis\n')[1]).toMatch(cause);
    expect(replica.entries('request')[0].cause).toMatch(cause);

    await end(redis);
    await expect.poll(readiness).toBe(200);
    await replica.logged('redis_back');
    expect(replica.entries('redis_down')).toMatchObject([{ cause: expect.stringMatching(cause) }]);
  });

  for (const [name, open] of Object.entries(clients)) {
    test(`with Redis ${state}, the library on ${name} warns once with the cause`, async ({ stack }) => {
      const redis = admin(stack);
      const { status, warnings } = proxyOn(open(stack, stack.redis.url));
      expect(await status()).toBe(200);
      await begin(redis);
      expect([await status(), await status()]).toEqual([503, 503]);
      expect(warnings).toEqual([{ code: 'limits_unavailable', cause: expect.stringMatching(cause) }]);
      await end(redis);
      expect(await status()).toBe(200);
    });
  }
}

/** Stands before Redis and gives its own address. `join` passes what it likes between the two sockets. */
async function relayTo(stack, join) {
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const redis = connect(stack.redis.port, '127.0.0.1');
    join(socket, redis);
    for (const [one, other] of [
      [socket, redis],
      [redis, socket],
    ])
      one.on('error', () => {}).on('close', () => other.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  stack.keep({ stop: () => server.close() });
  return `redis://:${redisPassword}@127.0.0.1:${server.address().port}`;
}

test('a request that comes while the connection to a replica closes is logged with that cause', async ({
  stack,
}) => {
  // The proxy's goodbye is never passed on, so its connection stays half closed.
  const url = await relayTo(stack, (socket, redis) => socket.pipe(redis, { end: false }).pipe(socket));
  const replica = await stack.replica([], { AGENT_CHAT_REDIS_URL: url });
  const { begin, cause } = refusals['a read-only replica'];
  await begin(admin(stack));
  for (let count = 0; count < 3; count++) await (await ask(replica.url)).ended;
  await expect
    .poll(() => replica.entries('request').map((entry) => entry.cause))
    .toEqual(Array(3).fill(expect.stringMatching(cause)));
});

/** Once drops the connection in place of the reply to a command that matches. */
async function losingReply(stack, command) {
  const relay = { hasLost: false };
  relay.url = await relayTo(stack, (socket, redis) => {
    let isLosing = false;
    socket.pipe(redis);
    socket.on('data', (data) => {
      isLosing ||= !relay.hasLost && command.test(data);
    });
    redis.on('data', (data) => {
      if (!isLosing) return socket.write(data);
      relay.hasLost = true;
      socket.destroy();
    });
  });
  return relay;
}

for (const [name, open] of Object.entries(clients)) {
  for (const [change, command] of Object.entries({ charge: /tokens:/, refund: /tokens:.*\r\n-\d/s })) {
    test(`on ${name}, a ${change} whose reply is lost leaves each budget at what was spent`, async ({
      stack,
    }) => {
      const [redis, relay] = [admin(stack), await losingReply(stack, command)];
      // A refund that counted twice would otherwise be hidden by the floor of zero.
      await proxyOn(redis).status();
      const spent = (await proxyOn(open(stack, relay.url)).status()) === 200 ? 2000 : 1000;
      const budgets = async () => redis.mget(await redis.keys('agent-chat:tokens:*'));
      await expect.poll(budgets).toEqual([`${spent}`, `${spent}`]);
      expect(relay.hasLost).toBe(true);
    });
  }

  test(`on ${name}, a wrong password is named and not shown`, async ({ stack }) => {
    const { status, warnings } = proxyOn(open(stack, stack.redis.url.replace('@', '2@')));
    expect(await status()).toBe(503);
    expect(warnings).toMatchObject([{ cause: expect.stringMatching(/WRONGPASS.*password/) }]);
    expect(JSON.stringify(warnings)).not.toContain(redisPassword);
  });
}

for (const enableOfflineQueue of [true, false]) {
  test(`a lazyConnect client serves its first requests (offline queue: ${enableOfflineQueue})`, async ({
    stack,
  }) => {
    const { status } = proxyOn(
      clients.ioredis(stack, stack.redis.url, { lazyConnect: true, enableOfflineQueue }),
    );
    expect(await Promise.all([status(), status()])).toEqual([200, 200]);
  });
}

test('a client that was never connected is named as the cause', async ({ stack }) => {
  const { status, warnings } = proxyOn(createClient({ url: stack.redis.url }));
  expect([await status(), warnings[0].cause]).toEqual([503, expect.stringContaining('connect()')]);
});

test('counting locally is warned of, although no request fails', async ({ stack }) => {
  await admin(stack).config('SET', 'maxmemory', '1');
  const client = clients.ioredis(stack, stack.redis.url);
  const { status, warnings } = proxyOn(client, { redis: { client, whenDown: 'count-locally' } });
  expect([await status(), await status()]).toEqual([200, 200]);
  expect(warnings).toEqual([{ code: 'counted_locally', cause: expect.stringContaining('OOM') }]);
});

test('--check passes a Redis that takes a write', async ({ stack }) => {
  const { output } = await stack.command(['--check', '--timeout-ms', '100']).ended;
  expect(output).toMatch(/^Redis\n +ok /m);
});

test('cluster clients of both packages share limits, whatever a user is called', async ({ stack }) => {
  await stack.redis.stop();
  const bus = ['--cluster-port', await freePort(), '--cluster-announce-ip', '127.0.0.1'];
  await stack.restartRedis(['--cluster-enabled', 'yes', ...bus]);
  const redis = admin(stack);
  await redis.cluster('ADDSLOTSRANGE', 0, 16_383);
  await expect.poll(() => redis.cluster('INFO')).toContain('cluster_state:ok');

  const password = redisPassword;
  const one = new Cluster([{ host: '127.0.0.1', port: stack.redis.port }], { redisOptions: { password } });
  const other = await createCluster({
    rootNodes: [{ url: stack.redis.url }],
    defaults: { password },
  }).connect();
  stack.keep({ stop: () => [one.disconnect(), other.destroy()] });
  const options = { auth: () => ({ user: '}{a}' }), limits: { user: { requestsPerMinute: 2 } } };
  const [first, second] = [proxyOn(one, options), proxyOn(other, options)];
  await clearOf(60_000, 3000);
  expect([await first.status(), await second.status(), await first.status()]).toEqual([200, 200, 429]);
});
