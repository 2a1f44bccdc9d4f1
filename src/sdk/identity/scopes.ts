import { randomId } from '../base/random-id.js';
import type { Journal } from '../journal/journal.js';
import type { Caller } from './ask-identity.js';
import { readItem, writeItem } from './web-storage.js';

/** What the page says of whose sessions these are. */
export interface Names {
  name: string;
  tenant: string;
  user: string;
}

/** As JSON, no two lists can run together into the same text. */
export const scopeOf = ({ name, tenant, user }: Names, ...verified: string[]): string =>
  JSON.stringify([name, tenant, user, ...verified]);

/** Beside a verified user's own scope: where the first `user` that a page set for them is noted. */
export const firstUserScope = (scope: string): string => JSON.stringify([...JSON.parse(scope), 'first-user']);

/**
 * A verified user's scope does not depend on whether the page sets `user`. But several people may share one sign-in,
 * and `user` is all that tells them apart, so any but the first has a scope of their own.
 */
export async function verifiedScope(journal: Journal, names: Names, id: string): Promise<string> {
  const own = scopeOf({ ...names, user: '' }, id);
  if (!names.user) return own;
  const notes = firstUserScope(own);
  const read = async (): Promise<unknown> => Object((await journal.read(notes, 'user', 0))[0]).user;
  const info = { id: 'user', title: '', createdAt: 0, updatedAt: 0 };
  if (!(await read())) await journal.append(notes, info, 0, [{ user: names.user }]);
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

/** Whoever is next admitted with no user may be someone else. */
export function forgetTabScope({ name }: Names): void {
  writeItem('sessionStorage', `tab:${name}`);
}
