import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type Sqlite from 'better-sqlite3';
import type { Warn } from '../../proxy/warnings.js';
import { sleep } from '../../sdk/base/waiting.js';
import { mebibyte } from '../options.js';
import { type Audience, type Database, missingPeer, type Query, type Transaction } from './database.js';
import { createMigrationsTable, migrate } from './migrations.js';
import { createTurns } from './turns.js';

const types = { serial: 'integer primary key autoincrement', key: 'text' };

const settings = [
  'journal_mode = wal',
  `journal_size_limit = ${16 * mebibyte}`,
  'synchronous = full',
  // On macOS a plain sync stops at the disk's cache.
  'fullfsync = on',
  'secure_delete = on',
];

/** Processes that share the file hear of each other's events through this table, where each stays a few seconds. */
const createNewsTable = `create table if not exists agent_chat_news (
  id ${types.serial}, topic text not null, event text not null
)`;
const pollMs = 100;
const sweepMs = 5000;
const busyMs = 4000;
/** A vacuum stops the process while it rewrites the whole file. */
const mostVacuumedBytes = 128 * mebibyte;

/** Opens or creates the file, and brings it up to date. */
export async function openSqlite(path: string, audience: Audience, warn: Warn): Promise<Database> {
  const { default: Driver } = await import('better-sqlite3').catch(missingPeer('better-sqlite3', 'SQLite'));
  const file = path === ':memory:' ? path : createPrivateFile(resolve(path));
  // SQLite's own wait for another process would stop the event loop.
  const connection = new Driver(file, { timeout: 0 });
  try {
    for (const setting of settings) await whenFree(() => connection.pragma(setting));
    return await serve(connection, audience, warn);
  } catch (error) {
    connection.close();
    throw error;
  }
}

/** SQLite gives its other files the same mode. */
function createPrivateFile(file: string): string {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  // Closing a file drops all of this process's locks on it, so one that exists is not opened.
  if (!existsSync(file)) writeFileSync(file, '', { flag: 'a', mode: 0o600 });
  return file;
}

/** Tries again while another process has the lock. */
async function whenFree<Result>(work: () => Result): Promise<Result> {
  for (const deadline = performance.now() + busyMs; ; await sleep(1 + Math.random() * 4)) {
    try {
      return work();
    } catch (error) {
      if (!/^SQLITE_BUSY/.test(Object(error).code) || performance.now() > deadline) throw error;
    }
  }
}

async function serve(connection: Sqlite.Database, audience: Audience, warn: Warn): Promise<Database> {
  const statements = new Map<string, Sqlite.Statement>();
  function run<Row>(sql: string, ...values: unknown[]): Row[] {
    const statement = statements.get(sql) ?? connection.prepare(sql);
    statements.set(sql, statement);
    if (statement.reader) return statement.all(...values) as Row[];
    statement.run(...values);
    return [];
  }

  // There is one connection, and a read between a transaction's statements would see what is not yet durable.
  const turns = createTurns();
  const inTurn = <Result>(work: () => Promise<Result>) => turns('', work);
  const query: Query = async (sql, ...values) => run(sql, ...values);
  const publish: Transaction['publish'] = async (topic, event) =>
    void run('insert into agent_chat_news (topic, event) values (?, ?)', topic, event);

  async function atomically<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    await whenFree(() => run('begin immediate'));
    try {
      const result = await work({ query, publish });
      run('commit');
      return result;
    } finally {
      if (connection.inTransaction) run('rollback');
    }
  }

  const newest = (): number =>
    run<{ seq: number }>("select seq from sqlite_sequence where name = 'agent_chat_news'")[0]?.seq ?? 0;
  let heard = await atomically(async () => {
    run(createMigrationsTable);
    await migrate(query, types);
    run(createNewsTable);
    return newest();
  });

  /** Passes on what has been published. It never throws: the next poll tries again. */
  function deliver(): void {
    try {
      const last = newest();
      if (last === heard || connection.inTransaction) return;
      const news = run<{ topic: string; event: string }>(
        'select topic, event from agent_chat_news where id > ? and id <= ? order by id',
        heard,
        last,
      );
      if (news.length !== last - heard) audience.missedNews();
      heard = last;
      for (const { topic, event } of news) audience.hear(topic, event);
    } catch {}
  }

  const transaction: Database['transaction'] = (work) =>
    inTurn(async () => {
      const result = await atomically(work);
      deliver();
      return result;
    });

  /** `secure_delete` zeroes a row, but not the copies that it left behind when it was moved between pages. */
  function vacuum(): void {
    const read = (name: string) => Number(connection.pragma(name, { simple: true }));
    if ((read('page_count') - read('freelist_count')) * read('page_size') <= mostVacuumedBytes) run('vacuum');
    else
      warn(
        'vacuum_needed',
        'The SQLite file is too large to rewrite now. Scraps of deleted text may stay in it until you run VACUUM.',
      );
  }

  /** The log keeps old copies of pages that `secure_delete` has zeroed. */
  function emptyLog(): void {
    const [result] = connection.pragma('wal_checkpoint(truncate)') as { busy: number }[];
    if (result?.busy)
      throw Object.assign(new Error('Another process is using the file.'), { code: 'SQLITE_BUSY' });
  }

  let [swept, due] = [0, heard];
  async function sweep(upTo: number): Promise<void> {
    if (upTo > swept) await whenFree(() => run('delete from agent_chat_news where id <= ?', upTo));
    [swept, due] = [upTo, heard];
  }
  const timers = [
    setInterval(deliver, pollMs).unref(),
    setInterval(() => inTurn(() => sweep(due)).catch(() => {}), sweepMs).unref(),
  ];

  return {
    query: (sql, ...values) => inTurn(() => whenFree(() => run(sql, ...values))),
    transaction,
    publish: (topic, event) =>
      inTurn(async () => {
        connection.pragma('synchronous = normal');
        await atomically(() => publish(topic, event)).finally(() => connection.pragma('synchronous = full'));
        deliver();
      }),
    async erase() {
      // Events name the deleted sessions, and other processes have yet to hear them.
      const published = heard;
      await sleep(2 * pollMs);
      await inTurn(async () => {
        await sweep(published);
        await whenFree(vacuum);
        await whenFree(emptyLog);
      });
    },
    async close() {
      for (const timer of timers) clearInterval(timer);
      await inTurn(() => sweep(heard)).catch(() => {});
      connection.close();
    },
  };
}
