import { canonicalJson, isObject, isSameJson, type Json, type JsonObject } from '../base/json.js';
import { LazyPart } from '../base/lazy-part.js';
import type { Schema, StandardSchema } from './definition.js';
import { toJavaScriptPattern } from './foreign-patterns.js';
import { normaliseSchema } from './normalise-schema.js';
import { allParts } from './schema-keywords.js';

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
type Converters = Record<Side, (options: { target: string; libraryOptions?: object }) => JsonObject>;
const target = 'draft-2020-12';
const isStandard = (schema: unknown): schema is StandardSchema => '~standard' in Object(schema);

/** Throws if the schema is faulty or cannot be given to a model as JSON Schema. */
export function compileSchema(schema: Schema, side: Side): CompiledSchema {
  const check = () => Promise.reject(new Error('This schema has no validator yet.'));
  if (isStandard(schema)) {
    const { jsonSchema } = schema['~standard'] as { jsonSchema?: Converters };
    const description = ('_zod' in schema ? describeZod : describe)(schema, side, jsonSchema);
    return { ...description, check, library: { schema, side } };
  }
  if (!isObject(schema)) throw new Error('it must be a JSON Schema object or a zod schema');
  // `{ id: z.string() }`, or the same under `properties`, would otherwise check nothing.
  if ([schema, schema.properties].some((part) => Object.values(part ?? {}).some(isStandard)))
    throw new Error('it has zod schemas inside a plain object; wrap them all in z.object');
  return { json: normaliseSchema(schema), check };
}

function describe(schema: StandardSchema, side: Side, converters?: Converters): Description {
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

interface ZodDefinition {
  type: string;
  coerce?: boolean;
  checks?: { _zod: { def: { pattern?: RegExp } } }[];
  defaultValue?: unknown;
  catchValue?: unknown;
}
type ZodPart = { zodSchema: { _zod: { def: ZodDefinition } }; jsonSchema: JsonObject };

function describeZod(schema: StandardSchema, side: Side, converters?: Converters): Description {
  const convertMini = miniConverter.loaded?.toJSONSchema;
  if (!converters && !convertMini) return { json: unconverted };
  const types = new Set<string>();
  const makers: MakeDefault[] = [];
  function override({ zodSchema, jsonSchema: json }: ZodPart): void {
    const { def } = zodSchema._zod;
    if (side === 'input' && /^(map|set|symbol|function|nan)$/.test(def.type))
      throw new Error(`a model cannot write a ${def.type} in JSON`);
    types.add(def.type).add(def.coerce ? 'transform' : '');
    Object.assign(json, standIns[def.type]);
    if ('default' in json && /^(default|prefault|catch)$/.test(def.type)) {
      const read = () => (typeof def.catchValue === 'function' ? def.catchValue() : def.defaultValue);
      json[mark] = makers.push(() => JSON.parse(JSON.stringify(read()) ?? 'null')) - 1;
    }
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
  for (const part of allParts(json))
    if (mark in part) makeLive(part, makers[Number(part[mark])] as MakeDefault);
  return { json, transforms, takesDates: types.has('date') };
}

type MakeDefault = () => Json | undefined;

/**
 * zod's default may be a function, such as `() => crypto.randomUUID()`, and nothing tells it from a constant.
 * So it is evaluated for each call, and the schema shows it only for as long as it looks constant.
 */
export const defaultMakers = new WeakMap<JsonObject, MakeDefault>();
/** Holds the number of a part's maker while the schema is normalised. */
const mark = 'x-default-maker';
/** A default that reads the clock may give the same value twice, and so pass for a constant. */
const looksLikeTime = /\d[-:/.]\d+[-:/.]\d|\d:\d\d|\b(19|20)\d\d\b(?<!\b(19|20)00)|\d{10}/;

function makeLive(schema: JsonObject, make: MakeDefault): void {
  const first = schema.default ?? null;
  const text = canonicalJson(first);
  const isSame = (): boolean => {
    try {
      return canonicalJson(make() ?? null) === text;
    } catch {
      return false;
    }
  };
  delete schema[mark];
  defaultMakers.set(schema, make);
  if (first === null || looksLikeTime.test(text) || !isSame()) delete schema.default;
  else
    Object.defineProperty(schema, 'default', { enumerable: true, get: () => (isSame() ? first : undefined) });
}
