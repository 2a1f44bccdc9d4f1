import type { Json } from '../../sdk/base/json.js';
import type { Routes, TailEvent } from '../../shared/session-protocol.js';
import { type Limits, mebibyte } from '../options.js';
import { sessionFull, userStorageFull } from '../refusals.js';
import { type Chunk, pageJson, readPage, type SessionRow } from './chunks.js';
import type { Query, Transaction } from './database.js';
import { digest, type Owner, ownerKey, scopeKey, sessionKey, tenantKey } from './keys.js';
import { categoryOf } from './support.js';

/** Stands for an append's row, so that tiny appends cannot take far more room than they are counted for. */
const bytesPerAppend = 100;
const tombstonesPerUser = 200;

export const eventJson = (event: TailEvent): string => JSON.stringify(event);

/** The list's response, as JSON. */
export async function listSessions(
  query: Query,
  owner: Owner,
  { scope }: { scope: string },
): Promise<string> {
  const rows = await query<{ info_json: string }>(
    'select info_json from agent_chat_sessions where scope_key = ?',
    scopeKey(owner, scope),
  );
  return `{"sessions":[${rows.map((row) => row.info_json).join(',')}]}`;
}

async function findSession(query: Query, key: string) {
  const [row] = await query<SessionRow & { bytes: number }>(
    'select id, length, bytes from agent_chat_sessions where session_key = ?',
    key,
  );
  return row;
}

/** A `Page` as JSON. */
export async function readSession(
  query: Query,
  owner: Owner,
  { scope, session, from }: Routes['journal/read']['request'],
): Promise<string> {
  return pageJson(query, await findSession(query, sessionKey(owner, scope, session)), from);
}

/**
 * Adds to a user's totals, and gives them. It locks their row until the commit. Every change calls it first, so a
 * user's changes take turns across replicas, and what each has read stays true.
 */
async function account(query: Query, owner: Owner, bytes = 0, sessions = 0) {
  const [totals] = await query<{ bytes: number; sessions: number }>(
    `insert into agent_chat_users as totals (owner_key, bytes, sessions) values (?, ?, ?)
     on conflict (owner_key) do update
     set bytes = totals.bytes + excluded.bytes, sessions = totals.sessions + excluded.sessions
     returning bytes, sessions`,
    ownerKey(owner),
    bytes,
    sessions,
  );
  return totals as { bytes: number; sessions: number };
}

export type Append = Omit<Routes['journal/append']['request'], 'records'> & { records: Chunk[] };

/** Gives whether the records are stored, by this call or an earlier one with the same id. Throws past a limit. */
export async function append(
  { query, publish }: Transaction,
  owner: Owner,
  { scope, info, position, id, sender, records: chunks }: Append,
  limits: Limits,
): Promise<boolean> {
  const key = sessionKey(owner, scope, info.id);
  const appendKey = digest(key, id, String(position));
  const totals = await account(query, owner);
  const session = await findSession(query, key);
  if (position !== (session?.length ?? 0)) {
    const sql = 'select 1 from agent_chat_chunks where session_id = ? and position = ? and append_key = ?';
    return session !== undefined && (await query(sql, session.id, position, appendKey)).length > 0;
  }

  const described = [categoryOf(info), JSON.stringify(info)];
  if (session && !chunks.length) {
    await query(
      'update agent_chat_sessions set category = ?, info_json = ? where id = ?',
      ...described,
      session.id,
    );
    return true;
  }
  if (!session) {
    // A delayed copy of a deleted session's first append is at the right position again.
    const sql = 'select 1 from agent_chat_tombstones where owner_key = ? and append_key = ?';
    if ((await query(sql, ownerKey(owner), appendKey)).length) return false;
    if (totals.sessions >= limits.sessionsPerUser)
      throw userStorageFull(`${limits.sessionsPerUser} sessions`);
  }
  const bytes = chunks.reduce((sum, chunk) => sum + chunk.bytes, bytesPerAppend);
  const sessionBytes = (session?.bytes ?? 0) + bytes;
  if (sessionBytes > limits.sessionBytes) throw sessionFull(limits);
  if (totals.bytes + bytes > limits.userBytes) throw userStorageFull(`${limits.userBytes} bytes`);

  const length = chunks.reduce((sum, chunk) => sum + chunk.length, position);
  const state = [length, sessionBytes, Date.now(), ...described];
  const [saved] = await (session
    ? query<{ id: number }>(
        `update agent_chat_sessions set length = ?, bytes = ?, updated_at = ?, category = ?, info_json = ?
         where id = ? returning id`,
        ...state,
        session.id,
      )
    : query<{ id: number }>(
        `insert into agent_chat_sessions (length, bytes, updated_at, category, info_json,
           session_key, scope_key, owner_key, tenant_key, user_json, scope_json)
         values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) returning id`,
        ...state,
        ...[key, scopeKey(owner, scope), ownerKey(owner), tenantKey(owner)],
        ...[JSON.stringify(owner.user), JSON.stringify(scope)],
      ));
  let next = position;
  for (const chunk of chunks) {
    await query(
      'insert into agent_chat_chunks (session_id, position, bytes, append_key, records) values (?, ?, ?, ?, ?)',
      ...[Number(saved?.id), next, chunk.bytes, appendKey, chunk.lines.join('\n')],
    );
    next += chunk.length;
  }
  await account(query, owner, bytes, session ? 0 : 1);
  await publish(scopeKey(owner, scope), eventJson({ type: 'appended', session: info.id, sender }));
  return true;
}

