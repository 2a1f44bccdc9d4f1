import { type IDBPDatabase, type IDBPObjectStore, openDB } from 'idb';
import { AgentError } from '../base/errors.js';
import { encodeJson, type Json, parseJson } from '../base/json.js';
import { gaveUp, within } from '../base/waiting.js';
import { databaseName, type Journal } from './journal.js';

/** The layout of the stores. The records in them have a version of their own. */
const databaseVersion = 1;
const openTimeoutMs = 5000;
const pageLength = 128;
const largeRecordBytes = 100_000;

/**
 * The default journal. Given as an option, it fails where storage does, and never falls back to memory.
 *
 * `records` holds each record under `[scope, session, position]`. Reading costs by the entry, so each full
 * page of records is then packed into one, as the bytes of its JSON under the key of its last. `sessions` holds each
 * session's info under `[scope, session]`.
 */
export function indexedDbJournal(): Journal {
  let connection: Promise<IDBPDatabase> | undefined;

  /** Browsers close connections underneath background tabs, so a failure gets one try on a new one. */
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
        // A transaction ends when it is left waiting, so this comes first.
        const entries = await Promise.all(added.map(entryOf));
        const transaction = database.transaction(['records', 'sessions'], 'readwrite', {
          durability: 'strict',
        });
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

    delete: (scope, id) =>
      use(async (database) => {
        const transaction = database.transaction(['records', 'sessions'], 'readwrite', {
          durability: 'strict',
        });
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
    // No record can pass for a page, since JSON has no bytes.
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
    // Never stand in the way of a newer page's upgrade.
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

const recordsOf = (scope: string, id: string, from: number, to = Infinity): IDBKeyRange =>
  IDBKeyRange.bound([scope, id, from], [scope, id, to]);
const positionIn = (key: IDBValidKey): number => (key as [string, string, number])[2];
const close = (database: IDBPDatabase): void => database.close();
const ignore = (): void => {};
