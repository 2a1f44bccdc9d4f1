import { messageOf } from '../base/errors.js';
import type { Json, JsonObject } from '../base/json.js';
import { inSlices } from '../base/waiting.js';
import { fieldNames, isCollection, isDerived, isOfPage, kindOf, plainer } from './instances.js';

export const maxResultCharacters = 5_000_000;
export const tooLargeToKeep = '[too large to keep]';
const maxDepth = 64;
const valuesInOneStep = 500;

export interface Converted {
  value: Json;
  /** The first thing that JSON could not hold. A placeholder stands in its place. */
  problem?: string;
  tooLarge?: boolean;
}

/** A list or an object whose copy is under way. `key` is that of the part being copied. */
interface Container {
  source: object;
  items: Iterator<unknown>;
  key: string | number;
  copy: Json[] | JsonObject;
}

const copies = new WeakSet<object>();

/** Whether `toJson` made this list or object, so that a trip through JSON would leave it the same. */
export const isJsonCopy = (value: unknown): boolean => copies.has(value as object);

/** Copies anything into plain JSON. It never throws: by now the tool's effect has happened. */
export function toJson(source: unknown): Converted {
  const steps = convert(source);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** The same for what may be megabytes. The page goes on between slices, and a small value is copied at once. */
export function toJsonInSlices(source: unknown): Promise<Converted> {
  return inSlices(convert(source));
}

function* convert(root: unknown): Generator<void, Converted> {
  const ancestors: Container[] = [];
  let problem: string | undefined;
  let room = maxResultCharacters;

  function placeholder(what: string, text = `[${what}]`): string {
    problem ??= `result${ancestors.map(({ key }) => (typeof key === 'string' ? `.${key}` : `[${key}]`)).join('')} is ${what}`;
    room -= text.length;
    return text;
  }

  /** A list or an object comes back empty, and is filled in as the last of `ancestors`. */
  function begin(read: () => unknown): Json | undefined {
    try {
      const raw = read() as { toJSON?: unknown } | undefined;
      const own: unknown = typeof raw?.toJSON === 'function' ? raw.toJSON() : raw;
      const isPlain = typeof own !== 'object' || !own || Array.isArray(own) || own.constructor === Object;
      const value = isPlain ? own : plainer(own, room);
      room -= 1 + lengthOf(value);
      if (value == null || typeof value === 'string' || typeof value === 'boolean') return value;
      if (typeof value === 'number' && Number.isFinite(value)) return value + 0;
      if (typeof value === 'number') return placeholder('not a finite number', String(value));
      if (typeof value === 'bigint') return placeholder('a bigint', String(value));
      if (typeof value !== 'object') return placeholder(`a ${typeof value}`);
      if (ancestors.some(({ source }) => source === value)) return placeholder('a circular reference');
      if (ancestors.length >= maxDepth) return placeholder('nested too deeply');
      const kind = isPlain ? '' : `an instance of ${value.constructor?.name || kindOf(value)}`;
      if (kind && isOfPage(value)) return placeholder(kind);
      if (isCollection(value)) return open(value);
      const names = fieldNames(value);
      if (names.length || !kind || !Object.getPrototypeOf(value)) return open(value, names);
      // All that it holds is private.
      return value.toString === Object.prototype.toString ? placeholder(kind) : begin(() => String(value));
    } catch (error) {
      return placeholder(`unreadable (${messageOf(error)})`);
    }
  }

  /** A list's items are taken now, so that a page that sorts it between slices loses and doubles none. */
  function open(source: object, names?: string[]): Json {
    const items: unknown[] = names ?? [];
    if (!names) for (const item of source as unknown[]) if (items.push(item) > room / 2) break;
    const copy = names ? {} : [];
    ancestors.push({ source, items: items.values(), key: -1, copy });
    return copy;
  }

  const value = begin(() => root) ?? null;
  for (let count = 1; ancestors.length && room >= 0; count++) {
    if (count % valuesInOneStep === 0) yield;
    const container = ancestors.at(-1) as Container;
    const { source, items, copy } = container;
    const next = items.next();
    if (next.done) ancestors.pop();
    else if (Array.isArray(copy)) {
      container.key = copy.length;
      copy.push(begin(() => next.value) ?? null);
    } else {
      const key = next.value as string;
      container.key = key;
      room -= 1 + lengthOf(key);
      const field = begin(() => {
        const read = Reflect.get(source, key);
        return isDerived(source, key, read, ancestors) ? undefined : read;
      });
      if (field !== undefined) setField(copy, key, field);
    }
  }
  if (room < 0) return { value: tooLargeToKeep, tooLarge: true };
  if (typeof value === 'object' && value) copies.add(value);
  return { value, problem };
}

/** In JSON, without what a list or an object holds. */
function lengthOf(value: unknown): number {
  if (typeof value === 'string')
    return value.length > maxResultCharacters ? value.length : JSON.stringify(value).length;
  if (value == null) return 4;
  return typeof value === 'number' || typeof value === 'boolean' ? String(value).length : 2;
}

/** Assigning to `__proto__` would set the prototype. */
function setField(object: JsonObject, key: string, value: Json): void {
  if (key in object)
    Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
  else object[key] = value;
}
