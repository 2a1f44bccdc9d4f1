import { canonicalJson, isObject, type Json } from '../base/json.js';
import { formatVersion } from '../format/format-version.js';
import type { Journal, SessionInfo } from '../journal/journal.js';

const startsWith = (records: Json[], start: Json[]): boolean =>
  canonicalJson(records.slice(0, start.length)) === canonicalJson(start);

/**
 * Moves a session to another scope, and gives its id there, or nothing if it has gone. The original is deleted only
 * once all of it is in the copy, so a move that is cut short, or raced by another tab, is simply made again.
 * `complete` may add records after the original's.
 */
export async function moveSession(
  journal: Journal,
  [from, to]: [from: string, to: string],
  info: SessionInfo,
  complete = (records: Json[]): Json[] => records,
): Promise<string | undefined> {
  let { id } = info;
  let isCopied = false;
  for (;;) {
    const records = await journal.read(from, info.id, 0);
    if (!records.length) return isCopied ? id : undefined;
    const copy = await journal.read(to, id, 0);
    if (!records.some(isFence)) {
      // A tab that still runs an older version stops at this record, and so stops driving the original.
      const fence = { type: 'format', version: formatVersion, at: info.updatedAt };
      await journal.append(from, info, records.length, [fence]);
    } else if (startsWith(copy, records)) {
      await journal.delete(from, info.id);
      return id;
    } else if (startsWith(records, copy)) {
      isCopied = await journal.append(to, { ...info, id }, copy.length, complete(records).slice(copy.length));
    } else {
      // An id that the site owner chose is in use there for another conversation.
      id = `${id.slice(0, 40)}${Number(/\d*$/.exec(id.slice(40))?.[0]) + 1}`;
    }
  }
}

const isFence = (record: Json): boolean =>
  isObject(record) && record.type === 'format' && Number(record.version) >= formatVersion;
