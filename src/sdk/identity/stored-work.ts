// Tells the widget, without the engine, whether this browser has stored anything that needs the engine. It reads
// only each session's info, whose `idle` marker is written in the same transaction as the session's records. The
// answer decides what is loaded and never what is shown, so every doubt counts as a yes.

import type { AgentOptions } from '../api/options.js';
import { databaseName, type SessionInfo, taskPrefix } from '../journal/journal.js';
import { abandonedTabMs, lastUserScope, readItem } from './web-storage.js';

export interface StoredWork {
  /** The engine should start now, even behind a closed launcher. */
  hasWork: boolean;
  /** An open panel may have a conversation or a saved task to show. */
  hasConversation: boolean;
}

type StoredSession = SessionInfo & { scope: string };

const unknown: StoredWork = { hasWork: true, hasConversation: true };
const timeoutMs = 2000;

/** Never rejects. A site owner's own `journal` or server cannot be read without the engine. */
export async function findStoredWork(options: AgentOptions): Promise<StoredWork> {
  return options.journal || options.sync ? unknown : inspect(options).catch(() => unknown);
}

async function inspect(options: AgentOptions): Promise<StoredWork> {
  const { name = 'default', tenant = '', retentionDays = Infinity } = options;
  const user = String(options.user ?? '');
  const lastScope = lastUserScope({ name, user });
  // A tab's own sessions must be cut off as soon as the endpoint stops admitting its visitor, so the engine has to ask.
  let hasWork = !!readItem('sessionStorage', `tab:${name}`);
  let hasConversation = false;
  let lastUserId: string | undefined;

  for (const { id: entry, scope, idle, title, createdAt, updatedAt } of await readSessions(
    name,
    String(tenant),
  )) {
    hasConversation ||= entry.startsWith(taskPrefix);
    if (!title && createdAt === updatedAt) continue;
    const [, , scopeUser, id, tabKey] = JSON.parse(scope);
    // On a logout page `signOut` deletes the last user's sessions, and only the engine records who that is.
    if (scope === lastScope) lastUserId = id;
    else if ((id && !tabKey) || (user && scopeUser)) hasWork = true;
    // A verified user's scope need not have the page's `user` in it.
    if (scopeUser !== user && (scopeUser || !id)) continue;
    const keptMs = Math.min(retentionDays * 86_400_000, tabKey ? abandonedTabMs : Infinity);
    // Another tab's own sessions cannot be opened here, only deleted.
    hasWork ||= Date.now() - updatedAt > keptMs || !(idle || tabKey);
    hasConversation = true;
  }
  if (!hasWork && lastUserId) hasWork = await isSomeoneElse(options, lastUserId);
  return { hasWork, hasConversation };
}

/** Whether the endpoint names a user other than this one. */
async function isSomeoneElse(options: AgentOptions, id: string): Promise<boolean> {
  const { askIdentity } = await import('./ask-identity.js');
  return askIdentity(options, true).then(
    (caller) => caller.id !== id,
    (error) => error.code !== 'unauthorized',
  );
}

/** The sessions of every user of one agent. It creates no database where there is none. */
function readSessions(name: string, tenant: string): Promise<StoredSession[]> {
  return new Promise((resolve, reject) => {
    setTimeout(reject, timeoutMs);
    const opening = indexedDB.open(databaseName);
    opening.onupgradeneeded = () => {
      resolve([]);
      opening.transaction?.abort();
    };
    opening.onerror = (event) => {
      // Otherwise Firefox reports the abort above to the page.
      event.preventDefault();
      reject();
    };
    opening.onsuccess = () => {
      try {
        const prefix = scopePrefix(name, tenant);
        const range = IDBKeyRange.bound([prefix], [`${prefix}\uffff`]);
        const store = opening.result.transaction('sessions').objectStore('sessions');
        const [keys, infos] = [store.getAllKeys(range), store.getAll(range)];
        infos.onerror = reject;
        infos.onsuccess = () =>
          resolve(
            infos.result.map((info, index) => ({ ...info, scope: (keys.result[index] as string[])[0] })),
          );
      } catch (error) {
        reject(error);
      }
      opening.result.close();
    };
  });
}

/** A scope is a JSON list of the agent's name, the tenant and the user. This is how those with the given parts begin. */
const scopePrefix = (...parts: string[]): string => JSON.stringify(parts).slice(0, -1);

/**
 * Calls `listener` when `findStoredWork` should be asked again, until `signal` aborts: another tab is at work for the
 * agent of this name, the page is back from the back/forward cache, or someone else may have signed in.
 */
export function watchForWork(name: string, listener: () => void, signal: AbortSignal): void {
  let channel: BroadcastChannel;
  const listen = (): void => {
    channel = new BroadcastChannel(databaseName);
    channel.onmessage = ({ data }) => String(data).startsWith(scopePrefix(name)) && listener();
  };
  const onPageShow = ({ persisted }: PageTransitionEvent): void => {
    if (!persisted) return;
    listen();
    listener();
  };
  listen();
  // If a change of user went unnoticed, a later `signOut` would delete the previous user's sessions.
  if (JSON.parse(lastUserScope({ name, user: '' }) ?? '[]')[3])
    import('./ask-identity.js').then(
      ({ watchSignIn }) => signal.aborted || watchSignIn(name, listener, signal),
      listener,
    );
  addEventListener('pageshow', onPageShow, { signal });
  // A message to an open channel would evict the page from the back/forward cache.
  addEventListener('pagehide', () => channel.close(), { signal });
  signal.addEventListener('abort', () => channel.close());
}
