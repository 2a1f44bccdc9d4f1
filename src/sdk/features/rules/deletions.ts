import { error } from '../../kernel/gate/findings.js';
import type { Intent } from './intent.js';
import { thingsOf } from './resources.js';
import type { Finding } from './rule.js';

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
        ? `${deleter.tool.name} deletes before then; use it first`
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
