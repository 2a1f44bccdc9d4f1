import { dereference, type OutputUnit, type SchemaDraft, validate } from '@cfworker/json-schema';
import { isObject, type Json, type JsonObject, keysOfPointer, mapValues } from '../json.js';
import { inSlices } from '../waiting.js';

/** One way in which a value breaks its schema. */
export interface Issue {
  path: string[];
  message: string;
}

export function describeIssues(issues: Issue[]): string {
  const lines = issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message));
  return [...new Set(lines)].slice(0, 8).join('; ').slice(0, 2000);
}

export function startsWith(path: string[], prefix: string[]): boolean {
  return prefix.every((key, index) => path[index] === key);
}

/** Makes a checker that generates no code. Throws if the schema itself is faulty. */
export function compileJsonSchema(source: JsonObject): (value: Json) => Issue[] {
  const { schema, findIssues } = compile(source);
  return (value) => findIssues(value, schema);
}

const longList = 200;
const mostIssues = 100;

/** The same for what may be megabytes: long lists are checked a few items at a time, until enough is wrong. */
export function compileInSlices(source: JsonObject): (value: Json) => Promise<Issue[]> {
  const { schema, findIssues } = compile(source);
  function* check(value: Json): Generator<void, Issue[]> {
    const lists: LongList[] = [];
    const issues = findIssues(setLongListsAside(value, schema, [], lists), schema);
    for (const { path, items, itemSchema } of lists) {
      for (const [index, item] of items.entries()) {
        if (issues.length >= mostIssues) return issues;
        for (const issue of findIssues(item, itemSchema))
          issues.push({ ...issue, path: [...path, String(index), ...issue.path] });
        yield;
      }
    }
    return issues;
  }
  return (value) => inSlices(check(value));
}

interface LongList {
  path: string[];
  items: Json[];
  itemSchema: JsonObject;
}

/** Under these keywords alone, a value is valid if it is so with a list emptied, and each item is. */
const judgesPartsApart =
  /^(type|items|properties|required|additionalProperties|title|description|default|examples|definitions|\$(schema|id|defs|comment))$/;

function setLongListsAside(value: Json, schema: Json | undefined, path: string[], lists: LongList[]): Json {
  if (!isObject(schema) || !Object.keys(schema).every((key) => judgesPartsApart.test(key))) return value;
  const { items: itemSchema, properties } = schema;
  if (isObject(value) && isObject(properties))
    return mapValues(value, (part, key) =>
      setLongListsAside(
        part,
        Object.hasOwn(properties, key) ? properties[key] : undefined,
        [...path, key],
        lists,
      ),
    );
  if (!Array.isArray(value) || value.length < longList || !isObject(itemSchema)) return value;
  lists.push({ path, items: value, itemSchema });
  return [];
}

function compile(source: JsonObject): {
  schema: JsonObject;
  findIssues(value: Json, part: JsonObject): Issue[];
} {
  // The validator marks the objects that it is given.
  const schema = structuredClone(source);
  const lookup = dereference(schema, Object.create(null), new URL('https://schema.invalid/'));
  assertSchema(schema, '#', lookup);
  const draft = (/draft-0([47])/.exec(String(schema.$schema))?.[1] ?? '2020-12') as SchemaDraft;
  return {
    schema,
    findIssues: (value, part) =>
      toIssues(validate(withoutPrototypes(value), part, draft, lookup, false).errors),
  };
}

const typeNames: Json[] = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];
const holdsSchemas = /^(items|prefixItems|(all|any|one)Of|not|if|then|else|contains|additional\w+)$/;
const namesSchemas = /^(properties|patternProperties|\$defs|definitions)$/;
const holdsNumber = /^((min|max)(imum|Length|Items|Properties)|multipleOf)$/;

/** The validator takes a faulty keyword for no constraint, or throws at the first call. */
function assertSchema(schema: Json, at: string, lookup: Record<string, unknown>): void {
  if (typeof schema === 'boolean') return;
  if (!isObject(schema)) throw new Error(`${at} must be a schema object, such as { "type": "string" }`);
  for (const [keyword, value] of Object.entries(schema)) {
    const here = `${at}/${keyword}`;
    const need = (holds: boolean, what: string): void => {
      if (!holds) throw new Error(`${here} must be ${what}, not ${JSON.stringify(value)}`);
    };
    const list = [value].flat();
    if (keyword === 'type') {
      const known = list.every((name) => typeNames.includes(name));
      need(known, `one of ${typeNames.join(', ')}`);
    } else if (/^(required|enum|(all|any|one)Of)$/.test(keyword)) need(Array.isArray(value), 'an array');
    else if (holdsNumber.test(keyword)) need(typeof value === 'number', 'a number');
    else if (keyword === 'pattern') RegExp(String(value), 'u');
    else if (keyword === '$ref') need(String(schema.__absolute_ref__) in lookup, 'a part of this schema');
    else need(keyword !== '$dynamicRef', 'a plain $ref');

    if (holdsSchemas.test(keyword)) for (const item of list) assertSchema(item, here, lookup);
    if (namesSchemas.test(keyword)) {
      need(isObject(value), 'an object');
      for (const [name, item] of Object.entries(value as JsonObject)) {
        assertSchema(item, `${here}/${name}`, lookup);
      }
    }
  }
}

/** The validator tests keys with `in`, which would find `constructor` on every object. */
function withoutPrototypes(value: Json): Json {
  return JSON.parse(JSON.stringify(value), (_key, item) =>
    isObject(item) ? Object.setPrototypeOf(item, null) : item,
  );
}

const onlyPointsDeeper = /^(\w*[pP]roperties|\w*[iI]tems|\$ref|allOf)$/;

function toIssues(errors: OutputUnit[]): Issue[] {
  const causes = errors
    .filter(({ keyword }) => !onlyPointsDeeper.test(keyword) || /^(min|max|unique)/.test(keyword))
    .map(({ keyword, instanceLocation, error }) => {
      const path = keysOfPointer(decodeURI(instanceLocation));
      const missing = keyword === 'required' && /"(.*)"/s.exec(error)?.[1];
      if (missing) return { path: [...path, missing], message: 'is required' };
      return { path, message: keyword === 'false' ? notAllowed : error.replace(/\.$/, '') };
    });
  // A known property with a bad value is also reported as an unknown one.
  const hasOwnCause = ({ path }: Issue): boolean =>
    causes.some((other) => other.message !== notAllowed && startsWith(other.path, path));
  const issues = causes.filter((issue) => issue.message !== notAllowed || !hasOwnCause(issue));
  return issues.length ? issues : errors.map(({ error }) => ({ path: [], message: error }));
}

const notAllowed = 'is not allowed here';
