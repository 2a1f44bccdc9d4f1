import type { EventOf, NewCall } from '../../format/events.js';
import type { EventHandlers } from '../../kernel/call-kind.js';
import { advance, isSettled, queueOf } from '../../kernel/decide/schedule.js';
import { addCalls } from '../../kernel/fold/apply-thread-event.js';
import type { Call } from '../../kernel/fold/call.js';
import type { Run, Thread } from '../../kernel/fold/conversation.js';
import { notes } from '../../kernel/fold/notes.js';
import { skipCalls } from '../../kernel/fold/outcomes.js';
import { callsOf, findOpenQuestion, threadOf } from '../../kernel/fold/queries.js';
import {
  type AcceptedCall,
  costsRound,
  earlierScripts,
  isAccepted,
  latestPlan,
  type Plan,
  revisedBy,
  type Step,
  whyNotRun,
} from './steps.js';

/** A script that ends with one of these has to be rewritten though no work failed. That does not count against `limits.rounds`. */
const freeEndings = [notes.outdated.code, 'reads_between_writes'];

/** Gives a handler its own copy of the accepted plan call that its event names, if that is still running. */
function onPlan<Event extends { call: string }>(apply: (run: Run, call: AcceptedCall, event: Event) => void) {
  return (run: Run, event: Event): void => {
    const call = run.calls.get(event.call);
    if (isAccepted(call) && call.status === 'running') apply(run, run.calls.edit(call), event);
  };
}

export const planEvents: EventHandlers = {
  'model-replied'(run, { thread: id, calls }) {
    const thread = calls.some(({ kind, error }) => kind === 'plan' && error) && run.threads.get(id);
    if (thread) thread.repairs++;
  },
  'plan-checked'(run, event) {
    const call = run.calls.get(event.call);
    if (call?.kind === 'plan') run.calls.edit(call).check = event;
  },
  'plan-discarded'(run, { thread: id }) {
    const thread = run.threads.get(id);
    if (thread) Object.assign(thread, { rounds: thread.rounds + 1, repairs: 0, mustPlanAfresh: true });
  },
  'script-accepted': accept,
  answered: applyReview,
  'batch-added': onPlan(addBatch),
  'batch-screened': onPlan((_, call) => update(call, { isBatchChecked: true })),
  'batch-refused': onPlan((_, call, { limit }) => update(call, { overLimit: limit })),
  'call-ended'(run, { call: id, navigate }) {
    const call = navigate && run.calls.get(id);
    if (call) discardReadsAfter(run, call);
  },
  'call-closed'(run, event) {
    const call = run.calls.get(event.call);
    if (call?.kind !== 'plan') return;
    if (call.status === 'pending' && event.status === 'failed') threadOf(run, call).repairs++;
    if (call.status !== 'running' || !call.accepted) return;
    skipCalls(run, call.accepted.calls, whyNotRun(event), event.at);
    if (freeEndings.includes(event.error?.code ?? '')) refundRound(threadOf(run, call));
  },
  'plan-accepted': accept,
  'step-prepared': onPlan(applyStepEvent),
  'step-started': onPlan(applyStepEvent),
  'step-ended': onPlan(applyStepEvent),
};

function update(call: AcceptedCall, changes: Partial<Plan>): void {
  call.accepted = { ...call.accepted, ...changes };
}

function endStep(call: AcceptedCall, id: string, outcome: Step['outcome']): void {
  update(call, { steps: call.accepted.steps.map((step) => (step.id === id ? { ...step, outcome } : step)) });
}

function refundRound(thread: Thread): void {
  thread.rounds = Math.max(0, thread.rounds - 1);
}

