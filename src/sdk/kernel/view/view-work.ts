import type { CallState, WorkStatus } from '../../api/session-state.js';
import { isSettled } from '../decide/schedule.js';
import type { Call, Status } from '../fold/call.js';
import type { Run } from '../fold/conversation.js';
import { isUnfinished } from '../fold/queries.js';
import { isInFlight } from './receipt.js';

// What the view of a call and the view of a step have in common.

/** Nothing looks busy in a run that has failed or paused, or while only a person can move it. */
export function workStatus(run: Run, work: { status: Status }, inside: () => readonly Call[]): WorkStatus {
  if (isSettled(work)) return work.status;
  const calls = inside();
  if (!isUnfinished(run) || run.pause) {
    if (calls.some(isInFlight)) return 'unknown';
    return run.pause && (work as Partial<Call>).question ? 'waiting' : 'pending';
  }
  const isAtWork = ({ id, kind, status }: Call): boolean =>
    kind === 'tool' ? status === 'running' : run.threads.get(id)?.asking !== undefined;
  return calls.some(({ question }) => question) && !calls.some(isAtWork) ? 'waiting' : work.status;
}

/** The time in which any of these calls was running, so waiting for approval is left out. */
export function runningTime(
  calls: readonly Call[],
  isOver: boolean,
): Pick<CallState, 'startedAt' | 'durationMs'> {
  const spans = calls
    .filter((call) => call.startedAt)
    .sort((a, b) => Number(a.startedAt) - Number(b.startedAt));
  let durationMs = 0;
  let reached = 0;
  for (const span of spans) {
    durationMs += Math.max(0, (span.endedAt ?? 0) - Math.max(reached, span.startedAt ?? 0));
    reached = Math.max(reached, span.endedAt ?? 0);
  }
  return { startedAt: spans[0]?.startedAt, durationMs: isOver && spans.length ? durationMs : undefined };
}
