import { isObject, type Json, type JsonObject } from '../base/json.js';
import type { Schema, StandardSchema } from './definition.js';
import { compileInSlices, compileJsonSchema, type Issue } from './json-schema.js';
import { normaliseSchema } from './normalise-schema.js';
import { prepareArguments } from './prepare-arguments.js';
import { allParts } from './schema-keywords.js';
import { compileStandard, type Side } from './standard-schema.js';

export { miniConverter, unconverted } from './standard-schema.js';

/** Either kind of schema, behind one face. */
export interface CompiledSchema {
  /** In the form that `normaliseSchema` gives. */
  json: JsonObject;
  /** `value` is what the schema makes of the input; for zod, after its transforms. `original` is what `input` is a copy of. */
  check(input: Json, original?: unknown): Promise<{ value?: unknown; issues: Issue[] }>;
  /** For a result: `json` describes the `value` that `check` gives, and not its input. */
  transforms?: boolean;
  /** Some of its texts become dates, so that two spellings of one moment are the same argument. */
  takesDates?: boolean;
}

/** Throws if the schema is faulty or cannot be put to a model as JSON Schema. */
export function compileSchema(schema: Schema, side: Side): CompiledSchema {
  if ('~standard' in Object(schema)) return compileStandard(schema as StandardSchema, side);
  if (!isObject(schema)) throw new Error('it must be a JSON Schema object or a zod schema');
  if (holdsStandardSchema(schema))
    throw new Error('it has zod schemas inside a plain object; wrap them all in z.object');
  const findIssues = compileInSlices(schema);
  const json = normaliseSchema(schema);
  for (const part of allParts(json)) if (breaksOwnSchema(part)) delete part.default;
  return { json, check: async (value) => ({ value, issues: await findIssues(value) }) };
}

/** Generators write defaults such as "" for an `enum`. Filled in, one would get the call refused. */
function breaksOwnSchema(part: JsonObject): boolean {
  if (!('default' in part) || allParts(part).some(({ $ref }) => $ref)) return false;
  return compileJsonSchema(part)(prepareArguments(part.default as Json, part)).length > 0;
}

/** `{ id: z.string() }`, or the same under `properties`, would otherwise check nothing. */
function holdsStandardSchema(schema: JsonObject): boolean {
  return [schema, schema.properties].some((part) =>
    Object.values(part ?? {}).some((value) => '~standard' in Object(value)),
  );
}
