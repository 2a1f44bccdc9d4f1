import { isObject, type Json, type JsonObject, keysOfPointer } from '../base/json.js';
import { toJavaScriptPattern } from './foreign-patterns.js';
import { mapParts, namesSchemas, ownEntry, pick } from './schema-keywords.js';

/** Indexes a schema in any draft or in OpenAPI's dialect, to follow its references. Throws where it is faulty. */
export function indexSource(root: JsonObject) {
  const draft = /draft-0([467])/.exec(String(root.$schema))?.[1];
  const rootAddress = 'https://schema.invalid/';
  const byAddress = new Map([[rootAddress, root]]);
  /** For each part, the address that its references start from, and its place for a message. */
  const places = new Map<JsonObject, { base: string; at: string }>();
  /** Up to draft 7, a `$ref` hides the constraints beside it. */
  const hidesSiblings = (schema: JsonObject): boolean => !!draft && '$ref' in schema;

  function index(schema: Json, outer: string, at: string): Json {
    if (typeof schema === 'boolean' || places.has(schema as JsonObject)) return schema;
    if (!isObject(schema)) throw new Error(`${at} must be a schema object, such as { "type": "string" }`);
    assertKeywords(schema, at);
    const id = schema.$id ?? (draft === '4' ? schema.id : undefined);
    const address = typeof id === 'string' && !hidesSiblings(schema) && new URL(id, outer).href;
    const [base = outer] = address ? address.split('#') : [];
    if (address) byAddress.set(address.replace(/#$/, ''), schema);
    for (const anchor of [schema.$anchor, schema.$dynamicAnchor])
      if (anchor) byAddress.set(`${base}#${anchor}`, schema);
    places.set(schema, { base, at });
    mapParts(schema, (part, keyword, name) => index(part, base, `${at}/${keyword}${name ? `/${name}` : ''}`));
    return schema;
  }

  function targetOf(schema: JsonObject): Json | undefined {
    const reference = schema.$ref ?? schema.$recursiveRef;
    const place = places.get(schema);
    if (reference === undefined || !place) return undefined;
    const { href, hash } = new URL(String(reference), place.base);
    const [base = ''] = href.split('#');
    const target = /^#[^/]/.test(hash)
      ? byAddress.get(href)
      : keysOfPointer(decodeURIComponent(hash)).reduce(ownEntry, byAddress.get(base));
    if (target === undefined)
      throw new Error(`${place.at}/$ref must be a part of this schema, not ${JSON.stringify(reference)}`);
    // It may lie under a keyword that JSON Schema does not have, such as OpenAPI's `components`.
    return index(target, base, String(reference));
  }

  index(root, rootAddress, '#');
  return { hidesSiblings, targetOf };
}

const typeNames: Json[] = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];

/** The validator would ignore a malformed keyword or throw at the first call, so it is refused here. */
function assertKeywords(schema: JsonObject, at: string): void {
  for (const [keyword, value] of Object.entries(schema)) {
    const need = (holds: boolean, what: string): void => {
      if (!holds) throw new Error(`${at}/${keyword} must be ${what}, not ${JSON.stringify(value)}`);
    };
    if (keyword === 'type') {
      const known = [value].flat().every((name) => typeNames.includes(name));
      need(known, `one of ${typeNames.join(', ')}`);
    } else if (/^(required|enum|prefixItems|(all|any|one)Of)$/.test(keyword))
      need(Array.isArray(value), 'an array');
    else if (/^((min|max)(imum|Length|Items|Properties)|multipleOf)$/.test(keyword))
      need(typeof value === 'number', 'a number');
    else if (/^exclusiveM..imum$/.test(keyword)) need(/number|boolean/.test(typeof value), 'a number');
    else if (namesSchemas.test(keyword)) need(isObject(value), 'an object');
    else need(keyword !== '$dynamicRef', 'a plain $ref');
  }
}

const exclusiveBounds = { minimum: 'exclusiveMinimum', maximum: 'exclusiveMaximum' };

/** One part's own keywords as draft 2020-12 has them, with `const` as `enum` and patterns in JavaScript's dialect. */
export function inLatestDraft(schema: JsonObject): JsonObject {
  const { const: only, additionalItems, dependencies, example, ...own } = schema;
  if (only !== undefined) own.enum = [only];
  if (Array.isArray(own.items)) {
    own.prefixItems = own.items;
    own.items = additionalItems as Json;
  }
  for (const [bound, exclusive] of Object.entries(exclusiveBounds)) {
    if (own[exclusive] !== true) continue;
    own[exclusive] = own[bound] as Json;
    delete own[bound];
  }
  for (const [name, needs] of Object.entries(dependencies ?? {})) {
    const keyword = Array.isArray(needs) ? 'dependentRequired' : 'dependentSchemas';
    own[keyword] = { ...(own[keyword] as JsonObject), [name]: needs };
  }
  if (example !== undefined) own.examples ??= [example];
  if (own.pattern !== undefined) own.pattern = toJavaScriptPattern(String(own.pattern));
  if (own.patternProperties)
    own.patternProperties = Object.fromEntries(
      Object.entries(own.patternProperties).map(([source, part]) => [toJavaScriptPattern(source), part]),
    );
  const saysNothing = (keyword: string): boolean =>
    own[keyword] === undefined ||
    (/^(exclusiveM|uniqueItems)/.test(keyword) && own[keyword] === false) ||
    (keyword === 'id' && typeof own.id === 'string') ||
    // Pydantic's way to mark a field as optional. No default of null is ever filled in.
    (keyword === 'default' && own.default === null);
  return pick(own, (keyword) => !saysNothing(keyword));
}
