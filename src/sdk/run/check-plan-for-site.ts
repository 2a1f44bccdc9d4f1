import type { Forecast } from '../plan/forecast.js';
import { follows, missingFollowUp } from '../plan/order-steps.js';
import { applyRules } from '../policy/apply-rules.js';
import { isError } from '../policy/findings.js';
import type { Finding } from '../policy/rule.js';
import type { Step } from '../state/conversation.js';
import { addressOfStep, liveSteps } from '../state/queries.js';
import { checkReadiness } from './preflight.js';
import type { RunContext } from './runtime.js';
import { countOf, findDeleted, findInvented, tallyOf } from './session-history.js';

/** What the site's rules and its tools' declarations say of a plan. `revised` names the plan that it revises. */
export async function checkPlanForSite(
  context: RunContext,
  revised: string,
  plan: Forecast[],
): Promise<Finding[]> {
  const run = context.run();
  const settings = context.settings();
  const intents = plan.flatMap(({ intents }) => intents);
  const byTool = [...new Set(intents.map(({ tool }) => tool))].map(async (tool) => {
    const own = plan.filter((planned) => planned.tool === tool);
    const tally = tallyOf(run, tool, own);
    const ruled = own
      .flatMap(({ intents }) => intents)
      .flatMap((intent) => applyRules(intent, tally, settings).findings);
    return ruled.some(isError)
      ? ruled
      : [...ruled, ...(await checkReadiness(context, tool, countOf(own), own[0]?.step.id))];
  });
  const found = await Promise.all([
    findDeleted(context, intents),
    checkFollowUpsOwed(context, revised, plan),
    findInvented(context, intents),
    ...byTool,
  ]);
  return found.flat();
}

/** A revision may not drop the follow-up of a step that is done, unless a person refused it. */
function checkFollowUpsOwed(context: RunContext, revised: string, plan: Forecast[]): Finding[] {
  const run = context.run();
  const steps = run.steps.filter((step) => step.plan === revised);
  const settles = ({ status }: Step): boolean => status === 'succeeded' || status === 'denied';
  return liveSteps(run, revised).flatMap((done) => {
    const tool = context.tools.get(addressOfStep(run, done));
    // A `forEach` that stopped part of the way owes its follow-up too.
    if (!tool || !done.calls.some((id) => run.calls.get(id)?.status === 'succeeded')) return [];
    const later = steps.slice(steps.indexOf(done) + 1);
    return (tool.definition.followedBy ?? [])
      .filter((name) => !later.some((step) => step.tool === name && settles(step)))
      .filter((name) => !plan.some(({ step }) => follows(step, name)))
      .map((name) => missingFollowUp(tool, name, done.id));
  });
}
