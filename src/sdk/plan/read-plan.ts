import { isObject, type Json } from '../json.js';
import { prepareArguments } from '../tools/prepare-arguments.js';
import { typeOf } from '../tools/schema-parts.js';
import type { StepSpec } from './schema.js';

/** The types that each field of a step may have. */
const stepFields: Record<keyof StepSpec, string[]> = {
  id: ['string'],
  title: ['string'],
  tool: ['string'],
  args: ['object'],
  instruction: ['string'],
  expectedOutput: ['string'],
  output: ['object'],
  tools: ['array'],
  forEach: ['string', 'array'],
  after: ['array'],
  optional: ['boolean'],
};

/** Reads the arguments of a plan call, or lists all that is wrong with their shape. */
export function readPlan(input: Json): { goal?: string; steps: StepSpec[] } | string[] {
  const problems: string[] = [];
  const need = (at: string, value: Json = null, ...types: string[]): void => {
    if (!types.includes(typeOf(value))) problems.push(`${at} must be of type ${types.join(' or ')}.`);
  };
  const { goal, steps } = Object(tidy(input));
  need('goal', goal ?? '', 'string');
  need('steps', steps, 'array');
  for (const [index, step] of (Array.isArray(steps) ? steps : []).entries()) {
    const at = `steps.${index}`;
    need(at, step, 'object');
    if (!isObject(step)) continue;
    for (const [field, types] of Object.entries(stepFields)) {
      const value = step[field];
      if (value !== undefined || field === 'id') need(`${at}.${field}`, value, ...types);
      if (field === 'forEach' || !Array.isArray(value) || !types.includes('array')) continue;
      for (const [place, name] of value.entries()) need(`${at}.${field}.${place}`, name, 'string');
    }
    // Ignoring a field such as `depends_on` would run a different plan from the one meant.
    const unknown = Object.keys(step).filter((field) => !Object.hasOwn(stepFields, field));
    if (unknown.length)
      problems.push(`${at} has unknown fields (${unknown}); a step has: ${Object.keys(stepFields)}.`);
  }
  return problems.length ? problems : { goal, steps };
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
