import { isSettled, turnOf } from '../plan/schedule.js';
import { worstOutcome } from './apply-call-event.js';
import type { Call, Run, Step, Thread } from './conversation.js';
import type { Ending, RunDraft } from './events.js';
import { limitEnding } from './limit-ending.js';
import type { Limits } from './limits.js';
import { notes } from './notes.js';
import { allSucceeded, callsOf, costsRound, isBusy, liveSteps, stepOf } from './queries.js';
import { startStep } from './start-step.js';
import { readTaskOutput } from './task-output.js';

/** Something to do in the world. `id` names the thread or the call. */
export interface Action {
  type: 'model' | 'plan' | 'tool' | 'navigate';
  id: string;
}

/** Either one fact that follows from the state alone, or all that may be under way now. */
export type Decision = { record: RunDraft } | { record?: undefined; actions: Action[] };

type Move = Action | { type: 'record'; event: RunDraft } | { type: 'end'; ending: Ending };
type Moves = Iterable<Move>;

/** The most replies that one instruction step may take. */
const maxTaskTurns = 8;

const record = (event: RunDraft): Move => ({ type: 'record', event });

/** Decides what an unfinished run does next. Starting and resuming are this same question. */
export function decide(run: Run, limits: Limits, now: number): Decision {
  const end = (ending: Ending): Decision => ({
    record: { type: 'run-ended', driver: run.driver, ...ending },
  });
  if (run.damaged) return end(damagedEnding);
  if (run.status === 'queued') return { record: { type: 'run-started' } };

  const actions: Action[] = [];
  let ending: Ending | undefined;
  for (const move of threadMoves(run, run.threads.get(run.id) as Thread, limits)) {
    if (move.type === 'record') return { record: move.event };
    if (move.type === 'end') ending ??= move.ending;
    else actions.push(move);
  }
  if (ending?.status === 'completed') return end(ending);
  if (timeLeft(run, limits, now) <= 0) return end(limitEnding(run, 'runTimeoutMs', limits));
  // An ending or a navigation lets the calls under way finish, and starts no more.
  if ((ending || run.navigation) && isBusy(run)) return { actions: [] };
  if (ending) return end(ending);
  return { actions: run.navigation ? [{ type: 'navigate', id: run.id }] : actions };
}

export function timeLeft(run: Run, limits: Limits, now: number): number {
  return limits.runTimeoutMs - run.usage.durationMs - (isBusy(run) ? now - run.countedTo : 0);
}

const damagedEnding: Ending = {
  status: 'failed',
  reason: 'damaged_record',
  error: { code: 'damaged_record', message: 'Part of the saved record of this request is unreadable.' },
};

function* threadMoves(run: Run, thread: Thread, limits: Limits): Moves {
  if (thread.asking !== undefined) return;
  const turn = thread.turns.at(-1);
  const calls = turn ? callsOf(run, turn) : [];
  if (!calls.every(isSettled)) yield* groupMoves(run, calls, limits);
  else if (turn && !calls.length && !turn.problem) yield finishThread(run, thread, turn.text);
  else yield askModel(run, thread, limits);
}

function askModel(run: Run, thread: Thread, limits: Limits): Move {
  const { failure } = thread;
  if (failure && !failure.retry) {
    return { type: 'end', ending: { status: 'failed', reason: failure.error.code, error: failure.error } };
  }
  if (thread.repairs > limits.repairs) return giveUp(run, thread, 'repairs', limits);
  if (thread.depth && thread.turns.length >= maxTaskTurns) {
    return giveUp(run, thread, 'modelCalls', { ...limits, modelCalls: maxTaskTurns });
  }
  const spent = (['modelCalls', 'tokens'] as const).find((key) => run.usage[key] >= limits[key]);
  return spent ? { type: 'end', ending: limitEnding(run, spent, limits) } : { type: 'model', id: thread.id };
}

/** A thread's own limit ends the run, or fails just the step if the thread is a child. */
function giveUp(run: Run, thread: Thread, limit: keyof Limits, limits: Limits): Move {
  const ending = limitEnding(run, limit, limits);
  if (!thread.depth) return { type: 'end', ending };
  const cause = thread.turns.at(-1)?.problem ?? `It reached its limit of ${limits[limit]} ${limit}.`;
  const error = { code: ending.reason, message: cause };
  const open = callsOf(run, thread.turns.at(-1) ?? { calls: [] }).find((call) => !isSettled(call));
  return record({ type: 'call-closed', call: open?.id ?? thread.id, status: 'failed', error });
}

