import { isSameJson, type Json, type JsonObject } from '../base/json.js';
import { LazyPart } from '../base/lazy-part.js';
import type { CompiledSchema } from './compile-schema.js';
import { LiveDefaults } from './defaults.js';
import type { StandardSchema } from './definition.js';
import { toJavaScriptPattern } from './foreign-patterns.js';
import { type Issue, mostIssues } from './json-schema.js';
import { normaliseSchema } from './normalise-schema.js';
import { isDate, isDateTime } from './patterns.js';
import { setAt, typesAmong, valueAt, visitParts } from './schema-parts.js';

export type Side = 'input' | 'output';

/** zod/mini leaves the conversion to JSON Schema out of its schemas, and it is too large for every page to carry. */
export const miniConverter = new LazyPart('zod/mini schemas', () => import('./zod-mini.js'));

/** The `json` of a zod/mini schema that was compiled before its converter came. Compile it again afterwards. */
export const unconverted: JsonObject = {};

type Description = Omit<CompiledSchema, 'check'>;
type Convert = (options: { target: string; libraryOptions?: object }) => JsonObject;
type Converters = Record<Side, Convert> | undefined;
const target = 'draft-2020-12';

/** The library validates, and its JSON Schema serves all else. */
export function compileStandard(schema: StandardSchema, side: Side): CompiledSchema {
  const { jsonSchema } = schema['~standard'] as { jsonSchema?: Converters };
  const described =
    '_zod' in schema ? describeZod(schema, jsonSchema, side) : describe(schema, jsonSchema, side);
  return {
    ...described,
    async check(input, original) {
      // A Map or an instance of a class is no longer one in JSON, and a Date where text is declared has become text.
      const attempts = [
        () => validateReviving(schema, input),
        () => schema['~standard'].validate(original),
      ] as const;
      let result = await attempts[described.transforms ? 1 : 0]();
      if (result.issues && side === 'output') {
        const second = await attempts[described.transforms ? 0 : 1]();
        if ((second.issues?.length ?? 0) < result.issues.length) result = second;
      }
      if (result.issues) return { issues: result.issues.slice(0, mostIssues).map(toIssue) };
      const { value } = result;
      return { value, issues: side === 'input' ? findMisreadings(input, value, described.json) : [] };
    },
  };
}

function describe(schema: StandardSchema, converters: Converters, side: Side): Description {
  if (!converters)
    throw new Error(
      `this ${schema['~standard'].vendor} schema cannot give a JSON Schema; use zod 4, or write JSON Schema`,
    );
  // Without the option, valibot throws at a date or a check of the owner's, which it still validates.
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

/** zod's types that JSON Schema lacks, as they travel in JSON. */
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

type Result = Awaited<ReturnType<StandardSchema['~standard']['validate']>>;
/** zod lists the issues of each side of a union in `errors`. */
type LibraryIssue = NonNullable<Result['issues']>[number] & { expected?: unknown; errors?: LibraryIssue[][] };

const pathOf = ({ path = [] }: LibraryIssue): string[] =>
  Array.from(path, (part) => String(typeof part === 'object' ? part.key : part));

/** `new Date` also takes 30 February, and reads `03/04/2027` in the American order. */
const isIsoDate = (value: unknown): value is string =>
  typeof value === 'string' && (isDate(value) || isDateTime(value)) && !Number.isNaN(Date.parse(value));

/** JSON has no Date or BigInt. Where the schema wants one in place of its text, it is asked again with that. */
async function validateReviving(schema: StandardSchema, input: Json): Promise<Result> {
  let holder: unknown[] = [input];
  for (;;) {
    const result = await schema['~standard'].validate(holder[0]);
    const revived: [string[], unknown][] = [];
    const collect = (issue: LibraryIssue, outer: string[]): void => {
      const path = [...outer, ...pathOf(issue)];
      const value = valueAt(holder, path);
      const wanted = String(issue.expected);
      if (/^(a )?date$/i.test(wanted) && isIsoDate(value)) revived.push([path, new Date(value)]);
      if (wanted === 'bigint' && /string|number/.test(typeof value) && /^-?\d+$/.test(String(value)))
        revived.push([path, BigInt(String(value))]);
      if (Array.isArray(issue.errors)) for (const inner of issue.errors.flat()) collect(inner, path);
    };
    for (const issue of result.issues ?? []) collect(issue, ['0']);
    if (!revived.length) return result;
    holder = structuredClone(holder);
    for (const [path, value] of revived) setAt(holder, path, value);
  }
}

/** zod's coercions take anything: null becomes 0 or 1970, and a number becomes a date. */
function findMisreadings(input: Json, output: unknown, json: JsonObject): Issue[] {
  const issues: Issue[] = [];
  visitParts(input, json, (value, alternatives, path) => {
    const read = valueAt(output, path);
    const types = typesAmong(alternatives);
    if (
      read instanceof Date &&
      !isIsoDate(value) &&
      alternatives.some(({ format }) => format === 'date-time')
    )
      issues.push({ path: [...path], message: notIsoDate });
    else if (
      value === null &&
      types?.includes('null') === false &&
      [0, 'null', false].includes(read as never)
    )
      issues.push({ path: [...path], message: 'may not be null' });
  });
  return issues;
}

const notIsoDate = 'must be an ISO date, such as 2027-03-01T09:30:00Z';

/** With no locale loaded, zod/mini says only "Invalid input". A model cannot repair a call from that. */
function toIssue(issue: LibraryIssue): Issue {
  const path = pathOf(issue);
  if (issue.expected === 'date') return { path, message: notIsoDate };
  const useful = Object.entries(issue).filter(([key]) =>
    /^(code|expected|values|format|keys|m..imum)$/.test(key),
  );
  const details = useful.map(([key, value]) => `${key}: ${value}`).join(', ');
  return {
    path,
    message: issue.message === 'Invalid input' && details ? `Invalid input (${details})` : issue.message,
  };
}
