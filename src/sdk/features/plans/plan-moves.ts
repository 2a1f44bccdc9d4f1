import { limitEnding } from '../../kernel/decide/limit-ending.js';
import { end, type Moves, type RunSettings, record } from '../../kernel/decide/moves.js';
import { hasOpenCalls, isSettled, queueOf } from '../../kernel/decide/schedule.js';
import type { Call, PlanCall, Queue } from '../../kernel/fold/call.js';
import type { Run } from '../../kernel/fold/conversation.js';
import { callsOf, openQuestions } from '../../kernel/fold/queries.js';
import { closingMoves } from './format-1.js';
import { isAccepted, planOf } from './steps.js';

/** What an accepted plan does next: a pass, the screening of its batch, or the batch's own moves, which `movesOf` gives. */
export function* planMoves(
  run: Run,
  call: PlanCall,
  settings: RunSettings,
  movesOf: (queue: Queue) => Moves,
): Moves {
  if (!isAccepted(call)) return;
  const { id, accepted: plan } = call;
  if (!plan.script) return yield* closingMoves(run, call, movesOf);

  if (settings.reviewPlans && !call.approvals.length && !plan.calls.length) {
    yield record({
      type: 'question-asked',
      kind: 'plan-review',
      id,
      call: id,
      key: id,
      args: null,
      title: '',
    });
  } else if (plan.overLimit) {
    yield end(limitEnding(run, plan.overLimit, settings.limits));
  } else if (plan.isHalted) {
    // Calls that are under way finish. Whether the others are still wanted is for the next pass to say.
    const begun = callsOf(run, plan.batch).filter((other) => other.attempt && !isSettled(other));
    if (!begun.length) yield { type: 'script', id };
    for (const other of begun) yield* movesOf(queueOf([other.id]));
  } else if (!hasOpenCalls(run, plan.batch)) yield { type: 'script', id };
  else if (plan.isBatchChecked) yield* movesOf(plan.batch);
  else if (!openQuestions(run).some((question) => run.calls.get(question.call)?.plan === id))
    yield { type: 'screen', id };
}

/** Whether a call that was due in the run's earlier version has since lost its turn, because its batch halted. */
export function hasLostTurn(run: Run, earlier: Run, call: Call): boolean {
  const plan = planOf(run, call);
  if (!plan?.script || call.attempt) return false;
  return !!plan.isHalted || plan.batch.calls !== planOf(earlier, call)?.batch.calls;
}
