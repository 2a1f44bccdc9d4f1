import { invalid } from '../proxy/guards/request-fields.js';
import { ProxyError } from '../proxy/proxy-error.js';
import { inSlices } from '../sdk/base/waiting.js';
import type { Limits } from './options.js';
import { recordTooLarge } from './refusals.js';
import { addToChunks, type Chunk } from './store/chunks.js';

/** Room for everything in a request but its records. */
export const envelopeBytes = 64 * 1024;

/**
 * Reads an append's body, with its `records` as chunks of their own text. They are checked and never parsed:
 * `JSON.parse` would hold up every user for many seconds, and take over a gigabyte, for a session of tiny objects.
 */
export async function parseAppend(text: string, limits: Limits): Promise<unknown> {
  const chunks: Chunk[] = [];
  const list = await inSlices(
    findRecords(text, (record) => {
      const bytes = Buffer.byteLength(record);
      if (bytes > limits.recordBytes) throw recordTooLarge(limits);
      addToChunks(chunks, record, bytes);
    }),
  );
  if (!list) throw invalid('`records` must be a list.', 'records');
  const envelope = `${text.slice(0, list.start)}[]${text.slice(list.end)}`;
  if (envelope.length > envelopeBytes)
    throw invalid(`Apart from \`records\`, a request may have at most ${envelopeBytes} characters.`);
  return { ...JSON.parse(envelope), records: chunks };
}

const space = /[ \t\n\r]*/y;
const literal = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
/** Bounded, or a string with millions of escapes would overflow the matcher's stack. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in a string.
const stringPart = /(?:[^"\\\u0000-\u001f]+|\\["\\/bfnrt]|\\u[\da-fA-F]{4}){1,1000}/y;

const notJson = () => new ProxyError(400, 'invalid_json', 'The request body is not valid JSON.');

/** Checks that `text` is JSON, passes on each item of its `records`, and gives where that list is. Yields to pause. */
function* findRecords(text: string, onRecord: (json: string) => void) {
  let at = 0;
  const skip = (pattern: RegExp): void => {
    pattern.lastIndex = at;
    if (!pattern.test(text)) throw notJson();
    at = pattern.lastIndex;
  };
  const peek = (): string | undefined => {
    if (text.charCodeAt(at) <= 32) skip(space);
    return text[at];
  };
  const take = (expected: string | undefined): void => {
    if (peek() !== expected) throw notJson();
    at++;
  };
  const skipString = (): void => {
    take('"');
    while (text[at] !== '"') skip(stringPart);
    at++;
  };

  /** The closing bracket of each list and object that is open. */
  const open: string[] = [];
  let list: { start: number; end?: number } | undefined;
  let recordStart = 0;
  let pausedAt = 0;
  let isAfterValue = false;
  do {
    if (at - pausedAt > 16_384) {
      pausedAt = at;
      yield;
    }
    const isInRecords = list && !list.end;
    if (!isAfterValue) {
      if (open.at(-1) === '}') {
        const keyStart = at;
        skipString();
        const isRecords = !list && open.length === 1 && JSON.parse(text.slice(keyStart, at)) === 'records';
        take(':');
        if (isRecords && peek() === '[') list = { start: at };
      }
      const first = peek();
      if (open.length === 2) recordStart = at;
      isAfterValue = true;
      if (first === '[' || first === '{') {
        open.push(first === '[' ? ']' : '}');
        at++;
        isAfterValue = peek() === open.at(-1);
        if (!isAfterValue) continue;
        take(open.pop());
      } else if (first === '"') skipString();
      else skip(literal);
    } else if (peek() === ',') {
      at++;
      isAfterValue = false;
      continue;
    } else take(open.pop());

    // A value has just ended.
    if (isInRecords && open.length === 2) onRecord(text.slice(recordStart, at));
    if (list && open.length === 1) list.end ??= at;
  } while (open.length);
  if (peek() !== undefined) throw notJson();
  return list;
}
