import { validatePlan } from '../plan/validate.js';
import { invalidPlan } from '../prompts/plan-tools.js';
import type { Call, Thread } from '../state/conversation.js';
import { liveSteps, revisedBy } from '../state/queries.js';
import { pageIsReady } from './page.js';
import type { RunContext } from './runtime.js';
import { toolsOf } from './thread-tools.js';

/** Checks a `create_plan` or `revise_plan` call. A faulty plan goes back to the model with nothing run. */
export async function acceptPlan(context: RunContext, callId: string): Promise<unknown> {
  await pageIsReady(context);
  const run = context.run();
  const { limits } = context.settings();
  const call = run.calls.get(callId) as Call;
  const thread = run.threads.get(call.thread) as Thread;
  const revised = revisedBy(call, thread);

  const check = await validatePlan(call.args, {
    tools: toolsOf(run, thread, context.tools),
    finished: liveSteps(run, revised?.id).flatMap(({ id, status }) => (status === 'succeeded' ? id : [])),
    maxSteps: limits.planSteps,
    allowsInstructions: thread.depth < limits.depth,
  });
  if ('problems' in check) {
    const error = { code: 'invalid_plan', message: invalidPlan(call.tool, check.problems) };
    return context.commit({ type: 'call-closed', call: callId, status: 'failed', error });
  }
  const goal = check.goal ?? revised?.goal ?? run.input.slice(0, 200);
  return context.commit({ type: 'plan-accepted', call: callId, goal, steps: check.steps });
}
