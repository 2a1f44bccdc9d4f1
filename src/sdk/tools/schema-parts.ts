import { isObject, type Json, type JsonObject } from '../base/json.js';
import { anything, itemOf } from './merge-schemas.js';
import { alternativesOf, alternativesOfAny } from './normalise-schema.js';
import { ownEntry, typeNamed, typeOf } from './schema-keywords.js';

// These say what a schema allows. Where they cannot be sure, they answer "anything".

/** The types that some alternatives allow, with `integer` as `number`; `undefined` for any. */
export function typesAmong(alternatives: JsonObject[]): string[] | undefined {
  const types = alternatives.map(({ type }) => type && typeNamed(type));
  return types.every(Boolean) ? [...new Set(types as string[])] : undefined;
}

export const typesOf = (schema: Json | undefined): string[] | undefined => typesAmong(alternativesOf(schema));

const lists = ({ properties, required }: JsonObject, key: string): boolean =>
  ownEntry(properties, key) !== undefined || (Array.isArray(required) && required.includes(key));

export const listedKeys = ({ properties, required }: JsonObject): string[] => [
  ...Object.keys(properties ?? {}),
  ...((required ?? []) as string[]),
];

/** Whether a plain schema has `properties` without this key, and does not itself allow more. */
export const leavesOut = (plain: JsonObject, key: string): boolean =>
  !lists(plain, key) &&
  (!!plain.properties || plain.additionalProperties === false) &&
  !(plain.additionalProperties || plain.patternProperties);

/** The schema of a field under a plain schema. One that lists `properties` is taken to list them all. */
export function fieldOf(plain: JsonObject, key: string): Json {
  const { properties = {}, patternProperties, additionalProperties } = plain;
  if (isObject(properties) && Object.hasOwn(properties, key)) return properties[key] as Json;
  if (leavesOut(plain, key)) return additionalProperties !== false && !Object.keys(properties ?? {}).length;
  const matching = Object.entries(patternProperties ?? {}).find(([source]) => RegExp(source, 'u').test(key));
  return matching?.[1] ?? (additionalProperties || true);
}

/** The schema of one field or of any item: `false` if there can be none, and `true` for anything. */
export function partOf(schema: Json | undefined, key: string | number): Json {
  const parts = alternativesOf(schema).map((plain): Json => {
    const { type, items = true, prefixItems } = plain;
    if (type !== 'array') return (!type || type === 'object') && fieldOf(plain, String(key));
    if (key === 'length') return { type: 'integer' };
    return /^-?\d+$/.test(String(key)) && (prefixItems ? true : items);
  });
  const anyOf = [...new Set(parts.filter(Boolean))];
  return anyOf.length > 1 ? { anyOf } : (anyOf[0] ?? false);
}

/** The alternatives that a list or an object may match, going by its type, its keys and its plain fields. */
export function fitting(alternatives: JsonObject[], value: Json): JsonObject[] {
  const isOfType = (plain: JsonObject, item: Json): boolean =>
    typesAmong([plain])?.includes(typeOf(item)) ?? true;
  const ofType = alternatives.filter((plain) => isOfType(plain, value));
  if (ofType.length < 2 || !isObject(value)) return ofType;
  // In a script's arguments, null stands for what is not known yet.
  const admits = (schema: Json, item: Json = null): boolean =>
    item === null ||
    alternativesOf(schema).some(
      (plain) =>
        isOfType(plain, item) &&
        (typeof item === 'object' || ((plain.enum as Json[])?.includes(item) ?? true)),
    );
  const has = (key: string): boolean => Object.hasOwn(value, key);
  const fits = ofType.filter(
    ({ properties, required }) =>
      ((required ?? []) as string[]).every(has) &&
      Object.entries(properties ?? {}).every(([key, schema]) => !has(key) || admits(schema, value[key])),
  );
  return fits.length ? fits : ofType;
}

/** The alternatives for one item or field of a value that fits these. */
export const alternativesAt = (fits: JsonObject[], key: string | number): JsonObject[] =>
  alternativesOfAny(fits.map((one) => (typeof key === 'number' ? itemOf(one, key) : fieldOf(one, key))));

export const saysNothing = (alternatives: JsonObject[]): boolean =>
  alternatives.every((plain) => plain === anything);

/** Gets a part of a value and the alternatives that it may match. `path` is reused between visits. */
type Visit = (value: Json, alternatives: JsonObject[], path: string[]) => void;

/** Visits each part of a value that its schema says something about. */
export function visitParts(whole: Json, schema: Json, visit: Visit): void {
  const path: string[] = [];
  function descend(value: Json, alternatives: JsonObject[]): void {
    if (saysNothing(alternatives)) return;
    if (typeof value !== 'object' || !value) return void visit(value, alternatives, path);
    const fits = fitting(alternatives, value);
    visit(value, fits, path);
    for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      path.push(String(key));
      descend(item, alternativesAt(fits, key));
      path.pop();
    }
  }
  descend(whole, alternativesOf(schema));
}

export const valueAt = (whole: unknown, path: string[]): unknown =>
  path.reduce((value, key) => Object(value)[key], whole);

export const setAt = (whole: unknown, path: string[], value: unknown): boolean =>
  Reflect.set(Object(valueAt(whole, path.slice(0, -1))), path.at(-1) as string, value);
