import type { Call } from '../../kernel/fold/call.js';
import { error, isError } from '../../kernel/gate/findings.js';
import type { ValidCall } from '../../kernel/gate/validate-call.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { prepareArguments } from '../../tools/prepare-arguments.js';
import { owedFollowUps } from '../plans/follow-ups.js';
import type { PlannedStep } from '../plans/read-steps.js';
import { earlierScripts } from '../plans/steps.js';
import { applyRules } from './apply-rules.js';
import type { Intent } from './intent.js';
import { checkReadiness } from './preflight.js';
import { checkOrder, missingFollowUp } from './resources.js';
import type { Finding } from './rule.js';
import { findDeleted, findInvented, literalsOf, tallyOf } from './session-history.js';

// What the site's rules and its tools' declarations say of a script, and of each of its batches.

/** A step inside a branch or a loop may never run, so it is refused here only if its whole tool is forbidden. */
export async function checkPlanRules(
  context: RunContext,
  call: Call,
  planned: PlannedStep[],
): Promise<Finding[]> {
  const run = context.run();
  const settings = context.settings();
  const intents = planned.flatMap(({ tool, args, open, step }) =>
    tool
      ? {
          tool,
          args: prepareArguments(args, tool.input.json),
          open,
          step: step.id,
          isCertain: step.isCertain,
        }
      : [],
  );
  const certain = intents.filter(({ isCertain }) => isCertain);
  const byTool = [...new Set(intents.map(({ tool }) => tool))].map(async (tool) => {
    const own = intents.filter((intent) => intent.tool === tool);
    const count = own.filter(({ isCertain }) => isCertain).length;
    const tally = { calls: tallyOf(run, tool).calls + Math.max(1, count), mayGrow: count < own.length };
    const ruled = own.flatMap(
      (intent) =>
        applyRules(intent.isCertain ? intent : { ...intent, args: {}, open: [[]] }, tally, settings).findings,
    );
    return ruled.some(isError)
      ? ruled
      : [...ruled, ...(await checkReadiness(context, tool, () => count, own[0]?.step))];
  });
  const lacksLater = (name: string, index: number): boolean =>
    !intents.slice(index + 1).some(({ tool }) => tool.name === name);
  const found = await Promise.all([
    findDeleted(context, certain),
    checkOrder(intents),
    intents.flatMap(({ tool, step }, index) =>
      (tool.definition.followedBy ?? [])
        .filter((name) => lacksLater(name, index))
        .map((name) => missingFollowUp(tool, name, step)),
    ),
    // A revision may not drop the follow-up of a call that is done.
    owedFollowUps(context, earlierScripts(run, call)).flatMap(({ tool, name }) =>
      lacksLater(name, -1)
        ? error('missing_follow_up', `${tool.name} has run, and must be followed by ${name}; add that.`)
        : [],
    ),
    findInvented(context, certain),
    ...byTool,
  ]);
  return found.flat();
}

/** Checks what shows only in a batch of writes as a whole, such as their order. Each finding's `step` is the id of a call. */
export async function checkBatchRules(context: RunContext, batch: ValidCall[]): Promise<Finding[]> {
  const run = context.run();
  const intents: Intent[] = batch.map(({ call, tool, args }) => ({
    tool,
    args,
    asked: call.asked,
    step: call.id,
  }));
  const byTool = [...new Set(intents.map(({ tool }) => tool))].map((tool) => {
    const own = intents.filter((intent) => intent.tool === tool);
    return checkReadiness(context, tool, () => own.length, own[0]?.step);
  });
  const bySite = new Map(batch.map((valid) => [valid.call.step, valid]));
  const literals = [...bySite.values()].flatMap((valid) => literalsOf(run, valid));
  const found = await Promise.all([
    findDeleted(context, intents),
    checkOrder(intents),
    findInvented(context, intents, literals),
    ...byTool,
  ]);
  return found.flat();
}
