import { type IDBPDatabase, type IDBPObjectStore, openDB } from 'idb';
import { AgentError, type Fault, messageOf } from '../base/errors.js';
import { encodeJson, type Json, parseJson } from '../base/json.js';
import { gaveUp, within } from '../base/waiting.js';
import { databaseName, type Journal, type ServerLink } from './journal.js';
import { memoryJournal } from './memory-journal.js';

/** The layout of the stores. The records in them have a version of their own. */
const databaseVersion = 1;
const openTimeoutMs = 5000;
const pageLength = 128;
const largeRecordBytes = 100_000;

export interface OpenJournal {
  journal: Journal;
  /** Why nothing is being saved. */
  notice?: Fault;
  /** True for the IndexedDB journal that an agent has when its owner gives none. */
  isDefault?: boolean;
  server?: ServerLink;
}

export interface DeviceJournal extends Journal {
  /** With `length`, a session that has more records than that is kept. */
  delete(scope: string, sessionId: string, length?: number): Promise<void>;
}

/** IndexedDB if it opens, and otherwise memory. A reload loses a run in memory whole, so it can repeat nothing. */
export async function openDefaultJournal(): Promise<OpenJournal> {
  if (!('indexedDB' in globalThis) && !('document' in globalThis)) return { journal: memoryJournal() };
  try {
    const journal = indexedDbJournal();
    await journal.list('');
    return { journal, isDefault: true };
  } catch (error) {
    const code = error instanceof AgentError ? error.code : 'storage_unavailable';
    const notice = { code, message: `Nothing is being saved: ${messageOf(error)}` };
    return { journal: memoryJournal(), notice };
  }
}

/**
 * `records` holds each record under `[scope, session, position]`. IndexedDB charges a read by the entry, so each
 * full page of records is later packed into one: the bytes of its JSON, under the key of its last record. `sessions`
 * holds each session's info under `[scope, session]`.
 */
export function indexedDbJournal(): DeviceJournal {
  let connection: Promise<IDBPDatabase> | undefined;

  /** Browsers close connections underneath background tabs, so work that fails gets one retry on a new one. */
  async function use<T>(work: (database: IDBPDatabase) => Promise<T>, mayReopen = true): Promise<T> {
    connection ??= open();
    const used = connection;
    try {
      return await work(await used);
    } catch (error) {
      if (connection === used) connection = undefined;
      used.then(close, ignore);
      if (mayReopen && /^(InvalidState|Unknown)Error$/.test(Object(error).name)) return use(work, false);
      throw error;
    }
  }

  return {
    read: (scope, id, from) =>
      use((database) => readRange(database.transaction('records').store, recordsOf(scope, id, from))),

    append: (scope, info, position, added) =>
      use(async (database) => {
        // A transaction commits as soon as it has nothing to do, so the encoding must come before it.
        const entries = await Promise.all(added.map(entryOf));
        const transaction = beginWrite(database);
        if (info.idle === false) announceWork(scope);
        const records = transaction.objectStore('records');
        const write = async (): Promise<boolean> => {
          const last = await records.openKeyCursor(recordsOf(scope, info.id, 0), 'prev');
          if ((last ? positionIn(last.key) + 1 : 0) !== position) return false;
          try {
            for (const [index, entry] of entries.entries()) {
              records.add(entry, [scope, info.id, position + index]).catch(ignore);
            }
            await transaction.objectStore('sessions').put(info, [scope, info.id]);
          } catch (error) {
            // A request that throws at once leaves the transaction open, with half of the records in it.
            if (!transaction.error) transaction.abort();
            throw error;
          }
          return true;
        };
        // A full disk fails the transaction after every request in it has succeeded.
        const [appended] = await Promise.all([write(), transaction.done]);
        // The records are safe by now. If packing fails they stay as they are, and only read more slowly.
        if (appended) await pack(database, scope, info.id, position, position + added.length).catch(ignore);
        return appended;
      }),

    list: (scope) => use((database) => database.getAll('sessions', IDBKeyRange.bound([scope], [scope, []]))),

    delete: (scope, id, length) =>
      use(async (database) => {
        const transaction = beginWrite(database);
        if (length && (await transaction.objectStore('records').count(recordsOf(scope, id, length)))) return;
        await Promise.all([
          transaction.objectStore('records').delete(recordsOf(scope, id, 0)),
          transaction.objectStore('sessions').delete([scope, id]),
          transaction.done,
        ]);
      }),
  };
}

