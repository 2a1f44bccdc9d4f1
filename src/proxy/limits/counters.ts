import { RateLimiterMemory } from 'rate-limiter-flexible';
import { gaveUp, within } from '../../sdk/base/waiting.js';
import type { RedisOptions } from '../options.js';
import { ProxyError } from '../proxy-error.js';

/**
 * Adds to a counter, atomically, and gives its new value. A new counter lasts for `seconds`.
 * A `correction`, such as a refund, is sent again after an outage, though its caller no longer waits.
 */
export type Add = (key: string, amount: number, seconds: number, kind?: 'correction') => Promise<number>;

export function memoryCounters(): Add {
  // Limits differ from key to key, so the caller compares, and the limiter's own go unused.
  const limiter = new RateLimiterMemory({ points: Number.MAX_SAFE_INTEGER, duration: 60 });
  return async (key, amount, seconds) =>
    (await limiter.penalty(key, amount, { customDuration: seconds })).consumedPoints;
}

const timeoutMs = 1000;
/** After a timeout the circuit is open: requests fail at once, until Redis answers or this has passed. */
const circuitOpenMs = 5000;
const receiptSeconds = 120;
const resendMs = 1000;

/**
 * Adds ARGV[1] to a counter (KEYS[1]), idempotently: the change's receipt (KEYS[2]) holds what it has added so
 * far. So a change that is sent again after a lost reply counts once, and one that may have run can be taken back.
 * A Redis that restarted empty has forgotten a charge, and the refund must not become credit.
 */
const script = `
local due = ARGV[1] - (redis.call('get', KEYS[2]) or 0)
redis.call('set', KEYS[1], 0, 'EX', ARGV[2], 'NX')
local value = redis.call('incrby', KEYS[1], due)
if value < 0 then value = redis.call('incrby', KEYS[1], -value) end
redis.call('set', KEYS[2], ARGV[1], 'EX', ${receiptSeconds})
return value`;

interface Change {
  keys: [counter: string, receipt: string];
  amount: number;
  seconds: number;
  /** From then on its receipt may be gone, and it must not be sent again. */
  expiresAt: number;
}

const unavailable = (cause: string) =>
  new ProxyError(503, 'limits_unavailable', 'The proxy cannot reach its usage counters.', {
    headers: { 'retry-after': '2' },
    cause,
  });

/** Throws `limits_unavailable` while Redis is down, slow or refuses to write. */
export function redisCounters({ client, keyPrefix = 'agent-chat' }: RedisOptions): Add {
  const redis = RedisClient.of(client);
  const unacknowledged = new Set<Change>();
  let isResendDue = false;
  let circuitOpenUntil = 0;

  async function send({ keys, amount, seconds }: Change): Promise<number> {
    const value = await redis.run(script, keys, [amount, seconds]);
    circuitOpenUntil = 0;
    return value;
  }

  /** Sends a change again each second, until Redis acknowledges it or its receipt expires. */
  function resendLater(change: Change): void {
    unacknowledged.add(change);
    if (isResendDue) return;
    isResendDue = true;
    setTimeout(() => {
      isResendDue = false;
      resend();
    }, resendMs).unref();
  }

  function resend(): void {
    for (const change of [...unacknowledged]) {
      unacknowledged.delete(change);
      if (performance.now() > change.expiresAt) continue;
      if (redis.isReady) send(change).catch((error) => isRefusal(error) || resendLater(change));
      else resendLater(change);
    }
  }

  return async (key, amount, seconds, kind) => {
    await redis.started();
    // With the counter's hash tag, the receipt is on the same node of a cluster.
    const receipt = `${keyPrefix}:receipt:${key.slice(key.indexOf('{'))}:${crypto.randomUUID()}`;
    const expiresAt = performance.now() + (receiptSeconds - 20) * 1000;
    const change: Change = { keys: [`${keyPrefix}:${key}`, receipt], amount, seconds, expiresAt };
    const isCorrection = kind === 'correction';

    if (!redis.isReady || performance.now() < circuitOpenUntil) {
      if (isCorrection) resendLater(change);
      throw unavailable(redis.cause());
    }
    resend();
    const sent = send(change);
    let failure: unknown;
    const value = await within(sent, { timeoutMs }).catch((error) => {
      failure = error;
    });
    if (typeof value === 'number') return value;

    if (value === gaveUp) circuitOpenUntil = performance.now() + circuitOpenMs;
    // The request is refused and will never settle, so a charge that may have landed, or lands late, is taken back.
    const rest = isCorrection ? change : { ...change, amount: 0 };
    sent.then(
      () => isCorrection || resendLater(rest),
      (error) => isRefusal(error) || resendLater(rest),
    );
    throw unavailable(redis.cause(failure));
  };
}

