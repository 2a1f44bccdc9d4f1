import type { Fault } from '../../base/errors.js';
import type { CallResult } from '../../format/events.js';
import { advance, isSettled, isUnticked } from '../decide/schedule.js';
import type { Call, ToolCall } from './call.js';
import type { Run } from './conversation.js';
import { notes } from './notes.js';
import { begunCalls, callsInside, callsOf, stepsOfWorkflow, unknownOutcomeOf } from './queries.js';

/** Gives a call its outcome, and moves its queue on. A write that may have happened stays `unknown` unless it succeeded. */
export function settle(
  run: Run,
  known: Call,
  { status, result, wholeResult, error, warning }: CallResult,
  at: number,
): void {
  const call = run.calls.edit(known);
  if (call.attempt) run.ended = { call: call.id, before: run.ended };
  else if (!isSettled(call)) run.tally.set(call.tool, Number(run.tally.get(call.tool)) - 1);
  if (call.kind === 'tool') {
    // A write that stopped to ask may have done part of its work.
    if (call.isPaused && call.effect === 'write') call.unknownOutcome ??= 'over';
    if (status === 'succeeded') call.unknownOutcome = undefined;
  }
  Object.assign(call, { result, error, warning, question: undefined, endedAt: at, endedIn: run.updatedIn });
  if (wholeResult !== undefined) call.wholeResult = wholeResult;
  call.status = unknownOutcomeOf(call) ? 'unknown' : status;
  if (error?.code === notes.notNeeded.code && !call.attempt) call.isUnused = true;

  const owner = run.calls.get(call.plan);
  const thread = run.threads.get(call.thread);
  if (owner?.kind === 'plan' && owner.accepted) {
    const plan = owner.accepted;
    const isHalted = plan.isHalted || (call.writes && call.status !== 'succeeded' && !isUnticked(call));
    run.calls.edit(owner).accepted = { ...plan, isHalted, batch: advance(run, plan.batch) };
  } else if (thread) thread.queue = advance(run, thread.queue);
}

/** The outcome of a step or a child thread is the worst among its calls. */
export function worstOutcome(calls: readonly Call[]): Pick<CallResult, 'status' | 'error'> {
  for (const status of ['unknown', 'failed', 'denied', 'skipped'] as const) {
    const call = calls.find((call) => call.status === status);
    if (call) return { status, error: call.error };
  }
  return { status: 'succeeded' };
}

/** The driver has changed, so whatever it had under way has no outcome. */
export function interruptWork(run: Run, forced: boolean): void {
  for (const thread of run.threads.values()) thread.asking = undefined;
  if (run.begun.length) for (const call of begunCalls(run)) interrupt(run, call, forced);
}

function interrupt(run: Run, known: Call, forced: boolean): void {
  if (known.kind !== 'tool' || known.status !== 'running') return;
  const call = run.calls.edit(known);
  call.status = 'pending';
  call.restarts++;
  if (call.effect === 'write') call.unknownOutcome = forced ? 'may-be-running' : 'over';
  if (call.effect === 'idempotent') call.wasCutShort = true;
}

/** The run is over for good: every open call gets an outcome. */
export function closeOpenWork(run: Run, at: number): void {
  interruptWork(run, true);
  if (run.calls.size) closeCalls(run, run.calls.all(), at);
}

/**
 * Stops all work in the child thread of a call that is being closed. Returns whether that leaves a write
 * with an unknown outcome.
 */
export function closeInside(run: Run, { id }: Call, at: number): boolean {
  if (!run.threads.has(id)) return false;
  for (const thread of run.threads.values()) {
    if (thread.lineage.includes(id)) Object.assign(thread, { asking: undefined, failure: undefined });
  }
  for (const call of callsInside(run, id)) interrupt(run, call, true);
  closeCalls(run, callsInside(run, id), at, notes.childEnded);
  return leavesUnknown(run, callsInside(run, id));
}

/**
 * A write has succeeded, late or under the key of an earlier call. This settles a run's other calls under that
 * key, which waited to recover it or were left unknown.
 */
export function shareSuccess(run: Run, success: Call, at: number): void {
  const { id, key, result, wholeResult, warning, attempt, runNumber } = success;
  const outcome = { status: 'succeeded', result, wholeResult } as const;
  let isEarlier = run.number <= runNumber;
  for (const call of run.calls.all()) {
    if (call.id === id) isEarlier = false;
    if (call.kind !== 'tool' || call.key !== key || !/pending|unknown/.test(call.status)) continue;
    if (call.attempt && isEarlier && attempt) settleAsNotDone(run, call, notes.doneLater, at);
    else if (call.attempt && isEarlier) settle(run, call, { ...outcome, warning }, at);
    else settle(run, call, { ...outcome, warning: notes.alreadyDone }, at);
    settleContainers(run, call);
  }
}

export function settleAsNotDone(run: Run, call: ToolCall, error: Fault, at: number): void {
  Object.assign(run.calls.edit(call), { unknownOutcome: undefined, isPaused: false, wasCutShort: false });
  settle(run, call, { status: 'skipped', error }, at);
}

/** A workflow or a child thread that was cut short is unknown only for as long as one of its writes is. */
export function settleContainers(run: Run, { parent, thread }: Call): void {
  const container = run.calls.get(parent ?? thread);
  if (!container) return;
  const inner = [...stepsOfWorkflow(run, container), ...callsInside(run, container.id)];
  if (container.status === 'unknown' && !inner.some(({ status }) => status === 'unknown'))
    Object.assign(run.calls.edit(container), { status: 'skipped', error: notes.cutShort });
  settleContainers(run, container);
}

/** Whether one of these writes has an unknown outcome that no later attempt under its key has settled. */
function leavesUnknown(run: Run, calls: Call[]): boolean {
  const isDone = (key: string): boolean =>
    run.calls.all().some((call) => call.key === key && call.status === 'succeeded');
  return calls.some((call) => unknownOutcomeOf(call) && !isDone(call.key));
}

function closeCalls(run: Run, calls: readonly Call[], at: number, cause?: Fault): void {
  const isOpen = (call: Call): boolean =>
    !isSettled(call) || (call.kind === 'sub-agent' && call.report === 'owed');
  // Latest first, so that what is in a container is settled before it is.
  for (const known of calls.filter(isOpen).reverse()) {
    const call = run.calls.edit(known);
    if (call.kind === 'sub-agent' && call.report === 'owed') call.report = undefined;
    if (isSettled(call)) continue;
    // The lost record may have been this call's start.
    if (run.damaged && call.kind === 'tool' && call.writes) call.unknownOutcome ??= 'may-be-running';
    const inner = call.kind === 'sub-agent' ? callsInside(run, call.id) : stepsOfWorkflow(run, call);
    const status = inner.some((other) => other.status === 'unknown') ? 'unknown' : 'skipped';
    const error = cause ?? (call.attempt || unknownOutcomeOf(call) ? notes.cutShort : notes.notRun);
    settle(run, call, { status, error }, at);
  }
}

/** Gives the open ones among these calls an outcome, without running them. */
export function skipCalls(run: Run, ids: readonly string[], error: Fault | undefined, at: number): void {
  for (const call of callsOf(run, { calls: ids })) {
    if (!isSettled(call)) settle(run, call, { status: 'skipped', error }, at);
  }
}
