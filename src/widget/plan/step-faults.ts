import { css, html, nothing } from 'lit';
import type { Fault, WorkStatus } from '../../sdk/index.js';
import { isolate } from '../controls/direction.js';
import { showHidden } from '../controls/show-hidden.js';
import type { AllStrings } from '../locales/all-english.js';
import { wordsFor } from '../locales/english.js';

/** Maps an error code to the one whose words it shares. */
const sharesWordsWith = new Map(
  Object.entries({
    invalid_arguments: ['unknown_argument', 'malformed_reference'],
    unresolved_reference: ['not_a_list'],
    tool_unavailable: ['unknown_tool', 'tool_changed', 'tool_unhealthy', 'circuit_open'],
    check_failed: ['rule_failed', 'approval_check_failed'],
    script_error: [
      'unknown_field',
      'inexact_number',
      'wrong_shape',
      'invalid_argument',
      'impossible_comparison',
    ],
    invalid_result: ['result_not_json', 'result_too_large'],
    tool_threw: ['workflow_failed', 'internal_error'],
  }).flatMap(([code, others]) => others.map((other) => [other, code])),
);

/**
 * Why a call came out as it did, in words for the visitor. A fault's message is for the model or the
 * site owner. `detail` is only ever a reason that the site or the visitor gave, or the line of a script.
 */
export function explain(
  { code, message, fields = {} }: Fault,
  status: WorkStatus,
  strings: AllStrings,
): { words: string; detail?: string } {
  const { reason, title, line } = fields;
  if (code === 'denied' || code === 'denied_by_approver') return { words: strings.refusals[code](reason) };
  if (code === 'blocked' && title) return { words: strings.blockedBy(title) };

  const key = code.startsWith('limit_') ? 'over_limit' : (sharesWordsWith.get(code) ?? code);
  const words = wordsFor(strings.callNotes, key) ?? '';
  if (status === 'unknown' && code !== 'skipped_by_user' && code !== 'done_later')
    return { words: strings.mayHaveHappened(words) };
  // The site owner writes a `ToolError` for visitors, but a remote tool's error may hold anything.
  if ((code === 'tool_error' || code === 'tool_busy') && !fields.origin) return { words, detail: message };
  if (code === 'rule_denied' || code === 'changes_requested') return { words, detail: reason };
  return { words, detail: line ? strings.atLine(line) : undefined };
}

export const faultStyles = css`
  .fault { padding: 0 12px 10px; padding-inline-start: 38px; font-size: 0.94em; color: var(--_muted); }
  .fault.failed { color: var(--_danger); }
  .fault.unknown, .fault.succeeded { color: var(--_warning); }
  .fault bdi { color: var(--_muted); }
`;

export function renderFault(fault: Fault, status: WorkStatus, strings: AllStrings) {
  const { words, detail } = explain(fault, status, strings);
  return html`<p class="fault ${status}">${showHidden(words)} ${detail ? isolate(showHidden(detail)) : nothing}</p>`;
}
