import { canonicalJson } from '../json.js';
import { error } from './findings.js';
import { type Intent, itemsOf, partsAt } from './intent.js';
import type { Finding } from './rule.js';

interface Thing {
  kind: string;
  /** Its kind and its literal, or its reference. 7 and "7" are the same thing. */
  name: string;
  isOpen: boolean;
}

function thingsOf(intent: Intent, field: 'uses' | 'deletes'): Thing[] {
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

/** Finds what `intents`, in their order, use after one of them or of `done` has deleted it. */
export function checkDeletions(done: Intent[], intents: Intent[]): Finding[] {
  const deleters = new Map<string, Intent>();
  const note = (intent: Intent): void => {
    for (const { name } of thingsOf(intent, 'deletes')) deleters.set(name, intent);
  };
  done.forEach(note);
  return intents.flatMap((intent) => {
    const findings = thingsOf(intent, 'uses').flatMap(({ name }) => {
      const deleter = deleters.get(name);
      if (!deleter) return [];
      const cause = deleter.step
        ? `step ${deleter.step} deletes before then; use it first`
        : `${deleter.tool.name} has already deleted`;
      return error(
        'used_after_delete',
        `${intent.tool.name} uses ${name.slice(0, 100)}, which ${cause}.`,
        intent.step,
      );
    });
    note(intent);
    return findings;
  });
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
