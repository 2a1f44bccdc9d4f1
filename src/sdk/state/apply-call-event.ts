import { isSettled } from '../plan/schedule.js';
import type { Call, Run } from './conversation.js';
import type { CallResult, EventOf, RunEvent } from './events.js';
import { notes } from './notes.js';
import { callsOf } from './queries.js';

/** Applies the events of the gate, and a person's answers to it. */
export function applyCallEvent(run: Run, event: RunEvent): void {
  if (event.type === 'answered') {
    const call = [...run.calls.values()].find(({ question }) => question?.id === event.id);
    if (call) applyAnswer(call, event);
    return;
  }
  const call = 'call' in event && run.calls.get(event.call);
  if (!call) return;
  if (event.type === 'call-ended') applyOutcome(run, call, event);
  if (isSettled(call)) return;

  if (event.type === 'call-closed') {
    const thread = run.threads.get(call.thread);
    if (thread && call.kind === 'plan' && call.status === 'pending' && event.status === 'failed')
      thread.repairs++;
    Object.assign(call, { args: event.args ?? call.args, key: event.key ?? call.key });
    settle(call, event, event.at);
  } else if (event.type === 'question-asked' && call.status === 'pending') {
    const { args, key, id, kind, title } = event;
    Object.assign(call, { args, key, question: { id, kind, title } });
  } else if (event.type === 'call-started' && call.status === 'pending') {
    const { args, key, attempt, effect } = event;
    Object.assign(call, { args, key, attempt, effect, status: 'running', startedAt: event.at });
    Object.assign(call, { doubt: undefined, cleared: false, retryAt: undefined, error: undefined });
    run.usage.toolCalls++;
  }
}

/** Nothing but a success, or the attempt's own word that it failed, lifts the doubt over a write. */
function settle(call: Call, { status, result, error, warning }: CallResult, at: number): void {
  if (status === 'succeeded') call.doubt = undefined;
  Object.assign(call, { result, error, warning, question: undefined, endedAt: at });
  call.status = call.doubt ? 'unknown' : status;
}

function applyAnswer(call: Call, { choice, reason, at }: EventOf<'answered'>): void {
  call.question = undefined;
  if (choice === 'approve') call.approved = true;
  if (choice === 'run-again') Object.assign(call, { approved: true, cleared: true });
  if (choice === 'deny') settle(call, { status: 'denied', error: notes.denied(reason) }, at);
  if (choice === 'happened') settle(call, { status: 'succeeded', warning: notes.confirmed }, at);
  if (choice === 'skip') settle(call, { status: 'skipped', error: notes.skippedByUser }, at);
}

function applyOutcome(run: Run, call: Call, event: EventOf<'call-ended'>): void {
  const onTime = call.status === 'running' && call.attempt === event.attempt;
  if (event.status === 'succeeded') {
    if (call.status === 'succeeded' && call.result !== undefined) return;
    call.late = !onTime;
    settle(call, event, event.at);
    if (event.navigate && onTime) run.navigation = { url: event.navigate, started: false };
    // A step given up on for this call alone did succeed after all. What it blocked stays blocked.
    const step = run.steps.find(({ calls }) => calls.includes(call.id));
    if (step && isSettled(step) && !step.abandoned && callsOf(run, step).every(succeeded)) {
      Object.assign(step, { status: 'succeeded', error: undefined });
    }
  } else if (onTime && event.retryAt) {
    Object.assign(call, { status: 'pending', error: event.error, retryAt: event.retryAt });
    call.retries++;
  } else if (onTime || (call.doubt && call.attempt === event.attempt && event.status === 'failed')) {
    const isOver = event.error?.code === 'tool_threw';
    call.doubt = event.status === 'unknown' ? (isOver ? 'over' : 'may-be-running') : undefined;
    settle(call, event, event.at);
  }
}

const succeeded = ({ status }: Call): boolean => status === 'succeeded';

/** A call that waits to recover an earlier one has its answer once that one's success arrives. */
export function shareLateSuccess(run: Run, original: Call | undefined, at: number): void {
  for (const call of run.calls.values()) {
    if (call.status !== 'pending' || call.key !== original?.key) continue;
    settle(call, { status: 'succeeded', result: original.result, warning: notes.alreadyDone }, at);
  }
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
  for (const call of run.calls.values()) {
    if (isSettled(call)) continue;
    // The lost record may have been this call's start.
    if (run.damaged && call.kind === 'tool' && call.writes) call.doubt ??= 'may-be-running';
    settle(
      call,
      { status: 'skipped', error: call.attempt || call.doubt ? notes.cutShort : notes.notRun },
      at,
    );
  }
  for (const step of run.steps) {
    if (isSettled(step)) continue;
    const calls = callsOf(run, step);
    const worst = calls.length ? worstOutcome(calls) : ({ status: 'skipped', error: notes.notRun } as const);
    Object.assign(step, worst, { endedAt: at });
  }
}

/** A step fares as the worst of its calls. */
export function worstOutcome(calls: Call[]): Pick<CallResult, 'status' | 'error'> {
  for (const status of ['unknown', 'failed', 'denied', 'skipped'] as const) {
    const call = calls.find((call) => call.status === status);
    if (call) return { status, error: call.error };
  }
  return { status: 'succeeded' };
}
