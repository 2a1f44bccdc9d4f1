import { isSameJson } from '../json.js';
import { isSettled, turnOf } from '../plan/schedule.js';
import { controlMoves, movesBeforeAnswer } from './background-moves.js';
import type { Call, Run, Thread } from './conversation.js';
import type { Ending, RunDraft } from './events.js';
import { limitEnding } from './limit-ending.js';
import type { Limits } from './limits.js';
import { type Action, type Conduct, end, type Moves, record } from './moves.js';
import { notes } from './notes.js';
import { planMoves } from './plan-moves.js';
import { callsOf, costsRound, isBusy, openQuestions, sideTasks, stepsOfWorkflow } from './queries.js';
import { backgroundCalls, deadlines, holdsUpEnding, waitsForOtherWrite } from './sub-agents.js';
import { askModel, finishThread, giveUp, goesInCircles } from './thread-moves.js';

/** Either one fact that follows from the state alone, or all that may be under way now. */
export type Decision = { record: RunDraft } | { record?: undefined; actions: Action[] };

/** Decides what an unfinished run does next. Starting and resuming are this same question. */
export function decide(run: Run, conduct: Conduct, now: number): Decision {
  const { limits } = conduct;
  const endWith = (ending: Ending): Decision => ({
    record: { type: 'run-ended', driver: run.driver, ...ending },
  });
  if (run.damaged) return endWith(damagedEnding);
  if (run.status === 'queued') return { record: { type: 'run-started' } };
  const questions = openQuestions(run);
  const expired = questions.find(({ expiresAt = Infinity }) => expiresAt <= now);
  if (expired) return { record: { type: 'answered', id: expired.id, choice: 'expire' } };
  const late = deadlines(run, now).find(({ leftMs }) => leftMs <= 0)?.thread;
  if (late?.agent) {
    const error = notes.timedOut(late.agent.title, Number(late.agent.timeoutMs));
    return { record: { type: 'call-closed', call: late.id, status: 'failed', error } };
  }

  const side = sideTasks(run).find((call) => !isSettled(call));
  const moves = side
    ? callMoves(run, side, conduct)
    : threadMoves(run, run.threads.get(run.id) as Thread, conduct);
  const actions: Action[] = [];
  let ending: Ending | undefined;
  for (const move of moves) {
    if (move.type === 'record') return { record: move.event };
    if (move.type === 'end') ending ??= move.ending;
    else actions.push(move);
  }

  const isOutOfTime = timeLeft(run, limits, now) <= 0;
  // The critic, the verifier and the summariser may fail, but must not cost the visitor their answer.
  if (side && (ending || isOutOfTime)) {
    return { record: { type: 'call-closed', call: side.id, status: 'failed', error: ending?.error } };
  }
  if (isOutOfTime && ending?.status !== 'completed') return endWith(limitEnding(run, 'runTimeoutMs', limits));
  // An ending or a navigation lets the calls under way finish, and starts no more.
  if (ending ? holdsUpEnding(run) : run.navigation && isBusy(run)) return { actions: [] };
  if (ending)
    return !run.externalCall && isLookedOver(ending, conduct)
      ? { actions: [{ type: 'finish', id: run.id, ending }] }
      : endWith(ending);
  if (run.navigation) return { actions: [{ type: 'navigate', id: run.id }] };

  for (const { id, kind, isSent } of questions) {
    if (kind === 'outside-approval' && !isSent) actions.push({ type: 'deliver', id });
  }
  const waitsOnlyForOthers = questions.length > 0 && questions.every(({ isSent }) => isSent);
  return waitsOnlyForOthers && !actions.length && !isBusy(run)
    ? { record: { type: 'run-parked' } }
    : { actions };
}

export function timeLeft(run: Run, limits: Limits, now: number): number {
  return limits.runTimeoutMs - run.usage.durationMs - (isBusy(run) ? now - run.countedTo : 0);
}

/** How long until time alone changes the decision. */
export function timeToNextDecision(run: Run, limits: Limits, now: number): number {
  const expiries = openQuestions(run).map(({ expiresAt = Infinity }) => expiresAt - now);
  const timeouts = deadlines(run, now).flatMap(({ isBusy, leftMs }) => (isBusy ? leftMs : []));
  return Math.min(isBusy(run) ? timeLeft(run, limits, now) : Infinity, ...expiries, ...timeouts);
}

