import { isObject, type Json, mapValues } from '../json.js';
import type { Intent } from '../policy/intent.js';
import { prepareArguments } from '../tools/prepare-arguments.js';
import type { RegisteredTool } from '../tools/registry.js';
import { expand, type Results, referencesIn, wholeReference, withItem } from './references.js';
import type { StepSpec } from './schema.js';

/** What a step will do, as far as can be told from its literals and the results so far. */
export interface Forecast<Step extends StepSpec = StepSpec> {
  step: Step;
  tool?: RegisteredTool;
  /** One for each call. A list that is not known yet has one, which stands for all its items. */
  intents: Intent[];
  /** How many calls or child runs that is. */
  count: number;
  mayGrow: boolean;
}

/** An item of a `forEach`: its value, or else a name that is the same wherever the same item is meant. */
interface Item {
  value?: Json;
  name?: string;
}

/** Never throws: a reference that does not resolve stays open, and is reported by the check of references. */
export function forecast<Step extends StepSpec>(
  step: Step,
  tools: RegisteredTool[],
  results: Results,
): Forecast<Step> {
  const tool = tools.find(({ name }) => name === step.tool);
  const { items, mayGrow = false } = itemsOf(step, results);
  const intents = tool ? items.map((item) => intentOf(step, tool, results, item)) : [];
  return { step, tool, intents, count: items.length, mayGrow };
}

export function itemsOf({ forEach }: StepSpec, results: Results): { items: Item[]; mayGrow?: boolean } {
  const nameOf = (value: Json): string =>
    wholeReference(value)?.text.slice(2, -2).trim() ?? JSON.stringify(value);
  if (!forEach) return { items: [{}] };
  if (Array.isArray(forEach)) {
    return { items: forEach.map((item) => ({ value: tryExpand(item, results), name: nameOf(item) })) };
  }
  const list = tryExpand(forEach, results);
  if (Array.isArray(list)) return { items: list.map((value) => ({ value })) };
  const name = nameOf(forEach);
  return { items: [{ name: name.includes('[*]') ? name : `${name}[*]` }], mayGrow: true };
}

function intentOf(step: StepSpec, tool: RegisteredTool, results: Results, item: Item): Intent {
  const known = withItem(results, item.value);
  const open: string[][] = [];
  const fill = (value: Json, at: string[]): Json => {
    if (Array.isArray(value)) return value.map((part, index) => fill(part, [...at, String(index)]));
    if (isObject(value)) return mapValues(value, (part, key) => fill(part, [...at, key]));
    const filled = tryExpand(value, known);
    if (filled !== undefined) return filled;
    open.push(at);
    return referencesIn(value).reduce((text, reference) => {
      const inner = reference.text.slice(2, -2).trim();
      const name = reference.root === 'item' ? (item.name ?? 'item') + inner.slice(4) : inner;
      return text.replace(reference.text, () => `{{${name}}}`);
    }, String(value).trim());
  };
  return { tool, args: prepareArguments(fill(step.args ?? {}, []), tool.input.json), open, step: step.id };
}

function tryExpand(value: Json, results: Results): Json | undefined {
  try {
    return expand(value, results);
  } catch {
    return undefined;
  }
}
