import type { AgentEvents } from '../../api/agent.js';
import { messageOf } from '../../base/errors.js';
import { isObject, isSameJson, type Json, type JsonObject } from '../../base/json.js';
import { until } from '../../base/waiting.js';
import type { RunDraft, ScriptStep } from '../../format/events.js';
import type { Call } from '../../kernel/fold/call.js';
import type { Thread } from '../../kernel/fold/conversation.js';
import { allCalls } from '../../kernel/fold/queries.js';
import { checkArguments } from '../../kernel/gate/check-arguments.js';
import { checkCircuit } from '../../kernel/gate/check-circuit.js';
import { distinct, error, isError } from '../../kernel/gate/findings.js';
import { askOwner } from '../../kernel/gate/validate-call.js';
import { siteChecks } from '../../kernel/loop/lazy-parts.js';
import { pageIsReady } from '../../kernel/loop/page.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { toolsOf } from '../../kernel/turn/thread-tools.js';
import { compileJsonSchema } from '../../tools/json-schema.js';
import { prepareArguments } from '../../tools/prepare-arguments.js';
import { partOf } from '../../tools/schema-parts.js';
import type { Finding } from '../rules/rule.js';
import { taskOf } from '../sub-agents/queries.js';
import { hasManyTools, whichTools } from '../tool-search/search-kind.js';
import { checkFields } from './check-fields.js';
import { countPlanChecks } from './count-plan-checks.js';
import { invalidPlan } from './plan-prompts.js';
import {
  askModel,
  askUser,
  builtInSchemas,
  inDeclaredOrder,
  leastCalls,
  nameOf,
  overLimit,
  type PlannedStep,
  planStep,
} from './read-steps.js';
import type { CallSite, Problem } from './script/contract.js';
import { readScript } from './script/read-script.js';
import { acceptedCalls, revisedBy } from './steps.js';

/** How many errors, and how many warnings, are recorded. */
const maxFindings = 40;

/** Checks a `create_plan` or `revise_plan` call. An invalid plan goes back to the model with nothing run. */
export async function acceptPlan(context: RunContext, callId: string): Promise<void> {
  await pageIsReady(context);
  const run = context.run();
  const call = run.calls.get(callId) as Call;
  const subAgent = run.calls.get(call.madeIn);

  const startedAt = performance.now();
  // A check that throws refuses the plan. Checks that cannot be loaded fail the run instead.
  const check = await checkScript(context, call, await siteChecks(context)).catch((cause) =>
    refused(error('check_failed', `The plan could not be checked: ${messageOf(cause)}`)),
  );
  const durationMs = Math.round((performance.now() - startedAt) * 10) / 10;
  const errors = check.findings.filter(isError).slice(0, maxFindings);
  const warnings = check.findings.filter((finding) => !isError(finding)).slice(0, maxFindings);
  const steps = check.planned.map(({ step }) => step);

  const problems = errors.map(({ step, message }) => {
    const line = steps.find(({ id }) => id === step)?.line;
    return line ? `Line ${line}: ${message}` : message;
  });
  const { goal } = Object(call.args);
  const verdict: RunDraft =
    errors.length || check.source === undefined
      ? {
          type: 'call-closed',
          call: callId,
          status: 'failed',
          error: { code: 'invalid_plan', message: invalidPlan(call.tool, problems) },
        }
      : {
          type: 'script-accepted',
          call: callId,
          goal:
            (typeof goal === 'string' && goal.trim()) ||
            (revisedBy(run, call)?.accepted.goal ?? (subAgent ? taskOf(subAgent) : run.input).slice(0, 200)),
          script: { ...scriptSettings(context), source: check.source },
          steps: withCautions(steps, warnings),
        };
  const measures = { findings: [...errors, ...warnings], steps: steps.length, durationMs };
  const mended = !!check.mended;
  if (!(await context.commit([{ type: 'plan-checked', call: callId, mended, ...measures }, verdict]))) return;

  context.emit('plan-check', {
    sessionId: context.log.id,
    runId: run.id,
    outcome: errors.length ? 'rejected' : mended ? 'mended' : 'passed',
    ...structuredClone(measures),
    ...planMetrics(allCalls(context.log.state), callId),
  });
}

