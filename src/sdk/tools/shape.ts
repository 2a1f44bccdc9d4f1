import { isObject, type Json, type JsonObject } from '../json.js';
import { alternativesOf, targetOf } from './alternatives.js';

const maxDepth = 5;
/** Definitions that refer to each other could otherwise be written out millions of times. */
const maxReferences = 40;

/** Stands between an object's schema and its text, so that a name can take the text's place. */
export type Abbreviate = (schema: JsonObject, key: string, write: () => string) => string;

/** A schema as a TypeScript type, in few tokens: `{orders:{id:string,note?:string}[]}`. */
export function shapeOfSchema(
  root: Json | undefined,
  abbreviate: Abbreviate = (_schema, _key, write) => write(),
): string {
  const open = new Set<Json>();
  let references = 0;
  function shapeOf(schema: Json | undefined, key: string, depth: number): string {
    if (!isObject(schema) || depth > maxDepth) return 'any';
    if (!schema.$ref && !schema.allOf) return plainShapeOf(schema, key, depth);
    const target = targetOf(schema) ?? schema;
    if (open.has(target)) return 'any';
    const alternatives = alternativesOf(schema);
    references += alternatives.length;
    if (references > maxReferences) return 'any';
    open.add(target);
    const shapes = alternatives.map((plain) => plainShapeOf({ ...plain, anyOf: null }, key, depth));
    open.delete(target);
    return [...new Set(shapes)].join('|') || 'any';
  }
  function plainShapeOf(schema: JsonObject, key: string, depth: number): string {
    const inner = (part: Json, name = key): string => shapeOf(part, name, depth + 1);
    const { properties, additionalProperties: values, required, items, type, anyOf = schema.oneOf } = schema;
    const choices = schema.const === undefined ? schema.enum : [schema.const];
    if (Array.isArray(choices)) return choices.map((value) => JSON.stringify(value)).join('|');
    if (Array.isArray(anyOf)) return anyOf.map((option) => inner(option)).join('|');
    if (items) {
      const item = inner(items);
      return item.replace(/\{.*\}/s, '').includes('|') || item.includes('}|') ? `(${item})[]` : `${item}[]`;
    }
    if (!isObject(properties))
      return isObject(values) ? `Record<string,${inner(values)}>` : [type ?? 'any'].flat().join('|');
    return abbreviate(schema, key, () => {
      const fields = Object.entries(properties).map(([name, property]) => {
        const mark = Array.isArray(required) && !required.includes(name) ? '?' : '';
        const note = isObject(property) && property.description ? ` (${property.description})` : '';
        return `${name}${mark}:${inner(property, name)}${note}`;
      });
      return `{${fields}}`;
    });
  }
  return shapeOf(root, '', 0);
}

/** The same notation for a real value. A list is described by its first item. */
export function shapeOfValue(value: Json, depth = 0): string {
  if (value === null) return 'null';
  if (typeof value !== 'object') return typeof value;
  if (depth > maxDepth) return '…';
  if (Array.isArray(value)) return `${value.slice(0, 1).map((item) => shapeOfValue(item, depth + 1))}[]`;
  const fields = Object.entries(value).slice(0, 30);
  return `{${fields.map(([key, item]) => `${key}:${shapeOfValue(item, depth + 1)}`)}}`;
}
