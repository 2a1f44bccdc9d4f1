import { canonicalText, isObject, type Json, type JsonObject } from '../base/json.js';
import { anything, merge, nothing } from './merge-schemas.js';
import { repeatsName, schemaReader } from './read-schema.js';
import {
  allParts,
  appliesInPlace,
  constrains,
  listIn,
  mapParts,
  pick,
  typeNamed,
} from './schema-keywords.js';

const targets = new WeakMap<JsonObject, JsonObject>();

/** What a `$ref` in a schema from `normaliseSchema` refers to. */
export const targetOf = (schema: JsonObject): JsonObject | undefined => targets.get(schema);

/** In characters. A schema that would be longer than this and than twice its source keeps its shared parts in `$defs`. */
const longestInline = 10_000;
const shortestShared = 100;

/**
 * A JSON Schema in the one form that the rest of the SDK and the model read. It allows just what the source does.
 *
 * - It is draft 2020-12, with `enum` for `const`, and with patterns that JavaScript can run.
 * - `$ref` is left only for a subschema that is recursive or too often repeated, and has no constraint beside it.
 * - `allOf` is left only for what cannot be merged, and `oneOf` only where its branches may overlap.
 * - Null is one of a part's types, or else the last branch of its `anyOf`.
 *
 * Throws if the source is faulty.
 */
export function normaliseSchema(written: JsonObject): JsonObject {
  // zod bounds every integer by the safe range, which would only cost the model tokens.
  const isNoise = (key: string, value: unknown): boolean =>
    /^(min|max)imum$/.test(key) && Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER;
  const text = JSON.stringify(written, (key, value) => (isNoise(key, value) ? undefined : value));
  const source: JsonObject = JSON.parse(text);
  const read = schemaReader(source, 1000 + text.length);
  const top = read(source);

  const sizes = new Map<JsonObject, number | undefined>();
  const repeated = new Set<JsonObject>();
  const named = new Set<JsonObject>();
  /** The length of a part when it is written out in full. */
  function measure(core: JsonObject): number {
    if (sizes.has(core)) {
      (sizes.get(core) === undefined ? named : repeated).add(core);
      return named.has(core) ? 0 : Number(sizes.get(core));
    }
    sizes.set(core, undefined);
    let size = 0;
    const level = mapParts(core, (part) => {
      size += measure(read(part).core);
      return read(part).notes;
    });
    size += JSON.stringify(level).length;
    sizes.set(core, size);
    return size;
  }
  if (measure(top.core) > Math.max(longestInline, 2 * text.length))
    for (const core of repeated) if (Number(sizes.get(core)) > shortestShared) named.add(core);

  const addresses = new Map<JsonObject, string>(top.orNull ? [] : [[top.core, '#']]);
  const hasUnevaluatedItems = text.includes('"unevaluatedItems"');
  const writeCore = (core: JsonObject): JsonObject => portable(mapParts(core, write), hasUnevaluatedItems);
  function write(part: Json, keyword: string, name?: string): Json {
    const { core, notes, orNull } = read(part);
    if (core === nothing && !orNull) return false;
    if (core === anything && /^(additional|unevaluated)/.test(keyword) && !notes.description) return true;
    if (named.has(core) && !addresses.has(core)) addresses.set(core, `#/$defs/type${addresses.size}`);
    const body = named.has(core) ? { $ref: addresses.get(core) as string } : writeCore(core);
    const annotations = pick(notes, (key) => key !== 'title' || !repeatsName(notes.title, name));
    return inOrder({ ...(orNull ? withNull(body, core) : body), ...annotations });
  }

  const { title: _, ...notes } = top.notes;
  const body = top.orNull ? (write(source, '') as JsonObject) : { ...writeCore(top.core), ...notes };
  const $defs: JsonObject = {};
  for (const [core, address] of addresses)
    if (address !== '#') $defs[address.slice('#/$defs/'.length)] = inOrder(writeCore(core));
  return linked(inOrder({ ...body, ...(Object.keys($defs).length && { $defs }) }));
}

/** A deep copy of a normalised schema, whose references lead to its own parts. */
export const copySchema = (schema: JsonObject): JsonObject => linked(structuredClone(schema));

function linked(root: JsonObject): JsonObject {
  for (const part of allParts(root))
    if (part.$ref) targets.set(part, Object(root.$defs)[String(part.$ref).split('/')[2] as string] ?? root);
  return root;
}

function withNull(body: JsonObject, core: JsonObject): JsonObject {
  const onlyNull = { type: 'null' };
  const keywords = Object.keys(body);
  if (core === nothing) return onlyNull;
  if (!body.type || keywords.some((keyword) => appliesInPlace.test(keyword)))
    return { anyOf: [...(String(keywords) === 'anyOf' ? listIn(body.anyOf) : [inOrder(body)]), onlyNull] };
  const type = [...listIn(body.type), 'null'];
  return { ...body, type, ...(body.enum && { enum: [...listIn(body.enum), null] }) };
}

/** Where there are several ways to say the same thing, picks the one that most providers accept. */
function portable(written: JsonObject, hasUnevaluatedItems: boolean): JsonObject {
  const { required, oneOf, propertyNames, ...schema } = written;
  const names = new Set(listIn(required));
  const listed = Object.keys(schema.properties ?? {}).filter((name) => names.has(name));
  if (names.size) schema.required = [...new Set([...listed, ...names])];
  if (oneOf) schema[!schema.anyOf && excludeEachOther(listIn(oneOf)) ? 'anyOf' : 'oneOf'] = oneOf;
  if (propertyNames !== undefined && canonicalText(propertyNames) !== '{"type":"string"}')
    schema.propertyNames = propertyNames;
  if (listIn(schema.type).includes('array') && !hasUnevaluatedItems) {
    const { length } = listIn(schema.prefixItems);
    if (schema.items === false) schema.maxItems = Math.min(length, Number(schema.maxItems ?? length));
    schema.items ||= {};
  }
  return schema;
}

/** Whether no value can fit two branches, going by their types, their values, or a field that tags them. */
function excludeEachOther(branches: Json[]): boolean {
  const differIn = (marksOf: (branch: JsonObject) => Json | undefined): boolean => {
    const marks = branches.map((branch) => listIn(marksOf(Object(branch))).map(canonicalText));
    return marks.every(({ length }) => length) && new Set(marks.flat()).size === marks.flat().length;
  };
  const tagOf = (name: Json) => (branch: JsonObject) =>
    branch.type === 'object' && listIn(branch.required).includes(name)
      ? Object(branch.properties)[String(name)]?.enum
      : undefined;
  return (
    differIn(({ type }) => listIn(type).map(typeNamed)) ||
    differIn((branch) => branch.enum) ||
    listIn(Object(branches[0]).required).map(tagOf).some(differIn)
  );
}

const leading = ['type', 'description', 'enum', 'properties', 'required'];

function inOrder(schema: JsonObject): JsonObject {
  const keywords = [...leading.filter((keyword) => keyword in schema), ...Object.keys(schema).sort()];
  return Object.fromEntries(keywords.map((keyword) => [keyword, schema[keyword] as Json]));
}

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

export const alternativesOfAny = (all: (Json | undefined)[]) => [...new Set(all.flatMap(alternativesOf))];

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
