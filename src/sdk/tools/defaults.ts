import { canonicalJson, isObject, type Json, type JsonObject } from '../base/json.js';
import { allParts, listIn } from './schema-keywords.js';

// zod's default may be a function, such as `() => crypto.randomUUID()`, and nothing tells it from a constant.
// So it is evaluated for each call, and the schema shows it only for as long as it looks constant.

type MakeDefault = () => Json | undefined;

const makers = new WeakMap<JsonObject, MakeDefault>();
const mark = 'x-default-maker';
/** A default that reads the clock may give the same value twice, and so pass for a constant. */
const looksLikeTime = /\d[-:/.]\d+[-:/.]\d|\d:\d\d|\b(19|20)\d\d\b(?<!\b(19|20)00)|\d{10}/;

/** Collects the defaults of a zod schema while it is converted. */
export class LiveDefaults {
  readonly #found: MakeDefault[] = [];

  /** Call it for each subschema that zod converts. */
  note(def: { type: string; defaultValue?: unknown; catchValue?: unknown }, json: JsonObject): void {
    if (!('default' in json) || !/^(default|prefault|catch)$/.test(def.type)) return;
    const read = (): unknown => (typeof def.catchValue === 'function' ? def.catchValue() : def.defaultValue);
    json[mark] = this.#found.push(() => JSON.parse(JSON.stringify(read()) ?? 'null')) - 1;
  }

  /** Call it for the whole schema, once that is normalised. */
  link(json: JsonObject): void {
    for (const part of allParts(json))
      if (mark in part) makeLive(part, this.#found[Number(part[mark])] as MakeDefault);
  }
}

function makeLive(schema: JsonObject, make: MakeDefault): void {
  const first = schema.default ?? null;
  const text = canonicalJson(first);
  const isSame = (): boolean => {
    try {
      return canonicalJson(make() ?? null) === text;
    } catch {
      return false;
    }
  };
  delete schema[mark];
  makers.set(schema, make);
  if (first === null || looksLikeTime.test(text) || !isSame()) delete schema.default;
  else
    Object.defineProperty(schema, 'default', { enumerable: true, get: () => (isSame() ? first : undefined) });
}

export type DefaultKind = 'none' | 'constant' | 'all';

/** A schema's default, if it is of that kind. */
export function defaultOf(schema: Json | undefined, kind: DefaultKind): Json | undefined {
  if (kind === 'none' || !isObject(schema)) return undefined;
  const make = makers.get(schema);
  if (make || 'default' in schema) return make && kind === 'all' ? make() : schema.default;
  return listIn(schema.allOf)
    .map((part) => defaultOf(part, kind))
    .find((value) => value !== undefined);
}
