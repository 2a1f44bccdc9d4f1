import { silence, within } from '../within.js';
import { CommandError } from './command-error.js';
import type { Log } from './log.js';

const connectMs = 5000;

/** Redis's own words can quote the password that it was sent, so only a code is passed on. */
const causeOf = (error: unknown): string =>
  Object(error).code ?? /^[A-Z]{3,}\b/.exec(Object(error).message)?.[0] ?? 'no answer';

/** Connects, and keeps reconnecting from then on. Throws `CommandError`. */
export async function connectRedis(url: string, log: Log) {
  const { Redis } = await import('ioredis').catch(() => {
    throw new CommandError('AGENT_CHAT_REDIS_URL needs the ioredis package. Run: npm install ioredis', 1);
  });
  let cause: string | undefined;
  const unusable = () =>
    new CommandError(
      `cannot use the Redis that AGENT_CHAT_REDIS_URL names (${cause ?? 'no answer'}). Check its address and password.`,
      1,
    );

  const client = new Redis(url, {
    lazyConnect: true,
    connectTimeout: connectMs,
    // A command that is sent again after a lost connection might count twice.
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    // After a failover the old connection can stay open and silent, or lead to a replica.
    socketTimeout: 15_000,
    reconnectOnError: ({ message }) => message.includes('READONLY'),
    retryStrategy: (attempt) => Math.min(attempt * 100, 1000),
  });
  client.on('error', (error) => {
    cause ??= causeOf(error);
  });
  if ((await within(connectMs, client.connect()).catch(() => silence)) === silence || cause) {
    client.disconnect();
    throw unusable();
  }

  let isUp = true;
  client.on('reconnecting', () => {
    if (isUp) log('error', 'redis_down');
    isUp = false;
  });
  client.on('ready', () => {
    if (!isUp) log('warn', 'redis_back');
    isUp = true;
  });
  return {
    client,
    answers: async () => (await within(1000, client.ping()).catch(() => silence)) !== silence,
    async close() {
      await within(1000, client.quit()).catch(() => {});
      client.disconnect();
    },
  };
}
