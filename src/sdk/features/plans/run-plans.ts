import type { Action } from '../../kernel/decide/schedule.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { taskKind } from '../tasks/task-kind.js';
import { acceptPlan } from './accept-plan.js';
import { advanceScript } from './advance-script.js';
import { checkBatch } from './check-batch.js';
import { isAccepted } from './steps.js';

// The lazy part of plans, with the parser and the interpreter. Import it only through `planRunner`.

export { previewPlan } from './preview-plan.js';

export function perform(context: RunContext, { id, step }: Action): Promise<unknown> {
  if (step === 'accept') return acceptPlan(context, id);
  // A script may write before it comes to an `askModel`, whose code should be here by then.
  const call = context.run().calls.get(id);
  if (isAccepted(call) && call.accepted.steps.some(({ instruction }) => instruction !== undefined))
    taskKind.brief?.prefetch();
  return step === 'check-batch' ? checkBatch(context, id) : advanceScript(context, id);
}
