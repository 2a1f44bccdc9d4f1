import type { Json, JsonObject } from '../base/json.js';
import type { CompiledSchema, Issue } from './compile-schema.js';
import type { StandardSchema } from './definition.js';
import { compileInSlices, compileJsonSchema, mostIssues } from './json-schema.js';
import { guardLostResults } from './lost-results.js';
import { isDate, isDateTime } from './patterns.js';
import { prepareArguments } from './prepare-arguments.js';
import { allParts } from './schema-keywords.js';
import { setAt, typesAmong, valueAt, visitParts } from './schema-parts.js';

type Validator = CompiledSchema['check'];
type Library = NonNullable<CompiledSchema['library']>;

/** Gives a registered schema its `check`, and removes the defaults that it would refuse. */
export function attachValidator(schema: CompiledSchema): void {
  const { library, json, isWorkflowState } = schema;
  const validate = library ? libraryValidator(library, schema) : jsonValidator(json);
  schema.check = async (input, original) => {
    const { value, issues } = await validate(input, original);
    const mayHoldLost = isWorkflowState && Object(value).results;
    return { value: mayHoldLost ? guardLostResults(Object(value)) : value, issues };
  };
}

function jsonValidator(json: JsonObject): Validator {
  const findIssues = compileInSlices(json);
  for (const part of allParts(json)) if (hasInvalidDefault(part)) delete part.default;
  return async (value) => ({ value, issues: await findIssues(value) });
}

/** Generators write defaults such as "" for an `enum`. Filled in, one would get the call refused. */
function hasInvalidDefault(part: JsonObject): boolean {
  if (!('default' in part) || allParts(part).some(({ $ref }) => $ref)) return false;
  return compileJsonSchema(part)(prepareArguments(part.default as Json, part)).length > 0;
}

function libraryValidator({ schema, side }: Library, { json, transforms }: CompiledSchema): Validator {
  return async (input, original) => {
    // The JSON copy of a result has lost its Maps and class instances, while the original may have a Date where a
    // string is declared. So a result is tried both ways.
    const validateCopy = () => validateReviving(schema, input);
    const validateOriginal = () => schema['~standard'].validate(original);
    let result = await (transforms ? validateOriginal : validateCopy)();
    if (result.issues && side === 'output') {
      const second = await (transforms ? validateCopy : validateOriginal)();
      if ((second.issues?.length ?? 0) < result.issues.length) result = second;
    }
    if (result.issues) return { issues: result.issues.slice(0, mostIssues).map(toIssue) };
    const { value } = result;
    return { value, issues: side === 'input' ? findMisreadings(input, value, json) : [] };
  };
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
  visitParts(input, json, (value, fits, path) => {
    const read = valueAt(output, path);
    if (read instanceof Date && !isIsoDate(value) && fits.some(({ format }) => format === 'date-time'))
      issues.push({ path: [...path], message: notIsoDate });
    const isCoercedNull = value === null && [0, 'null', false].includes(read as never);
    if (isCoercedNull && typesAmong(fits)?.includes('null') === false)
      issues.push({ path: [...path], message: 'may not be null' });
  });
  return issues;
}

const notIsoDate = 'must be an ISO date, such as 2027-03-01T09:30:00Z';

/** With no locale loaded, zod/mini says only "Invalid input". A model cannot repair a call from that. */
function toIssue(issue: LibraryIssue): Issue {
  const path = pathOf(issue);
  if (issue.expected === 'date') return { path, message: notIsoDate };
  if (issue.message !== 'Invalid input') return { path, message: issue.message };
  const details = Object.entries(issue)
    .filter(([key]) => /^(code|expected|values|format|keys|m..imum)$/.test(key))
    .map(([key, value]) => `${key}: ${value}`);
  return { path, message: details.length ? `Invalid input (${details.join(', ')})` : issue.message };
}
