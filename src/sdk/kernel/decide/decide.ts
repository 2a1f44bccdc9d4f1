import type { Limits } from '../../api/limits.js';
import { isSameJson } from '../../base/json.js';
import { planMoves } from '../../features/plans/plan-moves.js';
import { costsRound } from '../../features/plans/steps.js';
import { controlMoves, movesBeforeAnswer } from '../../features/sub-agents/background-moves.js';
import {
  backgroundCalls,
  deadlines,
  holdsUpEnding,
  waitsForOtherWrite,
} from '../../features/sub-agents/queries.js';
import type { Ending, RunDraft } from '../../format/events.js';
import type { Call, Queue } from '../fold/call.js';
import type { Run, Thread } from '../fold/conversation.js';
import { notes } from '../fold/notes.js';
import { callsOf, isBusy, openQuestions, sideTasks, stepsOfWorkflow } from '../fold/queries.js';
import { limitEnding } from './limit-ending.js';
import { type Action, end, type Moves, type RunSettings, record } from './moves.js';
import { dueCalls, hasOpenCalls, isSettled } from './schedule.js';
import { askModel, cutAnswer, finishThread, giveUp, goesInCircles } from './thread-moves.js';

/** Either one fact that follows from the state alone, or all that may be under way now. */
export type Decision = { record: RunDraft } | { record?: undefined; actions: Action[] };

/**
 * Decides what an unfinished run does next. Starting and resuming are this same question.
 * `isAwaited`: another run is ready to go on, if this one only waits.
 */
export function decide(run: Run, settings: RunSettings, now: number, isAwaited: boolean): Decision {
  const { limits } = settings;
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
    ? callMoves(run, side, settings)
    : threadMoves(run, run.threads.get(run.id) as Thread, settings);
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
    return !run.externalCall && isLookedOver(ending, settings)
      ? { actions: [{ type: 'finish', id: run.id, ending }] }
      : endWith(ending);
  if (run.navigation) return { actions: [{ type: 'navigate', id: run.id }] };

  for (const { id, kind, isSent } of questions) {
    if (kind === 'outside-approval' && !isSent) actions.push({ type: 'deliver', id });
  }
  if (!questions.length || actions.length || isBusy(run)) return { actions };
  if (questions.every(({ isSent }) => isSent)) return { record: { type: 'run-parked' } };
  return isAwaited ? { record: { type: 'run-yielded' } } : { actions };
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

function isLookedOver({ status, reason }: Ending, { critic, factCheck, roles }: RunSettings): boolean {
  if (reason === cutAnswer) return !!factCheck;
  return status === 'completed' ? !!(critic || factCheck) : status === 'limited' && !!roles?.summariser;
}

const damagedEnding: Ending = {
  status: 'failed',
  reason: 'damaged_record',
  error: { code: 'damaged_record', message: 'Part of the saved record of this request is unreadable.' },
};

function* threadMoves(run: Run, thread: Thread, settings: RunSettings): Moves {
  yield* turnMoves(run, thread, settings);
  for (const call of backgroundCalls(run, thread.id))
    if (!isSettled(call)) yield* callMoves(run, call, settings);
}

function* turnMoves(run: Run, thread: Thread, settings: RunSettings): Moves {
  if (thread.asking !== undefined) return;
  const turn = thread.turns.at(-1);
  if (hasOpenCalls(run, thread.queue)) yield* queueMoves(run, thread.queue, settings);
  else if (run.externalCall && !thread.depth)
    yield* run.navigation || !callsOf(run, thread.queue).every(isSettled)
      ? []
      : [end({ status: 'completed' })];
  else if (turn && !turn.calls.length && !turn.problem)
    yield* movesBeforeAnswer(run, thread) ?? [finishThread(run, thread, turn)];
  else yield askModel(run, thread, settings.limits);
}

/** The moves of a reply's calls, or of a script's batch. It looks no further than there are slots to fill. */
function* queueMoves(run: Run, queue: Queue, settings: RunSettings): Moves {
  let slots = settings.limits.concurrency;
  for (const { call, blockedBy } of dueCalls(run, queue)) {
    if (blockedBy) {
      const error = notes.blocked(blockedBy.title);
      return yield record({ type: 'call-closed', call: call.id, status: 'skipped', error });
    }
    for (const move of callMoves(run, call, settings)) {
      if ((move.type === 'tool' && move.id === call.id) || move.type === 'end') slots--;
      yield move;
    }
    if (slots <= 0) return;
  }
}

function* callMoves(run: Run, call: Call, settings: RunSettings): Moves {
  if (call.question) return;
  const { id, kind } = call;
  const { limits } = settings;
  const thread = run.threads.get(call.thread) as Thread;
  if (kind === 'task' || kind === 'sub-agent') {
    const child = run.threads.get(id);
    yield* child ? threadMoves(run, child, settings) : [record({ type: 'task-started', call: id })];
  } else if (kind === 'workflow') {
    const open = stepsOfWorkflow(run, call).find((step) => !isSettled(step));
    yield* open ? callMoves(run, open, settings) : [{ type: 'workflow', id } as const];
  } else if (call.kind === 'plan' && call.status === 'running') {
    yield* planMoves(run, call, settings, (queue) => queueMoves(run, queue, settings));
  } else if (kind === 'plan' && thread.rounds >= limits.rounds && costsRound(run, call)) {
    yield giveUp(run, thread, 'rounds', limits);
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

/**
 * How many replies in a row have asked for this call and got the same outcome, with its own. One reply may rightly
 * hold a call many times, and a result that changes is progress. A revision may rightly read
 * again what the script before it read, so a script counts as a whole, and one that was rejected costs a repair instead.
 */
function repliesAsking(run: Run, call: Call): number {
  if (call.plan || run.threads.get(call.thread)?.turns.length === 1) return 1;
  const isSame = (other: Call): boolean =>
    other.tool === call.tool &&
    // Sibling child runs that each look up the same thing are not going round in circles.
    other.thread === call.thread &&
    !other.plan &&
    !(other.kind === 'plan' && other !== call && !other.accepted) &&
    run.calls.positionOf(other.id) >= run.earlier.calls &&
    isSameJson(other.asked, call.asked);
  const replies = new Set([call.reply]);
  let latest: Call | undefined;
  for (const other of run.calls.everGiven(call.asked).reverse()) {
    if (other.reply === call.reply || !isSame(other)) continue;
    latest ??= other;
    if (other.status !== latest.status || !isSameJson(other.result ?? null, latest.result ?? null)) break;
    replies.add(other.reply);
  }
  return replies.size;
}
