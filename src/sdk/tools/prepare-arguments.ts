import { isObject, type Json, mapValues, parseJson } from '../json.js';
import { optionsOf, partOf, typeOf, typesOf } from './schema-parts.js';

/**
 * Makes the changes to a model's arguments that have one right answer: fills in defaults, and reads a
 * value that came as a string where no string is allowed. The result is what gets validated, approved and run.
 */
export function prepareArguments(value: Json, schema: Json | undefined): Json {
  if (!isObject(schema)) return value;
  if (typeof value === 'string') {
    const types = typesOf(schema);
    const parsed = types && !types.includes('string') ? parseJson(value) : undefined;
    if (parsed == null || !types?.includes(typeOf(parsed))) return value;
    if (typeof parsed === 'object') return prepareArguments(parsed, schema);
    // "1.50", "1e3" and an id of twenty digits would each lose something.
    return String(parsed) === value ? parsed : value;
  }
  const fitting = optionsOf(schema)?.filter((option) => typesOf(option)?.includes(typeOf(value)) ?? true);
  if (fitting?.length === 1) return prepareArguments(value, fitting[0]);
  if (Array.isArray(value)) {
    const item = partOf({ ...schema, type: 'array' }, 0);
    return value.map((each) => prepareArguments(each, item));
  }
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
