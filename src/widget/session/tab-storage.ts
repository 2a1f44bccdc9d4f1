import { itemKeys, readItem, writeItem } from '../../sdk/identity/web-storage.js';

// What outlasts a page load in this tab. Where storage is denied, nothing does.

export const recall = (key: string) => readItem('sessionStorage', key);

/** An empty value removes the key, and so does one that storage refuses. Returns whether the value was stored. */
export function remember(key: string, value: string): boolean {
  writeItem('sessionStorage', key);
  writeItem('sessionStorage', key, value);
  return (recall(key) ?? '') === value;
}

export const remembersAny = (keys: RegExp) => itemKeys('sessionStorage').some((key) => keys.test(key));
