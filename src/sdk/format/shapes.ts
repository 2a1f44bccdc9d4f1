// Readers for stored JSON, from which the types of events are inferred. A reload reads every record of a session, and
// a general schema library costs it several times as much.

import { isObject } from '../base/json.js';

export const invalid = Symbol('invalid');

/** Gives a copy of the value without the keys that the shape does not list, or `invalid`. */
export type Shape<T> = (value: unknown) => T | typeof invalid;
export type TypeOf<S> = S extends Shape<infer T> ? Exclude<T, typeof invalid> : never;

type Fields = Record<string, Shape<unknown>>;
type OptionalKeys<F> = { [Key in keyof F]: undefined extends TypeOf<F[Key]> ? Key : never }[keyof F];
type Flat<T> = { [Key in keyof T]: T[Key] };
type ObjectOf<F> = Flat<
  { -readonly [Key in keyof Omit<F, OptionalKeys<F>>]: TypeOf<F[Key]> } & {
    -readonly [Key in keyof Pick<F, OptionalKeys<F>>]?: TypeOf<F[Key]>;
  }
>;

export function where<T>(test: (value: unknown) => boolean): Shape<T> {
  return (value) => (test(value) ? (value as T) : invalid);
}

export const text = where<string>((value) => typeof value === 'string');
export const flag = where<boolean>((value) => typeof value === 'boolean');
export const number = where<number>(Number.isFinite);
export const oneOf = <const Choice extends string>(...choices: Choice[]) =>
  where<Choice>((value) => choices.includes(value as Choice));

export function optional<T>(shape: Shape<T>): Shape<T | undefined> {
  return (value) => (value === undefined ? value : shape(value));
}

export function listOf<T>(shape: Shape<T>): Shape<T[]> {
  return (value) => {
    const list = Array.isArray(value) && Array.from(value, shape);
    return list && !list.includes(invalid) ? (list as T[]) : invalid;
  };
}

export function object<F extends Fields>(fields: F): Shape<ObjectOf<F>> {
  const keys = Object.keys(fields);
  return (value) => {
    if (!isObject(value)) return invalid;
    const copy: Record<string, unknown> = {};
    for (const key of keys) {
      const read = fields[key]?.(value[key]);
      if (read === invalid) return invalid;
      if (read !== undefined) copy[key] = read;
    }
    return copy as ObjectOf<F>;
  };
}

type Variants<Tag extends string, Shared, V> = {
  [Name in keyof V]: ObjectOf<Record<Tag, Shape<Name>> & Shared & V[Name]>;
}[keyof V];

/** An object whose `tag` key names which of the `variants` it is. All of them have the `shared` fields too. */
export function tagged<Tag extends string, Shared extends Fields, V extends Record<string, Fields>>(
  tag: Tag,
  shared: Shared,
  variants: V,
): Shape<Variants<Tag, Shared, V>> {
  const shapes = new Map<unknown, Shape<unknown>>(
    Object.entries(variants).map(([name, fields]) => [name, object({ [tag]: text, ...shared, ...fields })]),
  );
  return (value) => ((isObject(value) && shapes.get(value[tag])?.(value)) || invalid) as never;
}