/** Stored with a script, so that it runs the same on any later page. A run keeps its first time zone and locale. */
function scriptSettings({ run, settings }: RunContext) {
  const first = acceptedCalls(run()).find(({ accepted }) => accepted.script)?.accepted.script;
  const { timeZone, locale } =
    first ?? new Intl.DateTimeFormat(undefined, { timeZone: settings().timeZone }).resolvedOptions();
  return { timeZone, locale, partTokens: Math.ceil(Math.min(settings().historyTokens / 2, 1e6)) };
}

/** Puts each warning on its step, or on the first if it names none. */
function withCautions(steps: ScriptStep[], warnings: Finding[]): ScriptStep[] {
  const homeOf = ({ step }: Finding): ScriptStep | undefined =>
    steps.find(({ id }) => id === step) ?? steps[0];
  return steps.map((step) => {
    const cautions = warnings.filter((warning) => homeOf(warning) === step).map(({ message }) => message);
    return cautions.length ? { ...step, cautions } : step;
  });
}

/** The session's totals, and how many rejected plans came straight before the call `latest`. */
function planMetrics(calls: Call[], latest: string): Pick<AgentEvents['plan-check'], 'repairs' | 'totals'> {
  const { checks, drafts, passed, repaired, repairs, failureCodes } = countPlanChecks(calls, latest);
  const repairRate = drafts > passed ? repaired / (drafts - passed) : undefined;
  return {
    repairs,
    totals: { checks, passRate: passed / drafts, repairRate, failureCodes: Object.fromEntries(failureCodes) },
  };
}

interface ScriptCheck {
  /** Absent if the script could not be read. */
  source?: string;
  planned: PlannedStep[];
  findings: Finding[];
  /** An argument was repaired, or given its default. */
  mended?: boolean;
}

const refused = (...findings: Finding[]): ScriptCheck => ({ planned: [], findings });
const toFinding = ({ code, message, line }: Problem): Finding =>
  error(code, line ? `Line ${line}: ${message}` : message);

/** Models also give a script as a list of its lines. */
function sourceIn(args: Json): string | undefined {
  const lines = [isObject(args) ? (args.script ?? null) : null].flat();
  return lines.every((line) => typeof line === 'string') ? lines.join('\n') : undefined;
}

/** Finds as many problems as it can at once, since each repair costs a model call. */
async function checkScript(
  context: RunContext,
  call: Call,
  ownerChecks?: Awaited<ReturnType<typeof siteChecks>>,
): Promise<ScriptCheck> {
  const run = context.run();
  const thread = run.threads.get(call.thread) as Thread;
  const { limits, questions = true } = context.settings();
  const tools = toolsOf(run, thread, context);
  const source = sourceIn(call.args);
  if (source === undefined)
    return refused(error('malformed_plan', 'A plan is { "script": "<JavaScript>" }.'));

  const names = tools.map(({ name }) => name);
  if (thread.depth < limits.depth) names.push(askModel);
  if (questions && run.calls.get(thread.id)?.kind !== 'task') names.push(askUser);
  const known = hasManyTools(tools) ? whichTools(names) : undefined;
  const read = readScript(source, [...new Set(names)], run.savedTask?.inputs, known);
  if ('problems' in read) return refused(...read.problems.map(toFinding));
  const { script } = read;
  const { length } = script.sites;
  if (length > limits.planSteps) {
    const message = `A script may call tools in ${limits.planSteps} places, and this one has ${length}. Use a loop.`;
    return refused(error('step_count', message));
  }

  const plan = revisedBy(run, call)?.accepted.id;
  const before = acceptedCalls(run).flatMap(({ accepted }) => (accepted.id === plan ? accepted.steps : []));
  const planned = inDeclaredOrder(
    script.sites.map((at, index) => planStep(at, `s${before.length + index + 1}`, tools)),
  );
  const schemaOf = (side: 'input' | 'output') => (site: CallSite) =>
    tools.find(({ name }) => name === site.name)?.[side]?.json;
  const isFirstUse = (one: PlannedStep): boolean => planned.find(({ tool }) => tool === one.tool) === one;
  const certain = planned.filter(({ step }) => step.isCertain);
  const found = await Promise.all([
    // A tool's schema may hold the site owner's asynchronous refinements.
    askOwner(context, async () => (await Promise.all(planned.map(checkLiterals))).flat()),
    checkFields(script, schemaOf('output'), schemaOf('input')).map(toFinding),
    ownerChecks?.checkPlanRules(context, call, planned) ?? [],
    certain
      .filter(isFirstUse)
      .flatMap(({ tool, step }) => (tool ? checkCircuit(context, tool, step.id) : [])),
    checkFirstTool(context, planned[0]),
    checkLimits(context, certain),
  ]);
  const findings = found.flat();
  const prepared = planned.map(({ step, tool }) => prepareArguments(step.args ?? {}, tool?.input.json));
  // The site owner's checks may cost money or time, so they see only plans that could run.
  if (ownerChecks && !findings.some(isError)) {
    const steps = planned.flatMap(({ step: { id, tool, instruction } }, at) => {
      if (tool) return { id, tool, args: prepared[at] };
      return instruction === undefined ? [] : { id, instruction };
    });
    findings.push(...(await ownerChecks.runOwnChecks(context, { stage: 'plan', steps })));
  }
  const mended = planned.some(({ step }, at) => !isSameJson(step.args ?? {}, prepared[at] ?? {}));
  return { source: script.source, planned, findings: distinct(findings), mended };
}

