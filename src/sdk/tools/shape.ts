import { isObject, type Json } from '../json.js';

const maxDepth = 5;

/** A schema in few tokens: `{orders:[{id:string,note?:string}]}`. */
export function shapeOfSchema(schema: Json | undefined, depth = 0): string {
  if (!isObject(schema) || depth > maxDepth) return 'any';
  const { properties, required, items, type, anyOf = schema.oneOf } = schema;
  if (Array.isArray(schema.enum)) return schema.enum.map((value) => JSON.stringify(value)).join('|');
  if (Array.isArray(anyOf)) return anyOf.map((option) => shapeOfSchema(option, depth + 1)).join('|');
  if (items) return `[${shapeOfSchema(items, depth + 1)}]`;
  if (!isObject(properties)) return [type ?? 'any'].flat().join('|');
  const fields = Object.entries(properties).map(([key, property]) => {
    const mark = Array.isArray(required) && !required.includes(key) ? '?' : '';
    const note = isObject(property) && property.description ? ` (${property.description})` : '';
    return `${key}${mark}:${shapeOfSchema(property, depth + 1)}${note}`;
  });
  return `{${fields}}`;
}

/** The same notation for a real value. A list is described by its first item. */
export function shapeOfValue(value: Json, depth = 0): string {
  if (value === null) return 'null';
  if (typeof value !== 'object') return typeof value;
  if (depth > maxDepth) return '…';
  if (Array.isArray(value)) return `[${value.slice(0, 1).map((item) => shapeOfValue(item, depth + 1))}]`;
  const fields = Object.entries(value).slice(0, 30);
  return `{${fields.map(([key, item]) => `${key}:${shapeOfValue(item, depth + 1)}`)}}`;
}
