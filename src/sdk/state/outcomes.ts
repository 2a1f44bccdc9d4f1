import type { Fault } from '../errors.js';
import { isSettled } from '../plan/schedule.js';
import type { Call, Run, Step } from './conversation.js';
import type { CallResult } from './events.js';
import { notes } from './notes.js';
import { callsOf, stepsOfWorkflow } from './queries.js';
import { callsInside } from './sub-agents.js';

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
  for (const call of run.calls.values()) interrupt(call, forced);
}

function interrupt(call: Call, forced: boolean): void {
  if (call.kind !== 'tool' || call.status !== 'running') return;
  call.status = 'pending';
  call.restarts++;
  if (call.effect === 'write') call.doubt = forced ? 'may-be-running' : 'over';
}

/** The run is over for good: every open call and step gets an outcome. */
export function closeOpenWork(run: Run, at: number): void {
  interruptWork(run, true);
  closeCalls(run, [...run.calls.values()], at);
}

/**
 * A child run may be closed in mid-work, and nothing of it goes on. Says whether that leaves in doubt a
 * write that its own outcome does not speak of.
 */
export function closeInside(run: Run, { id }: Call, at: number): boolean {
  for (const thread of run.threads.values()) {
    if (thread.lineage.includes(id)) Object.assign(thread, { asking: undefined, failure: undefined });
  }
  const inside = callsInside(run, id);
  for (const call of inside) interrupt(call, true);
  if (inside.length) closeCalls(run, inside, at, notes.childEnded);
  return leavesDoubt(run, inside);
}

/** A write that was in doubt, and that no later attempt under its key has settled. */
function leavesDoubt(run: Run, calls: Call[]): boolean {
  const isDone = (key: string): boolean =>
    [...run.calls.values()].some((call) => call.key === key && call.status === 'succeeded');
  return calls.some(({ doubt, key }) => doubt && !isDone(key));
}

function closeCalls(run: Run, calls: Call[], at: number, cause?: Fault): void {
  const notRun = cause ?? notes.notRun;
  // Latest first, so that what is in a container is settled before it is.
  for (const call of [...calls].reverse()) {
    if (call.report === 'owed') call.report = undefined;
    if (isSettled(call)) continue;
    // The lost record may have been this call's start.
    if (run.damaged && call.kind === 'tool' && call.writes) call.doubt ??= 'may-be-running';
    const inner = call.kind === 'sub-agent' ? callsInside(run, call.id) : stepsOfWorkflow(run, call);
    const status = inner.some((other) => other.status === 'unknown') ? 'unknown' : 'skipped';
    settle(call, { status, error: call.attempt || call.doubt ? (cause ?? notes.cutShort) : notRun }, at);
  }
  for (const step of run.steps) {
    if (isSettled(step) || !calls.some(({ id }) => id === step.call)) continue;
    const own = callsOf(run, step);
    settleStep(run, step, own.length ? worstOutcome(own) : { status: 'skipped', error: notRun }, at);
  }
}
