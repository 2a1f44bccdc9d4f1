import { isObject, type Json, type JsonObject } from '../json.js';

// These read a schema without a value. Where they cannot be sure, they answer "anything".

export function typeOf(value: Json): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

/** The alternatives of a schema that is only a choice between others. */
export function optionsOf({ anyOf, oneOf, type, properties }: JsonObject): Json[] | undefined {
  const options = anyOf ?? oneOf;
  return Array.isArray(options) && !type && !properties ? options : undefined;
}

/** The types that a schema allows, with `integer` as `number`; `undefined` for any. */
export function typesOf(schema: Json | undefined): string[] | undefined {
  if (!isObject(schema)) return undefined;
  if (schema.type) return [schema.type].flat().map((type) => (type === 'integer' ? 'number' : String(type)));
  if (Array.isArray(schema.enum)) return schema.enum.map(typeOf);
  const types = optionsOf(schema)?.flatMap(typesOf);
  return types?.includes(undefined) ? undefined : (types as string[] | undefined);
}

const mayAddKeys = /^((additional|unevaluated|pattern)Properties|(all|any|one)Of|\$ref|if|dependen\w+)$/;

/** The only keys that an object may have, if its schema lists some and does not itself allow more. */
export function keysOf(schema: JsonObject): string[] | undefined {
  const listed = Object.keys(schema.properties ?? {});
  const allowsMore = Object.entries(schema).some(([key, value]) => mayAddKeys.test(key) && value !== false);
  if (allowsMore || !(listed.length || schema.additionalProperties === false)) return undefined;
  return [...new Set([...listed, ...((schema.required ?? []) as string[])])];
}

/** The schema of one field or item: `false` if there can be none, and `true` if it may be anything. */
export function partOf(schema: Json | undefined, key: string | number): Json {
  if (!isObject(schema)) return schema ?? true;
  const { type, properties, items = true, prefixItems } = schema;
  const options = Array.isArray(type) ? type.map((type) => ({ ...schema, type })) : optionsOf(schema);
  if (options) {
    const anyOf = options.map((option) => partOf(option, key)).filter(Boolean);
    return anyOf.length > 1 ? { anyOf } : (anyOf[0] ?? false);
  }
  if (type === 'array') {
    if (key === 'length') return { type: 'integer' };
    return /^-?\d+$/.test(String(key)) && (prefixItems || Array.isArray(items) ? true : items);
  }
  if (type && type !== 'object') return false;
  if (isObject(properties) && Object.hasOwn(properties, key)) return properties[key] as Json;
  return keysOf(schema)?.includes(String(key)) ?? true;
}
