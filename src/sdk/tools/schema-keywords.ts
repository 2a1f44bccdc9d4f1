import { isObject, type Json, type JsonObject, mapValues } from '../base/json.js';

const holdsSchemas =
  /^(items|prefixItems|(all|any|one)Of|not|if|then|else|contains|propertyNames|(additional|unevaluated)(Items|Properties))$/;
export const namesSchemas =
  /^(properties|patternProperties|dependentSchemas|dependencies|\$defs|definitions)$/;
const holdsValues =
  /^(type|enum|const|required|dependentRequired|pattern|format|multipleOf|uniqueItems|exclusiveM..imum|(min|max)(imum|Length|Items|Properties|Contains))$/;

/** Keywords that apply a subschema to the value itself, and not to one of its fields or items. */
export const appliesInPlace = /^((all|any|one)Of|not|if|dependentSchemas)$/;

/** False for a keyword that only describes, such as `description` or `default`. */
export const constrains = (keyword: string): boolean =>
  [holdsSchemas, namesSchemas, holdsValues].some((kind) => kind.test(keyword));

/** A copy of a schema, with each direct subschema (a "part") changed. `name` is that of a property or a definition. */
export function mapParts(
  schema: JsonObject,
  change: (part: Json, keyword: string, name?: string) => Json,
): JsonObject {
  return mapValues(schema, (value, keyword) => {
    if (holdsSchemas.test(keyword))
      return Array.isArray(value) ? value.map((part) => change(part, keyword)) : change(value, keyword);
    if (!namesSchemas.test(keyword) || !isObject(value)) return value;
    return mapValues(value, (part, name) =>
      keyword === 'dependencies' && Array.isArray(part) ? part : change(part, keyword, name),
    );
  });
}

/** A schema and all those inside it, without following references. */
export function allParts(root: JsonObject): JsonObject[] {
  const parts = [root];
  for (const schema of parts) mapParts(schema, (part) => isObject(part) && parts.push(part));
  return parts;
}

export const pick = (schema: JsonObject, wanted: (keyword: string) => unknown): JsonObject =>
  Object.fromEntries(Object.entries(schema).filter(([keyword]) => wanted(keyword)));

export const hasKeyword = (schema: JsonObject, kind: RegExp): boolean =>
  Object.keys(schema).some((keyword) => kind.test(keyword));

export function typeOf(value: Json): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

export const typeNamed = (name: Json): string => (name === 'integer' ? 'number' : String(name));

/** A keyword's value as a list, whether it is a list, one value or absent. */
export const listIn = (value: Json | undefined): Json[] => [value ?? []].flat();

/** An entry of `properties` or the like. A name such as `constructor` finds nothing inherited. */
export const ownEntry = (holder: Json | undefined, name: string): Json | undefined =>
  Object.hasOwn(Object(holder), name) ? Object(holder)[name] : undefined;
