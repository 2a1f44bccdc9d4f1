import { isObject, type Json, type JsonObject } from '../base/json.js';
import { alternativesOf, targetOf } from './normalise-schema.js';
import { appliesInPlace, listIn, pick } from './schema-keywords.js';

const maxDepth = 5;
/** Definitions that refer to each other could otherwise be written out millions of times. */
const maxReferences = 40;

/** Returns an object type's text, which `write` gives, or a name in its place. */
type Abbreviate = (schema: JsonObject, key: string, write: () => string) => string;

/** A normalised schema as a TypeScript type, in few tokens: `{orders:{id:string,note?:string}[]}`. */
export function shapeOfSchema(
  root: Json | undefined,
  abbreviate: Abbreviate = (_schema, _key, write) => write(),
): string {
  const open = new Set<Json | undefined>();
  let references = 0;
  function shapeOf(schema: Json | undefined, key: string, depth: number): string {
    if (!isObject(schema) || depth > maxDepth) return 'any';
    const target = targetOf(schema);
    const { properties, anyOf = schema.oneOf } = schema;
    // Each condition on an object would write the object out again and add little, so conditions are left out.
    const alternatives = alternativesOf(
      properties && !anyOf ? pick(schema, (keyword) => !appliesInPlace.test(keyword)) : schema,
    );
    if (target || (properties && anyOf)) {
      references += alternatives.length;
      if (references > maxReferences || open.has(target)) return plainShapeOf(schema, key, depth);
    }
    if (target) open.add(target);
    const shapes = alternatives.map((plain) => plainShapeOf(plain, key, depth));
    open.delete(target);
    return [...new Set(shapes)].join('|') || 'any';
  }
  function plainShapeOf(schema: JsonObject, key: string, depth: number): string {
    const inner = (part: Json | undefined, name = key): string => shapeOf(part, name, depth + 1);
    const { properties, additionalProperties: values, required, items, prefixItems, maxItems } = schema;
    const [type = properties ? 'object' : items ? 'array' : 'any'] = listIn(schema.type);
    if (Array.isArray(schema.enum)) return schema.enum.map((value) => JSON.stringify(value)).join('|');
    if (type === 'array') {
      const item = inner(items);
      const list =
        item.replace(/\{.*\}/s, '').includes('|') || item.includes('}|') ? `(${item})[]` : `${item}[]`;
      const first = listIn(prefixItems).map((part) => inner(part));
      return first.length ? `[${first}${Number(maxItems) <= first.length ? '' : `,...${list}`}]` : list;
    }
    if (type !== 'object') return String(type);
    if (!isObject(properties)) return isObject(values) ? `Record<string,${inner(values)}>` : type;
    return abbreviate(schema, key, () => {
      const fields = Object.entries(properties).map(([name, property]) => {
        const mark = listIn(required).includes(name) ? '' : '?';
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
