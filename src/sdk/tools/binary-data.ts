import { isObject, type Json, mapValues } from '../base/json.js';

// Base64 costs a model many tokens and tells it nothing. It gets a note, while the journal and scripts keep the data.

const run = String.raw`(?<![\w+/\\-])(?:(?:[\w+/-]{60}(?:[\w+/-]{4}){0,4}\r?\n){2,}[\w+/-]*|[\w+/\\-]{64,})=*`;
/** A web address comes first, so that the signature in one is left alone. */
const candidates = RegExp(
  String.raw`https?://[\w%.~:/?#@&=+-]+|\bdata:([\w.+-]{1,40}/[\w.+-]{1,100})?(?:;[\w=-]{1,40}){0,4},(?:${run}|[^\s"<>)]{200,})|${run}`,
  'g',
);
/** How PNG, JPEG, GIF, WebP or WAV, PDF, ZIP and SVG files start. */
const startOfFile = /^(iVBORw0K|\/9j\/|R0lGOD|UklGR|JVBERi0|UEsDB|PHN2Zy)/;
/** Other base64 that is shorter may be a token or a cursor, which the model has to pass on. */
const shortestBare = 1000;
const longestAddress = 8000;

/** A quick test of a value's JSON, which spares most values a copy. */
export const mayHoldBinary = (json: string): boolean => /data:|(?<![\w+/\\-])[\w+/\\-]{64}/.test(json);

const notePattern = /\[[^\s[\]]{1,150}, \d+ kB, not shown/;
export const holdsDataNote = (value: Json): boolean => notePattern.test(JSON.stringify(value));

/** The same value, with a note in place of each data URL and long run of base64. `advice` ends each note. */
export function withoutBinary(value: Json, advice = ''): Json {
  if (Array.isArray(value)) return value.map((item) => withoutBinary(item, advice));
  if (isObject(value)) return mapValues(value, (item) => withoutBinary(item, advice));
  if (typeof value !== 'string' || value.length < 64) return value;
  return value.replace(candidates, (found, type = 'base64') => {
    // Digits in hexadecimal, a long word and a rule of dashes are all made of the same characters.
    const isBare =
      found.length >= shortestBare && /[A-Z]/.test(found) && (/[^\da-f\s]/i.test(found) || !/\d/.test(found));
    const isBinary =
      /^data:/.test(found) ||
      startOfFile.test(found) ||
      (isBare && !(/^https?:/.test(found) && found.length < longestAddress));
    return isBinary ? `[${type}, ${Math.ceil(found.length * 0.00075)} kB, not shown${advice}]` : found;
  });
}

export function toDataUrl(bytes: Uint8Array, type = ''): string {
  let binary = '';
  for (let from = 0; from < bytes.length; from += 8192)
    binary += String.fromCharCode(...bytes.subarray(from, from + 8192));
  return `data:${type || 'application/octet-stream'};base64,${btoa(binary)}`;
}
