import type { StepState } from '../../sdk/index.js';
import { wordReferences } from '../controllers/references.js';
import type { Strings } from '../locales/english.js';

/** A step's planned arguments, with the references in every text put into words. */
export function wordArguments(value: unknown, steps: readonly StepState[], strings: Strings): unknown {
  if (typeof value === 'string') return wordReferences(value, steps, strings);
  if (typeof value !== 'object' || value === null) return value;
  const word = (item: unknown) => wordArguments(item, steps, strings);
  return Array.isArray(value)
    ? value.map(word)
    : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, word(item)]));
}