/**
 * Tells the tabs that have no engine to look at the stored sessions. It is called once the append's transaction has
 * begun and before it commits, so their read waits for the append, and a crash cannot come between the two.
 */
function announceWork(scope: string): void {
  const channel = new BroadcastChannel(databaseName);
  channel.postMessage(scope);
  channel.close();
}

/** A large record is stored as a page of one, since copying bytes holds the page up far less than cloning rows. */
async function entryOf(record: Json): Promise<Json | Uint8Array> {
  const page = await encodeJson([record]);
  return page.length < largeRecordBytes ? record : page;
}

async function readRange(
  store: Pick<IDBPObjectStore, 'getAll' | 'getAllKeys'>,
  range: IDBKeyRange,
): Promise<Json[]> {
  const [keys, entries] = await Promise.all([store.getAllKeys(range), store.getAll(range)]);
  const from = positionIn(range.lower);
  const records: Json[] = [];
  for (const [index, key] of keys.entries()) {
    const entry = entries[index];
    // A record is JSON, so it cannot be mistaken for a page of bytes.
    const page = entry instanceof Uint8Array ? parseJson(new TextDecoder().decode(entry)) : [entry];
    const found = Array.isArray(page) ? page : [null];
    const start = positionIn(key) + 1 - found.length - from;
    found.forEach((record, offset) => {
      if (start + offset >= 0) records[start + offset] = record;
    });
  }
  // A record that has gone missing must read as damage, and not shift the ones after it.
  return Array.from(records, (record) => record ?? null);
}

/** Packs the pages that were filled by the records from position `from` up to `to`. */
async function pack(
  database: IDBPDatabase,
  scope: string,
  id: string,
  from: number,
  to: number,
): Promise<void> {
  for (let start = from - (from % pageLength); start + pageLength <= to; start += pageLength) {
    const { store, done } = database.transaction('records', 'readwrite');
    const range = recordsOf(scope, id, start, start + pageLength - 1);
    const replace = async (): Promise<unknown> => {
      const records = await readRange(store, range);
      // The session may have been deleted meanwhile.
      if (records.length < pageLength) return;
      // The page goes in first, so that nothing is removed if that throws.
      await store.put(new TextEncoder().encode(JSON.stringify(records)), range.upper);
      return store.delete(IDBKeyRange.bound(range.lower, range.upper, false, true));
    };
    await Promise.all([replace(), done]);
  }
}

async function open(): Promise<IDBPDatabase> {
  const opening = openDB(databaseName, databaseVersion, {
    upgrade(database) {
      database.createObjectStore('records');
      database.createObjectStore('sessions');
    },
    // Close at once when a newer version of this code wants to upgrade the database.
    blocking: () => opening.then(close),
  });
  const database = await within(opening, { timeoutMs: openTimeoutMs }).catch((error) => {
    if (error?.name !== 'VersionError') throw error;
    throw new AgentError(
      'newer_format',
      'A newer version of agent-chat saved these conversations. Reload the page.',
    );
  });
  if (database !== gaveUp) return database;
  opening.then(close, ignore);
  throw new Error('The database did not open. Another tab may be blocking it.');
}

const beginWrite = (database: IDBPDatabase) =>
  database.transaction(['records', 'sessions'], 'readwrite', { durability: 'strict' });
const recordsOf = (scope: string, id: string, from: number, to = Infinity): IDBKeyRange =>
  IDBKeyRange.bound([scope, id, from], [scope, id, to]);
const positionIn = (key: IDBValidKey): number => (key as [string, string, number])[2];
const close = (database: IDBPDatabase): void => database.close();
const ignore = (): void => {};