export async function deleteSession(
  { query, publish }: Transaction,
  owner: Owner,
  { scope, session, sender }: Routes['journal/delete']['request'],
): Promise<void> {
  await account(query, owner);
  const stored = await findSession(query, sessionKey(owner, scope, session));
  if (!stored) return;
  const key = ownerKey(owner);
  await query(
    `insert into agent_chat_tombstones (owner_key, append_key)
     select ?, append_key from agent_chat_chunks where session_id = ? and position = 0`,
    key,
    stored.id,
  );
  await query(
    `delete from agent_chat_tombstones where owner_key = ? and id <=
       (select id from agent_chat_tombstones where owner_key = ? order by id desc limit 1 offset ${tombstonesPerUser})`,
    key,
    key,
  );
  await query('delete from agent_chat_chunks where session_id = ?', stored.id);
  await query('delete from agent_chat_sessions where id = ?', stored.id);
  await account(query, owner, -stored.bytes, -1);
  await publish(scopeKey(owner, scope), eventJson({ type: 'deleted', session, sender }));
}

/** Deletes some of a user's sessions, few enough not to hold up other users. Gives whether none is left. */
export async function deleteSomeSessions(transaction: Transaction, owner: Owner): Promise<boolean> {
  const { query } = transaction;
  await account(query, owner);
  const rows = await query<{ bytes: number; scope_json: string; info_json: string }>(
    'select bytes, scope_json, info_json from agent_chat_sessions where owner_key = ? limit 50',
    ownerKey(owner),
  );
  let bytes = 0;
  for (const row of rows) {
    const [scope, { id }] = [JSON.parse(row.scope_json), JSON.parse(row.info_json)];
    await deleteSession(transaction, owner, { scope, session: id });
    bytes += row.bytes;
    if (bytes > 8 * mebibyte) break;
  }
  if (rows.length) return false;
  await query('delete from agent_chat_users where owner_key = ?', ownerKey(owner));
  await query('delete from agent_chat_tombstones where owner_key = ?', ownerKey(owner));
  return true;
}

/** One of a user's sessions or saved tasks. `agent.importSession` and the inspector take a session as it is. */
export interface StoredSession {
  type: 'agent-chat-session';
  /** Tells one agent's sessions from another's. */
  scope: string;
  /** Its id, title and times. A saved task's title is empty. */
  info: { id: string; [field: string]: Json | undefined };
  records: Json[];
}

/** Reads one session at a time, the oldest first. One that is deleted meanwhile is left out, and never cut short. */
export async function* exportSessions(query: Query, owner: Owner): AsyncGenerator<StoredSession> {
  const ids = await query<{ id: number }>(
    'select id from agent_chat_sessions where owner_key = ? order by id',
    ownerKey(owner),
  );
  for (const { id } of ids) {
    const [session] = await query<SessionRow & { scope_json: string; info_json: string }>(
      'select id, length, scope_json, info_json from agent_chat_sessions where id = ?',
      id,
    );
    if (!session) continue;
    const records: Json[] = [];
    for (;;) {
      const page = await readPage(query, session, records.length);
      if (!page.length) break;
      for (const line of page) records.push(JSON.parse(line));
    }
    if (records.length < session.length) continue;
    const [scope, info] = [JSON.parse(session.scope_json), JSON.parse(session.info_json)];
    yield { type: 'agent-chat-session', scope, info, records };
  }
}
