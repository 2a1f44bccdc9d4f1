import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createSessionServer } from 'agent-chat/server';
import Sqlite from 'better-sqlite3';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import pg from 'pg';
import { onTestFinished } from 'vitest';

export function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'agent-chat-server-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs statements behind the server's back. */
export async function runSql(database, text) {
  if (!database.startsWith('postgres')) return void new Sqlite(database).exec(text).close();
  const client = new pg.Client(database);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** An empty store: a SQLite file or, with `AGENT_CHAT_TEST_POSTGRES` set to a database's URL, a new schema there. */
export async function newDatabase() {
  const given = process.env.AGENT_CHAT_TEST_POSTGRES;
  if (!given) return join(newFolder(), 'sessions.db');
  const schema = `test_${randomUUID().replaceAll('-', '')}`;
  await runSql(given, `create schema ${schema}`);
  const url = new URL(given);
  url.searchParams.set('options', `-c search_path=${schema}`);
  return url.href;
}

/** Believes a header, so that a test can be anyone. */
export const auth = ({ headers }) => JSON.parse(decodeURIComponent(headers.get('x-caller') ?? 'null'));
export const headersOf = (caller) => ({ 'x-caller': encodeURIComponent(JSON.stringify(caller)) });

/** A server that is closed with the test. `as(caller)` makes a client of it. */
export function serve(options) {
  const warnings = [];
  const server = createSessionServer({
    auth,
    staff: ({ role }) => role === 'support',
    onWarning: (warning) => warnings.push(warning),
    ...options,
  });
  onTestFinished(() => server.close());
  return Object.assign(server, { warnings, as: (caller) => clientOf(server, caller) });
}

export async function start(options = {}) {
  const server = serve({ ...options, database: options.database ?? (await newDatabase()) });
  await server.ready();
  return server;
}

/** Each call gives the response's body or, for a refusal, `{ status, code }`. */
function clientOf(server, caller) {
  const post = (route, body, { headers, ...init } = {}) =>
    server(
      new Request(`https://shop.example/api/sessions/${route}`, {
        method: 'POST',
        headers: { ...headersOf(caller), ...headers },
        body: JSON.stringify(body),
        ...init,
      }),
    );
  const call = async (...request) => {
    const response = await post(...request);
    const body = await response.json();
    return response.ok ? body : { status: response.status, code: body.error.code };
  };
  const scope = 'shop';
  return {
    post,
    call,
    append: (session, position, records, { info, ...more } = {}) =>
      call('journal/append', {
        scope,
        info: { id: session, title: 'Hello', ...info },
        position,
        id: randomUUID(),
        records,
        ...more,
      }),
    read: (session, more) => call('journal/read', { scope, session, from: 0, ...more }),
    list: async (more) => (await call('journal/list', { scope, ...more })).sessions,
    delete: (session, more) => call('journal/delete', { scope, session, ...more }),
    signal: (message, more) => call('journal/signal', { scope, message, ...more }),
    /** Resolves after the first `ready`. `next()` gives the next event, or nothing at the end. */
    async tail(more) {
      const { body } = await post('journal/tail', { scope, ...more });
      const reader = body
        .pipeThrough(new TextDecoderStream())
        .pipeThrough(new EventSourceParserStream())
        .getReader();
      const next = () => reader.read().then(({ value }) => value && JSON.parse(value.data));
      return { first: await next(), next, cancel: () => reader.cancel() };
    },
  };
}

export const [stored, refused] = [{ appended: true }, { appended: false }];
export const page = (...records) => ({ records, hasMore: false });

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
