import { describeError, ProxyError } from '../../proxy/proxy-error.js';
import type { Warn } from '../../proxy/warnings.js';
import { gaveUp, within } from '../../sdk/base/waiting.js';
import { isPostgresUrl } from '../options.js';
import { shuttingDown, storeUnavailable } from '../refusals.js';
import { type Audience, type Database, type Query, SetUpError, type Transaction } from './database.js';
import { type Owner, ownerKey } from './keys.js';
import { openPostgres } from './postgres.js';
import { openSqlite } from './sqlite.js';
import { createTurns } from './turns.js';

const reopenMs = 1000;
const openingMs = 5000;

/** The database, from its opening to its closing. Any failure of it becomes `store_unavailable`. */
export class Connection {
  #opening: Promise<Database>;
  #failedAt = Infinity;
  #closing?: Promise<void>;
  readonly #working = new Set<Promise<unknown>>();
  readonly #turns = createTurns();

  constructor(
    private readonly address: string,
    private readonly audience: Audience,
    private readonly warn: Warn,
  ) {
    this.#opening = this.#open();
  }

  get isClosed(): boolean {
    return this.#closing !== undefined;
  }

  /** Rejects in words for the owner. A database that could not be opened is tried again, at most once a second. */
  async ready(): Promise<Database> {
    if (this.isClosed) throw shuttingDown();
    if (performance.now() - this.#failedAt > reopenMs) this.#opening = this.#open();
    return this.#opening;
  }

  readonly query: Query = (sql, ...values) => this.use((database) => database.query(sql, ...values));

  /** A user's work of one kind queues here, so that no user can take all of the database's connections. */
  inTurn<Result>(
    kind: 'read' | 'change' | 'signal',
    owner: Owner,
    work: (database: Database) => Promise<Result>,
  ): Promise<Result> {
    return this.use((database) => this.#turns(`${kind} ${ownerKey(owner)}`, () => work(database)));
  }

  change<Result>(owner: Owner, work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    return this.inTurn('change', owner, (database) => database.transaction(work));
  }

  use<Result>(work: (database: Database) => Promise<Result>): Promise<Result> {
    const result = within(this.ready(), { timeoutMs: openingMs })
      .then((database) => {
        if (database === gaveUp) throw storeUnavailable('The `database` is still being opened.');
        return work(database);
      })
      .catch((error) => {
        if (error instanceof ProxyError) throw error;
        throw storeUnavailable(
          error instanceof SetUpError ? error.message : `The \`database\` failed: ${describeError(error)}`,
        );
      })
      .finally(() => this.#working.delete(result));
    this.#working.add(result);
    return result;
  }

  /** Lets the work that has begun finish first. */
  close(): Promise<void> {
    this.#closing ??= Promise.allSettled(this.#working).then(async () => {
      const closed = this.#opening.then((database) => database.close()).catch(() => {});
      // Opening may wait long for another replica's migration.
      await within(closed, { timeoutMs: openingMs });
    });
    return this.#closing;
  }

  #open(): Promise<Database> {
    const { address, audience, warn } = this;
    this.#failedAt = Infinity;
    const opening = (isPostgresUrl(address) ? openPostgres : openSqlite)(address, audience, warn).catch(
      (error) => {
        throw error instanceof SetUpError
          ? error
          : new SetUpError(`The \`database\` could not be opened: ${describeError(error)}`);
      },
    );
    opening.catch((error) => {
      this.#failedAt = performance.now();
      warn('store_unavailable', error.message);
    });
    return opening;
  }
}
