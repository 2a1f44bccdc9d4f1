import type { Limits } from '../../api/limits.js';
import type { JsonObject } from '../../base/json.js';
import type { Call } from '../fold/call.js';
import type { Run, Thread, Turn } from '../fold/conversation.js';
import { notes } from '../fold/notes.js';
import { worstOutcome } from '../fold/outcomes.js';
import { callsOf, fixedTaskOf, unknownOutcomeOf } from '../fold/queries.js';
import { isError } from '../gate/findings.js';
import { limitEnding, progressSummary } from './limit-ending.js';
import { end, type Move, record } from './moves.js';
import { isSettled } from './schedule.js';
import { readTaskOutput } from './task-output.js';

/** The most replies that one child run may take. */
const maxTaskTurns = 8;

/** The `reason` of a run whose answer ended at the output cap. */
export const cutAnswer = 'limit_output_tokens';

export function maxRepliesOf({ id, depth, agent }: Thread): number {
  return depth ? (agent?.call === id && agent.maxReplies) || maxTaskTurns : Infinity;
}

/** A thread needs another reply: it gets one unless a fault or a limit stands in the way. */
export function askModel(run: Run, thread: Thread, limits: Limits): Move {
  const { failure } = thread;
  if (failure && !failure.retry)
    return end({ status: 'failed', reason: failure.error.code, error: failure.error });
  if (thread.repairs > limits.repairs) {
    if (thread.depth) return giveUp(run, thread, 'repairs', limits);
    // A plan that could not be mended has used up its round.
    return thread.rounds + 1 < limits.rounds
      ? record({ type: 'plan-discarded', thread: thread.id })
      : noValidPlan(run);
  }
  const modelCalls = maxRepliesOf(thread);
  if (thread.turns.length >= modelCalls) return giveUp(run, thread, 'modelCalls', { ...limits, modelCalls });
  const spent = (['modelCalls', 'tokens'] as const).find((key) => run.usage[key] >= limits[key]);
  return spent ? end(limitEnding(run, spent, limits)) : { type: 'model', id: thread.id };
}

function noValidPlan(run: Run): Move {
  const last = run.calls.all().findLast((call) => call.kind === 'plan');
  const errors = last?.check?.findings.filter(isError) ?? [];
  const causes = errors.map(({ message }) => message).join(' ') || last?.error?.message;
  const error = { code: 'no_valid_plan', message: `No valid plan could be made. ${causes}`.slice(0, 2000) };
  return end({ status: 'failed', reason: error.code, error, text: progressSummary(run) });
}

/** A thread's own limit ends the run, or fails just the step if the thread is a child. */
export function giveUp(run: Run, thread: Thread, limit: keyof Limits, limits: Limits): Move {
  const ending = limitEnding(run, limit, limits);
  if (!thread.depth) return end(ending);
  const turn = thread.turns.at(-1);
  const message = (!turn?.reported && turn?.problem) || `It reached its limit of ${limits[limit]} ${limit}.`;
  const open =
    turn && callsOf(run, turn).find((call) => !isSettled(call) && !thread.background.includes(call.id));
  return record({
    type: 'call-closed',
    call: open?.id ?? thread.id,
    status: 'failed',
    error: { code: ending.reason, message },
  });
}

/** A sub-agent that keeps asking for the same call fails, and its caller goes on. */
export function goesInCircles(subAgent: string, { title }: Call): Move {
  const error = { code: 'limit_identical_calls', message: `It kept repeating the same action: ${title}.` };
  return record({ type: 'call-closed', call: subAgent, status: 'failed', error });
}

/** The model has answered with no calls. */
export function finishThread(run: Run, thread: Thread, { text, isCut }: Turn): Move {
  if (!thread.depth)
    return end(
      isCut ? { status: 'limited', reason: cutAnswer, text, modelText: text } : { status: 'completed' },
    );
  const closed = { type: 'call-closed', call: thread.id } as const;
  const undone = writesLeftUndone(run, thread);
  if (undone.length) return record({ ...closed, ...worstOutcome(undone), result: text });
  const output = isCut
    ? { problem: 'It was cut off by the output cap. Make it shorter.' }
    : readTaskOutput(text, outputSchemaOf(run, thread));
  return 'problem' in output
    ? record({ type: 'reply-rejected', thread: thread.id, problem: output.problem })
    : record({ ...closed, status: 'succeeded', result: output.value });
}

function outputSchemaOf(run: Run, { id, agent }: Thread): JsonObject | undefined {
  const call = run.calls.get(id);
  return agent?.call === id ? agent.output : (fixedTaskOf(call)?.output ?? Object(call?.args).schema);
}

/** A child's own word is not enough: its step has not succeeded while one of its writes has not. */
function writesLeftUndone(run: Run, thread: Thread): Call[] {
  const writes = run.calls
    .all()
    .filter(
      (call) =>
        call.thread === thread.id &&
        call.writes &&
        call.kind !== 'plan' &&
        !call.parent &&
        !call.isUnused &&
        call.error?.code !== 'unknown_tool' &&
        !(call.status === 'skipped' && call.error?.code === notes.cancelled.code),
    );
  const mends = (later: Call, call: Call): boolean =>
    later.status === 'succeeded' &&
    (unknownOutcomeOf(call) ? later.key === call.key : later.tool === call.tool);
  return writes.filter(
    (call, index) => call.status !== 'succeeded' && !writes.slice(index).some((later) => mends(later, call)),
  );
}
