import { isObject, type Json, type JsonObject } from '../base/json.js';
import { anything, merge, nothing } from './merge-schemas.js';
import { targetOf } from './normalise-schema.js';
import { constrains, listIn } from './schema-keywords.js';

// Code that needs to know what a value may be reads a normalised schema as a choice between plain ones, of one type each.

/** Stands for what cannot be read. Merged into another schema, it leaves that open too. */
const unreadable: JsonObject = { additionalProperties: true };
const maxAlternatives = 500;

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

const both = (a: Json, b: Json): Json => a && b && { allOf: [a, b] };

function spellOut(schema: JsonObject): JsonObject[] {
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
