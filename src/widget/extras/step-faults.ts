import type { Fault, StepState, WorkStatus } from '../../sdk/index.js';
import { wordReferences } from '../controllers/references.js';
import type { AllStrings } from '../locales/all-english.js';
import { wordsFor } from '../locales/english.js';

/** Codes that mean the same to a visitor as another, which has the words. */
const alike = new Map(
  Object.entries({
    invalid_arguments: ['unknown_argument', 'malformed_reference'],
    unresolved_reference: ['not_a_list'],
    tool_unavailable: ['unknown_tool', 'tool_changed', 'tool_unhealthy', 'circuit_open'],
    check_failed: ['rule_failed', 'approval_check_failed'],
    wrong_order: ['missing_follow_up'],
    invalid_result: ['result_not_json', 'result_too_large'],
    tool_threw: ['workflow_failed', 'internal_error'],
  }).flatMap(([code, others]) => others.map((other) => [other, code])),
);

/**
 * Why a call came out as it did, in words for the visitor. A fault's message is for the model or the
 * owner. Only what the site itself gave as its reason is passed on, as `detail`.
 */
export function explain(
  { code, message }: Fault,
  status: WorkStatus,
  steps: readonly StepState[],
  strings: AllStrings,
): { words: string; detail?: string } {
  // The reason that was given for a refusal follows the message's first colon.
  if (code === 'denied' || code === 'denied_by_approver') {
    return { words: strings.refusals[code](/: (.+)/s.exec(message)?.[1]) };
  }
  const blocker = code === 'blocked' && /"(.*)"/s.exec(message)?.[1];
  if (blocker) return { words: strings.blockedBy(wordReferences(blocker, steps, strings)) };

  const key = code.startsWith('limit_') ? 'over_limit' : (alike.get(code) ?? code);
  const words = wordsFor(strings.callNotes, key) ?? '';
  if (status === 'unknown' && code !== 'skipped_by_user') return { words: strings.mayHaveHappened(words) };
  if (code === 'tool_error' || code === 'tool_busy') return { words, detail: message };
  return {
    words,
    detail: code === 'rule_denied' ? /forbids \S+ here\. (.+)/s.exec(message)?.[1] : undefined,
  };
}
