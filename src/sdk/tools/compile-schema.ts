import { isObject, isSameJson, type Json, type JsonObject } from '../base/json.js';
import { LazyPart } from '../base/lazy-part.js';
import { LiveDefaults } from './defaults.js';
import type { Schema, StandardSchema } from './definition.js';
import { toJavaScriptPattern } from './foreign-patterns.js';
import { normaliseSchema } from './normalise-schema.js';

export type Side = 'input' | 'output';

/** One way in which a value breaks its schema. */
export interface Issue {
  path: string[];
  message: string;
}

/** A tool's schema, whether it was written as JSON Schema or with a library such as zod. */
export interface CompiledSchema {
  /** In the form that `normaliseSchema` gives. */
  json: JsonObject;
  /**
   * Validates `input`, the JSON copy of `original`. `value` is what the schema makes of it, after any transforms.
   * The code for this comes with the engine, which sets it through `attachValidator`.
   */
  check(input: Json, original?: unknown): Promise<{ value?: unknown; issues: Issue[] }>;
  /** The library's own schema, if there is one. It does the validating, and `json` serves all else. */
  library?: { schema: StandardSchema; side: Side };
  /** For a result: `json` describes the `value` that `check` gives, and not its input. */
  transforms?: boolean;
  /** Some of its strings become dates, so two spellings of one moment are the same argument. */
  takesDates?: boolean;
  /** It is the input of a workflow's code step that has no `args`, and so gets the whole state. */
  isWorkflowState?: boolean;
}

/** zod/mini leaves the conversion to JSON Schema out of its schemas, and it is too large for every page to carry. */
export const miniConverter = new LazyPart('zod/mini schemas', () => import('./zod-mini.js'));

/** The `json` of a zod/mini schema that was compiled before its converter loaded. Compile it again afterwards. */
export const unconverted: JsonObject = {};

type Description = Pick<CompiledSchema, 'json' | 'transforms' | 'takesDates'>;
type Convert = (options: { target: string; libraryOptions?: object }) => JsonObject;
type Converters = Record<Side, Convert> | undefined;
const target = 'draft-2020-12';

/** Throws if the schema is faulty or cannot be given to a model as JSON Schema. */
export function compileSchema(schema: Schema, side: Side): CompiledSchema {
  const check = () => Promise.reject(new Error('This schema has no validator yet.'));
  if ('~standard' in Object(schema)) {
    const standard = schema as StandardSchema;
    const { jsonSchema } = standard['~standard'] as { jsonSchema?: Converters };
    const description = ('_zod' in schema ? describeZod : describe)(standard, jsonSchema, side);
    return { ...description, check, library: { schema: standard, side } };
  }
  if (!isObject(schema)) throw new Error('it must be a JSON Schema object or a zod schema');
  if (holdsStandardSchema(schema))
    throw new Error('it has zod schemas inside a plain object; wrap them all in z.object');
  return { json: normaliseSchema(schema), check };
}

/** `{ id: z.string() }`, or the same under `properties`, would otherwise check nothing. */
function holdsStandardSchema(schema: JsonObject): boolean {
  return [schema, schema.properties].some((part) =>
    Object.values(part ?? {}).some((value) => '~standard' in Object(value)),
  );
}

function describe(schema: StandardSchema, converters: Converters, side: Side): Description {
  if (!converters)
    throw new Error(
      `this ${schema['~standard'].vendor} schema cannot give a JSON Schema; use zod 4, or write JSON Schema`,
    );
  // Without the option, valibot throws at a date or a custom check, which it validates all the same.
  const input = normaliseSchema(converters.input({ target, libraryOptions: { errorMode: 'ignore' } }));
  if (side === 'input') return { json: input };
  try {
    const json = normaliseSchema(converters.output({ target }));
    return { json, transforms: !isSameJson(json, input) };
  } catch {
    // The library cannot tell what its transform gives.
    return { json: {}, transforms: true };
  }
}

/** How the zod types that JSON Schema lacks are written in JSON. */
const standIns: Record<string, JsonObject> = {
  date: { type: 'string', format: 'date-time' },
  bigint: { type: ['integer', 'string'] },
  set: { type: 'array' },
  map: { type: 'array' },
  undefined: { not: {} },
  void: { not: {} },
};

interface ZodPart {
  zodSchema: {
    _zod: { def: { type: string; coerce?: boolean; checks?: { _zod: { def: { pattern?: RegExp } } }[] } };
  };
  jsonSchema: JsonObject;
}

function describeZod(schema: StandardSchema, converters: Converters, side: Side): Description {
  const convertMini = miniConverter.loaded?.toJSONSchema;
  if (!converters && !convertMini) return { json: unconverted };
  const types = new Set<string>();
  const defaults = new LiveDefaults();
  function override({ zodSchema, jsonSchema: json }: ZodPart): void {
    const { def } = zodSchema._zod;
    if (side === 'input' && /^(map|set|symbol|function|nan)$/.test(def.type))
      throw new Error(`a model cannot write a ${def.type} in JSON`);
    types.add(def.type).add(def.coerce ? 'transform' : '');
    Object.assign(json, standIns[def.type]);
    defaults.note(def, json);
    if (typeof json.pattern !== 'string') return;
    const ignoresCase = def.checks?.some(({ _zod }) => _zod.def.pattern?.ignoreCase);
    try {
      json.pattern = toJavaScriptPattern(`${ignoresCase ? '(?i)' : ''}${json.pattern}`);
    } catch {
      delete json.pattern;
    }
    // The format says it in fewer tokens.
    if (/^(date|email|uuid)$/.test(String(json.format))) delete json.pattern;
  }
  const options = { override, unrepresentable: 'any' } as const;
  const convert = (io: Side): JsonObject =>
    converters?.[io]({ target, libraryOptions: options }) ??
    (convertMini?.(schema as never, { ...options, io } as never) as unknown as JsonObject);
  const input = convert('input');
  const transforms = side === 'output' && ['pipe', 'transform', 'catch'].some((type) => types.has(type));
  const json = normaliseSchema(transforms ? convert('output') : input);
  defaults.link(json);
  return { json, transforms, takesDates: types.has('date') };
}
