import type { Call } from '../../kernel/fold/call.js';
import { error, isError } from '../../kernel/gate/findings.js';

export interface PlanCheckCounts {
  checks: number;
  /** Plans that are not the repair of a rejected one. `passed` were accepted at once, and `repaired` after repairs. */
  drafts: number;
  passed: number;
  repaired: number;
  /** How many rejected plans came straight before the call `latest`. */
  repairs: number;
  /** Rejected plans with each error code. */
  failureCodes: Map<string, number>;
}

export function countPlanChecks(calls: Iterable<Call>, latest?: string): PlanCheckCounts {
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
