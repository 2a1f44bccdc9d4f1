import { messageOf } from '../base/errors.js';
import type { Json, JsonObject } from '../base/json.js';
import { inSlices } from '../base/waiting.js';
import { toDataUrl } from './binary-data.js';

export const maxResultCharacters = 5_000_000;
export const tooLargeToKeep = '[too large to keep]';
const maxDepth = 64;
const valuesInOneStep = 500;

interface Converted {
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

/** Whether `toJson` made this list or object, in which case it is known to be plain JSON. */
export const isJsonCopy = (value: unknown): boolean => copies.has(value as object);

/** Copies anything into plain JSON. It never throws: it copies results, and by then the tool has run. */
export function toJson(source: unknown): Converted {
  const steps = convert(source);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** The same for a value that may be megabytes. The page stays responsive, and a small value is copied at once. */
export const toJsonInSlices = (source: unknown): Promise<Converted> => inSlices(convert(source));

function* convert(root: unknown): Generator<void, Converted> {
  const ancestors: Container[] = [];
  let problem: string | undefined;
  let room = maxResultCharacters;

  function placeholder(what: string, text = `[${what}]`): string {
    problem ??= `result${ancestors.map(({ key }) => (typeof key === 'string' ? `.${key}` : `[${key}]`)).join('')} is ${what}`;
    room -= text.length;
    return text;
  }

  /** Starts to copy a value. A list or an object is returned empty, and the main loop fills it in. */
  function begin(read: () => unknown): Json | undefined {
    try {
      const raw = read() as { toJSON?: unknown } | undefined;
      const own: unknown = typeof raw?.toJSON === 'function' ? raw.toJSON() : raw;
      const isPlain = typeof own !== 'object' || !own || Array.isArray(own) || own.constructor === Object;
      const value = isPlain ? own : unwrap(own, room);
      room -= 1 + lengthOf(value);
      if (value == null || typeof value === 'string' || typeof value === 'boolean') return value;
      if (typeof value === 'number' && Number.isFinite(value)) return value + 0;
      if (typeof value === 'number') return placeholder('not a finite number', String(value));
      if (typeof value === 'bigint') return placeholder('a bigint', String(value));
      if (typeof value !== 'object') return placeholder(`a ${typeof value}`);
      if (ancestors.some(({ source }) => source === value)) return placeholder('a circular reference');
      if (ancestors.length >= maxDepth) return placeholder('nested too deeply');
      const kind = isPlain ? '' : `an instance of ${value.constructor?.name || kindOf(value)}`;
      if (kind && isDomObject(value)) return placeholder(kind);
      if (isCollection(value)) return open(value);
      const names = fieldNames(value);
      if (names.length || !kind || !Object.getPrototypeOf(value)) return open(value, names);
      // The instance has only private fields.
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

/** A value's length as JSON, without the contents of a list or an object. */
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

export const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** More bytes than this are a file, and not a list of numbers. */
const longestByteList = 1024;

/** Unwraps boxed values, errors and bytes, and returns other objects as they are. Too many bytes for `room` stay bytes. */
function unwrap(value: object, room: number): unknown {
  const kind = kindOf(value);
  if (/^(Number|String|Boolean|BigInt)$/.test(kind)) return value.valueOf();
  if (kind === 'RegExp') return String(value);
  if (value instanceof Error) {
    // An error's object fields tend to be whole requests, with their headers, so only primitives are kept.
    const details = Object.entries(value).filter(([key, item]) => key !== 'stack' && item !== Object(item));
    return { name: value.name, message: value.message, ...Object.fromEntries(details) };
  }
  if (!/^(ArrayBuffer|DataView|Uint8(Clamped)?Array)$/.test(kind)) return value;
  const { buffer = value as ArrayBuffer, byteOffset, byteLength } = value as Partial<DataView>;
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  return bytes.length > longestByteList && bytes.length < room ? toDataUrl(bytes) : bytes;
}

/** A Map, a Set, a typed array, `Headers` and so on. An iterable class that also has fields is copied by its fields. */
const isCollection = (value: object): boolean =>
  Symbol.iterator in value && (kindOf(value) !== 'Object' || !Object.keys(value).length);

/** Copying an element, a document or a window would copy the whole page. */
const isDomObject = (value: object): boolean =>
  kindOf(value) !== 'Object' && ('nodeType' in value || 'window' in value);

/** An object's own fields, and then the getters of its class and of those that it extends. */
function fieldNames(value: object): string[] {
  const names = Object.keys(value);
  const isOfClass = (holder: object | null): boolean => !!holder && !!Object.getPrototypeOf(holder);
  for (let holder = Object.getPrototypeOf(value); isOfClass(holder); holder = Object.getPrototypeOf(holder)) {
    for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(holder)))
      if (get && !Object.hasOwn(value, name) && !names.includes(name)) names.push(name);
  }
  return names;
}

/** Whether a getter makes a new instance of a class that holds it, as `money.negated` does. Copying it would never end. */
function isDerived(owner: object, name: string, field: unknown, holders: { source: object }[]): boolean {
  if (field !== Object(field) || Object.hasOwn(owner, name)) return false;
  const prototype = Object.getPrototypeOf(field);
  const isAnother = !!Object.getPrototypeOf(prototype ?? Object.prototype) && !Array.isArray(field);
  const isOfHolder = holders.some(({ source }) => Object.getPrototypeOf(source) === prototype);
  return isAnother && isOfHolder && Reflect.get(owner, name) !== field;
}
