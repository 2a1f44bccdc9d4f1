import type { AgentEvents } from '../agent.js';
import { error, isError } from '../policy/findings.js';
import type { Conversation } from '../state/conversation.js';
import { allCalls } from './session-history.js';

type Metrics = Pick<AgentEvents['plan-check'], 'repairs' | 'totals'>;

/** The session's totals, and how many rejected plans came straight before the call `latest`. */
export function planMetrics(conversation: Conversation, latest: string): Metrics {
  const rejectedInARow = new Map<string, number>();
  const failureKinds = new Map<string, number>();
  let [checks, drafts, passed, repaired, repairs] = [0, 0, 0, 0, 0];
  for (const call of allCalls(conversation)) {
    // Arguments that are not JSON never reach the checks, and are a rejected plan all the same.
    const isUnreadable = call.kind === 'plan' && call.error?.code === 'invalid_arguments';
    const errors = isUnreadable ? [error('malformed_plan', '')] : call.check?.findings.filter(isError);
    if (!errors) continue;
    const before = rejectedInARow.get(call.thread) ?? 0;
    rejectedInARow.set(call.thread, errors.length ? before + 1 : 0);
    if (call.id === latest) repairs = before;
    checks++;
    if (!before) drafts++;
    if (!errors.length && before) repaired++;
    if (!errors.length && !before) passed++;
    for (const kind of new Set(errors.map(({ kind }) => kind)))
      failureKinds.set(kind, (failureKinds.get(kind) ?? 0) + 1);
  }
  const repairRate = drafts > passed ? repaired / (drafts - passed) : undefined;
  return {
    repairs,
    totals: { checks, passRate: passed / drafts, repairRate, failureKinds: Object.fromEntries(failureKinds) },
  };
}
