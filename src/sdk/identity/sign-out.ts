import { parseJson } from '../base/json.js';
import type { Journal } from '../journal/journal.js';
import { storageError } from '../journal/session-log.js';
import { Tab } from '../presence/tab.js';
import type { SessionStore } from '../session/session-store.js';
import { firstUserScope, type Names } from './scopes.js';
import { noteKeys, readNote, writeNote } from './web-storage.js';

const places = ['localStorage', 'sessionStorage'] as const;
const lastUserKey = ({ name }: Names): string => `last-user:${name}`;

/** For a logout page, which no longer knows who it was. A sign-in is the whole browser's, and a `user` only its tab's. */
export function noteLastUser(names: Names, scope: string, isVerified: boolean): void {
  writeNote(
    isVerified ? 'localStorage' : 'sessionStorage',
    lastUserKey(names),
    JSON.stringify([names.user, scope]),
  );
}

/** Only ever for deleting. A page that names another `user` does not mean this one. */
export function lastUserScope(names: Names): string | undefined {
  const [user, scope] = places.flatMap((place) => noted(place, names));
  return !names.user || names.user === user ? scope : undefined;
}

function noted(place: (typeof places)[number], names: Names): string[] {
  return [parseJson(readNote(place, lastUserKey(names)) ?? '[]') ?? []].flat().map(String);
}

/** Deletes all that is kept of one scope, and tells its tabs. `live` is this agent's store, if it has one. */
export async function wipe(
  journal: Journal,
  names: Names,
  scope: string,
  live?: SessionStore,
): Promise<void> {
  // The widget keeps its draft under keys that end with the scope.
  for (const key of noteKeys('sessionStorage'))
    if (key.endsWith(`:${scope}`)) writeNote('sessionStorage', key);
  try {
    if (live?.scope === scope) await live.deleteAll();
    else for (const { id } of await journal.list(scope)) await journal.delete(scope, id);
    await journal.delete(firstUserScope(scope), 'user');
  } catch (error) {
    throw storageError(error);
  } finally {
    if (live?.scope !== scope) {
      const tab = new Tab(scope);
      tab.post({ type: 'signed-out' });
      tab.close();
    }
  }
  for (const place of places) if (noted(place, names)[1] === scope) writeNote(place, lastUserKey(names));
}