function isLookedOver({ status }: Ending, { critic, factCheck, roles }: Conduct): boolean {
  return status === 'completed' ? !!(critic || factCheck) : status === 'limited' && !!roles?.summariser;
}

const damagedEnding: Ending = {
  status: 'failed',
  reason: 'damaged_record',
  error: { code: 'damaged_record', message: 'Part of the saved record of this request is unreadable.' },
};

function* threadMoves(run: Run, thread: Thread, conduct: Conduct): Moves {
  yield* turnMoves(run, thread, conduct);
  for (const call of backgroundCalls(run, thread.id))
    if (!isSettled(call)) yield* callMoves(run, call, conduct);
}

function* turnMoves(run: Run, thread: Thread, conduct: Conduct): Moves {
  if (thread.asking !== undefined) return;
  const turn = thread.turns.at(-1);
  const calls = turn ? callsOf(run, turn) : [];
  // A call that has gone to the background neither holds up nor blocks the rest of its reply.
  const inTurn = calls.filter(({ background }) => !background);
  if (!inTurn.every(isSettled)) yield* groupMoves(run, inTurn, conduct);
  else if (run.externalCall && !thread.depth)
    yield* run.navigation || !calls.every(isSettled) ? [] : [end({ status: 'completed' })];
  else if (turn && !calls.length && !turn.problem)
    yield* movesBeforeAnswer(run, thread) ?? [finishThread(run, thread, turn.text)];
  else yield askModel(run, thread, conduct.limits);
}

/** The direct calls of one reply, or the calls of one step. */
function* groupMoves(run: Run, calls: Call[], conduct: Conduct): Moves {
  for (const [index, call] of calls.entries()) {
    if (isSettled(call)) continue;
    const turn = call.attempt ? 'go' : turnOf(call, calls.slice(0, index));
    if (turn === 'go') yield* callMoves(run, call, conduct);
    else if (turn !== 'wait') {
      const error = notes.blocked(turn.blockedBy.title);
      yield record({ type: 'call-closed', call: call.id, status: 'skipped', error });
    }
  }
}

function* callMoves(run: Run, call: Call, conduct: Conduct): Moves {
  if (call.question) return;
  const { id, kind } = call;
  const { limits } = conduct;
  const thread = run.threads.get(call.thread) as Thread;
  if (kind === 'task' || kind === 'sub-agent') {
    const child = run.threads.get(id);
    yield* child ? threadMoves(run, child, conduct) : [record({ type: 'task-started', call: id })];
  } else if (kind === 'workflow') {
    const open = stepsOfWorkflow(run, call).find((step) => !isSettled(step));
    yield* open ? callMoves(run, open, conduct) : [{ type: 'workflow', id } as const];
  } else if (kind === 'plan') {
    if (call.status === 'running')
      yield* planMoves(run, call, conduct, (calls) => groupMoves(run, calls, conduct));
    else if (thread.rounds < limits.rounds || !costsRound(run, call, thread)) yield { type: 'plan', id };
    else yield giveUp(run, thread, 'rounds', limits);
  } else if (call.status === 'pending') {
    const spent = kind === 'tool' && run.usage.toolCalls >= limits.toolCalls && 'toolCalls';
    const asked = repliesAsking(run, call);
    const limit = spent || (asked > limits.identicalCalls && 'identicalCalls');
    if (limit === 'identicalCalls' && thread.agent) yield goesInCircles(thread.agent.call, call);
    else if (limit) yield end(limitEnding(run, limit, limits));
    // The last look that the limit allows waits for the outcome, so polling cannot end a run.
    else if (kind === 'control') yield* controlMoves(run, call, asked < limits.identicalCalls);
    else if (kind === 'tool' && waitsForOtherWrite(run, call)) return;
    else if (kind !== 'question') yield { type: kind, id };
    else
      yield record({
        type: 'question-asked',
        kind,
        id,
        call: id,
        key: id,
        args: call.args,
        title: call.title,
      });
  }
}

/** Counts replies, not calls: a `forEach` may rightly hold the same item many times. */
function repliesAsking(run: Run, call: Call): number {
  const same = [...run.calls.values()]
    .slice(run.earlier.calls)
    .filter((other) => other.tool === call.tool && isSameJson(other.asked, call.asked));
  // Sibling child runs that each look up the same thing are not going round in circles.
  return new Set(same.filter(({ thread }) => thread === call.thread).map(({ reply }) => reply)).size;
}
