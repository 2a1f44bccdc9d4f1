import { messageOf } from '../../base/errors.js';
import { isObject, isSameJson, type Json, type JsonObject } from '../../base/json.js';
import { until } from '../../base/waiting.js';
import type { Call } from '../../kernel/fold/call.js';
import type { Thread } from '../../kernel/fold/conversation.js';
import { checkArguments } from '../../kernel/gate/check-arguments.js';
import { checkCircuit } from '../../kernel/gate/check-circuit.js';
import { distinct, error, isError } from '../../kernel/gate/findings.js';
import { askOwner } from '../../kernel/gate/validate-call.js';
import { siteChecks } from '../../kernel/loop/lazy-parts.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { toolsOf } from '../../kernel/turn/thread-tools.js';
import { compileJsonSchema } from '../../tools/json-schema.js';
import { prepareArguments } from '../../tools/prepare-arguments.js';
import type { RegisteredTool } from '../../tools/registry.js';
import { partOf } from '../../tools/schema-parts.js';
import type { Finding } from '../rules/rule.js';
import { askModel, askUser, builtInSchemas, nameOf } from './call-arguments.js';
import { checkFields } from './check-fields.js';
import { inDeclaredOrder, type PlannedStep, planStep } from './read-steps.js';
import type { CallSite, Problem } from './script/contract.js';
import { readScript } from './script/read-script.js';
import { acceptedCalls, revisedBy } from './steps.js';

interface ScriptCheck {
  /** Absent if the script could not be read. */
  source?: string;
  planned: PlannedStep[];
  findings: Finding[];
  /** An argument was repaired, or given its default. */
  mended?: boolean;
}

/**
 * Runs every check of a plan or a revision. If a check throws, the plan is refused. Rejects only if the checks
 * cannot be loaded.
 */
export async function checkScript(context: RunContext, call: Call): Promise<ScriptCheck> {
  return findAll(context, call, await siteChecks(context)).catch((cause) =>
    refused(error('check_failed', `The plan could not be checked: ${messageOf(cause)}`)),
  );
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
async function findAll(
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
  const read = readScript(source, [...new Set(names)]);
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
  const toolAt = ({ name }: CallSite): RegisteredTool | undefined => tools.find((tool) => tool.name === name);
  const isFirstUse = (one: PlannedStep): boolean => planned.find(({ tool }) => tool === one.tool) === one;
  const certain = planned.filter(({ step }) => step.isCertain);
  const found = await Promise.all([
    // A tool's schema may hold the site owner's asynchronous refinements.
    askOwner(context, async () => (await Promise.all(planned.map(checkLiterals))).flat()),
    checkFields(
      script,
      (at) => toolAt(at)?.output?.json,
      (at) => toolAt(at)?.input.json,
    ).map(toFinding),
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
async function checkFirstTool(
  { tools, signal, settings }: RunContext,
  first?: PlannedStep,
): Promise<Finding[]> {
  const { tool, step } = first ?? {};
  const bounds = { timeoutMs: settings().recovery.toolWaitMs, signal };
  if (!tool || !step?.isCertain) return [];
  if (await until(() => !!tools.runnable(tool.address), tools.changes.subscribe, bounds)) return [];
  return [
    error(
      'tool_unavailable',
      `${tool.name} is on ${tool.definition.page}; go there in an earlier step.`,
      step.id,
    ),
  ];
}

/** Checks the plan's certain calls against the limits. The final answer is not counted, since code can compose one. */
function checkLimits(context: RunContext, certain: PlannedStep[]): Finding[] {
  const { usage } = context.run();
  const { limits } = context.settings();
  return (['toolCalls', 'modelCalls'] as const).flatMap((limit) => {
    const needed = certain.reduce(
      (sum, { step, tool }) => sum + leastCalls(tool, step.instruction !== undefined)[limit],
      0,
    );
    const left = Math.max(0, limits[limit] - usage[limit]);
    return needed > left ? error('over_limit', overLimit(limit, needed, left)) : [];
  });
}

/** The least that one call of a tool or of `askModel` spends. */
export function leastCalls(
  tool: RegisteredTool | undefined,
  isTask: boolean,
): Record<'toolCalls' | 'modelCalls', number> {
  const steps = tool?.definition.workflow?.steps.filter(({ when }) => !when);
  const count = (key: string): number | undefined => steps?.filter((step) => key in step).length;
  const isModel = isTask || !!tool?.definition.subAgent;
  return {
    toolCalls: count('execute') ?? Number(!!tool && !isModel),
    modelCalls: count('prompt') ?? Number(isModel),
  };
}

export function overLimit(limit: 'toolCalls' | 'modelCalls', needed: number, left: number): string {
  return `The plan needs at least ${needed} ${limit === 'toolCalls' ? 'tool' : 'model'} calls, and ${left} are left. Do less, and tell the user what is left out.`;
}
