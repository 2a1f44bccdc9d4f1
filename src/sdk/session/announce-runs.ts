import type { SessionRuntime } from '../run/runtime.js';
import type { Run } from '../state/conversation.js';
import { isUnfinished } from '../state/queries.js';
import { resultOf } from '../state/view.js';
import { viewPlan } from '../state/view-parts.js';

/** Tells the owner how the runs that this tab drives have changed. Returns a function that stops. */
export function announceRuns({ log, tab, emit }: SessionRuntime): () => void {
  let known = log.state.runs;
  return log.changes.subscribe(() => {
    const before = known;
    known = log.state.runs;
    known.forEach((run, index) => {
      if (run !== before[index] && run.driver === tab.id) announce(before[index], run);
    });
  });

  function announce(before: Run | undefined, run: Run): void {
    const ids = { sessionId: log.id, runId: run.id };
    const wasParked = before && isUnfinished(before) && before.calls.size > 0;
    if (run.status === 'running' && before?.status !== 'running' && !wasParked)
      emit('run-start', { ...ids, input: run.input });
    for (const plan of new Set(run.steps.map((step) => step.plan))) {
      if (progressOf(run, plan) !== progressOf(before, plan))
        emit('plan-update', { ...ids, plan: viewPlan(run, plan) });
    }
    if (!isUnfinished(run) && (!before || isUnfinished(before)))
      emit('run-end', { sessionId: log.id, ...resultOf(run) });
  }
}

function progressOf(run: Run | undefined, plan: string): string {
  return String(
    run && viewPlan(run, plan).steps.map((step) => [step.status, step.calls.map(({ status }) => status)]),
  );
}
