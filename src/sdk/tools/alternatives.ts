import { dereference } from '@cfworker/json-schema';
import { isObject, type Json, type JsonObject, mapValues } from '../json.js';

// However a schema is written, it is read as a choice between plain ones: one type each, and no `$ref` or `allOf`.

const targets = new WeakMap<JsonObject, Json>();

/** Resolves each `$ref` of a schema, whose objects are marked for it. Gives its parts by their addresses. */
export function linkReferences(root: JsonObject): ReturnType<typeof dereference> {
  const lookup = dereference(root, Object.create(null), new URL('https://schema.invalid/'));
  for (const part of Object.values(lookup) as Json[]) {
    if (isObject(part) && part.$ref) targets.set(part, lookup[String(part.__absolute_ref__)] as Json);
  }
  return lookup;
}

export const targetOf = (schema: JsonObject): Json | undefined => targets.get(schema);

export const anything: JsonObject = {};
/** Stands for what cannot be read. Merged into another schema, it leaves that open too. */
const unreadable: JsonObject = { additionalProperties: true };
const maxAlternatives = 500;
const constrains = /^(type|enum|const|required|properties|\w+Properties|items|\w+Items)$/;

const known = new WeakMap<JsonObject, JsonObject[]>();

/** Together they allow at least what the schema does. The schema must not change afterwards. */
export function alternativesOf(schema: Json | undefined): JsonObject[] {
  if (!isObject(schema)) return schema === false ? [] : [anything];
  // The first entry is what a schema that refers straight to itself finds.
  if (!known.has(schema)) known.set(schema, [unreadable]).set(schema, spellOut(schema));
  return known.get(schema) as JsonObject[];
}

export const alternativesOfAny = (schemas: (Json | undefined)[]): JsonObject[] => [
  ...new Set(schemas.flatMap(alternativesOf)),
];

function spellOut(schema: JsonObject): JsonObject[] {
  const { type, allOf, anyOf, oneOf, dependentSchemas = schema.dependencies } = schema;
  const own = Array.isArray(type) ? type.map((type) => ({ ...schema, type })) : [schema];
  const choices = [
    schema.$ref && [targetOf(schema) ?? unreadable],
    ...(Array.isArray(allOf) ? allOf.map((part) => [part]) : []),
    anyOf,
    oneOf,
    schema.if && [{ allOf: [schema.if, schema.then ?? true] }, schema.else ?? true],
    dependentSchemas && [true, ...Object.values(dependentSchemas)],
  ].filter(Array.isArray);
  const start = choices.length && !Object.keys(schema).some((key) => constrains.test(key)) ? [anything] : own;
  return choices.map(alternativesOfAny).reduce<JsonObject[]>((all, options) => {
    if (all.length * options.length > maxAlternatives) return [unreadable];
    return all.flatMap((one) => options.flatMap((other) => merge(one, other)));
  }, start);
}

export const typeNamed = (name: Json): string => (name === 'integer' ? 'number' : String(name));

/** Empty if no value can fit both. */
function merge(one: JsonObject, other: JsonObject): JsonObject[] {
  if (one === anything || other === anything) return [one === anything ? other : one];
  if (one.type && other.type && typeNamed(one.type) !== typeNamed(other.type)) return [];
  const both = (a: Json | undefined, b: Json): Json =>
    isObject(a) && isObject(b) ? { allOf: [a, b] } : isObject(a) ? a : b || (a ?? b);
  const merged = { ...one, ...other };
  for (const key of ['items', 'additionalProperties'])
    if (key in other) merged[key] = both(one[key], other[key] as Json);
  const [first, second] = [one.properties, other.properties];
  if (isObject(first) && isObject(second))
    merged.properties = { ...first, ...mapValues(second, (part, key) => both(first[key], part)) };
  if (one.required && other.required) merged.required = [...new Set([one.required, other.required].flat())];
  return [merged];
}
