import { type OutputUnit, validate } from '@cfworker/json-schema';
import {
  canonicalJson,
  isObject,
  type Json,
  type JsonObject,
  keysOfPointer,
  mapValues,
} from '../base/json.js';
import { inSlices } from '../base/waiting.js';
import type { Issue } from './compile-schema.js';
import { copySchema, normaliseSchema, targetOf } from './normalise-schema.js';
import { guardPatterns, regexEngine, unlessCostly, withOriginalFormat } from './patterns.js';
import { allParts, constrains, ownEntry } from './schema-keywords.js';
import { visitParts } from './schema-parts.js';

export function describeIssues(issues: Issue[]): string {
  const lines = issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message));
  return [...new Set(lines)].slice(0, 8).join('; ').slice(0, 2000);
}

export function startsWith(path: string[], prefix: string[]): boolean {
  return prefix.every((key, index) => path[index] === key);
}

/** Makes a validator that generates no code, so it works under a strict CSP. Throws if the schema itself is faulty. */
export function compileJsonSchema(source: JsonObject): (value: Json) => Issue[] {
  const schema = normaliseSchema(source);
  const findIssues = compile(schema);
  return (value) => findIssues(value, schema);
}

const longList = 200;
export const mostIssues = 100;

/** The same for a tool's normalised schema. Long lists are checked a few items at a time, up to `mostIssues`. */
export function compileInSlices(normalised: JsonObject): (value: Json) => Promise<Issue[]> {
  const schema = copySchema(normalised);
  const findIssues = compile(schema);
  function* check(value: Json): Generator<void, Issue[] | undefined> {
    const lists: LongList[] = [];
    const issues = unlessCostly(() => findIssues(setLongListsAside(value, schema, [], lists), schema));
    for (const { path, items, itemSchema } of lists) {
      for (const [index, item] of items) {
        if (!issues || issues.length >= mostIssues) return issues;
        const found = unlessCostly(() => findIssues(item, itemSchema));
        if (!found) return undefined;
        for (const issue of found) issues.push({ ...issue, path: [...path, String(index), ...issue.path] });
        yield;
      }
    }
    return issues;
  }
  const checkWhole = async (value: Json): Promise<Issue[]> =>
    (await inSlices(check(value))) ?? regexEngine.load().then(() => checkWhole(value));
  return checkWhole;
}

interface LongList {
  path: string[];
  /** A list's items, or the entries of an object that is keyed by id. */
  items: Iterable<[number | string, Json]>;
  itemSchema: JsonObject;
}

/** Under these keywords, a long list can be validated item by item, apart from the value that holds it. */
const allowsSlicing = (keyword: string): boolean =>
  /^(type|items|properties|required|additionalProperties|\$defs)$/.test(keyword) || !constrains(keyword);

function setLongListsAside(value: Json, schema: Json | undefined, path: string[], lists: LongList[]): Json {
  if (!isObject(schema) || !Object.keys(schema).every(allowsSlicing)) return value;
  const { items, additionalProperties, properties, required } = schema;
  if (isObject(value) && isObject(properties))
    return mapValues(value, (part, key) =>
      setLongListsAside(part, ownEntry(properties, key), [...path, key], lists),
    );
  const isList = Array.isArray(value);
  const itemSchema = isList ? items : isObject(value) && !required && additionalProperties;
  if (!isObject(itemSchema) || (isList ? value : Object.keys(value as object)).length < longList)
    return value;
  lists.push({ path, items: isList ? value.entries() : Object.entries(value as JsonObject), itemSchema });
  return isList ? [] : {};
}

/** Alternatives that refer to themselves or to each other can multiply the work at each level of a value. */
const referencesPerCharacter = 20;
/** Past this many characters, only the first error of a value is reported. */
const longValue = 20_000;

/** Returns a function that checks a value against any part of a normalised schema, which it rewrites for its own use. */
function compile(schema: JsonObject): (value: Json, part: JsonObject) => Issue[] {
  const parts = allParts(schema);
  const lookup = Object.fromEntries(parts.map((part) => [part.$ref, targetOf(part)]));
  parts.forEach(guardPatterns);
  const unique = parts.filter(({ uniqueItems }) => uniqueItems === true);

  function findErrors(value: Json, part: JsonObject, stopsAtFirst: boolean, size: number): OutputUnit[] {
    let left = 10_000 + referencesPerCharacter * size;
    const counted = new Proxy(lookup, {
      get(_, address: string) {
        if (--left < 0) throw new Error('its schema has too many ways to match it.');
        return lookup[address];
      },
    });
    return validate(value, part, '2020-12', counted, stopsAtFirst).errors.slice(0, mostIssues);
  }

  return (value, part) => {
    const size = JSON.stringify(value).length;
    // For `uniqueItems` the library compares every pair of items, which is too slow for a long list.
    const isLong = size > longValue / 10 && unique.length > 0;
    const duplicates = isLong ? findDuplicates(value, part) : [];
    for (const list of isLong ? unique : []) list.uniqueItems = false;
    try {
      let errors = findErrors(value, part, true, size);
      try {
        if (errors.length && size < longValue) errors = findErrors(value, part, false, size);
      } catch {
        // Finding every error costs too much, so the first is reported alone.
      }
      return [...toIssues(errors), ...duplicates];
    } finally {
      for (const list of unique) list.uniqueItems = true;
    }
  };
}

function findDuplicates(whole: Json, schema: JsonObject): Issue[] {
  const issues: Issue[] = [];
  visitParts(whole, schema, (value, fits, path) => {
    if (!Array.isArray(value) || !fits.length || !fits.every(({ uniqueItems }) => uniqueItems)) return;
    const seen = new Set<string>();
    const index = value.findIndex((item, count) => seen.add(canonicalJson(item)).size <= count);
    if (index >= 0) issues.push({ path: [...path], message: `Item ${index} is a duplicate` });
  });
  return issues.slice(0, mostIssues);
}

const onlyPointsDeeper = /^(\w*[pP]roperties|\w*[iI]tems|\$ref|allOf)$/;

function toIssues(errors: OutputUnit[]): Issue[] {
  const causes = errors
    .filter(({ keyword }) => !onlyPointsDeeper.test(keyword) || /^(min|max|unique)/.test(keyword))
    .map(({ keyword, instanceLocation, error }) => {
      const path = keysOfPointer(decodeURI(instanceLocation));
      const missing = keyword === 'required' && /"(.*)"/s.exec(error)?.[1];
      if (missing) return { path: [...path, missing], message: 'is required' };
      if (keyword === 'false') return { path, message: notAllowed };
      return { path, message: withOriginalFormat(error.replace(/\.$/, '')) };
    });
  // A known property with a bad value is also reported as an unknown one.
  const hasOwnCause = ({ path }: Issue): boolean =>
    causes.some((other) => other.message !== notAllowed && startsWith(other.path, path));
  const issues = causes.filter((issue) => issue.message !== notAllowed || !hasOwnCause(issue));
  return issues.length ? issues : errors.map(({ error }) => ({ path: [], message: error }));
}

const notAllowed = 'is not allowed here';
