import type { StandardSchema } from '../../sdk/tools/definition.js';
import { isSameSchema, isStandardSchema } from './same-schema.js';

type Container = Record<string, unknown>;
type AnyFunction = (...args: unknown[]) => unknown;

export const isPlainObject = (value: unknown): value is Container =>
  typeof value === 'object' && !!value && Object.getPrototypeOf(value) === Object.prototype;

const isContainer = (value: unknown): value is Container => Array.isArray(value) || isPlainObject(value);

/**
 * Holds a value that each render writes anew, such as an inline tool or list of rules. `value` keeps its identity for as
 * long as only the functions in it change, and those call the latest render's.
 */
export class Live<Value> {
  readonly value: Value;
  #latest: Value;

  constructor(first: Value) {
    this.#latest = first;
    this.value = mirror({ value: first }, () => ({ value: this.#latest }), []).value as Value;
  }

  /** Takes a later render's value. Returns false, and stays as it was, if more than the functions have changed. */
  update(next: Value): boolean {
    if (!isSame(this.#latest, next, '', [])) return false;
    this.#latest = next;
    return true;
  }
}

/** Whether two values under this key are equal but for their functions. `outer` holds their parents, to stop at a cycle. */
function isSame(one: unknown, other: unknown, key: string, outer: unknown[]): boolean {
  if (Object.is(one, other) || outer.includes(one)) return true;
  if (isStandardSchema(one) || isStandardSchema(other))
    return isSameSchema(one, other, key === 'outputSchema' ? 'output' : 'input');
  if (typeof one === 'function') return typeof other === 'function';
  if (!isContainer(one) || !isContainer(other) || Array.isArray(one) !== Array.isArray(other)) return false;
  const keys = Object.keys(one);
  const parents = [...outer, one];
  return (
    keys.length === Object.keys(other).length &&
    keys.every((key) => Object.hasOwn(other, key) && isSame(one[key], other[key], key, parents))
  );
}

/** A copy of `first` whose functions, at any depth, call those in the same place of `latest()`. */
function mirror(first: Container, latest: () => Container, outer: unknown[]): Container {
  if (outer.includes(first)) return first;
  const parents = [...outer, first];
  const entries = Object.entries(first).map(([key, value]) => {
    const read = () => latest()[key];
    if (isStandardSchema(value)) return [key, mirrorSchema(value, read as () => StandardSchema)];
    if (typeof value === 'function')
      return [key, (...args: unknown[]) => (read() as AnyFunction).apply(latest(), args)];
    return [key, isContainer(value) ? mirror(value, read as () => Container, parents) : value];
  });
  const copy = Object.assign(Array.isArray(first) ? [] : {}, Object.fromEntries(entries));
  // The registry knows a tool that a sub-agent shares by its `execute`, so that must be the owner's very function.
  if (first.description && first.execute)
    Object.defineProperty(copy, 'execute', { get: () => latest().execute });
  return copy;
}

/** A refinement or a transform may read the component's state too. */
function mirrorSchema(first: StandardSchema, latest: () => StandardSchema): StandardSchema {
  const validate = (value: unknown) => latest()['~standard'].validate(value);
  const standard = Object.create(first['~standard'], { validate: { value: validate } });
  return Object.create(first, { '~standard': { value: standard } });
}
