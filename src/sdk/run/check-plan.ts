import { messageOf } from '../errors.js';
import type { Forecast } from '../plan/forecast.js';
import { follows, missingFollowUp } from '../plan/order-steps.js';
import { type PlanCheck, validatePlan } from '../plan/validate.js';
import { applyRules } from '../policy/apply-rules.js';
import { distinct, error, isError } from '../policy/findings.js';
import type { Finding } from '../policy/rule.js';
import type { Call, Step, Thread } from '../state/conversation.js';
import { addressOfStep, liveSteps, resultsOf, revisedBy } from '../state/queries.js';
import { prepareArguments } from '../tools/prepare-arguments.js';
import { until } from '../waiting.js';
import { askOwner } from './check-call.js';
import { checkReadiness, runOwnChecks } from './preflight.js';
import type { RunContext } from './runtime.js';
import { countOf, findDeleted, findInvented, tallyOf } from './session-history.js';
import { toolsOf } from './thread-tools.js';

/** Every check of a plan or a revision. Never rejects: a plan that cannot be checked is refused. */
export function checkPlan(context: RunContext, call: Call, thread: Thread): Promise<PlanCheck> {
  return findAll(context, call, thread).catch((cause) => ({
    plan: [],
    findings: [error('check_failed', `The plan could not be checked: ${messageOf(cause)}`)],
  }));
}

/** Finds all that it can at once, since each repair costs a model call. */
async function findAll(context: RunContext, call: Call, thread: Thread): Promise<PlanCheck> {
  const run = context.run();
  const settings = context.settings();
  const { limits } = settings;
  const revised = revisedBy(call, thread)?.id ?? '';
  const setting = {
    tools: toolsOf(run, thread, context),
    finished: resultsOf(run, revised),
    maxSteps: limits.planSteps,
    allowsInstructions: thread.depth < limits.depth,
  };
  // A tool's schema may hold the owner's asynchronous refinements.
  const check = await askOwner(context, () => validatePlan(call.args, setting));
  const { plan } = check;
  if (!plan.length) return check;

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
    check.findings,
    findDeleted(context, intents),
    checkFollowUpsOwed(context, revised, plan),
    findInvented(context, intents),
    ...byTool,
    checkFirstTool(context, plan[0] as Forecast),
    checkLimits(context, plan),
  ]);
  const findings = found.flat();
  // The owner's checks may cost money or time, so they see only plans that could run.
  if (!findings.some(isError)) {
    const steps = plan.map(({ step: { id, tool: name, args = {}, instruction }, tool }) =>
      tool ? { id, tool: name, args: prepareArguments(args, tool.input.json) } : { id, instruction },
    );
    findings.push(...(await runOwnChecks(context, { stage: 'plan', steps })));
  }
  return { ...check, findings: distinct(findings) };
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

/** Any step may open another page, so only the first is sure to need its tool on this one. */
async function checkFirstTool(
  { tools, signal, settings }: RunContext,
  { tool, step }: Forecast,
): Promise<Finding[]> {
  const bounds = { timeoutMs: settings().recovery.toolWaitMs, signal };
  if (!tool || (await until(() => !!tools.runnable(tool.address), tools.changes.subscribe, bounds)))
    return [];
  return [
    error(
      'tool_unavailable',
      `${tool.name} is on ${tool.definition.page}; go there in an earlier step.`,
      step.id,
    ),
  ];
}

/** Counts the least that the plan will take. The closing answer is left out: code can compose one. */
function checkLimits(context: RunContext, plan: Forecast[]): Finding[] {
  const { usage } = context.run();
  const { limits } = context.settings();
  return (['toolCalls', 'modelCalls'] as const).flatMap((limit) => {
    const isTools = limit === 'toolCalls';
    const callsEach = ({ step, tool }: Forecast): number =>
      tool?.definition.workflow?.steps.filter(
        (part) => !part.when && (isTools ? 'execute' : 'prompt') in part,
      ).length ?? Number((!!step.tool && !tool?.definition.subAgent) === isTools);
    const needed = plan.reduce((sum, planned) => sum + planned.count * callsEach(planned), 0);
    const left = Math.max(0, limits[limit] - usage[limit]);
    const message = `The plan needs at least ${needed} ${isTools ? 'tool' : 'model'} calls, and ${left} are left. Do less, and tell the user what is left out.`;
    return needed > left ? error('over_limit', message) : [];
  });
}
