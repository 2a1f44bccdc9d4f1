import type { AgentEvents } from '../../api/agent.js';
import type { Conversation } from '../../kernel/fold/conversation.js';
import { allCalls } from '../../kernel/fold/queries.js';
import { countPlanChecks } from './count-plan-checks.js';

type Metrics = Pick<AgentEvents['plan-check'], 'repairs' | 'totals'>;

/** The session's totals, and how many rejected plans came straight before the call `latest`. */
export function planMetrics(conversation: Conversation, latest: string): Metrics {
  const { checks, drafts, passed, repaired, repairs, failureCodes } = countPlanChecks(
    allCalls(conversation),
    latest,
  );
  const repairRate = drafts > passed ? repaired / (drafts - passed) : undefined;
  return {
    repairs,
    totals: { checks, passRate: passed / drafts, repairRate, failureCodes: Object.fromEntries(failureCodes) },
  };
}
