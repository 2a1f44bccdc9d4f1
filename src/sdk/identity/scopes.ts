import { canonicalJson, isObject, type Json } from '../base/json.js';
import { randomId } from '../base/random-id.js';
import { formatVersion } from '../format/events.js';
import type { DeviceJournal } from '../journal/indexed-db-journal.js';
import type { Journal, SessionInfo } from '../journal/journal.js';
import { storageError } from '../journal/session-log.js';
import { Tab } from '../presence/tab.js';
import { deleteScope } from '../session/session-list.js';
import type { SessionStore } from '../session/session-store.js';
import type { Caller } from './ask-identity.js';
import { abandonedTabMs, forgetLastUser, itemKeys, readItem, writeItem } from './web-storage.js';

/** The options by which the page says whose sessions these are. */
export interface Names {
  name: string;
  tenant: string;
  user: string;
}

/** A scope is a JSON list, so that no two users' parts can run together into the same text. */
export const scopeOf = ({ name, tenant, user }: Names, ...verified: string[]): string =>
  JSON.stringify([name, tenant, user, ...verified]);

/** Where the journal holds the first `user` that a page set for a verified user. */
const firstUserScope = (scope: string): string => JSON.stringify([...JSON.parse(scope), 'first-user']);

/**
 * A verified user's scope does not depend on whether the page sets `user`. But several people may share one sign-in,
 * and `user` is all that tells them apart, so any but the first has a scope of their own.
 */
export async function verifiedScope(journal: Journal, names: Names, id: string): Promise<string> {
  const own = scopeOf({ ...names, user: '' }, id);
  if (!names.user) return own;
  const firstUser = firstUserScope(own);
  const read = async (): Promise<unknown> => Object((await journal.read(firstUser, 'user', 0))[0]).user;
  const info = { id: 'user', title: '', createdAt: 0, updatedAt: 0 };
  if (!(await read())) await journal.append(firstUser, info, 0, [{ user: names.user }]);
  return (await read()) === names.user ? own : scopeOf(names, id);
}

/** The scope of a caller who is admitted with no user. Its key lasts as long as the tab, or else as the agent. */
export function tabScope(names: Names, { id = '' }: Caller): string {
  // A server has no tabs, and its program says whom it acts for.
  if (names.user && !('location' in globalThis)) return scopeOf(names);
  const key = readItem('sessionStorage', `tab:${names.name}`) ?? randomId();
  writeItem('sessionStorage', `tab:${names.name}`, key);
  return scopeOf(names, id, key);
}

/** Nothing can open a tab's own sessions once that tab is closed, so they are deleted after a week without a change. */
export async function deleteAbandonedTabs(journal: Journal, now: number, ownScope: string): Promise<void> {
  for (const key of itemKeys('localStorage')) {
    const scope = key.split(/^tab-scope:/)[1];
    if (!scope || scope === ownScope) continue;
    const sessions = await journal.list(scope);
    if (sessions.some(({ updatedAt }) => now - updatedAt < abandonedTabMs)) continue;
    for (const { id } of sessions) await journal.delete(scope, id);
    writeItem('localStorage', key);
  }
}

export const isTabScope = (scope: string): boolean => JSON.parse(scope).length > 4;

/** The widget keeps its draft under keys that end with the scope. */
export function forgetDrafts(scope: string): void {
  for (const key of itemKeys('sessionStorage'))
    if (key.endsWith(`:${scope}`)) writeItem('sessionStorage', key);
}

function announceSignOut(scope: string): void {
  const tab = new Tab(scope);
  tab.post({ type: 'signed-out' });
  tab.close();
}

/** Signs out of a scope that is on a server. The device has only those of its records that the server lacks, so they stay. */
export async function leaveScope(journal: Journal, scope: string): Promise<void> {
  forgetDrafts(scope);
  announceSignOut(scope);
  forgetLastUser(JSON.parse(scope)[0], scope);
  if (!(await journal.list(scope)).length) await journal.delete(firstUserScope(scope), 'user');
}

/** Deletes all that is stored for one scope, and tells its other tabs. `store` is the scope's, if this agent has it open. */
export async function wipeScope(journal: Journal, scope: string, store?: SessionStore): Promise<void> {
  forgetDrafts(scope);
  try {
    await (store ? store.deleteAll() : deleteScope(journal, scope));
    await journal.delete(firstUserScope(scope), 'user');
  } catch (error) {
    throw storageError(error);
  } finally {
    if (!store) announceSignOut(scope);
  }
  forgetLastUser(JSON.parse(scope)[0], scope);
}

const startsWith = (records: Json[], start: Json[]): boolean =>
  canonicalJson(records.slice(0, start.length)) === canonicalJson(start);

/**
 * Moves a session to another scope, and gives its id there, or nothing if it has gone. The original is deleted only
 * once all of it is in the copy, so a move that is cut short, or raced by another tab, is simply made again.
 * `complete` may add records after the original's.
 */
export async function moveSession(
  journal: Omit<DeviceJournal, 'list'>,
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
      await journal.delete(from, info.id, records.length);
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
