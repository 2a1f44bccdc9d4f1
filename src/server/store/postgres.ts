import { Socket } from 'node:net';
import type { Client, ClientConfig, PoolClient } from 'pg';
import { describeError, ProxyError } from '../../proxy/proxy-error.js';
import type { Warn } from '../../proxy/warnings.js';
import { backoff, gaveUp, sleep, within } from '../../sdk/base/waiting.js';
import { storeUnavailable } from '../refusals.js';
import { type Audience, type Database, missingPeer, type Query, SetUpError } from './database.js';
import { digest } from './keys.js';
import { createMigrationsTable, migrate } from './migrations.js';

const types = { serial: 'bigint generated always as identity primary key', key: 'text collate "C"' };

const poolSize = 10;
const connectMs = 3000;
const statementMs = 5000;
const migrationMs = 600_000;
const heartbeatMs = 5000;

/**
 * The timeouts free a user's row from a replica that has frozen or lost its network. An acknowledged append is on disk
 * even where the database's default is not to wait, and a stricter default stays.
 */
const begin = `begin isolation level read committed;
  set local statement_timeout = ${statementMs};
  set local idle_in_transaction_session_timeout = ${2 * statementMs};
  select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off'`;

/** A dead connection is silent, so the time is kept on this side. */
function queryOn(client: Client | PoolClient, timeoutMs = statementMs): Query {
  return async (sql, ...values) => {
    let count = 0;
    const text = sql.replace(/\?/g, () => `$${++count}`);
    // A named statement is parsed once for each connection. One with no values may be several, and cannot be named.
    const name = values.length ? digest(text) : undefined;
    const result = await within(client.query({ name, text, values }), { timeoutMs });
    if (result === gaveUp) throw new Error(`PostgreSQL gave no answer in ${timeoutMs / 1000} s.`);
    return result.rows;
  };
}

/** Connects, brings the tables up to date, and listens for events until it is closed. */
export async function openPostgres(url: string, audience: Audience, warn: Warn): Promise<Database> {
  const { default: pg } = await import('pg').catch(missingPeer('pg', 'PostgreSQL'));
  const sockets = new Set<Socket>();
  const config: ClientConfig = {
    connectionString: url,
    connectionTimeoutMillis: connectMs,
    fallback_application_name: 'agent-chat',
    types: {
      getTypeParser: (type, format) =>
        type === pg.types.builtins.INT8 ? Number : pg.types.getTypeParser(type, format),
    },
    // Kept so that `close` can end those that will never answer a goodbye.
    stream() {
      const socket = new Socket();
      sockets.add(socket.on('close', () => sockets.delete(socket)));
      return socket;
    },
  };
  // An `error` event with no listener ends the process. The query that it concerns rejects as well.
  const ignore = () => {};
  const pool = new pg.Pool({ ...config, max: poolSize })
    .on('error', ignore)
    .on('connect', (client) => client.on('error', ignore));
  const closing = new AbortController();

  /** After a failure the connection is dropped, which also rolls back. A refusal leaves it fit for use. */
  async function withConnection<Result>(work: (query: Query, client: PoolClient) => Promise<Result>) {
    const client = await pool.connect().catch((error) => {
      // The pool says this of a wait in its queue, although the database may be well.
      if (error.message !== 'timeout exceeded when trying to connect') throw error;
      throw storeUnavailable(
        `All ${poolSize} connections to the \`database\` were busy for ${connectMs / 1000} s.`,
      );
    });
    const query = queryOn(client);
    try {
      const result = await work(query, client);
      client.release();
      return result;
    } catch (error) {
      const isFit = error instanceof ProxyError && (await query('rollback').catch(ignore));
      client.release(!isFit);
      throw error;
    }
  }

  /** Resolves once it is listening, with a promise of why it stopped. */
  async function listen(channel: string): Promise<{ lost: Promise<unknown> }> {
    const client = new pg.Client(config);
    const lost = new AbortController();
    const query = queryOn(client);
    const stop = () => lost.abort();
    closing.signal.addEventListener('abort', stop, { signal: lost.signal });
    lost.signal.addEventListener('abort', () => client.end().catch(ignore));
    client.on('error', (error) => lost.abort(error));
    client.on('notification', ({ payload = '' }) => {
      const space = payload.indexOf(' ');
      audience.hear(payload.slice(0, space), payload.slice(space + 1));
    });
    try {
      await client.connect();
      await query(`listen ${channel}`);
    } catch (error) {
      stop();
      throw error;
    }
    const watch = async () => {
      while (!lost.signal.aborted) {
        await query('select 1').catch((error) => lost.abort(error));
        await sleep(heartbeatMs, lost.signal);
      }
      return lost.signal.reason;
    };
    return { lost: watch() };
  }

  async function keepListening(channel: string, first: Promise<unknown>): Promise<void> {
    let fault = await first;
    for (let attempt = 0; !closing.signal.aborted; attempt++) {
      warn('store_unavailable', `The \`database\` is not sending changes: ${describeError(fault)}`);
      await sleep(backoff(100, Math.min(attempt, 3)), closing.signal);
      if (closing.signal.aborted) return;
      try {
        const { lost } = await listen(channel);
        audience.missedNews();
        attempt = -1;
        fault = await lost;
      } catch (error) {
        fault = error;
      }
    }
  }

  async function close(): Promise<void> {
    closing.abort();
    await within(pool.end(), { timeoutMs: 1000 });
    for (const socket of sockets) socket.destroy();
  }

  let channel: string;
  try {
    channel = await withConnection(setUp);
    keepListening(channel, (await listen(channel)).lost);
  } catch (error) {
    await close();
    throw error;
  }

  const publishWith = (query: Query) => async (topic: string, event: string) =>
    void (await query('select pg_notify(?, ?)', channel, `${topic} ${event}`));

  return {
    query: (sql, ...values) => withConnection((query) => query(sql, ...values)),
    transaction: (work) =>
      withConnection(async (query) => {
        await query(begin);
        const result = await work({ query, publish: publishWith(query) });
        await query('commit');
        return result;
      }),
    publish: (topic, event) => withConnection((query) => publishWith(query)(topic, event)),
    // PostgreSQL's own vacuum reuses the room of deleted rows.
    erase: async () => {},
    close,
  };
}

/** Migrates, and gives the name of the channel for events. */
async function setUp(query: Query, client: PoolClient): Promise<string> {
  const [settings] = await query<{ encoding: string }>(
    "select current_setting('server_encoding') as encoding",
  );
  if (!['UTF8', 'SQL_ASCII'].includes(String(settings?.encoding)))
    throw new SetUpError(`The \`database\` has the encoding ${settings?.encoding}. Create it with UTF8.`);

  await query(begin);
  // Replicas that start together wait here, and then find nothing left to do.
  const lock = "select 1 where pg_try_advisory_xact_lock(hashtext('agent_chat_migrations'))";
  while (!(await query(lock)).length) await sleep(50);
  await query(`set local statement_timeout = ${migrationMs}`);
  const findTable = async () =>
    (await query<{ id: number | null }>("select to_regclass('agent_chat_migrations')::oid as id"))[0]?.id;
  // Asked first, so that a role that may not create tables can use those that exist.
  if (!(await findTable())) await query(createMigrationsTable);
  await migrate(query, types, queryOn(client, migrationMs));
  // Channels span the database, and two installations may share one, each in its own schema.
  const channel = `agent_chat_${await findTable()}`;
  await query('commit');
  return channel;
}
