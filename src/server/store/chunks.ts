import { mebibyte } from '../options.js';
import type { Query } from './database.js';

/** Records that share a row, so that the cost of an append goes by its bytes and not by how many records it has. */
export interface Chunk {
  length: number;
  /** Joined by line breaks, these give a line of JSON for each record. */
  lines: string[];
  bytes: number;
}

const chunkBytes = mebibyte / 4;
const pageBytes = 2 * mebibyte;
const chunksInPage = 2000;

export function addToChunks(chunks: Chunk[], json: string, bytes: number): void {
  const last = chunks.at(-1);
  // A row has a record on each line. In JSON, a line break can only be white space.
  const line = json.includes('\n') ? json.replaceAll('\n', ' ') : json;
  if (last && last.bytes + bytes <= chunkBytes) {
    last.lines.push(line);
    last.length++;
    last.bytes += bytes;
    return;
  }
  // Millions of short strings would take many times the room of their text.
  if (last) last.lines = [last.lines.join('\n')];
  chunks.push({ length: 1, lines: [line], bytes });
}

/** Its `id` is never used again, so reads by it need no transaction. */
export interface SessionRow {
  id: number;
  length: number;
}

/** The JSON of each record from `from` on, as many as fit in a page. There are none if the session is gone. */
export async function readPage(query: Query, { id, length }: SessionRow, from: number): Promise<string[]> {
  if (from >= length) return [];
  const sizes = await query<{ position: number; bytes: number }>(
    `select position, bytes from agent_chat_chunks
     where session_id = ? and position < ? and position >=
       (select max(position) from agent_chat_chunks where session_id = ? and position <= ?)
     order by position limit ${chunksInPage}`,
    id,
    length,
    id,
    from,
  );
  const [first] = sizes;
  if (!first) return [];
  let total = 0;
  let last = first;
  for (const chunk of sizes) {
    total += chunk.bytes;
    if (total > pageBytes) break;
    last = chunk;
  }
  const rows = await query<{ records: string }>(
    'select records from agent_chat_chunks where session_id = ? and position between ? and ? order by position',
    id,
    first.position,
    last.position,
  );
  return rows.flatMap(({ records }) => records.split('\n')).slice(from - first.position);
}

/** A `Page` as JSON, made without parsing a record. */
export async function pageJson(query: Query, session: SessionRow | undefined, from: number): Promise<string> {
  const records = session ? await readPage(query, session, from) : [];
  const hasMore = records.length > 0 && from + records.length < Number(session?.length);
  return `{"records":[${records.join(',')}],"hasMore":${hasMore}}`;
}
