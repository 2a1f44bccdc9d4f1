import type { Limits } from '../../api/limits.js';
import { messageOf } from '../../base/errors.js';
import { type Json, type JsonObject, parseExactJson } from '../../base/json.js';
import { discardPlan } from '../../features/plans/plan-moves.js';
import { compileJsonSchema, describeIssues } from '../../tools/json-schema.js';
import type { Call } from '../fold/call.js';
import type { Run, Thread, Turn } from '../fold/conversation.js';
import { notes } from '../fold/notes.js';
import { worstOutcome } from '../fold/outcomes.js';
import { fixedTaskOf, unknownOutcomeOf } from '../fold/queries.js';
import { giveUp, limitEnding } from './limits.js';
import { end, type Move, record } from './moves.js';

/** The most replies that a child thread may take, unless it is a sub-agent with `maxReplies`. */
const maxChildReplies = 8;

/** The `reason` of a run whose answer ended at the output cap. */
export const cutAnswer = 'limit_output_tokens';

export function maxRepliesOf({ id, depth, agent }: Thread): number {
  return depth ? (agent?.call === id && agent.maxReplies) || maxChildReplies : Infinity;
}

/** A thread needs another reply: it gets one unless an error or a limit stands in the way. */
export function nextReply(run: Run, thread: Thread, limits: Limits): Move {
  const { failure } = thread;
  if (failure && !failure.retry)
    return end({ status: 'failed', reason: failure.error.code, error: failure.error });
  if (thread.repairs > limits.repairs)
    return thread.depth ? giveUp(run, thread, 'repairs', limits) : discardPlan(run, thread, limits);
  const modelCalls = maxRepliesOf(thread);
  if (thread.turns.length >= modelCalls) return giveUp(run, thread, 'modelCalls', { ...limits, modelCalls });
  const spent = (['modelCalls', 'tokens'] as const).find((key) => run.usage[key] >= limits[key]);
  return spent ? end(limitEnding(run, spent, limits)) : { type: 'model', id: thread.id };
}

/** The model has answered with no calls. That ends the run, or closes the call of a child thread. */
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

/** Whatever its model says, a child thread has not succeeded while one of its writes has not. */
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
  const makesGood = (later: Call, call: Call): boolean =>
    later.status === 'succeeded' &&
    (unknownOutcomeOf(call) ? later.key === call.key : later.tool === call.tool);
  return writes.filter(
    (call, index) =>
      call.status !== 'succeeded' && !writes.slice(index).some((later) => makesGood(later, call)),
  );
}

/** What a child thread gives: its text, or with a schema the data in that text. */
export function readTaskOutput(text: string, schema?: JsonObject): { value: Json } | { problem: string } {
  if (!schema) return { value: text };
  const body = (/```(?:json)?([\s\S]*?)```/.exec(text)?.[1] ?? text).trim();
  const parsed = parseExactJson(text) ?? parseExactJson(body);
  const word = body.replace(/^[\s"'*]+|[\s"'*.。]+$/g, '').toLowerCase();
  const picked = [schema.enum]
    .flat()
    .find((option) => typeof option === 'string' && option.toLowerCase() === word);
  const value = picked ?? (schema.type === 'string' && typeof parsed !== 'string' ? body : parsed);
  if (value === undefined) return { problem: 'The output is not JSON.' };
  try {
    const issues = compileJsonSchema(schema)(value);
    return issues.length
      ? { problem: `The output does not fit its schema: ${describeIssues(issues)}.` }
      : { value };
  } catch (error) {
    return { problem: `The output could not be checked: ${messageOf(error)}.` };
  }
}
