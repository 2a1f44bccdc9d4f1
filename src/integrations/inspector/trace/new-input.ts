import { isObject } from '../../../sdk/base/json.js';
import { type AcceptedCall, isAccepted, stepResult, stepsOf } from '../../../sdk/features/plans/steps.js';
import type { Json } from '../../../sdk/index.js';
import type { Call } from '../../../sdk/kernel/fold/call.js';
import type { Run, Thread } from '../../../sdk/kernel/fold/conversation.js';
import { callsOf, fixedTaskOf } from '../../../sdk/kernel/fold/queries.js';

/** What a thread's next model call sees that the one before did not: the message, the task, or results. */
export function newInput(run: Run, thread: Thread): Json {
  const turn = thread.turns.at(-1);
  if (!turn) {
    const call = run.calls.get(thread.id);
    return call ? { task: taskOf(call) } : messageOf(run);
  }
  const results = callsOf(run, turn).map((call) => ({ id: call.id, tool: call.tool, ...report(run, call) }));
  const news = callsOf(run, { calls: [...(turn.reported ?? [])] }).map((call) => ({
    id: call.id,
    tool: call.tool,
    ...outcome(call, call.result),
  }));
  results.push(...news);
  return { ...(results.length > 0 && { results }), ...(turn.problem && { feedback: turn.problem }) };
}

/** What its caller is told of a call. Of one in the background, that is only that it has begun. */
function report(run: Run, call: Call): Record<string, Json> {
  if (call.kind === 'sub-agent' && call.report) return { status: 'started in the background' };
  const subject = (call.kind === 'control' && run.calls.get(call.about)) || call;
  return {
    ...outcome(subject, subject.result),
    ...(isAccepted(subject) && { steps: stepOutcomes(run, subject) }),
  };
}

/** Files go by name: an image would swamp the trace. */
export function messageOf({ input, attachments }: Run): Json {
  return { message: input, ...(attachments?.length && { attachments: attachments.map(({ name }) => name) }) };
}

export function taskOf(call: Call): Json {
  const { kind, args } = call;
  return fixedTaskOf(call)?.prompt ?? (kind === 'sub-agent' && isObject(args) ? (args.task ?? args) : args);
}

/** A model reads what a script returned, and not its steps' results. A format-1 plan has only those. */
export function stepOutcomes(run: Run, plan: AcceptedCall): Json {
  return stepsOf(run, plan).map((step) => ({
    step: step.id,
    ...outcome(step, step.status === 'succeeded' && !plan.accepted.script ? stepResult(step) : undefined),
  }));
}

function outcome({ status, error }: Pick<Call, 'status' | 'error'>, result?: Json): Record<string, Json> {
  return { status, ...(result !== undefined && { result }), ...(error && { error: error.message }) };
}
