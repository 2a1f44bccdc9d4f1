import { viewPlan } from '../features/plans/plan-kind.js';
import { isAccepted } from '../features/plans/steps.js';
import type { Call } from '../kernel/fold/call.js';
import type { Run } from '../kernel/fold/conversation.js';
import { isUnfinished } from '../kernel/fold/queries.js';
import type { SessionRuntime } from '../kernel/loop/runtime.js';
import { resultOf, viewCall } from '../kernel/view/view.js';

/** Emits `run-start`, `plan-update` and `run-end` for the runs that this tab drives. Returns a function that stops. */
export function emitRunEvents({ log, tab, emit }: SessionRuntime): () => void {
  let known = log.state.runs;
  return log.changes.subscribe(() => {
    const before = known;
    known = log.state.runs;
    known.forEach((run, index) => {
      if (run !== before[index] && run.driver === tab.id) emitChanges(before[index], run);
    });
  });

  function emitChanges(before: Run | undefined, run: Run): void {
    const ids = { sessionId: log.id, runId: run.id };
    const wasParked = before && isUnfinished(before) && before.calls.size > 0;
    if (run.status === 'running' && before?.status !== 'running' && !wasParked)
      emit('run-start', { ...ids, input: run.input });
    for (const plan of plansChanged(before, run))
      emit('plan-update', { ...ids, plan: viewPlan(run, plan, viewCall) });
    if (!isUnfinished(run) && (!before || isUnfinished(before)))
      emit('run-end', { sessionId: log.id, ...resultOf(run) });
  }
}

/** The plans that were accepted or revised, or in which a call has changed its status or has begun or ceased to wait. */
function plansChanged(before: Run | undefined, run: Run): Set<string> {
  const plans = new Set<string>();
  for (const call of run.plans.length ? run.calls.changedSince(before?.calls) : []) {
    const old = before?.calls.get(call.id);
    if (old?.status === call.status && !old.question === !call.question) continue;
    // A call inside a step's workflow or child thread shows in that step too.
    for (
      let part: Call | undefined = call;
      part;
      part = run.calls.get(part.plan ?? part.parent ?? part.thread)
    )
      if (isAccepted(part)) plans.add(part.accepted.id);
  }
  return plans;
}
