import { gaveUp, within } from '../../sdk/base/waiting.js';
import { redisCause, redisCounters } from '../limits/counters.js';
import type { ProxyError } from '../proxy-error.js';
import type { Log } from './log.js';
import type { Settings } from './settings.js';
import { CommandError } from './values.js';

const connectMs = 5000;
const retryMs = 1000;

/** Connects, and keeps reconnecting from then on. Throws `CommandError`. */
export async function connectRedis({ url, ...sharing }: NonNullable<Settings['redis']>, log: Log) {
  const { Redis } = await import('ioredis').catch(() => {
    throw new CommandError('AGENT_CHAT_REDIS_URL needs the ioredis package. Run: npm install ioredis', 1);
  });
  let refusal: unknown;
  const client = new Redis(url, {
    lazyConnect: true,
    connectTimeout: connectMs,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    // After a failover the old connection can stay open and silent, or lead to a replica.
    socketTimeout: 15_000,
    reconnectOnError(error) {
      if (!error.message.includes('READONLY')) return false;
      // It is the cause of all that fails until the new connection is ready.
      client.emit('error', error);
      return true;
    },
    retryStrategy: (attempt) => Math.min(attempt * 100, retryMs),
  });
  client.on('error', (error) => {
    refusal ??= error;
  });
  if ((await within(client.connect(), { timeoutMs: connectMs }).catch(() => gaveUp)) === gaveUp || refusal) {
    client.disconnect();
    throw new CommandError(`AGENT_CHAT_REDIS_URL: ${redisCause(refusal)}`, 1);
  }

  const options = { ...sharing, client };
  const add = redisCounters(options);
  let isUp = true;
  let retry: ReturnType<typeof setTimeout> | undefined;

  /** Why a counter cannot be written, if it cannot. A replica or a full Redis still answers PING. */
  async function fault(): Promise<string | undefined> {
    const cause = await add('ready:{probe}', 0, 60).then(
      () => undefined,
      (error: ProxyError) => error.cause,
    );
    if (cause && isUp) log('error', 'redis_down', { cause });
    if (!cause && !isUp) log('warn', 'redis_back');
    isUp = !cause;
    clearTimeout(retry);
    if (cause) retry = setTimeout(fault, retryMs).unref();
    return cause;
  }
  client.on('reconnecting', () => isUp && fault());

  return {
    options,
    fault,
    async close() {
      await within(client.quit(), { timeoutMs: 1000 }).catch(() => {});
      client.disconnect();
    },
  };
}
