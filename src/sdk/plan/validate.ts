import { messageOf } from '../errors.js';
import { canonicalJson, type Json } from '../json.js';
import { error } from '../policy/findings.js';
import type { Finding } from '../policy/rule.js';
import { compileJsonSchema } from '../tools/json-schema.js';
import { prepareArguments } from '../tools/prepare-arguments.js';
import type { RegisteredTool } from '../tools/registry.js';
import { checkArguments } from './check-arguments.js';
import { checkReferences, referencesOf } from './check-references.js';
import { type Forecast, forecast } from './forecast.js';
import { orderSteps } from './order-steps.js';
import { readPlan } from './read-plan.js';
import type { Results } from './references.js';
import { orderOf } from './schedule.js';
import type { CheckedStep, StepSpec } from './schema.js';

export interface PlanSetting {
  /** The tools that this plan may use. */
  tools: RegisteredTool[];
  /** The results of the steps that succeeded before this revision. */
  finished: Results;
  maxSteps: number;
  allowsInstructions: boolean;
}

export interface PlanCheck {
  goal?: string;
  /** In running order. Empty if the plan could not be read. */
  plan: Forecast<CheckedStep>[];
  findings: Finding[];
  /** Code put the order or an argument right. */
  mended?: boolean;
}

/** Checks what can be told from a plan and its tools alone. Each finding is worded so that a model can mend it. */
export async function validatePlan(input: Json, setting: PlanSetting): Promise<PlanCheck> {
  const { tools, finished, maxSteps } = setting;
  const read = readPlan(input);
  if (Array.isArray(read))
    return { plan: [], findings: read.map((problem) => error('malformed_plan', problem)) };
  const { goal, steps } = read;
  if (steps.length < 1 || steps.length > maxSteps) {
    return {
      plan: [],
      findings: [error('step_count', `A plan has 1 to ${maxSteps} steps; this one has ${steps.length}.`)],
    };
  }

  const ids = steps.map(({ id }) => id);
  const written = steps.map((spec) => forecast(toCheckedStep(spec, setting), tools, finished));
  const findings: Finding[] = [];
  for (const planned of written) {
    const { step, intents } = planned;
    for (const [code, message] of checkStep(step, ids, setting)) findings.push(error(code, message, step.id));
    findings.push(...checkReferences(planned, written, finished));
    for (const intent of intents) findings.push(...(await checkArguments(intent)));
  }
  const order = orderSteps(written);
  const mended = order.moved || written.some(hasMendedArguments);
  return { goal, plan: order.plan, findings: [...findings, ...order.findings], mended };
}

function hasMendedArguments({ step: { args = {} }, tool }: Forecast): boolean {
  return canonicalJson(prepareArguments(args, tool?.input.json)) !== canonicalJson(args);
}

function* checkStep(
  step: CheckedStep,
  ids: string[],
  setting: PlanSetting,
): Iterable<[code: string, message: string]> {
  const { id, tool, instruction, output } = step;
  const { tools, finished } = setting;
  if (!/^[\w-]{1,40}$/.test(id) || /^[\d-]|^item$/.test(id))
    yield ['invalid_id', 'Please use an id such as "s1".'];
  if (finished.has(id))
    yield ['repeated_id', 'Leave this step out, or use a new id: a finished step has this id.'];
  if (ids.indexOf(id) !== ids.lastIndexOf(id)) yield ['repeated_id', 'Use a new id: two steps have this id.'];

  const known = [...finished.keys(), ...ids];
  for (const need of step.needs) {
    if (!known.includes(need))
      yield ['unknown_dependency', `There is no step "${need}" to depend on (steps: ${known}).`];
  }
  for (const name of tool ? [tool] : (step.tools ?? [])) {
    if (!tools.some((tool) => tool.name === name))
      yield ['unknown_tool', `Use another: ${noSuchTool(name, tools)}.`];
  }

  if (!tool === !instruction)
    yield ['invalid_step', `You must give a tool or an instruction${tool ? ', not both' : ''}.`];
  else if (instruction && !setting.allowsInstructions)
    yield ['invalid_step', 'Use a tool: only tool steps are allowed here.'];
  try {
    if (output && !tool) compileJsonSchema(output);
  } catch (cause) {
    yield ['invalid_step', `output must be a JSON Schema (${messageOf(cause)}).`];
  }
}

export function noSuchTool(name: string, tools: RegisteredTool[]): string {
  return `there is no tool "${name}" (tools: ${tools.map((tool) => tool.name).join(', ') || 'none'})`;
}

function needsOf(spec: StepSpec): string[] {
  const referenced = referencesOf(spec).flatMap(({ root }) => (root === 'item' ? [] : root));
  return [...new Set([...referenced, ...(spec.after ?? [])])];
}

function toCheckedStep(spec: StepSpec, { tools }: PlanSetting): CheckedStep {
  const tool = tools.find(({ name }) => name === spec.tool);
  const writes = tools.some(({ name, effect }) => effect !== 'read' && spec.tools?.includes(name));
  return {
    ...spec,
    ...(tool ? orderOf(tool) : { writes, exclusive: writes }),
    title: spec.title ?? tool?.title ?? spec.instruction?.slice(0, 80) ?? spec.id,
    needs: needsOf(spec),
  };
}
