import { inSlices } from './waiting.js';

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

/** Whether text spells an integer past 2^53, where a number no longer holds every digit. */
export function isUnsafeInteger(text: string): boolean {
  return /^-?\d{16,}(\.0+)?$/.test(text) && !Number.isSafeInteger(Number(text));
}

/** The same, but for a large round number, which is written out again as it came. */
export function losesDigits(text: string): boolean {
  return isUnsafeInteger(text) && !/^-?[1-9]\d{0,14}0{1,290}$/.test(text);
}

/** Whether a number may be an id that has been rounded. From 10^21 on, no id is written as a number. */
export function mayBeRounded(value: unknown): boolean {
  return typeof value === 'number' && isUnsafeInteger(String(value));
}

/** Puts quotes around the unsafe integers of JSON text. It may be given a line at a time, as no string spans two. */
export function quoteUnsafeIntegers(json: string): string {
  if (!/\d{16}/.test(json)) return json;
  let inString = false;
  return json.replace(/\\.|"|-?\d[\d.eE+-]*/g, (token) => {
    if (token === '"') inString = !inString;
    return !inString && isUnsafeInteger(token) ? `"${token.split('.')[0]}"` : token;
  });
}

/** `parseJson` for text from outside: an integer that a number would round becomes a string of its digits. */
export function parseExactJson(text: string): Json | undefined {
  const value = parseJson(text);
  const quoted = value === undefined ? text : quoteUnsafeIntegers(text);
  return quoted === text ? value : JSON.parse(quoted);
}

const itemsInOnePiece = 500;

/** The UTF-8 of a value's JSON. Long lists near its top are written in pieces, so that the page goes on meanwhile. */
export async function encodeJson(value: Json): Promise<Uint8Array> {
  const encoder = new TextEncoder();
  const pieces: Uint8Array[] = [];
  let text = '';
  function* write(part: Json, depth: number): Generator<void, void> {
    if (Array.isArray(part) && part.length > itemsInOnePiece) {
      for (let from = 0; from < part.length; from += itemsInOnePiece) {
        const items = JSON.stringify(part.slice(from, from + itemsInOnePiece)).slice(1, -1);
        pieces.push(encoder.encode(text + (from ? ',' : '[') + items));
        text = '';
        yield;
      }
      text = ']';
    } else if (typeof part === 'object' && part && depth) {
      const isList = Array.isArray(part);
      text += isList ? '[' : '{';
      for (const [index, [key, field]] of Object.entries(part).entries()) {
        text += (index ? ',' : '') + (isList ? '' : `${JSON.stringify(key)}:`);
        yield* write(field, depth - 1);
      }
      text += isList ? ']' : '}';
    } else text += JSON.stringify(part);
  }
  await inSlices(write(value, 4));
  pieces.push(encoder.encode(text));
  const bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const piece of pieces) {
    bytes.set(piece, offset);
    offset += piece.length;
  }
  return bytes;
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

/** `canonicalText`, with each ISO date as the moment that it names, however it is spelt. */
export function textWithMoments(value: Json): string {
  const isoDate = /"(\d{4}-\d\d-\d\d(?:[T ][\d:.Z+-]{5,30})?)"/g;
  return canonicalText(value).replace(isoDate, (text, date) => `@${Date.parse(date) || text}`);
}

export function mapValues(object: JsonObject, change: (value: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

/** Whether arrays and objects nest more than `depth` deep. Stops looking at that depth. */
export function nestsDeeperThan(value: Json, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => nestsDeeperThan(item, depth - 1));
}

/** The keys of a JSON Pointer, such as `/orders/0` or `#/$defs/order`. */
export function keysOfPointer(pointer: string): string[] {
  const keys = pointer.split('/').slice(1);
  return keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}
