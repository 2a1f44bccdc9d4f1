// Readers for stored JSON, from which the types of events are inferred. A reload reads every record of a session, so a
// reader allocates nothing for a sound value: it gives back the very object, and copies one only to drop unknown keys.

import { isObject } from '../base/json.js';

export const invalid = Symbol('invalid');

/** Gives the value without the keys that the shape does not list, or `invalid`. It never changes the value. */
export type Shape<T> = (value: unknown) => T | typeof invalid;
export type TypeOf<S> = S extends Shape<infer T> ? Exclude<T, typeof invalid> : never;

export type Fields = Record<string, Shape<unknown>>;
type OptionalKeys<F> = { [Key in keyof F]: undefined extends TypeOf<F[Key]> ? Key : never }[keyof F];
type Flat<T> = { [Key in keyof T]: T[Key] };
type ObjectOf<F> = Flat<
  { -readonly [Key in keyof Omit<F, OptionalKeys<F>>]: TypeOf<F[Key]> } & {
    -readonly [Key in keyof Pick<F, OptionalKeys<F>>]?: TypeOf<F[Key]>;
  }
>;

/** Any value that passes the test. */
export function where<T>(test: (value: unknown) => boolean): Shape<T> {
  return (value) => (test(value) ? (value as T) : invalid);
}

export const text: Shape<string> = (value) => (typeof value === 'string' ? value : invalid);
export const flag: Shape<boolean> = (value) => (typeof value === 'boolean' ? value : invalid);
export const number = where<number>(Number.isFinite);

export function oneOf<const Choice extends string>(...choices: Choice[]): Shape<Choice> {
  return (value) => (choices.includes(value as Choice) ? (value as Choice) : invalid);
}

export function optional<T>(shape: Shape<T>): Shape<T | undefined> {
  return (value) => (value === undefined ? value : shape(value));
}

export function listOf<T>(shape: Shape<T>): Shape<T[]> {
  return (value) => {
    if (!Array.isArray(value)) return invalid;
    let list = value;
    for (let index = 0; index < value.length; index++) {
      const item = shape(value[index]);
      if (item === invalid) return invalid;
      if (item === value[index]) continue;
      if (list === value) list = [...value];
      list[index] = item;
    }
    return list;
  };
}

export function object<F extends Fields>(fields: F): Shape<ObjectOf<F>> {
  const known = new Map(
    Object.entries(fields).map(([key, shape]) => [key, { shape, isRequired: shape(undefined) === invalid }]),
  );
  const requiredCount = [...known.values()].filter(({ isRequired }) => isRequired).length;
  return (value) => {
    if (!isObject(value)) return invalid;
    let copy: Record<string, unknown> | undefined;
    let missing = requiredCount;
    for (const key in value) {
      const field = known.get(key);
      const given = value[key];
      const read = field?.shape(given);
      if (read === invalid) return invalid;
      if (field?.isRequired) missing--;
      if (field && read === given) continue;
      copy ??= { ...value };
      if (field) copy[key] = read;
      else delete copy[key];
    }
    return missing ? invalid : ((copy ?? value) as ObjectOf<F>);
  };
}

/** An object whose `tag` key names which of the `variants` it is. All of them have the `shared` fields too. */
export function tagged<
  const Tag extends string,
  Shared extends Fields,
  Variants extends Record<string, Fields>,
>(
  tag: Tag,
  shared: Shared,
  variants: Variants,
): Shape<
  { [Name in keyof Variants]: ObjectOf<Record<Tag, Shape<Name>> & Shared & Variants[Name]> }[keyof Variants]
> {
  const shapes = new Map<unknown, Shape<unknown>>(
    Object.entries(variants).map(([name, fields]) => [name, object({ [tag]: text, ...shared, ...fields })]),
  );
  return (value) => ((isObject(value) && shapes.get(value[tag])?.(value)) || invalid) as never;
}

/** The first of two shapes that the value has. */
export function either<A, B>(first: Shape<A>, second: Shape<B>): Shape<A | B> {
  return (value) => {
    const read = first(value);
    return read === invalid ? second(value) : read;
  };
}
