import { type Query, SetUpError } from './database.js';

/** The column types that the databases spell differently. */
export interface Types {
  /** A primary key that counts up, and never gives a number twice. */
  serial: string;
  /** Text that is compared byte by byte. */
  key: string;
}

/**
 * The statements that lead to each version. Never edit a released one: add another.
 * Whatever a caller wrote is stored as JSON, which has no NUL and no lone surrogate for a database to refuse or alter.
 */
const migrations = ({ serial, key }: Types): string[][] => [
  [
    `create table agent_chat_users (
      owner_key ${key} primary key,
      bytes bigint not null,
      sessions bigint not null
    )`,
    `create table agent_chat_sessions (
      id ${serial},
      session_key ${key} not null unique,
      scope_key ${key} not null,
      owner_key ${key} not null,
      tenant_key ${key} not null,
      length bigint not null,
      bytes bigint not null,
      updated_at bigint not null,
      category ${key},
      user_json text not null,
      scope_json text not null,
      info_json text not null
    )`,
    'create index agent_chat_sessions_by_scope on agent_chat_sessions (scope_key)',
    'create index agent_chat_sessions_by_owner on agent_chat_sessions (owner_key, category, updated_at, id)',
    'create index agent_chat_sessions_by_tenant on agent_chat_sessions (tenant_key, category, updated_at, id)',
    // A chunk is some records of one append, a line of JSON for each.
    `create table agent_chat_chunks (
      session_id bigint not null,
      position bigint not null,
      bytes bigint not null,
      append_key ${key} not null,
      records text not null,
      primary key (session_id, position)
    )`,
    // The first appends of each user's last deleted sessions.
    `create table agent_chat_tombstones (
      id ${serial},
      owner_key ${key} not null,
      append_key ${key} not null
    )`,
    'create index agent_chat_tombstones_by_owner on agent_chat_tombstones (owner_key, id)',
  ],
];

/** Brings the tables up to date. Call it in a transaction that keeps other processes from doing the same. */
export async function migrate(query: Query, types: Types, slowQuery = query): Promise<void> {
  const steps = migrations(types);
  const [row] = await query<{ version: number | null }>(
    'select max(version) as version from agent_chat_migrations',
  );
  const found = row?.version ?? 0;
  if (found > steps.length) {
    throw new SetUpError(
      `The \`database\` has version ${found} of the session tables, and this agent-chat knows only up to ${steps.length}. Upgrade agent-chat.`,
    );
  }
  for (const [index, statements] of steps.entries()) {
    if (index < found) continue;
    for (const statement of statements) await slowQuery(statement);
    await query('insert into agent_chat_migrations (version) values (?)', index + 1);
  }
}

export const createMigrationsTable =
  'create table if not exists agent_chat_migrations (version integer primary key)';
