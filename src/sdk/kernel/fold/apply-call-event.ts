import { begunCalls } from '../../features/sub-agents/queries.js';
import type { EventOf, RunEvent } from '../../format/events.js';
import { isSettled } from '../decide/schedule.js';
import { addCalls, newThread } from './apply-thread-event.js';
import type { ToolCall } from './call.js';
import type { Run } from './conversation.js';
import { notes } from './notes.js';
import { closeInside, settle } from './outcomes.js';
import { openQuestions } from './queries.js';
import { addRemoteWork } from './remote-work.js';

/** Applies the events of the gate, and those that start or add to a workflow or a child run. */
export function applyCallEvent(run: Run, event: RunEvent): void {
  if (event.type === 'call-added') addStepOrSideTask(run, event);
  if (event.type === 'calls-described') {
    for (const { call: id, ...words } of event.items) {
      const described = run.calls.get(id);
      if (described && !described.attempt) run.calls.edit(described).words = words;
    }
  }
  const known = 'call' in event && run.calls.get(event.call);
  if (!known) return;
  const call = run.calls.edit(known);
  if (event.type === 'call-ended' && call.kind === 'tool') applyOutcome(run, call, event);
  if (isSettled(call)) return;

  if (event.type === 'call-closed') {
    const leftUnknown = closeInside(run, call, event.at);
    if (event.args) run.calls.setArguments(call, event.args);
    call.key = event.key ?? call.key;
    if (event.isNotDone && call.kind === 'tool') call.unknownOutcome = undefined;
    settle(run, call, leftUnknown ? { ...event, status: 'unknown' } : event, event.at);
  } else if (event.type === 'task-started' && call.status === 'pending') {
    Object.assign(call, { status: 'running', attempt: 1, startedAt: event.at });
    run.threads.set(call.id, newThread(call.id, run.threads.get(call.thread)));
  } else if (call.kind === 'tool') applyAttempt(run, call, event);
}

function addStepOrSideTask(run: Run, { parent, added }: EventOf<'call-added'>): void {
  const workflow = run.calls.get(parent);
  if (workflow?.kind === 'workflow') {
    const ids = addCalls(run, [added], { thread: workflow.thread, reply: workflow.reply, parent });
    run.calls.edit(workflow).steps = [...workflow.steps, ...ids];
  } else if (!parent) {
    const reply = `${run.id}:${run.threads.get(run.id)?.turns.length}`;
    run.sideTasks = [...run.sideTasks, ...addCalls(run, [added], { thread: run.id, reply })];
  }
}

function applyAttempt(run: Run, call: ToolCall, event: RunEvent): void {
  if (event.type === 'workflow-started' && call.status === 'pending') {
    const { args, cautions, at } = event;
    run.calls.setArguments(call, args);
    Object.assign(call, {
      kind: 'workflow',
      steps: [],
      status: 'running',
      attempt: 1,
      cautions,
      startedAt: at,
    });
  } else if (event.type === 'call-started' && call.status === 'pending') {
    const { args, key, attempt, effect, origin = '' } = event;
    run.begun = [...new Set([...begunCalls(run).map(({ id }) => id), call.id])];
    run.calls.setArguments(call, args);
    Object.assign(call, { key, attempt, effect, origin, status: 'running', startedAt: event.at });
    Object.assign(call, {
      unknownOutcome: undefined,
      isRetryApproved: false,
      retry: undefined,
      error: undefined,
    });
    if (event.title) call.words = { title: event.title, summary: event.summary };
    if (event.isCancellable) addRemoteWork(run, call.id);
    call.isOutdated &&= false;
    call.cautions = event.cautions ?? call.cautions;
    call.isPaused = false;
    call.isImported &&= false;
    run.usage.toolCalls++;
  } else if (event.type === 'call-progressed') {
    call.progress = event.text;
  } else if (event.type === 'call-paused' && call.status === 'running' && call.attempt === event.attempt) {
    pause(run, call, event);
  }
}

function pause(run: Run, call: ToolCall, event: EventOf<'call-paused'>): void {
  const { at, attempt, title, question, choices } = event;
  if (call.isAhead) {
    // The visitor is asked nothing for a read that the script may never reach.
    call.isUnused = true;
    settle(run, call, { status: 'skipped', error: notes.notNeeded }, at);
    return;
  }
  const asked = { id: `${call.id}:${attempt}`, call: call.id, key: call.key, title };
  const args = { question, choices };
  const others = openQuestions(run);
  call.question = { type: 'question-asked', kind: 'question', run: run.id, at, ...asked, args };
  run.asked = [...others, call.question];
  call.dialogue = [...(call.dialogue ?? []), { question }];
  Object.assign(call, { status: 'pending', isPaused: true, progress: undefined });
}

function applyOutcome(run: Run, call: ToolCall, event: EventOf<'call-ended'>): void {
  const onTime = call.status === 'running' && call.attempt === event.attempt;
  if (call.effect === 'idempotent' && /^tool_(threw|timeout)$/.test(event.error?.code ?? ''))
    call.wasCutShort = true;
  if (event.status === 'succeeded') {
    if (call.status === 'succeeded' && call.result !== undefined) return;
    Object.assign(call, { late: !onTime, sources: event.sources });
    if (event.sources) run.cited = [...run.cited, call.id];
    settle(run, call, event, event.at);
    if (event.navigate && onTime && !call.isUnused) run.navigation = { url: event.navigate, call: call.id };
  } else if (onTime && event.retryAt) {
    const retry = { at: event.retryAt, waitMs: event.retryAt - event.at };
    Object.assign(call, { status: 'pending', error: event.error, retry });
    if (event.status === 'unknown') call.unknownOutcome = 'over';
    if (event.status !== 'skipped') call.retries++;
  } else if (
    onTime ||
    (call.unknownOutcome && call.attempt === event.attempt && event.status !== 'unknown')
  ) {
    const isOver = event.error?.code === 'tool_threw';
    call.unknownOutcome = event.status === 'unknown' ? (isOver ? 'over' : 'may-be-running') : undefined;
    settle(run, call, event, event.at);
  }
}
