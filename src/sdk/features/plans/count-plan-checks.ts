import type { Call } from '../../kernel/fold/call.js';
import { error, isError } from '../../kernel/gate/findings.js';

/**
 * `drafts` are the plans that do not repair a rejected one. Of those, `passed` were accepted at once and `repaired`
 * later. `repairs` counts the rejected plans straight before the call `latest`, and `failureCodes` those with each code.
 */
export function countPlanChecks(calls: Iterable<Call>, latest?: string) {
  const rejectedInARow = new Map<string, number>();
  const failureCodes = new Map<string, number>();
  let [checks, drafts, passed, repaired, repairs] = [0, 0, 0, 0, 0];
  for (const call of calls) {
    if (call.kind !== 'plan') continue;
    // Arguments that are not JSON never reach the checks, and are a rejected plan all the same.
    const isUnreadable = call.error?.code === 'invalid_arguments';
    const errors = isUnreadable ? [error('malformed_plan', '')] : call.check?.findings.filter(isError);
    if (!errors) continue;
    const before = rejectedInARow.get(call.thread) ?? 0;
    rejectedInARow.set(call.thread, errors.length ? before + 1 : 0);
    if (call.id === latest) repairs = before;
    checks++;
    if (!before) drafts++;
    if (!errors.length && before) repaired++;
    if (!errors.length && !before) passed++;
    for (const code of new Set(errors.map(({ code }) => code)))
      failureCodes.set(code, (failureCodes.get(code) ?? 0) + 1);
  }
  return { checks, drafts, passed, repaired, repairs, failureCodes };
}
