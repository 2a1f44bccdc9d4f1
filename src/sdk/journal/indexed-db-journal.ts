import { type IDBPDatabase, openDB } from 'idb';
import { AgentError } from '../errors.js';
import { gaveUp, within } from '../waiting.js';
import type { Journal } from './journal.js';

const databaseName = 'agent-chat';
/** The layout of the stores. The records in them have a version of their own. */
const databaseVersion = 1;
const openTimeoutMs = 5000;

/**
 * The default journal. Given as an option, it fails where storage does, and never falls back to memory.
 *
 * `records` holds each record under `[scope, session, position]`; `sessions` holds each session's
 * info under `[scope, session]`.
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
      use(async (database) => {
        const { store } = database.transaction('records');
        const range = recordsOf(scope, id, from);
        const [keys, found] = await Promise.all([store.getAllKeys(range), store.getAll(range)]);
        // A record that has gone missing must read as damage, and not shift the ones after it.
        const records = [];
        for (const [index, key] of keys.entries()) records[positionIn(key) - from] = found[index];
        return Array.from(records, (record) => record ?? null);
      }),

    append: (scope, info, position, added) =>
      use(async (database) => {
        const transaction = database.transaction(['records', 'sessions'], 'readwrite', {
          durability: 'strict',
        });
        const records = transaction.objectStore('records');
        const write = async (): Promise<boolean> => {
          const last = await records.openKeyCursor(recordsOf(scope, info.id, 0), 'prev');
          if ((last ? positionIn(last.key) + 1 : 0) !== position) return false;
          try {
            for (const [index, record] of added.entries()) {
              records.add(record, [scope, info.id, position + index]).catch(ignore);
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

const recordsOf = (scope: string, id: string, from: number): IDBKeyRange =>
  IDBKeyRange.bound([scope, id, from], [scope, id, Infinity]);
const positionIn = (key: IDBValidKey): number => (key as [string, string, number])[2];
const close = (database: IDBPDatabase): void => database.close();
const ignore = (): void => {};
