// What a tab or a browser remembers about its users, outside the journal. Where storage is absent or denied, reads
// find nothing and writes do nothing. The widget loads this file at once, so it must stay small.

type Area = 'sessionStorage' | 'localStorage';

/** The agent's `name`, and the page's `user` or an empty text. */
type PageUser = { name: string; user: string };

/** Sessions that belong to one tab are deleted this long after their last change. */
export const abandonedTabMs = 7 * 86_400_000;

export const storageKey = (key: string): string => `agent-chat:${key}`;

export function readItem(area: Area, key: string): string | undefined {
  try {
    return globalThis[area].getItem(storageKey(key)) ?? undefined;
  } catch {
    return undefined;
  }
}

/** With no value, it removes the item. */
export function writeItem(area: Area, key: string, value?: string): void {
  try {
    if (value) globalThis[area].setItem(storageKey(key), value);
    else globalThis[area].removeItem(storageKey(key));
  } catch {}
}

export function itemKeys(area: Area): string[] {
  try {
    return Object.keys(globalThis[area]).flatMap((key) => key.split(/^agent-chat:/)[1] ?? []);
  } catch {
    return [];
  }
}

const areas = ['localStorage', 'sessionStorage'] as const;

/**
 * Lets `signOut` work on a logout page, which no longer knows who was signed in. A verified sign-in holds for the
 * whole browser, and a page's `user` only for its tab.
 */
export function rememberLastUser({ name, user }: PageUser, scope: string, isVerified: boolean): void {
  writeItem(
    isVerified ? 'localStorage' : 'sessionStorage',
    `last-user:${name}`,
    JSON.stringify([user, scope]),
  );
}

/** The scope that `signOut` deletes when nobody is signed in, unless the page names another `user`. It decides nothing that is shown. */
export function lastUserScope({ name, user }: PageUser): string | undefined {
  const [lastUser, scope] = areas.flatMap((area) => readLastUser(area, name));
  return !user || user === lastUser ? scope : undefined;
}

export function forgetLastUser(name: string, scope: string): void {
  for (const area of areas) if (readLastUser(area, name)[1] === scope) writeItem(area, `last-user:${name}`);
}

function readLastUser(area: Area, name: string): string[] {
  try {
    return JSON.parse(readItem(area, `last-user:${name}`) ?? '[]').map(String);
  } catch {
    return [];
  }
}
