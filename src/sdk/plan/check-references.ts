import { messageOf } from '../errors.js';
import type { Json } from '../json.js';
import { error } from '../policy/findings.js';
import type { Finding } from '../policy/rule.js';
import { partOf, typeOf, typesOf } from '../tools/schema-parts.js';
import { shapeOfSchema } from '../tools/shape.js';
import { type Forecast, itemsOf } from './forecast.js';
import {
  everyItem,
  expand,
  type Reference,
  type Results,
  referencesIn,
  wholeReference,
} from './references.js';
import type { StepSpec } from './schema.js';

export function referencesOf({ args = {}, instruction = '', forEach = '' }: StepSpec): Reference[] {
  return referencesIn({ args, instruction, forEach });
}

const listOf = (items: Json): Json => ({ type: 'array', items });

/** Checks a step's references against real results where there are any, and else against declared shapes. */
export function* checkReferences(
  { step, tool }: Forecast,
  plan: Forecast[],
  results: Results,
): Iterable<Finding> {
  const fault = (code: string, message: string): Finding => error(code, message, step.id);
  const list = wholeReference(step.forEach);
  const rootSchema = (root: string): Json => {
    if (root !== 'item') return resultSchema(plan.find((other) => other.step.id === root));
    return (list && list.root !== 'item' && partOf(schemaOf(list), 0)) || true;
  };
  const schemaOf = ({ root, path = [] }: Reference): Json => {
    const found = path.reduce<Json>((schema, key) => {
      if (key !== everyItem) return partOf(schema, key);
      return typesOf(schema)?.includes('array') !== false && partOf(schema, 0);
    }, rootSchema(root));
    return found && path.includes(everyItem) ? listOf(found) : found;
  };
  /** Every set of real results that a reference will be read from. */
  const knownFor = (root: string): Results[] => {
    if (root !== 'item') return results.has(root) ? [results] : [];
    return itemsOf(step, results).items.flatMap(({ value }) =>
      value === undefined ? [] : new Map([[root, value]]),
    );
  };

  if (typeof step.forEach === 'string' && !list) {
    yield fault('not_a_list', 'forEach must be a list, or one reference to a list, such as "{{s1.orders}}".');
  }
  for (const reference of referencesOf(step)) {
    const { text, root, path, at } = reference;
    if (!path) {
      yield fault(
        'malformed_reference',
        `${text} is not a reference; write one as {{s1.list[0].field}}, with no expressions.`,
      );
      continue;
    }
    if (root === 'item' && (!step.forEach || at[0] === 'forEach')) {
      yield fault('malformed_reference', `${text} needs a forEach around it.`);
      continue;
    }
    let real: Json[] = [];
    try {
      real = knownFor(root).map((known) => expand(text, known));
    } catch (cause) {
      yield fault('unresolved_reference', messageOf(cause));
    }
    const schema = schemaOf(reference);
    const shape = (): string => shapeOfSchema(rootSchema(root)).slice(0, 1000);
    if (!schema) yield fault('unresolved_reference', `${text} will not resolve: ${root} gives ${shape()}.`);

    const types = real.length ? real.map(typeOf) : typesOf(schema);
    if (!types || !wholeReference(at.reduce((value, key) => Object(value)[key], step as unknown as Json)))
      continue;
    const [field, ...keys] = at;
    if (field === 'forEach' && !keys.length && !types.includes('array')) {
      yield fault(
        'not_a_list',
        `forEach needs a list, but ${text} is ${types[0]}${real.length ? '' : `: ${root} gives ${shape()}`}.`,
      );
    }
    // Real values are put into the arguments, and checked there.
    const wanted =
      field === 'args' && !real.length && typesOf(keys.reduce<Json>(partOf, tool?.input.json ?? true));
    if (
      wanted &&
      !wanted.some((type) => types.includes(type) || (types.includes('string') && isReadFromText(type)))
    ) {
      yield fault(
        'reference_type',
        `${keys.join('.')} must be ${wanted.join(' or ')}, but ${text} is ${shapeOfSchema(schema).slice(0, 300)}.`,
      );
    }
  }
}

/** The gate reads "7" as 7, so a string may yet fit. */
const isReadFromText = (type: string): boolean => type === 'number' || type === 'boolean';

/** An instruction step with no `output` gives text. */
function resultSchema(source: Forecast | undefined): Json {
  if (!source) return true;
  const { step, tool } = source;
  const one = step.tool ? (tool?.output?.json ?? true) : (step.output ?? { type: 'string' });
  return step.forEach ? listOf(one) : one;
}