function accept(run: Run, event: EventOf<'script-accepted' | 'plan-accepted'>): void {
  const known = run.calls.get(event.call);
  if (known?.kind !== 'plan' || known.status !== 'pending') return;
  const call = run.calls.edit(known);
  const thread = threadOf(run, call);
  if (costsRound(run, call)) thread.rounds++;
  Object.assign(call, { status: 'running', attempt: 1, startedAt: event.at });
  call.accepted = {
    id: revisedBy(run, call)?.accepted.id ?? call.id,
    goal: event.goal,
    script: 'script' in event ? event.script : undefined,
    steps: event.steps,
    earlier: earlierScripts(run, call),
    calls: [],
    reached: [],
    batch: queueOf([]),
  };
  const before = latestPlan(run, thread.id);
  if (before) update(run.calls.edit(before), { isReplaced: true });
  Object.assign(thread, { plan: call.id, repairs: 0 });
  run.plans = [...run.plans, call.id];
}

function addToPlan(run: Run, call: AcceptedCall, added: NewCall[]): string[] {
  const { calls, reached } = call.accepted;
  const ids = addCalls(run, added, { thread: call.thread, reply: call.reply, plan: call.id });
  const steps = added.flatMap(({ step }) => step ?? []);
  update(call, { calls: calls.concat(ids), reached: [...new Set([...reached, ...steps])] });
  return ids;
}

function addBatch(run: Run, call: AcceptedCall, { calls, order, readsInLoop }: EventOf<'batch-added'>): void {
  const left = callsOf(run, call.accepted.batch).flatMap((other) => (isSettled(other) ? [] : other.id));
  const added = addToPlan(run, call, calls);
  const batch = queueOf((order ?? [...left, ...added]).filter((id) => run.calls.get(id)?.plan === call.id));
  // The gate alone does for a single call all that the check of a batch would.
  const isSingle = batch.calls.length < 2 && !readsInLoop;
  const isBatchChecked = isSingle || (!order && !added.length && call.accepted.isBatchChecked);
  update(call, { batch: advance(run, batch), readsInLoop, isBatchChecked, isHalted: false });
}

/** Reads run together, so those that a script wrote after a navigation may have read the page before it. */
function discardReadsAfter(run: Run, { id, plan, writes, isAhead, isUnused }: Call): void {
  const owner = run.calls.get(plan);
  if (!isAccepted(owner) || !owner.accepted.script || writes || isUnused) return;
  const { calls } = owner.accepted.batch;
  // One that was made ahead opens no page, and is itself made again in its turn.
  const later = calls.includes(id) ? calls.slice(calls.indexOf(id) + (isAhead ? 0 : 1)) : [];
  for (const call of callsOf(run, { calls: later })) if (call.attempt) run.calls.edit(call).isUnused = true;
  update(run.calls.edit(owner), { isHalted: true });
}

/** What the visitor's answer to the review of a plan does, beside approving or refusing the plan's own call. */
function applyReview(run: Run, { id, choice, remove = [] }: EventOf<'answered'>): void {
  const question = findOpenQuestion(run, id);
  const call = question?.kind === 'plan-review' ? run.calls.get(question.call) : undefined;
  if (!isAccepted(call)) return;
  if (choice.startsWith('approve'))
    for (const step of remove)
      endStep(run.calls.edit(call), step, { status: 'denied', error: notes.removed });
  // Asking for a change does not count against `limits.rounds`.
  if (choice === 'change') refundRound(threadOf(run, call));
}

/** The events of a format-1 plan. A step's calls came with the first of `step-prepared` and `step-started`. */
function applyStepEvent(
  run: Run,
  call: AcceptedCall,
  event: EventOf<'step-prepared' | 'step-started' | 'step-ended'>,
): void {
  const step = call.accepted.steps.find(({ id }) => id === event.step);
  if (!step || step.outcome) return;
  if (event.type !== 'step-ended') {
    const added = event.calls.map((made) => ({ ...made, step: step.id }));
    addToPlan(run, call, added);
    update(call, { reached: [...new Set([...call.accepted.reached, step.id])] });
  } else {
    const { status, error, at } = event;
    const own = call.accepted.calls.filter((id) => run.calls.get(id)?.step === step.id);
    skipCalls(run, own, status === 'skipped' ? error : notes.notRun, at);
    endStep(call, step.id, { status, error });
  }
}
