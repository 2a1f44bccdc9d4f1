import type { EventOf, NewCall, RunEvent } from '../../format/events.js';
import { advance, isSettled, queueOf } from '../../kernel/decide/schedule.js';
import { addCalls } from '../../kernel/fold/apply-thread-event.js';
import type { Call, Plan, PlanCall, Step } from '../../kernel/fold/call.js';
import type { Run, Thread } from '../../kernel/fold/conversation.js';
import { notes } from '../../kernel/fold/notes.js';
import { skipCalls } from '../../kernel/fold/outcomes.js';
import { callsOf } from '../../kernel/fold/queries.js';
import {
  type AcceptedCall,
  costsRound,
  earlierScripts,
  isAccepted,
  latestPlan,
  revisedBy,
  whyNotRun,
} from './steps.js';

/** A script that ends with one of these is written again through no failure of the work, so it costs no round. */
const freeEndings = [notes.outdated.code, 'reads_between_writes'];

/** Applies the events of plans. It sees a `call-closed` before the call is settled. */
export function applyPlanEvent(run: Run, event: RunEvent): void {
  const known = 'call' in event && run.calls.get(event.call);
  const thread = known && run.threads.get(known.thread);
  if (!known || !thread) return;
  if (event.type === 'call-ended' && event.navigate) discardReadsAfter(run, known);
  if (known.kind !== 'plan') return;
  const call = run.calls.edit(known);
  if (event.type === 'plan-checked') call.check = event;

  if (call.status === 'pending') {
    if (event.type === 'script-accepted' || event.type === 'plan-accepted') accept(run, call, thread, event);
    if (event.type === 'call-closed' && event.status === 'failed') thread.repairs++;
  } else if (call.status === 'running' && isAccepted(call)) {
    if (event.type === 'batch-added') addBatch(run, call, event);
    else if (event.type === 'batch-screened') update(call, { isBatchChecked: true });
    else if (event.type === 'batch-refused') update(call, { overLimit: event.limit });
    else if (event.type === 'call-closed') {
      skipCalls(run, call.accepted.calls, whyNotRun(event), event.at);
      if (freeEndings.includes(event.error?.code ?? '')) refundRound(thread);
    } else applyStepEvent(run, call, event);
  }
}

function update(call: AcceptedCall, changes: Partial<Plan>): void {
  call.accepted = { ...call.accepted, ...changes };
}

function endStep(call: AcceptedCall, id: string, outcome: Step['outcome']): void {
  update(call, { steps: call.accepted.steps.map((step) => (step.id === id ? { ...step, outcome } : step)) });
}

function refundRound(thread: Thread): void {
  thread.rounds = Math.max(0, thread.rounds - 1);
}

function accept(
  run: Run,
  call: PlanCall,
  thread: Thread,
  event: EventOf<'script-accepted' | 'plan-accepted'>,
): void {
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
  // The gate alone does for a single call all that screening would.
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

/** The visitor's answer to the review of a plan, after it has been applied to the plan's own call. */
export function applyReview(run: Run, call: PlanCall, { choice, remove = [] }: EventOf<'answered'>): void {
  if (!isAccepted(call)) return;
  if (!isSettled(call))
    for (const id of remove) endStep(call, id, { status: 'denied', error: notes.removed });
  // A round that the visitor asked for is not one of the model's tries.
  if (choice === 'change') refundRound(run.threads.get(call.thread) as Thread);
}

/** The events of a format-1 plan. A step's calls came with the first of `step-prepared` and `step-started`. */
function applyStepEvent(run: Run, call: AcceptedCall, event: RunEvent): void {
  const step = 'step' in event && call.accepted.steps.find(({ id }) => id === event.step);
  if (!step || step.outcome) return;
  if (event.type === 'step-prepared' || event.type === 'step-started') {
    const added = event.calls.map((made) => ({ ...made, step: step.id }));
    addToPlan(run, call, added);
    update(call, { reached: [...new Set([...call.accepted.reached, step.id])] });
  } else if (event.type === 'step-ended') {
    const { status, error, at } = event;
    const own = call.accepted.calls.filter((id) => run.calls.get(id)?.step === step.id);
    skipCalls(run, own, status === 'skipped' ? error : notes.notRun, at);
    endStep(call, step.id, { status, error });
  }
}
