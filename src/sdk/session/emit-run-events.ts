import { viewPlan } from '../features/plans/plan-kind.js';
import { isAccepted } from '../features/plans/steps.js';
import { isSettled } from '../kernel/decide/schedule.js';
import type { Call } from '../kernel/fold/call.js';
import type { Run } from '../kernel/fold/conversation.js';
import { callsOf, isUnfinished, openQuestions } from '../kernel/fold/queries.js';
import type { SessionRuntime } from '../kernel/loop/runtime.js';
import { mayHaveHappened } from '../kernel/view/receipt.js';
import { resultOf, viewCall } from '../kernel/view/view.js';

/** Emits `run-start`, `plan-update`, `batch-end` and `run-end` for the runs that this tab drives. Returns a function that stops. */
export function emitRunEvents({ log, tab, emit }: SessionRuntime): () => void {
  let known = log.state.runs;
  /** By run, the writes that have ended since its last `batch-end`. */
  const endedWrites = new Map<string, Set<string>>();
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
    emitBatchEnd(before, run);
    if (!isUnfinished(run) && (!before || isUnfinished(before)))
      emit('run-end', { sessionId: log.id, ...resultOf(run) });
  }

  function emitBatchEnd(before: Run | undefined, run: Run): void {
    const ended = endedWrites.get(run.id) ?? new Set<string>();
    for (const call of run.calls.changedSince(before?.calls))
      if (
        call.kind === 'tool' &&
        call.writes &&
        isSettled(call) &&
        before?.calls.get(call.id)?.status !== call.status
      )
        ended.add(call.id);
    if (!ended.size) return;
    endedWrites.set(run.id, ended);
    if (hasWritesToCome(run)) return;
    endedWrites.delete(run.id);
    const calls = callsOf(run, { calls: [...ended] });
    const writes = calls.map(({ id, tool, status }) => ({ callId: id, tool, status }));
    if (calls.some(mayHaveChanged)) emit('batch-end', { sessionId: log.id, runId: run.id, writes });
  }
}

const mayHaveChanged = (call: Call): boolean => call.status === 'succeeded' || mayHaveHappened(call);

/** A run that ends or waits for a person has none to come for now, and the page should show what it has done. */
function hasWritesToCome(run: Run): boolean {
  if (run.status !== 'running' || run.pause || openQuestions(run).length) return false;
  const isOpenWrite = (call: Call): boolean =>
    call.writes && (call.kind === 'tool' || call.kind === 'workflow') && !isSettled(call);
  return !!run.calls.all().findLast(isOpenWrite);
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
