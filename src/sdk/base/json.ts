import { canonicalText, type Json, parseJson } from './json-values.js';
import { inSlices } from './waiting.js';

// The part that the entry needs is a file of its own, so that a bundler can leave the rest for the engine's chunk.
export * from './json-values.js';

/** Whether text spells an integer past 2^53, where a number no longer holds every digit. */
export function isUnsafeInteger(text: string): boolean {
  return /^-?\d{16,}(\.0+)?$/.test(text) && !Number.isSafeInteger(Number(text));
}

/** The same, except for a large round number, which survives being parsed and written out. */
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

/** The UTF-8 of a value's JSON. Long lists near its top are written in pieces, so that the page stays responsive. */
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

/** `canonicalText`, with each ISO date as its timestamp, so that two spellings of one moment are equal. */
export function textWithMoments(value: Json): string {
  const isoDate = /"(\d{4}-\d\d-\d\d(?:[T ][\d:.Z+-]{5,30})?)"/g;
  return canonicalText(value).replace(isoDate, (text, date) => `@${Date.parse(date) || text}`);
}

/** Whether arrays and objects nest more than `depth` deep. Stops looking at that depth. */
export function nestsDeeperThan(value: Json, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => nestsDeeperThan(item, depth - 1));
}
