import { within } from '../../sdk/base/waiting.js';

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
export const isRefusal = (error: unknown): boolean => !Object(error).code && codeOf(error) !== undefined;

/** Says why Redis cannot be used, and what to change. */
export function redisCause(error: unknown): string {
  const code = codeOf(error) ?? 'no answer';
  const [, next = 'Check its address, and that it is running.'] = advice.find(([of]) => of.test(code)) ?? [];
  return `Redis cannot be used (${code}). ${next}`;
}

/** One interface over the `ioredis` and `redis` packages. */
export class RedisClient {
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
