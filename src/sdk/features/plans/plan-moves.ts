import type { Limits } from '../../api/limits.js';
import type { Scheduler } from '../../kernel/call-kind.js';
import { limitEnding, progressSummary } from '../../kernel/decide/limits.js';
import {
  end,
  hasOpenCalls,
  isSettled,
  type Move,
  type Moves,
  queueOf,
  record,
} from '../../kernel/decide/schedule.js';
import type { Call } from '../../kernel/fold/call.js';
import type { Run, Thread } from '../../kernel/fold/conversation.js';
import { notes } from '../../kernel/fold/notes.js';
import { worstOutcome } from '../../kernel/fold/outcomes.js';
import { callsOf, openQuestions } from '../../kernel/fold/queries.js';
import { isError } from '../../kernel/gate/findings.js';
import { type AcceptedCall, isAccepted, type PlanCall, planOf, type StepProgress, stepsOf } from './steps.js';

/** A plan is accepted first. It then takes turns: a pass of its script, a check of the batch found, and that batch's calls. */
export function* planMoves(run: Run, call: PlanCall, scheduler: Scheduler): Moves {
  const { id } = call;
  const perform = (step: 'accept' | 'advance' | 'check-batch'): Move => ({ type: 'perform', id, step });
  if (!isAccepted(call)) return yield perform('accept');
  const plan = call.accepted;
  if (!plan.script) return yield* closingMoves(run, call, scheduler);

  const { reviewPlans, limits } = scheduler.settings;
  if (reviewPlans && !call.approvals.length && !plan.calls.length) {
    const about = { call: id, key: id, args: null, title: '' };
    yield record({ type: 'question-asked', kind: 'plan-review', id, ...about });
  } else if (plan.overLimit) {
    yield end(limitEnding(run, plan.overLimit, limits));
  } else if (plan.isHalted) {
    // Calls that are under way finish. Whether the others are still wanted is for the next pass to say.
    const begun = callsOf(run, plan.batch).filter((other) => other.attempt && !isSettled(other));
    if (!begun.length) yield perform('advance');
    for (const other of begun) yield* scheduler.queueMoves(queueOf([other.id]));
  } else if (!hasOpenCalls(run, plan.batch)) yield perform('advance');
  else if (plan.isBatchChecked) yield* scheduler.queueMoves(plan.batch);
  else if (!openQuestions(run).some((question) => run.calls.get(question.call)?.plan === id))
    yield perform('check-batch');
}

/** A plan that could not be repaired uses up a round. The model plans afresh if one is left, and else the run fails. */
export function discardPlan(run: Run, thread: Thread, limits: Limits): Move {
  if (thread.rounds + 1 < limits.rounds) return record({ type: 'plan-discarded', thread: thread.id });
  const last = run.calls.all().findLast((call) => call.kind === 'plan');
  const errors = last?.check?.findings.filter(isError) ?? [];
  const causes = errors.map(({ message }) => message).join(' ') || last?.error?.message;
  const error = { code: 'no_valid_plan', message: `No valid plan could be made. ${causes}`.slice(0, 2000) };
  return end({ status: 'failed', reason: error.code, error, text: progressSummary(run) });
}

/** Whether a call that was due in the run's earlier version has since lost its turn, because its batch halted. */
export function hasLostTurn(run: Run, earlier: Run, call: Call): boolean {
  const plan = planOf(run, call);
  if (!plan?.script || call.attempt) return false;
  return !!plan.isHalted || plan.batch.calls !== planOf(earlier, call)?.batch.calls;
}

/**
 * Brings an unfinished format-1 plan to its end, a step at a time. The tool calls that it had made finish, under
 * their keys and approvals. Nothing else of it runs: the model reads the report and writes the rest as a script.
 */
function* closingMoves(run: Run, call: AcceptedCall, scheduler: Scheduler): Moves {
  const steps = stepsOf(run, call);
  const step = steps.find(({ outcome }) => !outcome);
  // A step that the visitor removed took only its dependants with it.
  const isNeeded = ({ optional, error }: StepProgress): boolean =>
    !optional && error?.code !== notes.removed.code;
  const isCutOff = ({ error }: StepProgress): boolean => error?.code === notes.outdated.code;
  const failed = steps.filter((other) => isSettled(other) && other.status !== 'succeeded');
  if (!step) {
    const error = steps.some(isCutOff) ? notes.outdated : undefined;
    const status = error || failed.some(isNeeded) ? 'failed' : 'succeeded';
    return yield record({ type: 'call-closed', call: call.id, status, error });
  }

  const ended = { type: 'step-ended', call: call.id, step: step.id } as const;
  const open = step.calls.filter((made) => !isSettled(made));
  const task = open.find(({ kind }) => kind === 'task');
  const blocker = failed.find((other) => step.needs?.includes(other.id) || (step.writes && isNeeded(other)));
  if (task) yield record({ type: 'call-closed', call: task.id, status: 'skipped', error: notes.outdated });
  else if (!call.accepted.reached.includes(step.id) || (blocker && step.status === 'pending')) {
    const error = blocker && !isCutOff(blocker) ? notes.blocked(blocker.title) : notes.outdated;
    yield record({ ...ended, status: 'skipped', error });
  } else if (open.length) yield* scheduler.queueMoves(queueOf(step.calls.map(({ id }) => id)));
  else yield record({ ...ended, ...worstOutcome(step.calls) });
}
