import type { EventOf } from '../../format/events.js';
import type { EventHandlers } from '../call-kind.js';
import { isSettled } from '../decide/schedule.js';
import type { ToolCall } from './call.js';
import type { Run } from './conversation.js';
import { notes } from './notes.js';
import { closeInside, settle } from './outcomes.js';
import { begunCalls, openQuestions } from './queries.js';
import { addRemoteWork } from './remote-work.js';

/** Gives a handler its own copy of the tool call that its event names. An event for no such call changes nothing. */
function onToolCall<Event extends { call: string }>(apply: (run: Run, call: ToolCall, event: Event) => void) {
  return (run: Run, event: Event): void => {
    const call = run.calls.get(event.call);
    if (call?.kind === 'tool') apply(run, run.calls.edit(call), event);
  };
}

/** The events of the gate, and `call-closed`, which settles a call of any kind. */
export const callEvents: EventHandlers = {
  'calls-described'(run, { items }) {
    for (const { call: id, ...words } of items) {
      const call = run.calls.get(id);
      if (call && !call.attempt) run.calls.edit(call).words = words;
    }
  },
  'call-started': onToolCall(startAttempt),
  'call-progressed': onToolCall((_, call, { text }) => {
    if (!isSettled(call)) call.progress = text;
  }),
  'call-paused': onToolCall(pause),
  'call-ended': onToolCall(endAttempt),
  'call-closed'(run, event) {
    const known = run.calls.get(event.call);
    if (!known || isSettled(known)) return;
    const call = run.calls.edit(known);
    const leftUnknown = closeInside(run, call, event.at);
    if (event.args) run.calls.setArguments(call, event.args);
    call.key = event.key ?? call.key;
    if (event.isNotDone && call.kind === 'tool') call.unknownOutcome = undefined;
    settle(run, call, leftUnknown ? { ...event, status: 'unknown' } : event, event.at);
  },
};

function startAttempt(run: Run, call: ToolCall, event: EventOf<'call-started'>): void {
  if (call.status !== 'pending') return;
  const { args, key, attempt, effect, origin = '' } = event;
  run.begun = [...new Set([...begunCalls(run).map(({ id }) => id), call.id])];
  run.calls.setArguments(call, args);
  Object.assign(call, { key, attempt, effect, origin, status: 'running', startedAt: event.at });
  call.unknownOutcome = call.retry = call.error = undefined;
  call.isRetryApproved = call.isPaused = false;
  call.isOutdated &&= false;
  call.isImported &&= false;
  call.cautions = event.cautions ?? call.cautions;
  if (event.title) call.words = { title: event.title, summary: event.summary };
  if (event.isCancellable) addRemoteWork(run, call.id);
  run.usage.toolCalls++;
}

function pause(run: Run, call: ToolCall, event: EventOf<'call-paused'>): void {
  const { at, attempt, title, question, choices } = event;
  if (call.status !== 'running' || call.attempt !== attempt) return;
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

/** An outcome may come late, after its attempt was given up on. It then counts only if it tells something new. */
function endAttempt(run: Run, call: ToolCall, event: EventOf<'call-ended'>): void {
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
