import { Frame } from '../runtime/frames.js';
import { toNumber, toText } from '../runtime/operators.js';
import {
  checkItems,
  Fatal,
  rememberProperty,
  setUndoably,
  spend,
  spendItems,
  spendOnReading,
  state,
} from '../runtime/state.js';
import {
  BuiltIn,
  BuiltInObject,
  Callable,
  describeValue,
  inspecting,
  isNullish,
  isReserved,
  itemsOf,
  listNames,
  type Method,
  mapOf,
  ScriptObject,
  shapeKey,
  typeError,
} from '../runtime/values.js';
import { arrayMethods } from './arrays.js';
import { mapMethods, setMethods } from './collections.js';
import { dateMethods } from './intl.js';
import { Regex, regexMethods } from './regex.js';
import { numberMethods, stringMethods } from './strings.js';

// The only way from a value to its fields and methods. Methods come from tables, never from a prototype.

export type Key = string | number;

export interface Access {
  /** The name is in the source, as in `row.total` or `row['total']`. */
  isWritten: boolean;
  /** The script only tests whether it is there. */
  isTested: boolean;
}

export const toKey = (value: unknown): Key => (typeof value === 'number' ? value : toText(value));

const commonMethods = mapOf<Method<unknown>>({
  hasOwnProperty: inspecting((self: unknown, [key]) => hasField(self, toKey(key))),
  toString: inspecting((self) => toText(self)),
  valueOf: (self: unknown) => self,
});

const functionMethods = mapOf<Method<Callable>>({
  call: (self, args, frame) => self.run(args.slice(1), frame),
  apply: inspecting((self, [, args], frame) => self.run([...itemsOf(args ?? [])], frame)),
  bind: (self, [, ...first]) =>
    new Callable((args, frame) => {
      spendItems(first.length + args.length);
      return self.run([...first, ...args], new Frame(frame, 0));
    }),
});

/** Any value has these, since every value counts as a settled promise. The compiler handles them. */
export const promiseMethods = ['then', 'catch', 'finally'];

const tables = [commonMethods, functionMethods, stringMethods, numberMethods, arrayMethods];

/** Every method that some built-in value has. Functions such as `Math.max` and `Object.keys` are not among them. */
export const methodNames: ReadonlySet<string> = new Set([
  ...[...tables, mapMethods, setMethods, dateMethods, regexMethods].flatMap((table) => [...table.keys()]),
  ...promiseMethods,
  ...['format', 'formatToParts', 'compare'], // Those of the `Intl` formatters.
]);

function methodsFor(value: unknown): ReadonlyMap<string, Method<never>> | undefined {
  if (typeof value === 'string') return stringMethods;
  if (typeof value === 'number') return numberMethods;
  if (Array.isArray(value)) return arrayMethods;
  if (value instanceof Map) return mapMethods;
  if (value instanceof Set) return setMethods;
  if (value instanceof Date) return dateMethods;
  if (value instanceof BuiltInObject) return value.methods;
  return value instanceof Callable ? functionMethods : undefined;
}

/** The built-in method of that name, unless the value has a field of its own that hides it. */
export function methodOf(value: unknown, key: Key): Method<unknown> | undefined {
  if (isNullish(value) || typeof key === 'number') return undefined;
  if (value instanceof ScriptObject) return key in value ? undefined : commonMethods.get(key);
  return (methodsFor(value)?.get(key) as Method<unknown> | undefined) ?? commonMethods.get(key);
}

export const forbidden = (key: Key): Fatal =>
  new Fatal(
    'script_forbidden',
    `A script cannot use "${key}". Work with plain data: test it with typeof, Array.isArray or Object.hasOwn.`,
  );

export function hasField(value: unknown, key: Key): boolean {
  if (value instanceof ScriptObject) return key in value;
  return (Array.isArray(value) || typeof value === 'string') && Object.hasOwn(Object(value), key);
}

