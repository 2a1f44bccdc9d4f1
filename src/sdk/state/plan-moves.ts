import { isSettled, turnOf } from '../plan/schedule.js';
import type { Call, Run, Step } from './conversation.js';
import { limitEnding } from './limit-ending.js';
import type { Limits } from './limits.js';
import { type Conduct, end, type Move, type Moves, record } from './moves.js';
import { notes } from './notes.js';
import { worstOutcome } from './outcomes.js';
import { allSucceeded, callsOf, liveSteps } from './queries.js';
import { callsFor } from './step-calls.js';

/** What an accepted plan does next. `movesOf` gives the moves of a running step's calls. */
export function* planMoves(run: Run, call: Call, conduct: Conduct, movesOf: (calls: Call[]) => Moves): Moves {
  const { id } = call;
  const steps = liveSteps(run, run.threads.get(call.thread)?.plan?.id);
  const isUntouched = steps.every(
    (step) => step.call !== id || (step.status === 'pending' && !step.isPrepared),
  );
  if (steps.every(isSettled)) {
    yield record({ type: 'call-closed', call: id, status: allSucceeded(steps) ? 'succeeded' : 'failed' });
  } else if (conduct.reviewPlans && !call.approvals.length && isUntouched) {
    yield record({
      type: 'question-asked',
      kind: 'plan-review',
      id,
      call: id,
      key: id,
      args: null,
      title: '',
    });
  }

  for (const [index, step] of steps.entries()) {
    if (isSettled(step)) continue;
    const ended = { type: 'step-ended', call: step.call, step: step.id } as const;
    const calls = callsOf(run, step);
    if (step.status === 'running') {
      yield* calls.every(isSettled) ? [record({ ...ended, ...worstOutcome(calls) })] : movesOf(calls);
      continue;
    }
    const refused = calls.filter(isSettled);
    const turn = turnOf(step, steps.slice(0, index));
    const refusedLater = step.writes && steps.find((other) => other.isRefusedAhead && !other.optional);
    const blocker = typeof turn === 'object' ? turn.blockedBy : refusedLater;
    if (refused.length) yield record({ ...ended, ...worstOutcome(refused) });
    else if (blocker) yield record({ ...ended, status: 'skipped', error: notes.blocked(blocker.title) });
    else if (turn === 'go') yield* beginStep(run, step, steps.slice(index + 1), conduct.limits);
  }
}

/**
 * A write starts only when it, and every later write whose arguments are known by now, has been
 * screened and approved, so that a refusal leaves nothing half done. A list is screened as one batch.
 */
function* beginStep(run: Run, step: Step, later: Step[], limits: Limits): Moves {
  const where = { call: step.call, step: step.id };
  const made = step.isPrepared ? [] : callsFor(run, step);
  if (!Array.isArray(made))
    return yield record({ type: 'step-ended', ...where, status: 'failed', error: made });
  const limit = step.tool ? 'toolCalls' : 'modelCalls';
  if (run.usage[limit] + step.calls.length + made.length > limits[limit])
    return yield end(limitEnding(run, limit, limits));

  const own = step.tool && (step.writes || step.forEach) ? [step] : [];
  const ahead = later.filter(
    (other) => step.writes && other.writes && other.tool && other.status === 'pending',
  );
  for (const other of [...own, ...ahead]) {
    const move = screening(run, other, limits);
    if (move === 'wait') return;
    if (move) return yield move;
  }
  yield record({ type: 'step-started', ...where, calls: made });
}

function screening(run: Run, step: Step, limits: Limits): Move | 'wait' | undefined {
  if (!step.isPrepared) {
    const calls = callsFor(run, step);
    const isKnown = Array.isArray(calls) && calls.length <= limits.toolCalls;
    return isKnown ? record({ type: 'step-prepared', call: step.call, step: step.id, calls }) : undefined;
  }
  if (callsOf(run, step).some((call) => call.question || isSettled(call))) return 'wait';
  const [id] = step.calls;
  return id && !step.isScreened ? { type: 'screen', id } : undefined;
}
