import { isSettled } from '../plan/schedule.js';
import type { Call, Run, Step } from './conversation.js';
import type { CallResult } from './events.js';
import { notes } from './notes.js';
import { callsOf, stepsOfWorkflow } from './queries.js';

/** Nothing but a success, or the attempt's own word that it failed, lifts the doubt over a write. */
export function settle(call: Call, { status, result, error, warning }: CallResult, at: number): void {
  // A write that stopped to ask may have done part of its work.
  if (call.isPaused && call.effect === 'write') call.doubt ??= 'over';
  if (status === 'succeeded') call.doubt = undefined;
  Object.assign(call, { result, error, warning, question: undefined, endedAt: at });
  call.status = call.doubt ? 'unknown' : status;
}

/** Ends a step. Calls that were made for it ahead of its turn go with it. */
export function settleStep(run: Run, step: Step, { status, error }: CallResult, at: number): void {
  for (const call of callsOf(run, step)) {
    if (!isSettled(call))
      settle(call, { status: 'skipped', error: status === 'skipped' ? error : notes.notRun }, at);
  }
  Object.assign(step, { status, error, endedAt: at });
}

/** A step fares as the worst of its calls. */
export function worstOutcome(calls: Call[]): Pick<CallResult, 'status' | 'error'> {
  for (const status of ['unknown', 'failed', 'denied', 'skipped'] as const) {
    const call = calls.find((call) => call.status === status);
    if (call) return { status, error: call.error };
  }
  return { status: 'succeeded' };
}

/** The driver has changed, so whatever it had under way has no outcome. */
export function interruptWork(run: Run, forced: boolean): void {
  for (const thread of run.threads.values()) thread.asking = undefined;
  for (const call of run.calls.values()) {
    if (call.kind !== 'tool' || call.status !== 'running') continue;
    call.status = 'pending';
    call.restarts++;
    if (call.effect === 'write') call.doubt = forced ? 'may-be-running' : 'over';
  }
}

/** The run is over for good: every open call and step gets an outcome. */
export function closeOpenWork(run: Run, at: number): void {
  interruptWork(run, true);
  // Latest first, so that a workflow's steps are settled before it is.
  for (const call of [...run.calls.values()].reverse()) {
    if (isSettled(call)) continue;
    // The lost record may have been this call's start.
    if (run.damaged && call.kind === 'tool' && call.writes) call.doubt ??= 'may-be-running';
    const status = stepsOfWorkflow(run, call).some(({ doubt }) => doubt) ? 'unknown' : 'skipped';
    settle(call, { status, error: call.attempt || call.doubt ? notes.cutShort : notes.notRun }, at);
  }
  for (const step of run.steps) {
    if (isSettled(step)) continue;
    const calls = callsOf(run, step);
    settleStep(
      run,
      step,
      calls.length ? worstOutcome(calls) : { status: 'skipped', error: notes.notRun },
      at,
    );
  }
}
