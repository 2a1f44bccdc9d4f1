import { isSameJson } from '../json.js';
import { isSettled } from '../plan/schedule.js';
import { type Call, type Question, type Run, trustKey } from './conversation.js';
import type { EventOf, RunEvent } from './events.js';
import { notes } from './notes.js';
import { settle, settleStep } from './outcomes.js';

/** Applies the asking of a person, and their answer. One question may cover many calls. */
export function applyQuestionEvent(run: Run, event: RunEvent): void {
  if (event.type === 'question-asked') ask(run, event);
  if (event.type !== 'answered' && event.type !== 'approval-sent') return;
  for (const call of run.calls.values()) {
    if (call.question?.id !== event.id) continue;
    if (event.type === 'approval-sent') call.question = { ...call.question, isSent: true };
    else {
      answer(run, call, call.question, event);
      if (run.status === 'parked') run.status = 'queued';
    }
  }
}

export function forgetApprovals(run: Run): void {
  run.trusted = [];
  for (const call of run.calls.values()) {
    if (!isSettled(call))
      Object.assign(call, { approvals: [], cleared: false, isImported: call.attempt > 0 });
  }
}

function ask(run: Run, event: EventOf<'question-asked'>): void {
  const isReview = event.kind === 'plan-review';
  for (const { call: id, args } of event.items ?? [event]) {
    const call = run.calls.get(id);
    if (call?.status !== (isReview ? 'running' : 'pending')) continue;
    call.question = event;
    if (isReview) continue;
    if (!isSameJson(args, call.args)) call.approvals = [];
    call.args = args;
    call.origin = event.origin ?? '';
    if (id === event.call) call.key = event.key;
  }
}

function answer(run: Run, call: Call, { kind, mayRemember }: Question, event: EventOf<'answered'>): void {
  const { choice, reason, at } = event;
  const refuse = (error: Call['error']): void => settle(call, { status: 'denied', error }, at);
  call.question = undefined;
  switch (choice) {
    case 'approve':
    case 'approve-always':
      call.approvals = [...call.approvals, kind];
      if (choice === 'approve-always' && mayRemember)
        run.trusted = [...new Set([...run.trusted, trustKey(call.address, call.origin)])];
      break;
    case 'run-again':
      Object.assign(call, { approvals: [...call.approvals, 'approval'], cleared: true });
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
    case 'change':
      refuse(notes.changesRequested(reason));
      break;
    case 'answer':
      if (call.isPaused) call.dialogue = call.dialogue?.map((turn) => ({ answer: reason, ...turn }));
      else settle(call, { status: 'succeeded', result: reason }, at);
      break;
    case 'happened':
      settle(call, { status: 'succeeded', warning: notes.confirmed }, at);
      break;
    case 'skip':
      settle(call, { status: 'skipped', error: notes.skippedByUser }, at);
  }
  if (kind === 'plan-review') applyReview(run, call, event);
}

function applyReview(run: Run, call: Call, { choice, remove = [], at }: EventOf<'answered'>): void {
  for (const step of run.steps.filter((step) => step.call === call.id)) {
    if (isSettled(call)) settleStep(run, step, { status: 'skipped', error: call.error }, at);
    else if (remove.includes(step.id)) {
      // As an optional step, it takes its dependants with it and nothing else.
      step.optional = true;
      settleStep(run, step, { status: 'denied', error: notes.removed }, at);
    }
  }
  // A round that the visitor asked for is not one of the model's tries.
  const thread = run.threads.get(call.thread);
  if (thread && choice === 'change') thread.rounds = Math.max(0, thread.rounds - 1);
}