/** What is used of an `ioredis` or a `redis` client. */
interface Client {
  /** Of `ioredis`. */
  status?: string;
  /** Of `redis`, whose cluster client has only `isOpen`. */
  isReady?: boolean;
  isOpen?: boolean;
  connect(): Promise<unknown>;
  eval(...args: unknown[]): Promise<unknown>;
  on(event: string, listener: (error?: unknown) => void): unknown;
}

const firstConnectionMs = 3000;

const advice: [RegExp, string][] = [
  [/READONLY/, 'It is a read-only replica. Connect to the primary.'],
  [/\bOOM\b/, 'It is out of memory. Raise its maxmemory, or free some.'],
  [/WRONGPASS|NOAUTH/, 'Check the user name and the password.'],
  [/NOPERM/, 'Its user needs EVAL, GET, SET and INCRBY on the keys that start with `redis.keyPrefix`.'],
  [/MISCONF|NOREPLICAS/, 'It refuses writes until it can save or replicate. See its log.'],
  [/MOVED/, 'It is a cluster. Give createProxy a cluster client.'],
  [/CERT|TLS|SSL/, 'Check its certificate, and whether it takes redis:// or rediss://.'],
  [/^ERR$/, 'It refused a command. It must allow scripts, and take the password and the database number.'],
];

/** Redis's own words can quote the password that it was sent, so only a code is passed on. */
function codeOf(error: unknown): string | undefined {
  const { code, message = '' } = Object(Object(error).originalError ?? error);
  // Within a script, older servers put the code late, or leave it out.
  if (/^ERR .*(user executing the script|ACL failure)/.test(message)) return 'NOPERM';
  return code ?? (/\b(READONLY|OOM)\b/.exec(message) ?? /^[A-Z]{3,}\b/.exec(message))?.[0];
}

/** Whether Redis itself said no, and so did nothing. */
const isRefusal = (error: unknown): boolean => !Object(error).code && codeOf(error) !== undefined;

/** Says why Redis cannot be used, and what to change. */
export function redisCause(error: unknown): string {
  const code = codeOf(error) ?? 'no answer';
  const [, next = 'Check its address, and that it is running.'] = advice.find(([of]) => of.test(code)) ?? [];
  return `Redis cannot be used (${code}). ${next}`;
}

/** One interface over the `ioredis` and `redis` packages. */
class RedisClient {
  static readonly #made = new WeakMap<object, RedisClient>();

  /** Proxies that share a client share its listeners too. */
  static of(client: object): RedisClient {
    const made = RedisClient.#made.get(client) ?? new RedisClient(client as Client);
    RedisClient.#made.set(client, made);
    return made;
  }

  #lastError?: unknown;
  #started?: Promise<unknown>;

  private constructor(private readonly client: Client) {
    client.on('error', (error) => {
      this.#lastError = error;
    });
    client.on('ready', () => {
      this.#lastError = undefined;
    });
  }

  get isReady(): boolean {
    const { status, isReady, isOpen } = this.client;
    return status ? status === 'ready' : (isReady ?? isOpen ?? true);
  }

  /**
   * Why a command failed or cannot be sent. A client whose connection is closing still calls itself ready, and
   * rejects commands without a code, so the error that closed the connection is the cause.
   */
  cause(failure?: unknown): string {
    if (codeOf(failure)) return redisCause(failure);
    const isClosed = this.client.status === 'end' || this.client.isOpen === false;
    return isClosed && !this.#lastError
      ? 'The Redis client is closed. Call its connect() before the first request.'
      : redisCause(this.#lastError);
  }

  /** The first requests wait for the first connection, which a `lazyConnect` client has not begun. */
  started(): Promise<unknown> {
    const { client } = this;
    if (this.isReady || this.#lastError) this.#started ??= Promise.resolve();
    this.#started ??= within(
      new Promise((resolve) => {
        for (const event of ['ready', 'error']) client.on(event, resolve);
        if (client.status === 'wait') client.connect().catch(resolve);
      }),
      { timeoutMs: firstConnectionMs },
    );
    return this.#started;
  }

  async run(script: string, keys: string[], values: number[]): Promise<number> {
    const { client } = this;
    const args = values.map(String);
    const reply = client.status
      ? client.eval(script, keys.length, ...keys, ...args)
      : client.eval(script, { keys, arguments: args });
    return Number(await reply);
  }
}
