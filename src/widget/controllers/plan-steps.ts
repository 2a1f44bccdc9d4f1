import type { CallState, PlanState, StepState } from '../../sdk/index.js';

export type Work = StepState | CallState;

export const isStep = (work: Work): work is StepState => 'calls' in work;

export const callsOf = (work: Work): readonly CallState[] => (isStep(work) ? work.calls : [work]);

/** The one call that a row stands for, if it has begun. A `forEach` has none of its own. */
export const callOf = (work: Work) => (isStep(work) && work.forEach ? undefined : callsOf(work)[0]);

export const isUnderWay = ({ status }: Work) => status === 'running' || status === 'waiting';

export const isSettled = (work: Work) => work.status !== 'pending' && !isUnderWay(work);

/** Whether a child run, a workflow or a sub-agent is at work, and has something to show. */
export const isBusyInside = (call: CallState) => isUnderWay(call) && Boolean(call.parts?.length);

/** The steps that have a number: all but those that a revision replaced. */
export function numberedSteps(plan?: PlanState): StepState[] {
  return plan?.steps.filter(({ abandoned }) => !abandoned) ?? [];
}

/** Whether a step stays in view when its plan is folded. A revision makes up for a failure, but not for a doubt. */
export function needsNotice({ status, abandoned, error, calls }: StepState): boolean {
  if (status === 'unknown') return true;
  if (abandoned || error?.code === 'removed_by_user') return false;
  return status === 'failed' || status === 'denied' || calls.some(({ warning }) => warning);
}

/** Whether two steps were seen to run at once. `needs` alone cannot tell, as a write waits for all before it. */
export function ranTogether(one?: StepState, other?: StepState): boolean {
  const endOf = ({ status, startedAt = 0, durationMs = 0 }: StepState) =>
    status === 'running' ? Infinity : startedAt + durationMs;
  if (one === other || one?.startedAt === undefined || other?.startedAt === undefined) return false;
  return one.startedAt < endOf(other) && other.startedAt < endOf(one);
}

/** The calls that a child run, a workflow or a sub-agent has made. */
export function innerCalls({ parts = [] }: CallState): Work[] {
  return parts.flatMap((part): readonly Work[] =>
    part.kind === 'call' ? [part.call] : part.kind === 'plan' ? numberedSteps(part.plan) : [],
  );
}
