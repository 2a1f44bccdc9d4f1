import type { ScriptCall } from '../contract.js';
import type { Node } from '../syntax-tree.js';
import type { Frame, Scope } from './frames.js';
import { after, inspect, Placeholder, peek, retryable, runSteps, type Steps } from './pause.js';
import { Fatal, limitError, spend, spendItems, state } from './state.js';

// A script's values are primitives, native arrays, Maps, Sets and Dates, and the classes here.
// It reaches their members only through built-ins/members.ts.

export type Primitive = string | number | boolean | null | undefined;

export const isPrimitive = (value: unknown): value is Primitive =>
  typeof value !== 'object' || value === null;

export const isNullish = (value: unknown): value is null | undefined => value === null || value === undefined;

/** All the fields that the objects at one place in a tool's result have. Reading any other is an error. */
export class Shape {
  readonly fields = new Map<string, Shape | undefined>();
  constructor(readonly declared: ReadonlySet<string> | undefined) {}
}

export const shapeKey = Symbol('shape');

/** A script's object. It inherits nothing, so even `__proto__` is an ordinary key. */
export class ScriptObject {
  [key: string]: unknown;
  declare [shapeKey]?: Shape;
}
Object.setPrototypeOf(ScriptObject.prototype, null);
Reflect.deleteProperty(ScriptObject.prototype, 'constructor');

export const objectOf = (values: object): ScriptObject => Object.assign(new ScriptObject(), values);

/** Names that lead out of a sandbox in JavaScript. */
export const isReserved = (name: string): boolean =>
  name === 'constructor' || name === '__proto__' || name === 'prototype';

export const callKey = Symbol('call');

export class ScriptError extends ScriptObject {
  /** The call whose failure this is. */
  declare [callKey]?: ScriptCall;

  constructor(name: string, message: string, cause?: unknown) {
    super();
    spend(100);
    for (const [key, value] of Object.entries({ name, message, cause }))
      Object.defineProperty(this, key, { value, writable: true, configurable: true });
  }
}
Reflect.deleteProperty(ScriptError.prototype, 'constructor');

/** An exception that a script can catch. */
export class Thrown {
  readonly line = state.line;
  constructor(readonly value: unknown) {}
}

export const typeError = (message: string): Thrown => new Thrown(new ScriptError('TypeError', message));

export const wrongType = (rule: string, value: unknown) => typeError(`${rule}, not ${describeValue(value)}.`);

/** Converts an exception, a native method's included, for a script's `catch`. Rethrows one that it may not catch. */
export function catchable(error: unknown): Thrown {
  if (!(error instanceof Thrown || error instanceof Error)) throw error;
  if (error instanceof Error && /call stack|too much recursion/.test(error.message))
    throw limitError('The script is nested too deeply. Split it into simpler statements.');
  spend(error instanceof Thrown ? 600 : 1500);
  return error instanceof Thrown ? error : new Thrown(new ScriptError(error.name, error.message));
}

/** An error that is kept as a value, for `Promise.allSettled` to report. */
export class Rejection {
  constructor(readonly reason: unknown) {}
}

/** Runs `work`, and gives the `Thrown` if it throws something that a script may catch. */
export function* attempt(work: () => unknown): Steps {
  try {
    return yield work();
  } catch (error) {
    return catchable(error);
  }
}

/** Runs `work`, and gives a `Rejection` if it throws. */
export function settle(work: () => unknown): unknown {
  spend(20);
  return after(runSteps(attempt(work)), (end) => (end instanceof Thrown ? new Rejection(end.value) : end));
}

/** A function's body, which gives a value or a pause. Each call has its own frame. */
export type Run = (args: unknown[], frame: Frame) => unknown;
export type Method<Self> = (self: Self, args: unknown[], frame: Frame) => unknown;

export class Callable {
  constructor(
    readonly run: Run,
    /** Set for the script's own functions. */
    readonly source?: { node: Node; scope: Scope },
  ) {}
}

/** A global such as `Math` or `Date`. It is shared by every script, and cannot be changed. */
export class BuiltIn extends Callable {
  constructor(
    readonly name: string,
    readonly members: ReadonlyMap<string, unknown>,
    run?: Run,
    readonly construct?: Run,
  ) {
    const refuse = () => {
      throw typeError(`${name} is not a function.${construct ? ` Write new ${name}(…).` : ''}`);
    };
    super(run ?? refuse);
  }
}

/** A regular expression or an `Intl` formatter: a value with methods, and with fields that can only be read. */
export class BuiltInObject {
  constructor(
    readonly kind: string,
    readonly methods: ReadonlyMap<string, Method<never>>,
  ) {}
  field?(name: string): unknown;
  text?(): string;
}

/** The name of the built-in type that made a value, unless it is a primitive, a plain object or a function. */
export const classOf = (value: unknown): string | undefined =>
  value instanceof BuiltInObject
    ? value.kind
    : [Array, Date, Map, Set].find((type) => value instanceof type)?.name;

export const mapOf = <Value>(entries: Record<string, Value>): Map<string, Value> =>
  new Map(Object.entries(entries));

/** A table with an entry for each of some names, which are separated by spaces. */
export function each<Name extends string, Value>(
  names: string,
  make: (name: Name) => Value,
): Record<string, Value> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, make(name as Name)]));
}

/** A method that needs the real values of its arguments. It may `inspect` more, before it changes anything. */
export const inspecting =
  <Self>(method: Method<Self>): Method<Self> =>
  (self, args, frame) =>
    retryable(() => method(self, args.map(inspect), frame));

export function asFunction(value: unknown): Callable {
  if (value instanceof Callable) return value;
  throw wrongType('A function is needed here', value);
}

/** The items of anything that `for…of` takes. For a list, that is the list itself. */
export function itemsOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  if (typeof value === 'string' || value instanceof Set || value instanceof Map) {
    const count = typeof value === 'string' ? value.length : value.size;
    spendItems(count);
    spend(count * (value instanceof Map ? 6 : 1));
    return [...value];
  }
  if (value instanceof ScriptObject) throw notAList(value, 'cannot be looped over or spread');
  throw wrongType('A list is needed here', value);
}

export function notAList(value: ScriptObject, complaint: string): Fatal {
  const list = Object.keys(value).find((key) => Array.isArray(peek(value[key])));
  const advice = list ? `Use its list, .${list}` : 'Use Object.values(…) or Object.entries(…)';
  return new Fatal(
    'wrong_shape',
    `This is not a list, so it ${complaint}. It is ${describeValue(value)}. ${advice}.`,
  );
}

export function listNames(names: string[]): string {
  const shown = names.slice(0, 40).map((name) => name.slice(0, 200));
  return `{ ${[...shown, ...(names.length > 40 ? ['…'] : [])].join(', ')} }`;
}

/** A value's kind and field names for a message, without its contents. */
export function describeValue(stored: unknown, depth = 0): string {
  const value = peek(stored);
  if (isNullish(value)) return String(value);
  if (Array.isArray(value))
    return value.length && depth < 2 ? `a list, each item ${describeValue(value[0], depth + 1)}` : 'a list';
  if (value instanceof ScriptObject) {
    const names = Object.keys(value);
    spend(names.length * 8);
    return `an object ${listNames(names.map((name) => (Array.isArray(peek(value[name])) ? `${name}: […]` : name)))}`;
  }
  if (value instanceof Placeholder) return "a call's result";
  if (value instanceof Callable) return 'a function';
  return typeof value === 'string' ? 'text' : `a ${classOf(value) ?? typeof value}`;
}
