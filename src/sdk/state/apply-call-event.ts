import { isSettled } from '../plan/schedule.js';
import type { Call, Run } from './conversation.js';
import type { EventOf, RunEvent } from './events.js';
import { notes } from './notes.js';
import { closeInside, settle } from './outcomes.js';
import { callsOf, stepOf } from './queries.js';
import { runningCalls } from './sub-agents.js';

/** Applies the events of the gate. */
export function applyCallEvent(run: Run, event: RunEvent): void {
  const call = 'call' in event && run.calls.get(event.call);
  if (!call) return;
  if (event.type === 'call-ended') applyOutcome(run, call, event);
  if (isSettled(call)) return;

  if (event.type === 'call-closed') {
    const thread = run.threads.get(call.thread);
    if (thread && call.kind === 'plan' && call.status === 'pending' && event.status === 'failed')
      thread.repairs++;
    const leftDoubt = closeInside(run, call, event.at);
    Object.assign(call, { args: event.args ?? call.args, key: event.key ?? call.key });
    settle(call, leftDoubt ? { ...event, status: 'unknown' } : event, event.at);
  } else if (event.type === 'workflow-started' && call.status === 'pending') {
    const { args, cautions, at } = event;
    Object.assign(call, { kind: 'workflow', status: 'running', attempt: 1, args, cautions, startedAt: at });
  } else if (event.type === 'call-started' && call.status === 'pending') {
    const { args, key, attempt, effect, origin = '' } = event;
    run.started = [...runningCalls(run).map(({ id }) => id), call.id];
    Object.assign(call, { args, key, attempt, effect, origin, status: 'running', startedAt: event.at });
    Object.assign(call, { doubt: undefined, cleared: false, retryAt: undefined, error: undefined });
    call.cautions = event.cautions ?? call.cautions;
    call.isPaused = false;
    call.isImported &&= false;
    run.usage.toolCalls++;
  } else if (event.type === 'call-progressed') {
    call.progress = event.text;
  } else if (event.type === 'call-paused' && call.status === 'running' && call.attempt === event.attempt) {
    pause(call, event);
  }
}

function pause(call: Call, { run, at, attempt, title, question, choices }: EventOf<'call-paused'>): void {
  const asked = {
    id: `${call.id}:${attempt}`,
    call: call.id,
    key: call.key,
    title,
    args: { question, choices },
  };
  call.question = { type: 'question-asked', kind: 'question', run, at, ...asked };
  call.dialogue = [...(call.dialogue ?? []), { question }];
  Object.assign(call, { status: 'pending', isPaused: true, progress: undefined });
}

function applyOutcome(run: Run, call: Call, event: EventOf<'call-ended'>): void {
  const onTime = call.status === 'running' && call.attempt === event.attempt;
  if (event.status === 'succeeded') {
    if (call.status === 'succeeded' && call.result !== undefined) return;
    Object.assign(call, { late: !onTime, sources: event.sources });
    settle(call, event, event.at);
    if (event.navigate && onTime) run.navigation = { url: event.navigate, started: false };
    // A step given up on for this call alone did succeed after all. What it blocked stays blocked.
    const step = stepOf(run, call);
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
