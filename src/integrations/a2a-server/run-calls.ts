import type { CallState, RunState } from '../../sdk/index.js';

/** A run's direct calls, and those of its scripts. */
export const callsOf = ({ parts }: RunState): CallState[] =>
  parts.flatMap((part): readonly CallState[] => {
    if (part.kind === 'plan') return part.plan.steps.flatMap((step) => step.calls);
    return part.kind === 'call' ? [part.call] : [];
  });

/** A run can wait for one answer while other calls of it are at work. */
export const runningCalls = (run: RunState): CallState[] =>
  callsOf(run).filter(({ status }) => status === 'running');
