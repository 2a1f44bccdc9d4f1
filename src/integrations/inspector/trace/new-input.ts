import type { Json } from '../../../sdk/index.js';
import type { Call, Run, Thread } from '../../../sdk/state/conversation.js';
import { callsOf, stepResult } from '../../../sdk/state/queries.js';

/** What a thread's next model call sees that the one before did not: the message, the task, or results. */
export function newInput(run: Run, thread: Thread): Json {
  const turn = thread.turns.at(-1);
  if (!turn) {
    const call = run.calls.get(thread.id);
    return call ? { task: taskOf(call) } : messageOf(run);
  }
  const results = callsOf(run, turn).map((call) => ({
    id: call.id,
    tool: call.tool,
    ...outcome(call, call.kind === 'plan' ? stepOutcomes(run, call) : call.result),
  }));
  return { ...(results.length > 0 && { results }), ...(turn.problem && { feedback: turn.problem }) };
}

/** Files go by name: an image would swamp the trace. */
export function messageOf({ input, attachments }: Run): Json {
  return { message: input, ...(attachments?.length && { attachments: attachments.map(({ name }) => name) }) };
}

export function taskOf({ task, args }: Call): Json {
  return task?.prompt ?? args;
}

export function stepOutcomes(run: Run, plan: Call): Json | undefined {
  const steps = run.steps.filter(({ call }) => call === plan.id);
  if (!steps.length) return undefined;
  return steps.map((step) => ({
    step: step.id,
    ...outcome(step, step.status === 'succeeded' ? stepResult(run, step) : undefined),
  }));
}

function outcome({ status, error }: Pick<Call, 'status' | 'error'>, result?: Json): Record<string, Json> {
  return { status, ...(result !== undefined && { result }), ...(error && { error: error.message }) };
}
