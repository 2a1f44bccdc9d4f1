import { messageOf } from '../errors.js';
import { isObject, type Json } from '../json.js';
import { compileJsonSchema, describeIssues, startsWith } from '../tools/json-schema.js';
import { prepareArguments } from '../tools/prepare-arguments.js';
import type { RegisteredTool } from '../tools/registry.js';
import { referencesIn } from './references.js';
import { orderOf, sortByNeeds } from './schedule.js';
import { type CheckedStep, planSchema, type StepSpec, stepFields } from './schema.js';

export interface PlanSetting {
  /** The tools that this plan may use. */
  tools: RegisteredTool[];
  /** Ids of the steps that succeeded before this revision. */
  finished: string[];
  maxSteps: number;
  allowsInstructions: boolean;
}

export type PlanCheck = { goal?: string; steps: CheckedStep[] } | { problems: string[] };

/** Checks a plan before any of it runs. Each problem is worded so that a model can mend it. */
export async function validatePlan(input: Json, setting: PlanSetting): Promise<PlanCheck> {
  const parsed = planSchema.safeParse(tidy(input));
  if (!parsed.success) return { problems: parsed.error.issues.map(describeShapeIssue) };
  const { goal, steps: specs } = parsed.data;
  if (specs.length < 1 || specs.length > setting.maxSteps) {
    return { problems: [`A plan has 1 to ${setting.maxSteps} steps; this one has ${specs.length}.`] };
  }

  const problems: string[] = [];
  const ids = specs.map(({ id }) => id);
  for (const spec of specs) {
    const found = [
      ...checkId(spec, ids, setting),
      ...checkDependencies(spec, [...setting.finished, ...ids]),
      ...(spec.tool ? await checkToolStep(spec, setting) : checkInstructionStep(spec, setting)),
    ];
    problems.push(...found.map((problem) => `Step ${spec.id}: ${problem}.`));
  }
  const { sorted, stuck } = sortByNeeds(specs.map((spec) => toCheckedStep(spec, setting)));
  if (stuck.length) problems.push(`Steps wait for each other in a cycle: ${stuck.map(({ id }) => id)}.`);
  return problems.length ? { problems: [...new Set(problems)] } : { goal, steps: sorted };
}

const envelope = {
  type: 'object',
  properties: { steps: { type: 'array', items: { properties: { args: { type: 'object' } } } } },
};

/** Models write null or "" for a field that they do not use. */
function tidy(input: Json): Json {
  const withoutBlanks = (value: Json): Json =>
    isObject(value)
      ? Object.fromEntries(Object.entries(value).filter(([, item]) => item !== null && item !== ''))
      : value;
  const plan = withoutBlanks(prepareArguments(input, envelope));
  return isObject(plan) && Array.isArray(plan.steps)
    ? { ...plan, steps: plan.steps.map(withoutBlanks) }
    : plan;
}

function describeShapeIssue(issue: { path: PropertyKey[]; keys?: string[]; expected?: string }): string {
  const at = issue.path.join('.') || 'The plan';
  if (issue.keys) return `${at} has unknown fields (${issue.keys}); a step has: ${Object.keys(stepFields)}.`;
  return issue.expected ? `${at} must be of type ${issue.expected}.` : `${at} has the wrong type.`;
}

function* checkId({ id }: StepSpec, ids: string[], { finished }: PlanSetting): Iterable<string> {
  if (!/^[\w-]{1,40}$/.test(id) || /^[\d-]|^item$/.test(id)) yield 'use an id such as "s1"';
  if (finished.includes(id)) yield 'a finished step has this id; leave that step out, and use new ids';
  if (ids.indexOf(id) !== ids.lastIndexOf(id)) yield 'two steps have this id';
}

function* checkDependencies(spec: StepSpec, known: string[]): Iterable<string> {
  for (const id of needsOf(spec)) {
    if (!known.includes(id)) yield `there is no step "${id}" to depend on (steps: ${known})`;
  }
  for (const { text, root, path, at } of referencesOf(spec)) {
    if (!path) yield `${text} is not a reference; write one as {{s1.list[0].field}}, with no expressions`;
    if (root === 'item' && (!spec.forEach || at[0] === 'forEach')) yield `${text} needs a forEach around it`;
  }
  if (typeof spec.forEach === 'string' && referencesIn(spec.forEach)[0]?.text !== spec.forEach.trim()) {
    yield 'forEach must be a list, or one reference to a list, such as "{{s1.orders}}"';
  }
}

async function checkToolStep(spec: StepSpec, { tools }: PlanSetting): Promise<string[]> {
  if (spec.instruction) return ['give a tool or an instruction, not both'];
  const tool = tools.find(({ name }) => name === spec.tool);
  if (!tool) return [noSuchTool(String(spec.tool), tools)];
  const args = prepareArguments(spec.args ?? {}, tool.input.json);
  // What a reference will hold is not known yet. The gate checks it once it is.
  const open = referencesIn(args).map(({ at }) => at);
  const { issues } = await tool.input.check(args).catch(() => ({ issues: [] }));
  const certain = issues.filter(
    ({ path }) => !open.some((at) => startsWith(at, path) || startsWith(path, at)),
  );
  const hasAlternatives = /"(anyOf|oneOf|if)":/.test(JSON.stringify(tool.input.json));
  if (!certain.length || (open.length && hasAlternatives)) return [];
  return [`invalid args for ${tool.name} (${describeIssues(certain)})`];
}

function* checkInstructionStep(spec: StepSpec, setting: PlanSetting): Iterable<string> {
  if (!spec.instruction) yield 'give a tool or an instruction';
  else if (!setting.allowsInstructions) yield 'only tool steps are allowed here';
  for (const name of spec.tools ?? []) {
    if (!setting.tools.some((tool) => tool.name === name)) yield noSuchTool(name, setting.tools);
  }
  try {
    if (spec.output) compileJsonSchema(spec.output);
  } catch (error) {
    yield `output must be a JSON Schema (${messageOf(error)})`;
  }
}

export function noSuchTool(name: string, tools: RegisteredTool[]): string {
  return `there is no tool "${name}" (tools: ${tools.map((tool) => tool.name).join(', ') || 'none'})`;
}

function referencesOf({
  args = {},
  instruction = '',
  forEach = '',
}: StepSpec): ReturnType<typeof referencesIn> {
  return referencesIn({ args, instruction, forEach });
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