export function getMember(value: unknown, key: Key, access: Access): unknown {
  if (value instanceof ScriptObject) {
    const field = value[key];
    if (field === undefined && !(key in value)) checkMissing(value, String(key), access);
    return field;
  }
  if (Array.isArray(value) || typeof value === 'string') {
    if (key === 'length') return value.length;
    spendOnReading(value);
    if (typeof key === 'number' || hasField(value, key)) return value[key as number];
  }
  if (isNullish(value)) throw typeError(`Cannot read properties of ${value} (reading '${key}')`);
  const name = String(key);
  if (isReserved(name)) throw forbidden(name);
  if (name === 'size' && (value instanceof Map || value instanceof Set)) return value.size;
  if (value instanceof BuiltIn && value.members.has(name)) return value.members.get(name);
  const method = methodOf(value, name);
  if (method) return new Callable((args, frame) => method(value, args, frame));
  if (Array.isArray(value) && access.isWritten && !access.isTested && !/^\d+$/.test(name))
    throw new Fatal(
      'wrong_shape',
      `A list has no field "${name}". This is ${describeValue(value)}. Use the list itself, or take an item with [0], find or map.`,
    );
  return value instanceof BuiltInObject ? value.field?.(name) : undefined;
}

function checkMissing(object: ScriptObject, name: string, { isWritten, isTested }: Access): void {
  // `totals[row.name] ?? 0` must work for a row that is named "constructor".
  if (isReserved(name) && (isWritten || !(isTested || state.reservedInData.has(name)))) throw forbidden(name);
  const shape = object[shapeKey];
  if (!shape || !isWritten || isTested || shape.fields.has(name) || shape.declared?.has(name)) return;
  const names = [...shape.fields.keys()].map((key) => (Array.isArray(object[key]) ? `${key}: […]` : key));
  throw new Fatal(
    'unknown_field',
    `The data has no field "${name}". Its shape is ${listNames(names)}. Use one of those fields.`,
  );
}

export function setField(object: ScriptObject, key: Key, value: unknown): void {
  rememberProperty(object, key);
  if (!(key in object)) {
    spend(40);
    const fields = object[shapeKey]?.fields;
    if (fields && !fields.has(String(key))) setUndoably(fields, String(key), undefined);
  }
  object[key] = value;
}

/** Gives `value`, as an assignment does. */
export function setMember(target: unknown, key: Key, value: unknown): unknown {
  if (target instanceof ScriptObject) setField(target, key, value);
  else if (target instanceof BuiltIn)
    throw new Fatal(
      'script_forbidden',
      `A script cannot change ${target.name}. Write a function of your own.`,
    );
  else if (isReserved(String(key))) throw forbidden(key);
  else if (Array.isArray(target)) setItem(target, key, value);
  else if (target instanceof Regex && key === 'lastIndex') target.moveTo(toNumber(value));
  else throw typeError(`Cannot set '${key}' on ${describeValue(target)}.`);
  return value;
}

function setItem(list: unknown[], key: Key, value: unknown): void {
  const { length } = list;
  if (key === 'length') {
    const wanted = toNumber(value);
    spendItems(Math.max(wanted, length) || 0);
    const removed = list.slice(wanted);
    list.length = wanted;
    state.undo?.push(() => {
      list.length = Math.min(wanted, length);
      for (const item of removed) list.push(item);
    });
    return;
  }
  const index = Number(key);
  if (!Number.isInteger(index) || index < 0 || key === '')
    throw typeError(`Cannot set '${key}' on a list. Use an object or a Map.`);
  if (index >= length) {
    checkItems(index + 1);
    spend(index + 1 - length);
    state.undo?.push(() => list.splice(length));
  } else rememberProperty(list, index);
  list[index] = value;
}

export function deleteMember(target: unknown, key: Key): boolean {
  if (!(target instanceof ScriptObject || Array.isArray(target)))
    throw typeError(`Cannot delete '${key}' of ${describeValue(target)}.`);
  spend(30);
  if (state.undo) {
    // Putting one key back would move it to the end.
    const entries = Object.entries(target);
    spend(entries.length * 30);
    state.undo.push(() => {
      for (const [name, value] of entries) {
        Reflect.deleteProperty(target, name);
        Reflect.set(target, name, value);
      }
    });
  }
  return Reflect.deleteProperty(target, key);
}

/** The keys that `Object.keys`, `for…in` and `{ ...value }` see. */
export function keysOf(value: unknown): string[] {
  if (typeof value === 'string' || Array.isArray(value)) {
    spendItems(value.length);
    spend(value.length * 20);
  } else if (!(value instanceof ScriptObject)) return [];
  const keys = Object.keys(value);
  spend(5 + keys.length * (keys.length > 100 ? 20 : 2));
  return keys;
}

/** Copies fields, as `Object.assign` and `{ ...source }` do. */
export function assignFields(target: ScriptObject, source: unknown, except?: Set<string>): ScriptObject {
  for (const key of keysOf(source))
    if (!except?.has(key)) setField(target, key, (source as ScriptObject)[key]);
  return target;
}
