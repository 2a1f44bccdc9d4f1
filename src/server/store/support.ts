import type { Routes, SupportEntry } from '../../shared/session-protocol.js';
import { pageJson, type SessionRow } from './chunks.js';
import type { Query } from './database.js';
import { type Owner, ownerKey, sessionKey, tenantKey } from './keys.js';

export const statuses = [
  'queued',
  'running',
  'waiting',
  'completed',
  'limited',
  'stopped',
  'failed',
] as const;
export const ratings = ['up', 'down'] as const;

type Labels = Pick<SupportEntry, 'status' | 'rating' | 'isReported'>;

const nameOf = ({ status = '', rating = '', isReported }: Partial<Record<keyof Labels, unknown>>): string =>
  `${status}/${rating}/${isReported ? 'reported' : ''}`;

/**
 * Every mix of labels, by the name that is indexed. A list merges one index range for each mix that its filter admits,
 * so that no filter, however rare its matches, has to scan.
 */
const categories = new Map<string, Labels>(
  [undefined, ...statuses].flatMap((status) =>
    [undefined, ...ratings].flatMap((rating) =>
      [false, true].map((isReported): [string, Labels] => {
        const labels = { status, rating, isReported };
        return [nameOf(labels), labels];
      }),
    ),
  ),
);

/** Info is a visitor's word, so a label that is not known counts as absent. With no title it is no conversation. */
export function categoryOf({ title, support }: Record<string, unknown>): string | null {
  if (typeof title !== 'string' || !title) return null;
  const { status, rating, isReported } = Object(support);
  return nameOf({
    status: statuses.find((known) => known === status),
    rating: ratings.find((known) => known === rating),
    isReported: isReported === true,
  });
}

const pageSize = 50;

interface Row {
  id: number;
  updated_at: number;
  category: string;
  user_json: string;
  scope_json: string;
  info_json: string;
}

/** The list's response, as JSON. */
export async function listConversations(
  query: Query,
  staff: Owner,
  { user, after, ...filter }: Routes['support/list']['request'],
): Promise<string> {
  const [column, key] = user ? ['owner_key', ownerKey({ ...staff, user })] : ['tenant_key', tenantKey(staff)];
  const cursor = after?.split('-').map(Number) ?? [Number.MAX_SAFE_INTEGER, 0];
  const admitted = [...categories].filter(([, labels]) =>
    (['status', 'rating', 'isReported'] as const).every(
      (name) => (filter[name] ?? labels[name]) === labels[name],
    ),
  );
  const newestFirst = `order by updated_at desc, id desc limit ${pageSize + 1}`;
  const range = `select * from (
    select updated_at, id from agent_chat_sessions
    where ${column} = ? and category = ? and (updated_at, id) < (?, ?) ${newestFirst}
  ) as one`;
  const rows = await query<Row>(
    `select id, updated_at, category, user_json, scope_json, info_json from agent_chat_sessions
     where id in (select id from (${admitted.map(() => range).join(' union all ')} ${newestFirst}) as merged)
     ${newestFirst}`,
    ...admitted.flatMap(([name]) => [key, name, ...cursor]),
  );
  const last = rows.length > pageSize && rows[pageSize - 1];
  return JSON.stringify({
    conversations: rows.slice(0, pageSize).map(entryOf),
    ...(last && { next: `${last.updated_at}-${last.id}` }),
  } satisfies Routes['support/list']['response']);
}

function entryOf(row: Row): SupportEntry {
  const { id, title } = JSON.parse(row.info_json);
  return {
    user: JSON.parse(row.user_json),
    scope: JSON.parse(row.scope_json),
    session: id,
    title,
    updatedAt: row.updated_at,
    ...categories.get(row.category),
  };
}

/** A `Page` as JSON. What the list leaves out, such as a saved task, reads as empty. */
export async function readConversation(
  query: Query,
  staff: Owner,
  { user, scope, session, from }: Routes['support/read']['request'],
): Promise<string> {
  const [stored] = await query<SessionRow>(
    'select id, length from agent_chat_sessions where session_key = ? and category is not null',
    sessionKey({ ...staff, user }, scope, session),
  );
  return pageJson(query, stored, from);
}
