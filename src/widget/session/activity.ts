import type { Pending, RunPart, RunState, SessionState } from '../../sdk/index.js';

export const isUnfinished = ({ status }: RunState) => ['queued', 'running', 'waiting'].includes(status);

export const isForVisitor = ({ kind }: Pending) => kind !== 'outside-approval';

export const isRunning = (part: RunPart) =>
  (part.kind === 'call' && part.call.status === 'running') ||
  (part.kind === 'plan' && part.plan.steps.some((step) => step.status === 'running'));

/** Whether no work can start until the site answers again. What the visitor does meanwhile waits with it. */
export const waitsForSite = (state?: SessionState) =>
  /^(sync_unreachable|user_unverified)$/.test(state?.notice?.code ?? '');

/** Whether a session server will take no more of a conversation, so that only a new one helps. */
export const needsNewChat = (code = '') => /^(session_full|record_too_large)$/.test(code);

/** Whether a run waits for nothing but an outside approver. */
export function waitsOutside(run: RunState, pending: readonly Pending[]): boolean {
  const own = pending.filter(({ runId }) => runId === run.id);
  return run.status === 'waiting' && own.length > 0 && !own.some(isForVisitor) && !run.parts.some(isRunning);
}

/** Whether there is a run to stop. One that waits for an outside approver is withdrawn from its card. */
export function isBusy(state?: SessionState): boolean {
  return Boolean(state?.runs.some((run) => isUnfinished(run) && !waitsOutside(run, state.pending)));
}

/** What New chat would stop that the visitor should be warned of: an outside approval, or a run from another tab. */
export function leavingStops(
  state: SessionState | undefined,
  startedHere: ReadonlySet<string>,
): 'approval' | 'request' | undefined {
  if (state?.pending.some((item) => !isForVisitor(item))) return 'approval';
  const isFromElsewhere = (run: RunState) =>
    isUnfinished(run) && run.status !== 'queued' && !startedHere.has(run.id);
  return state?.runs.some(isFromElsewhere) ? 'request' : undefined;
}
