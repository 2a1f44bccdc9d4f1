import type { AgentOptions } from '../../sdk/index.js';
import { isPlainObject } from './live.js';

export type PageContext = AgentOptions['context'] | false | null;

/** Reads every context. It returns a promise only if one of them does, since a plain value is stored with the message. */
export function mergeContexts(contexts: readonly PageContext[]): unknown {
  const values = contexts.map((context) => (typeof context === 'function' ? context() : context));
  const isAsync = values.some((value) => typeof Object(value).then === 'function');
  return isAsync ? Promise.all(values).then(merge) : merge(values);
}

/** Objects with different keys make one object. Anything else makes a list, so that no value hides another. */
function merge(all: unknown[]): unknown {
  const values = all.filter(
    (value) => value !== undefined && value !== null && value !== false && value !== '',
  );
  if (values.length < 2) return values[0];
  if (!values.every(isPlainObject)) return values;
  const entries = values.flatMap(Object.entries);
  const merged = Object.fromEntries(entries);
  return Object.keys(merged).length === entries.length ? merged : values;
}
