import { isObject, type Json, type JsonObject } from '../json.js';
import { LazyPart } from '../lazy-part.js';
import { linkReferences } from './alternatives.js';
import { withLiveDefaults } from './defaults.js';
import type { Schema, StandardSchema } from './definition.js';
import { compileInSlices, type Issue, mostIssues } from './json-schema.js';

/** Either kind of schema, behind one face. */
export interface CompiledSchema {
  json: JsonObject;
  /** `value` is what the schema makes of the input; for zod, after its transforms. */
  check(input: Json): Promise<{ value?: unknown; issues: Issue[] }>;
}

type Side = 'input' | 'output';

/** zod/mini leaves the conversion to JSON Schema out of its schemas, and it is too large for every page to carry. */
export const miniConverter = new LazyPart('zod/mini schemas', () => import('./zod-mini.js'));

/** The `json` of a zod/mini schema that was compiled before its converter came. Compile it again afterwards. */
export const unconverted: JsonObject = {};

/** Throws if the schema is faulty or cannot be put to a model as JSON Schema. */
export function compileSchema(schema: Schema, side: Side): CompiledSchema {
  if ('~standard' in Object(schema)) return compileStandard(schema as StandardSchema, side);
  if (!isObject(schema)) throw new Error('it must be a JSON Schema object or a zod schema');
  if (holdsStandardSchema(schema))
    throw new Error('it has zod schemas inside a plain object; wrap them all in z.object');
  const json = copy(schema);
  const findIssues = compileInSlices(json);
  linkReferences(json);
  return { json, check: async (value) => ({ value, issues: await findIssues(value) }) };
}

/** `{ id: z.string() }`, or the same under `properties`, would otherwise check nothing. */
function holdsStandardSchema(schema: JsonObject): boolean {
  return [schema, schema.properties].some((part) =>
    Object.values(part ?? {}).some((value) => '~standard' in Object(value)),
  );
}

function compileStandard(schema: StandardSchema, side: Side): CompiledSchema {
  const json = jsonSchemaOf(schema, side);
  if (JSON.stringify(json).includes('"$ref"')) linkReferences(json);
  return {
    json,
    async check(input) {
      const result = await schema['~standard'].validate(input);
      if (!result.issues) return { value: result.value, issues: [] };
      const issues = result.issues.slice(0, mostIssues).map(({ message, path = [], ...details }) => ({
        message: withDetails(message, details),
        path: path.map((part) => String(typeof part === 'object' ? part.key : part)),
      }));
      return { issues };
    },
  };
}

/** With no locale loaded, zod/mini says only "Invalid input". A model cannot mend a call from that. */
function withDetails(message: string, details: object): string {
  const isUseful = ([key]: [string, unknown]): boolean =>
    /^(code|expected|values|format|keys|m..imum)$/.test(key);
  const useful = Object.entries(details).filter(isUseful);
  if (message !== 'Invalid input' || !useful.length) return message;
  return `${message} (${useful.map(([key, value]) => `${key}: ${value}`).join(', ')})`;
}

function jsonSchemaOf(schema: StandardSchema, side: Side): JsonObject {
  const { jsonSchema, vendor } = schema['~standard'] as {
    vendor: string;
    jsonSchema?: Record<Side, (options: { target: string; libraryOptions?: object }) => unknown>;
  };
  const target = 'draft-2020-12';
  if (!('_zod' in schema)) {
    if (jsonSchema) return copy(jsonSchema[side]({ target }));
    throw new Error(`this ${vendor} schema cannot give a JSON Schema; use zod 4, or write JSON Schema`);
  }
  const convert = miniConverter.loaded?.toJSONSchema;
  if (!jsonSchema && !convert) return unconverted;
  return withLiveDefaults((override) =>
    copy(
      jsonSchema?.[side]({ target, libraryOptions: { override } }) ??
        convert?.(schema as never, { io: side, override }),
    ),
  );
}

function copy(schema: unknown): JsonObject {
  // zod bounds every integer by the safe range, which would only cost the model tokens.
  const isNoise = (key: string, value: unknown): boolean =>
    /^(min|max)imum$/.test(key) && Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER;
  return JSON.parse(JSON.stringify(schema, (key, value) => (isNoise(key, value) ? undefined : value)));
}
