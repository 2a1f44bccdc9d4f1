import { canonicalJson } from '../json.js';
import { type Intent, itemsOf, partsAt } from './intent.js';

interface Thing {
  kind: string;
  /** Its kind and its literal, or its reference. 7 and "7" are the same thing. */
  name: string;
  isOpen: boolean;
}

/** The things that a call's arguments name, by its tool's `uses` or `deletes`. */
export function thingsOf(intent: Intent, field: 'uses' | 'deletes'): Thing[] {
  return Object.entries(intent.tool.definition[field] ?? {}).flatMap(([kind, path]) =>
    partsAt(intent, path)
      .flatMap((part) => itemsOf(intent, part))
      .filter(({ value }) => value !== null)
      .map(({ value, isOpen }) => {
        const text = typeof value === 'string' ? value : canonicalJson(value);
        // A reference to a whole list names the same things as one to each of its items.
        return { kind, name: `${kind} ${isOpen ? text.replace('[*]}}', '}}') : text}`, isOpen };
      }),
  );
}

/** Whether `first` has to run before `second`. Calls known to be about different things need no order. */
export function mustPrecede(first: Intent[], second: Intent[]): boolean {
  if (!first[0]?.tool.definition.runsBefore?.includes(second[0]?.tool.name ?? '')) return false;
  const [ours = [], theirs = []] = [first, second].map((intents) =>
    intents.flatMap((intent) => [...thingsOf(intent, 'uses'), ...thingsOf(intent, 'deletes')]),
  );
  const kinds = new Set(ours.map(({ kind }) => kind));
  const names = new Set(ours.map(({ name }) => name));
  const comparable = theirs.filter(({ kind }) => kinds.has(kind));
  return (
    !comparable.length ||
    ours.some(({ isOpen }) => isOpen) ||
    comparable.some(({ name, isOpen }) => isOpen || names.has(name))
  );
}
