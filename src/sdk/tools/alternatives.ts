import { isObject, type Json, type JsonObject } from '../base/json.js';
import { anything, merge, nothing } from './merge-schemas.js';
import { targetOf } from './normalise-schema.js';
import { constrains, listIn } from './schema-keywords.js';

// A normalised schema can be read as a choice between plain schemas: each has one type, and no `$ref` or `anyOf`.

/** Stands for a schema that is too complex to expand. Merged into another, it lets that take any property too. */
const unreadable: JsonObject = { additionalProperties: true };
const maxAlternatives = 500;

const known = new WeakMap<JsonObject, JsonObject[]>();

/** The plain schemas that together allow at least what this one does. The schema must not change afterwards. */
export function alternativesOf(schema: Json | undefined): JsonObject[] {
  if (!isObject(schema)) return schema === false ? [] : [anything];
  // The placeholder ends the recursion of a schema that refers directly to itself.
  if (!known.has(schema)) known.set(schema, [unreadable]).set(schema, expand(schema));
  return known.get(schema) as JsonObject[];
}

export const alternativesOfAny = (schemas: (Json | undefined)[]): JsonObject[] => [
  ...new Set(schemas.flatMap(alternativesOf)),
];

const both = (a: Json, b: Json): Json => a && b && { allOf: [a, b] };

function expand(schema: JsonObject): JsonObject[] {
  if (schema.$ref) return alternativesOf(targetOf(schema) ?? unreadable);
  const { allOf, anyOf, oneOf, if: test, then = true, else: otherwise = true, ...rest } = schema;
  const { dependentSchemas, unevaluatedProperties, $defs: _, ...own } = rest;
  if (unevaluatedProperties) own.additionalProperties ??= true;
  const choices = [
    ...listIn(allOf).map((part) => [part]),
    anyOf,
    oneOf,
    test !== undefined && [both(test, then), otherwise],
    dependentSchemas && [true, ...Object.values(dependentSchemas)],
  ].filter(Array.isArray);
  const typed = Array.isArray(own.type) ? own.type.map((type) => ({ ...own, type })) : [own];
  return choices.map(alternativesOfAny).reduce(
    (all, options) => {
      if (all.length * options.length > maxAlternatives) return [unreadable];
      const merged = all.flatMap((one) => options.map((other) => merge(one, other, both)));
      return merged.filter((plain) => plain !== nothing);
    },
    Object.keys(own).some(constrains) ? typed : [anything],
  );
}
