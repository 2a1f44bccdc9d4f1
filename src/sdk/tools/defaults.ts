import { canonicalJson, isObject, type Json, type JsonObject } from '../json.js';
import { targetOf } from './alternatives.js';

// zod's default may be a function, such as `() => crypto.randomUUID()`, and nothing tells it from a constant.
// So it is asked for each call, and the schema shows it only for as long as it looks constant.

type MakeDefault = () => Json | undefined;

const makers = new WeakMap<JsonObject, MakeDefault>();
const mark = 'x-default-maker';
/** Two readings of the clock may well be equal. */
const looksLikeTime = /\d[-:/.]\d+[-:/.]\d|\d:\d\d|\b(19|20)\d\d\b(?<!\b(19|20)00)|\d{10}/;

interface Converted {
  zodSchema: {
    _zod: { def: { type: string; defaultValue?: unknown; catchValue?: unknown } };
  };
  jsonSchema: Record<string, unknown>;
}

/** Converts a zod schema. `convert` must pass `override` on to zod, and give a copy that is plain JSON. */
export function withLiveDefaults(convert: (override: (node: Converted) => void) => JsonObject): JsonObject {
  const found: MakeDefault[] = [];
  const json = convert(({ zodSchema, jsonSchema }) => {
    const { def } = zodSchema._zod;
    if (!('default' in jsonSchema) || !/^(default|prefault|catch)$/.test(def.type)) return;
    const read = (): unknown => (typeof def.catchValue === 'function' ? def.catchValue() : def.defaultValue);
    jsonSchema[mark] = found.push(() => JSON.parse(JSON.stringify(read()) ?? 'null')) - 1;
  });
  (function link(part: Json): void {
    if (typeof part !== 'object' || !part) return;
    Object.values(part).forEach(link);
    if (isObject(part) && mark in part) makeLive(part, found[Number(part[mark])] as MakeDefault);
  })(json);
  return json;
}

function makeLive(schema: JsonObject, make: MakeDefault): void {
  const first = schema.default as Json;
  const text = canonicalJson(first);
  const isSame = (): boolean => {
    try {
      return canonicalJson(make() ?? null) === text;
    } catch {
      return false;
    }
  };
  delete schema[mark];
  delete schema.default;
  makers.set(schema, make);
  if (looksLikeTime.test(text) || !isSame()) return;
  Object.defineProperty(schema, 'default', { enumerable: true, get: () => (isSame() ? first : undefined) });
}

export type DefaultKind = 'none' | 'constant' | 'all';

/** A schema's default, if it is of that kind. */
export function defaultOf(
  schema: Json | undefined,
  kind: DefaultKind,
  seen = new Set<Json>(),
): Json | undefined {
  if (kind === 'none' || !isObject(schema) || seen.has(schema)) return undefined;
  const make = makers.get(schema);
  if (make || 'default' in schema) return make && kind === 'all' ? make() : schema.default;
  seen.add(schema);
  const bases = [targetOf(schema), schema.allOf].flat();
  return bases.map((base) => defaultOf(base, kind, seen)).find((value) => value !== undefined);
}
