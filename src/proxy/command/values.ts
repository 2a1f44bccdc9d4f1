import { readFileSync } from 'node:fs';
import { decodeText } from '../../shared/decode-text.js';

/** A reason not to start, fit to print: it never holds a secret. 2 is for a wrong setting, 1 for the rest. */
export class CommandError extends Error {
  constructor(
    message: string,
    readonly exitCode: 1 | 2 = 2,
  ) {
    super(message);
  }
}

/** Turns a setting's text into its value. `name` is what its user calls the setting. */
export type Read = (text: string, name: string) => unknown;

export const number = (text: string) => (/^\d+(\.\d+)?$/.test(text.trim()) ? Number(text) : Number.NaN);

export const limit: Read = (text, name) => {
  if (!/^(\d+|none)$/.test(text)) throw new CommandError(`${name} must be a whole number, or "none".`);
  return text === 'none' ? Infinity : Number(text);
};

/** `true` leaves the choice to the config file or the default. No other yes or no may become a file's name. */
export const database: Read = (text, name) => {
  if (!/^(true|false|yes|no|on|off|0|1)$/i.test(text)) return text;
  if (text === 'true') return undefined;
  throw new CommandError(
    `${name} must be a path, a postgres:// URL or "true". Leave it out to keep no sessions.`,
  );
};

export const list = (text: string): string[] =>
  text
    .split(',')
    .map((entry) => entry.trim())
    .filter(Boolean);

/** Reads `[alias=]name` entries. */
export function aliases(text: string, name: string): Record<string, string> {
  const found = new Map<string, string>();
  for (const entry of list(text)) {
    const split = entry.indexOf('=');
    const alias = split > 0 ? entry.slice(0, split) : 'default';
    if (found.has(alias)) throw new CommandError(`${name} gives "${alias}" twice.`);
    found.set(alias, entry.slice(split + 1));
  }
  return Object.fromEntries(found);
}

export const prices: Read = (text, name) =>
  Object.fromEntries(
    Object.entries(aliases(text, name)).map(([model, price]) => {
      const amounts = price.split('/').map(number);
      if (amounts.length < 2 || amounts.length > 4 || amounts.some(Number.isNaN)) {
        throw new CommandError(
          `${name} must give model=input/output, then any prices of cached input and of cache writes, such as my-model=0.4/1.6/0.1.`,
        );
      }
      const kinds = ['input', 'output', 'cachedInput', 'cacheWrite'];
      return [model, Object.fromEntries(amounts.map((amount, at) => [kinds[at], amount]))];
    }),
  );

/** The path is not repeated: a secret is easily given in its place. */
export function file(path: string, name: string): string {
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new CommandError(`${name} names a file that cannot be read (${Object(error).code}).`);
  }
  const { text, legacyEncoding } = decodeText(bytes) ?? {};
  if (text === undefined) throw new CommandError(`${name} names a file that is not text. Save it as UTF-8.`);
  if (legacyEncoding)
    process.emitWarning(
      `${name} names a file that was read as ${legacyEncoding}. To be sure, save it as UTF-8.`,
    );
  return text.trim();
}

/** The parser's own message quotes the text around the fault, which may be a secret. */
export function json(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(Object(error).message)?.[1];
    const line = position ? ` See line ${text.slice(0, Number(position)).split('\n').length}.` : '';
    throw new CommandError(
      `${name} is not valid JSON.${line || ' It may have no comments, and its texts need double quotes.'}`,
    );
  }
}
