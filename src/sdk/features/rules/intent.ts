import type { Json } from '../../base/json.js';
import { startsWith } from '../../tools/json-schema.js';
import type { RegisteredTool } from '../../tools/registry.js';

/** A call as the rules see it, whether it has been made, is about to be, or is only a step of a script. */
export interface Intent {
  tool: RegisteredTool;
  args: Json;
  /** The arguments as they were written, before defaults. */
  asked?: Json;
  /** The paths in `args` whose values a script has yet to compute. */
  open?: string[][];
  step?: string;
}

export interface Part {
  value: Json;
  at: string[];
  /** It is not known yet, or holds something that is not. */
  isOpen: boolean;
}

/** The values at a path such as `to`, `ids.length` or `lines[*].sku`. A list on the way gives one for each item. */
export function partsAt(intent: Intent, path: string): Part[] {
  return descend(intent, intent.args, [], path.match(/[^.[\]*]+/g) ?? []);
}

/** A list's items, or else the part itself. */
export function itemsOf(intent: Intent, whole: Part): Part[] {
  const { value, at } = whole;
  if (!Array.isArray(value) || isUnknown(intent, at)) return [whole];
  return value.map((item, index) => part(intent, item, [...at, String(index)]));
}

function descend(intent: Intent, value: Json, at: string[], keys: string[]): Part[] {
  const [key, ...rest] = keys;
  if (key === undefined) return [part(intent, value, at)];
  if (isUnknown(intent, at)) return [{ value: null, at, isOpen: true }];
  if (value !== null && Object.hasOwn(Object(value), key)) {
    return descend(intent, Object(value)[key], [...at, key], rest);
  }
  if (!Array.isArray(value)) return [];
  return value.flatMap((item, index) => descend(intent, item, [...at, String(index)], keys));
}

export function isUnknown({ open = [] }: Intent, at: string[]): boolean {
  return open.some((place) => startsWith(at, place));
}

export function part({ open = [] }: Intent, value: Json, at: string[]): Part {
  return { value, at, isOpen: open.some((place) => startsWith(place, at) || startsWith(at, place)) };
}