/** Checks the arguments that the source already gives against the tool's schema. */
async function checkLiterals({ step, tool, args, open, findings }: PlannedStep): Promise<Finding[]> {
  if (findings.length) return findings;
  const name = nameOf(step);
  const json = tool?.input.json ?? builtInSchemas[name] ?? {};
  const input = tool?.input ?? {
    json,
    check: async (value: Json) => ({ issues: compileJsonSchema(json)(value) }),
  };
  const intent = { tool: { name, input }, args: prepareArguments(args, json), open, step: step.id };
  const advice = filterAdvice(Object.keys(args), json, tool?.output?.json);
  return (await checkArguments(intent)).map((finding) =>
    finding.code === 'unknown_argument' ? { ...finding, message: finding.message + advice } : finding,
  );
}

/** Small models pass a row's field as a filter that the tool lacks. They copy code more readily than they follow words. */
function filterAdvice(names: string[], input: JsonObject, output: JsonObject = {}): string {
  const rows = [output, ...Object.values(output.properties ?? {})].map((list) => partOf(list, 0));
  const field = names.find((name) => !partOf(input, name) && rows.some((row) => isObject(partOf(row, name))));
  return field ? ` Leave ${field} out of the call, and add a line: .filter(row => row.${field} …)` : '';
}

/** Any step may open another page, so only the first is sure to need its tool on this one. */
async function checkFirstTool(context: RunContext, first?: PlannedStep): Promise<Finding[]> {
  const { tools, signal, settings } = context;
  const { tool, step } = first ?? {};
  const bounds = { timeoutMs: settings().recovery.toolWaitMs, signal };
  if (!tool || !step?.isCertain) return [];
  if (await until(() => !!tools.runnable(tool.address), tools.changes.subscribe, bounds)) return [];
  const message = `${tool.name} is on ${tool.definition.page}; go there in an earlier step.`;
  return [error('tool_unavailable', message, step.id)];
}

/** Checks the plan's certain calls against the limits. The final answer is not counted, since code can compose one. */
function checkLimits(context: RunContext, certain: PlannedStep[]): Finding[] {
  const { usage } = context.run();
  const { limits } = context.settings();
  const costs = certain.map(({ step, tool }) => leastCalls(tool, step.instruction !== undefined));
  return (['toolCalls', 'modelCalls'] as const).flatMap((limit) => {
    const needed = costs.reduce((sum, cost) => sum + cost[limit], 0);
    const left = Math.max(0, limits[limit] - usage[limit]);
    return needed > left ? error('over_limit', overLimit(limit, needed, left)) : [];
  });
}
