/** Plain data: what the journal stores and the model reads. */
export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Strict parsing. JSON has no `undefined`, so that value means "not JSON". */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Equal values give equal text, whatever the order of their keys. */
export function canonicalJson(value: Json): string {
  return JSON.stringify(value, (_key, item) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}

const canonicalTexts = new WeakMap<object, string>();

/** `canonicalJson`, written out only once for each value, which therefore must not change afterwards. */
export function canonicalText(value: Json): string {
  if (typeof value !== 'object' || !value) return canonicalJson(value);
  if (!canonicalTexts.has(value)) canonicalTexts.set(value, canonicalJson(value));
  return canonicalTexts.get(value) as string;
}

/** Whether two values are equal as JSON. Neither may change afterwards. */
export function isSameJson(one: Json, other: Json): boolean {
  return canonicalText(one) === canonicalText(other);
}

export function mapValues(object: JsonObject, change: (value: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

/** The keys of a JSON Pointer, such as `/orders/0` or `#/$defs/order`. */
export function keysOfPointer(pointer: string): string[] {
  const keys = pointer.split('/').slice(1);
  return keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}
