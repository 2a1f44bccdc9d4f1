import { isSameJson } from '../../base/json.js';
import type { EventOf } from '../../format/events.js';
import type { EventHandlers } from '../call-kind.js';
import { isSettled } from '../decide/schedule.js';
import { asOneLine } from '../view/description.js';
import type { Call, Question, ToolCall } from './call.js';
import { type Run, trustKey } from './conversation.js';
import { notes } from './notes.js';
import { closeInside, settle } from './outcomes.js';
import { begunCalls, callsAskedAbout, findOpenQuestion, isUnfinished, openQuestions } from './queries.js';
import { addRemoteWork, liveRemoteWork, removeRemoteWork } from './remote-work.js';

/** Gives a handler its own copy of the tool call that its event names. An event for no such call changes nothing. */
function onToolCall<Event extends { call: string }>(apply: (run: Run, call: ToolCall, event: Event) => void) {
  return (run: Run, event: Event): void => {
    const call = run.calls.get(event.call);
    if (call?.kind === 'tool') apply(run, run.calls.edit(call), event);
  };
}

/** The events of a call's life. One question may cover many calls, and `call-closed` settles a call of any kind. */
export const callEvents: EventHandlers = {
  'calls-described'(run, { items }) {
    for (const { call: id, ...words } of items) {
      const call = run.calls.get(id);
      if (call && !call.attempt) run.calls.edit(call).words = words;
    }
  },
  'question-asked': ask,
  'approval-sent'(run, { id }) {
    const question = findOpenQuestion(run, id);
    if (!question) return;
    const sent = { ...question, isSent: true };
    for (const call of callsAskedAbout(run, question)) run.calls.edit(call).question = sent;
    run.asked = run.asked.map((other) => (other === question ? sent : other));
  },
  answered(run, event) {
    const question = findOpenQuestion(run, event.id);
    if (!question) return;
    for (const call of callsAskedAbout(run, question)) answer(run, run.calls.edit(call), question, event);
    run.asked = run.asked.filter(({ id }) => id !== event.id);
    if (['approve', 'deny', 'fail'].includes(event.choice)) removeRemoteWork(run, event.id);
    if (run.status === 'parked') run.status = 'queued';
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
  if (event.title) call.words = { title: event.title, summary: event.summary, done: event.done };
  if (event.canUndo) call.canUndo = true;
  if (event.actsOnPage) call.actsOnPage = true;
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

/** For a run that came from a file: no approval in it counts for what is still to run. */
export function forgetApprovals(run: Run): void {
  // The original session cancels its own remote work. This copy does so only if it is resumed and then gives that up.
  run.remoteWork = isUnfinished(run) ? liveRemoteWork(run) : [];
  run.trusted = [];
  run.isImported = true;
  for (const call of run.calls.all()) {
    if (isSettled(call)) continue;
    const own = run.calls.edit(call);
    Object.assign(own, { approvals: [], isRetryApproved: false, isImported: call.attempt > 0 });
    // The rest of a batch goes back on one card.
    if (own.kind === 'plan' && own.accepted) own.accepted = { ...own.accepted, isBatchChecked: false };
  }
}

function ask(run: Run, event: EventOf<'question-asked'>): void {
  const isReview = event.kind === 'plan-review';
  const others = openQuestions(run);
  for (const item of event.items ?? [event]) {
    const known = run.calls.get(item.call);
    if (known?.status !== (isReview ? 'running' : 'pending')) continue;
    const call = run.calls.edit(known);
    call.question = event;
    if (isReview) continue;
    const summary = item.summary && asOneLine(item);
    const isOutdated = call.approvals.length > 0 && summary !== call.shownAs;
    if (isOutdated || (call.approvals.length && !isSameJson(item.args, call.args))) call.approvals = [];
    if (isOutdated && event.kind !== 'unknown-outcome' && call.kind === 'tool') call.isOutdated = true;
    call.shownAs = summary;
    // A card about a write with an unknown outcome must not reword what was sent.
    if (!call.attempt || !call.words) call.words = { title: item.title ?? event.title, summary };
    run.calls.setArguments(call, item.args);
    call.origin = (item.title ? item : event).origin ?? '';
    if (call.id === event.call) call.key = event.key;
  }
  run.asked = [...others, event];
  if (event.kind === 'outside-approval') addRemoteWork(run, event.id, event);
}

function answer(run: Run, call: Call, { kind, mayRemember }: Question, event: EventOf<'answered'>): void {
  const { choice, reason, at } = event;
  const refuse = (error: Call['error']): void => settle(run, call, { status: 'denied', error }, at);
  call.question = undefined;
  switch (choice) {
    case 'approve':
    case 'approve-always':
      call.approvals = [...call.approvals, kind];
      if (choice === 'approve-always' && mayRemember)
        run.trusted = [...new Set([...run.trusted, trustKey(call.address, call.origin)])];
      break;
    case 'run-again':
      Object.assign(call, { approvals: [...call.approvals, 'approval'], isRetryApproved: true });
      break;
    case 'deny':
      refuse(notes.denied(kind === 'outside-approval' ? 'approver' : 'user', reason));
      break;
    case 'withdraw':
      refuse(notes.withdrawn);
      break;
    case 'expire':
      refuse(notes.expired);
      break;
    case 'fail':
      settle(run, call, { status: 'failed', error: { code: 'tool_error', message: reason ?? '' } }, at);
      break;
    case 'change':
      refuse(notes.changesRequested(reason));
      break;
    case 'answer':
      if (call.kind === 'tool' && call.isPaused)
        call.dialogue = call.dialogue?.map((turn) => ({ answer: reason, ...turn }));
      else settle(run, call, { status: 'succeeded', result: reason }, at);
      break;
    case 'happened':
      settle(run, call, { status: 'succeeded', warning: notes.confirmed }, at);
      break;
    case 'skip':
      settle(run, call, { status: 'skipped', error: notes.skippedByUser }, at);
  }
}