function finishThread(run: Run, thread: Thread, text: string): Move {
  if (!thread.depth) return { type: 'end', ending: { status: 'completed' } };
  const undone = writesLeftUndone(run, thread);
  if (undone.length)
    return record({ type: 'call-closed', call: thread.id, ...worstOutcome(undone), result: text });
  const output = readTaskOutput(text, stepOf(run, thread)?.output);
  return 'problem' in output
    ? record({ type: 'reply-rejected', thread: thread.id, problem: output.problem })
    : record({ type: 'call-closed', call: thread.id, status: 'succeeded', result: output.value });
}

/** A child's own word is not enough: its step has not succeeded while one of its writes has not. */
function writesLeftUndone(run: Run, thread: Thread): Call[] {
  const writes = [...run.calls.values()].filter(
    (call) =>
      call.thread === thread.id && call.kind !== 'plan' && call.writes && call.error?.code !== 'unknown_tool',
  );
  const mends = (later: Call, call: Call): boolean =>
    later.status === 'succeeded' && (call.doubt ? later.key === call.key : later.tool === call.tool);
  return writes.filter((call, index) => !writes.slice(index).some((later) => mends(later, call)));
}

/** The direct calls of one reply, or the calls of one step. */
function* groupMoves(run: Run, calls: Call[], limits: Limits): Moves {
  for (const [index, call] of calls.entries()) {
    if (isSettled(call)) continue;
    const turn = call.attempt ? 'go' : turnOf(call, calls.slice(0, index));
    if (turn === 'go') yield* callMoves(run, call, limits);
    else if (turn !== 'wait') {
      const error = notes.blocked(turn.blockedBy.title);
      yield record({ type: 'call-closed', call: call.id, status: 'skipped', error });
    }
  }
}

function* callMoves(run: Run, call: Call, limits: Limits): Moves {
  const thread = run.threads.get(call.thread) as Thread;
  if (call.kind === 'task') {
    const child = run.threads.get(call.id);
    yield* child ? threadMoves(run, child, limits) : [record({ type: 'task-started', call: call.id })];
  } else if (call.kind === 'plan') {
    if (call.status === 'running') yield* planMoves(run, call, liveSteps(run, thread.plan?.id), limits);
    else if (thread.rounds < limits.rounds || !costsRound(run, call, thread))
      yield { type: 'plan', id: call.id };
    else yield giveUp(run, thread, 'rounds', limits);
  } else if (call.status === 'pending' && !call.question) {
    const spent = run.usage.toolCalls >= limits.toolCalls && 'toolCalls';
    const limit = spent || (repliesAsking(run, call) > limits.identicalCalls && 'identicalCalls');
    yield limit ? { type: 'end', ending: limitEnding(run, limit, limits) } : { type: 'tool', id: call.id };
  }
}

/** Counts replies, not calls: a `forEach` may rightly hold the same item many times. */
function repliesAsking(run: Run, call: Call): number {
  const same = [...run.calls.values()].filter((other) => other.signature === call.signature);
  // Sibling child runs that each look up the same thing are not going round in circles.
  return new Set(same.filter(({ thread }) => thread === call.thread).map(({ reply }) => reply)).size;
}

function* planMoves(run: Run, call: Call, steps: Step[], limits: Limits): Moves {
  if (steps.every(isSettled)) {
    yield record({
      type: 'call-closed',
      call: call.id,
      status: allSucceeded(steps) ? 'succeeded' : 'failed',
    });
  }
  for (const [index, step] of steps.entries()) {
    const ended = { type: 'step-ended', call: step.call, step: step.id } as const;
    if (step.status === 'running') {
      const calls = callsOf(run, step);
      yield* calls.every(isSettled)
        ? [record({ ...ended, ...worstOutcome(calls) })]
        : groupMoves(run, calls, limits);
    } else if (step.status === 'pending') {
      const turn = turnOf(step, steps.slice(0, index));
      if (turn === 'wait') continue;
      if (turn !== 'go')
        yield record({ ...ended, status: 'skipped', error: notes.blocked(turn.blockedBy.title) });
      else {
        const start = startStep(run, step, limits);
        yield typeof start === 'string'
          ? { type: 'end', ending: limitEnding(run, start, limits) }
          : record(start);
      }
    }
  }
}
