import { messageOf } from '../errors.js';
import type { Forecast } from '../plan/forecast.js';
import { type PlanCheck, validatePlan } from '../plan/validate.js';
import { distinct, error, isError } from '../policy/findings.js';
import type { Finding } from '../policy/rule.js';
import type { Call, Thread } from '../state/conversation.js';
import { resultsOf, revisedBy } from '../state/queries.js';
import { prepareArguments } from '../tools/prepare-arguments.js';
import { until } from '../waiting.js';
import { askOwner } from './check-call.js';
import { checkCircuit } from './check-circuit.js';
import { siteChecks } from './lazy-parts.js';
import type { RunContext } from './runtime.js';
import { toolsOf } from './thread-tools.js';

/** Every check of a plan or a revision. One that cannot be checked is refused. Rejects only if the checks cannot be loaded. */
export async function checkPlan(context: RunContext, call: Call, thread: Thread): Promise<PlanCheck> {
  return findAll(context, call, thread, await siteChecks(context)).catch((cause) => ({
    plan: [],
    findings: [error('check_failed', `The plan could not be checked: ${messageOf(cause)}`)],
  }));
}

/** Finds all that it can at once, since each repair costs a model call. */
async function findAll(
  context: RunContext,
  call: Call,
  thread: Thread,
  site?: Awaited<ReturnType<typeof siteChecks>>,
): Promise<PlanCheck> {
  const run = context.run();
  const { limits } = context.settings();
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

  const isFirstUse = ({ tool }: Forecast, index: number): boolean =>
    plan.findIndex((other) => other.tool === tool) === index;
  const found = await Promise.all([
    check.findings,
    site?.checkPlanForSite(context, revised, plan) ?? [],
    plan
      .filter(isFirstUse)
      .flatMap(({ tool, step, count }) => (tool && count ? checkCircuit(context, tool, step.id) : [])),
    checkFirstTool(context, plan[0] as Forecast),
    checkLimits(context, plan),
  ]);
  const findings = found.flat();
  // The owner's checks may cost money or time, so they see only plans that could run.
  if (site && !findings.some(isError)) {
    const steps = plan.map(({ step: { id, tool: name, args = {}, instruction }, tool }) =>
      tool ? { id, tool: name, args: prepareArguments(args, tool.input.json) } : { id, instruction },
    );
    findings.push(...(await site.runOwnChecks(context, { stage: 'plan', steps })));
  }
  return { ...check, findings: distinct(findings) };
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
