import { isSameJson } from '../../base/json.js';
import type { EventOf } from '../../format/events.js';
import type { EventHandlers } from '../call-kind.js';
import { isSettled } from '../decide/schedule.js';
import type { Call, Question } from './call.js';
import { type Run, trustKey } from './conversation.js';
import { notes } from './notes.js';
import { settle } from './outcomes.js';
import { callsAskedAbout, findOpenQuestion, isUnfinished, openQuestions } from './queries.js';
import { addRemoteWork, liveRemoteWork, removeRemoteWork } from './remote-work.js';

/** The events of asking a person. One question may cover many calls. */
export const questionEvents: EventHandlers = {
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
};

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
    const isOutdated = call.approvals.length > 0 && item.summary !== call.shownAs;
    if (isOutdated || (call.approvals.length && !isSameJson(item.args, call.args))) call.approvals = [];
    if (isOutdated && event.kind !== 'unknown-outcome' && call.kind === 'tool') call.isOutdated = true;
    call.shownAs = item.summary;
    // A card about a write with an unknown outcome must not reword what was sent.
    if (!call.attempt || !call.words)
      call.words = { title: item.title ?? event.title, summary: item.summary };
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
