import type { CallState, Fault, PlanState, ScriptState, StepState } from '../../sdk/index.js';

/** What one row shows: a plan's step, or a single call. */
export type Work = StepState | CallState;

export const isStep = (work: Work): work is StepState => 'calls' in work;

export const callsOf = (work: Work): readonly CallState[] => (isStep(work) ? work.calls : [work]);

/** Whether a step has a row for each call: it is in a loop, or is an `askModel` that takes its data in parts. */
export const listsCalls = (work: Work) => isStep(work) && (work.forEach || work.calls.length > 1);

/** The one call that a row stands for, if it has begun. */
export const callOf = (work: Work) => (listsCalls(work) ? undefined : callsOf(work)[0]);

export const isUnderWay = ({ status }: Work | ScriptState) => status === 'running' || status === 'waiting';

export const isSettled = (work: Work | ScriptState) => work.status !== 'pending' && !isUnderWay(work);

/** Whether a child thread or a workflow is under way, and has something to show. */
export const isBusyInside = (call: CallState) => isUnderWay(call) && Boolean(call.parts?.length);

/** Whether a step is on a branch that its script did not take. */
export const isNotNeeded = ({ status, error }: Work) => status === 'skipped' && error?.code === 'not_needed';

/** Whether a success is only the record of an earlier one, so that nothing ran now. */
export const isDoneEarlier = (work: Work) =>
  work.status === 'succeeded' &&
  callsOf(work).length > 0 &&
  callsOf(work).every(({ warning }) => warning?.code === 'already_done');

/** Whether a step has a number. One that a revision replaced, or that was not needed, has none. */
export const isCounted = (step: StepState) => !step.abandoned && !isNotNeeded(step);

export const numberedSteps = (plan?: PlanState): StepState[] => plan?.steps.filter(isCounted) ?? [];

/** Whether a step failed, or any of its calls did. Its script may have caught that and gone on. */
export const hasFailure = (step: StepState) =>
  [step, ...step.calls].some(({ status }) => status === 'failed');

/** Whether a step stays in view when its plan is collapsed. A revision hides a failure, but never an unknown outcome. */
export function needsNotice(step: StepState): boolean {
  const { status, abandoned, error, calls } = step;
  if ([step, ...calls].some(({ status }) => status === 'unknown')) return true;
  if (abandoned || error?.code === 'removed_by_user') return false;
  return hasFailure(step) || status === 'denied' || calls.some(({ warning }) => warning);
}

/** Why a script failed, unless the row of one of its steps says the same. */
export function ownFault({ scripts, steps }: PlanState, revision: number): Fault | undefined {
  const { status, error } = scripts[revision] ?? {};
  // A fault that came from a call names its step.
  const reportsIt = (step: StepState) =>
    step.revision === revision &&
    ['failed', 'denied', 'unknown'].includes(step.status) &&
    (error?.fields?.title !== undefined || step.error?.code === error?.code);
  return status === 'failed' && !steps.some(reportsIt) ? error : undefined;
}

/** Whether two steps overlapped in time. Steps that alternate in one loop should not count, so only a loop's first call does. */
export function ranTogether(one?: StepState, other?: StepState): boolean {
  const [first, second] = [one, other].map((step) => (step?.forEach ? step.calls[0] : step));
  const endOf = ({ status, startedAt = 0, durationMs = 0 }: Work) =>
    status === 'running' ? Infinity : startedAt + durationMs;
  if (one === other || first?.startedAt === undefined || second?.startedAt === undefined) return false;
  return first.startedAt < endOf(second) && second.startedAt < endOf(first);
}

/** The calls that a child thread or a workflow has made. */
export function innerCalls({ parts = [] }: CallState): Work[] {
  return parts.flatMap((part): readonly Work[] =>
    part.kind === 'call' ? [part.call] : part.kind === 'plan' ? numberedSteps(part.plan) : [],
  );
}
