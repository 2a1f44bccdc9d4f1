import type { Journal } from '../journal/journal.js';
import { storageError } from '../journal/session-log.js';
import { Tab } from '../presence/tab.js';
import type { SessionStore } from '../session/session-store.js';
import { firstUserScope, type Names } from './scopes.js';
import { forgetLastUser, itemKeys, writeItem } from './web-storage.js';

/** Deletes all that is kept of one scope, and tells its tabs. `live` is this agent's store, if it has one. */
export async function wipe(
  journal: Journal,
  names: Names,
  scope: string,
  live?: SessionStore,
): Promise<void> {
  // The widget keeps its draft under keys that end with the scope.
  for (const key of itemKeys('sessionStorage'))
    if (key.endsWith(`:${scope}`)) writeItem('sessionStorage', key);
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
  forgetLastUser(names.name, scope);
}
