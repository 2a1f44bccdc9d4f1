import { canonicalText, type Json, type JsonObject, mapValues } from '../base/json.js';
import { hasKeyword, listIn, ownEntry, pick, typeNamed, typeOf } from './schema-keywords.js';

export const anything: JsonObject = {};
export const nothing: JsonObject = { not: {} };

/** The schema of an item of a list. */
export const itemOf = ({ prefixItems, items }: JsonObject, index: number): Json | undefined =>
  listIn(prefixItems)[index] ?? items;

/** Keywords that have a meaning only together. */
const groupOf = (keyword: string): string => keyword.replace(/^(then|else)$/, 'if').replace(/^m..C/, 'c');
const mergedApart = /^(type|enum|required|allOf|items|prefixItems|(pattern|additional)?[pP]roperties)$/;
const isBound = /^(min|max|exclusive)(?!Contains)/;

/**
 * One schema that allows just what both do. Neither has a `$ref`. `both` makes one part of two, and what cannot be
 * merged, such as a second `pattern`, is left in `allOf`.
 */
export function merge(one: JsonObject, other: JsonObject, both: (a: Json, b: Json) => Json): JsonObject {
  if (one === anything || other === nothing) return other;
  if (other === anything || one === nothing || one === other) return one;
  const left: Json[] = [];
  // These would change their meaning beside the other side's keywords.
  const dependent =
    one.patternProperties || other.patternProperties ? /^(unevaluated|additionalP)/ : /^unevaluated/;
  const [a, b] = [one, other].map((side) => {
    if (!hasKeyword(side, dependent)) return side;
    left.push(side);
    return pick(side, (keyword) => /^(type|required|(patternP|p)roperties)$/.test(keyword));
  }) as [JsonObject, JsonObject];

  const groups = Object.keys(a).map(groupOf);
  const clashing = pick(b, (keyword) => {
    const group = groupOf(keyword);
    if (!groups.includes(group) || mergedApart.test(keyword) || isBound.test(keyword)) return false;
    return a[keyword] !== b[keyword] || /^(if|contains)$/.test(group);
  });
  if (Object.keys(clashing).length) left.push(clashing);
  const merged = { ...a, ...pick(b, (keyword) => !(keyword in clashing)) };
  const join = (x?: Json, y?: Json): Json =>
    x === undefined || y === undefined ? (x ?? y ?? true) : both(x, y);

  for (const keyword of Object.keys(merged)) {
    const [x, y] = [a[keyword], b[keyword]];
    if (/^(patternP|p)roperties$/.test(keyword)) {
      merged[keyword] = mapValues({ ...(x as JsonObject), ...(y as JsonObject) }, (_, name) =>
        join(ownEntry(x, name) ?? a.additionalProperties, ownEntry(y, name) ?? b.additionalProperties),
      );
    } else if (keyword === 'prefixItems') {
      const length = Math.max(listIn(x).length, listIn(y).length);
      merged[keyword] = Array.from({ length }, (_, index) => join(itemOf(a, index), itemOf(b, index)));
    } else if (x === undefined || y === undefined) continue;
    else if (/^(items|additionalProperties)$/.test(keyword)) merged[keyword] = both(x, y);
    else if (/^(required|allOf)$/.test(keyword)) merged[keyword] = [...new Set([x, y].flat())];
    else if (isBound.test(keyword))
      merged[keyword] = Math[/min/i.test(keyword) ? 'max' : 'min'](Number(x), Number(y));
    else if (keyword === 'enum') {
      const allowed = new Set((y as Json[]).map(canonicalText));
      merged.enum = (x as Json[]).filter((value) => allowed.has(canonicalText(value)));
    } else if (keyword === 'type') merged.type = commonTypes(listIn(x), listIn(y));
  }
  if (left.length) merged.allOf = [...listIn(merged.allOf), ...left];
  return withExactType(merged);
}

function commonTypes(some: Json[], others: Json[]): Json[] {
  return some.flatMap((type) =>
    others.includes(type) ? type : others.map(typeNamed).includes(typeNamed(type)) ? 'integer' : [],
  );
}

/** Makes `type` and `enum` agree, with no repeats in either. */
export function withExactType(schema: JsonObject): JsonObject {
  const { type, enum: listed, ...rest } = schema;
  const exactTypeOf = (value: Json): string => (Number.isInteger(value) ? 'integer' : typeOf(value));
  let types = type === undefined ? undefined : listIn(type);
  if (Array.isArray(listed)) {
    const fits = (value: Json): boolean =>
      !types || types.includes(typeOf(value)) || types.includes(exactTypeOf(value));
    rest.enum = [...new Map(listed.filter(fits).map((value) => [canonicalText(value), value])).values()];
    types = rest.enum.map(exactTypeOf);
  }
  if (!types) return schema;
  const hasNumber = types.includes('number');
  const distinct = [...new Set(types)].filter((name) => name !== 'integer' || !hasNumber);
  return distinct[0] ? { type: distinct.length > 1 ? distinct : distinct[0], ...rest } : nothing;
}
