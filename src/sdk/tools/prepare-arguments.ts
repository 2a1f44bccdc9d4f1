import { isObject, type Json, mapValues, parseJson } from '../json.js';

/**
 * Makes the changes to a model's arguments that have one right answer: fills in defaults, and parses
 * a list or object that came as a string. The result is what gets validated, approved and run.
 */
export function prepareArguments(value: Json, schema: Json | undefined): Json {
  if (!isObject(schema)) return value;
  if (typeof value === 'string' && (schema.type === 'array' || schema.type === 'object')) {
    const parsed = parseJson(value);
    return parsed && typeof parsed === 'object' ? prepareArguments(parsed, schema) : value;
  }
  if (Array.isArray(value)) return value.map((item) => prepareArguments(item, schema.items));
  const { properties } = schema;
  if (!isObject(value) || !isObject(properties)) return value;
  const defaults = Object.entries(properties).flatMap(([key, property]) =>
    // A default of null is a common way to write "none" on a property that may not be null.
    isObject(property) && property.default != null && !Object.hasOwn(value, key)
      ? [[key, property.default]]
      : [],
  );
  const given = mapValues(value, (item, key) => prepareArguments(item, properties[key]));
  return { ...given, ...Object.fromEntries(defaults) };
}
