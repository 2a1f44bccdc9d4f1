import type { CallState, RunState } from '../../sdk/index.js';

/** A run can wait for one answer while other calls of it are at work. */
export function runningCalls({ parts }: RunState): CallState[] {
  const calls = parts.flatMap((part): readonly CallState[] => {
    if (part.kind === 'plan') return part.plan.steps.flatMap((step) => step.calls);
    return part.kind === 'call' ? [part.call] : [];
  });
  return calls.filter(({ status }) => status === 'running');
}
