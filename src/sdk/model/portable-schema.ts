import { isObject, type Json, type JsonObject, keysOfPointer, mapValues } from '../base/json.js';

const plainKeywords = /^(type|description|required|enum|pattern|(min|max)(imum|Items|Length))$/;

/** Ever fewer levels of `$ref` are spelt out, until the copy is at most this many times its source. */
const maxGrowth = 10;

/** A looser copy of a normalised schema, in the keywords that every provider takes. Arguments are checked by the original. */
export function portableSchema(root: JsonObject): JsonObject {
  const room = maxGrowth * Math.max(1000, JSON.stringify(root).length);
  for (let levels = 32; ; levels >>= 1) {
    const { copy, isWhole } = spellOut(root, levels, levels ? room : Infinity);
    if (isWhole) return asOneObject(copy);
  }
}

/** OpenAI and Anthropic take no union at the top. Its forms become one object, which requires what they all do. */
function asOneObject({ anyOf, ...own }: JsonObject): JsonObject {
  if (!Array.isArray(anyOf)) return own;
  const forms = (anyOf as JsonObject[]).map(asOneObject);
  const variants = new Map<string, Map<string, Json>>();
  for (const [name, schema] of forms.flatMap(({ properties }) => Object.entries<Json>(Object(properties))))
    variants.set(name, (variants.get(name) ?? new Map()).set(JSON.stringify(schema), schema));
  const properties = Object.fromEntries(
    [...variants].map(([name, found]) => [
      name,
      found.size > 1 ? { anyOf: [...found.values()] } : ([...found.values()][0] as Json),
    ]),
  );
  const required = [...variants.keys()].filter((name) =>
    forms.every((form) => [form.required].flat().includes(name)),
  );
  return combine({ type: 'object', properties, required }, own);
}

function spellOut(root: JsonObject, levels: number, room: number): { copy: JsonObject; isWhole: boolean } {
  let left = room;
  const copy = (schema: Json | undefined, open: string[]): JsonObject => {
    if (!isObject(schema) || left < 0) return {};
    const { $ref, ...own } = schema;
    const copyPart = (part: Json | undefined): JsonObject => copy(part, open);
    const kept = Object.fromEntries(Object.entries(own).filter(([keyword]) => plainKeywords.test(keyword)));
    left -= JSON.stringify([kept, Object.keys(own.properties ?? {})]).length;
    const options = own.anyOf ?? own.oneOf;
    if (Array.isArray(options)) kept.anyOf = options.map(copyPart);
    if (isObject(own.properties)) kept.properties = mapValues(own.properties, copyPart);
    if ([own.type].flat().includes('array')) kept.items = copyPart(own.items);
    if (Array.isArray(own.enum)) kept.enum = own.enum.filter((value) => value !== null);
    if (Array.isArray(own.type)) kept.type = own.type.find((type) => type !== 'null') ?? 'null';

    // A schema that holds itself is spelt out once.
    if (typeof $ref !== 'string' || open.includes($ref)) return kept;
    const target = find(root, $ref);
    return {
      ...copy(open.length < levels ? target : { type: Object(target).type }, [...open, $ref]),
      ...kept,
    };
  };
  return { copy: copy(root, []), isWhole: left >= 0 };
}

function combine(a: JsonObject, b: JsonObject): JsonObject {
  const both = { ...a, ...b };
  if (isObject(a.properties) && isObject(b.properties))
    both.properties = { ...a.properties, ...b.properties };
  if (a.required && b.required) both.required = [...new Set([a.required, b.required].flat())];
  return both;
}

function find(root: Json, pointer: string): Json | undefined {
  return keysOfPointer(pointer).reduce<Json | undefined>((part, key) => Object(part)[key], root);
}
