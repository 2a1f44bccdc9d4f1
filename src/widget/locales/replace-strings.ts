import { ignore } from '../ignore.js';
import type { AllStrings } from './all-english.js';
import type { ShellStrings } from './shell-english.js';

type Replacements<Words> = Words extends string | ((...values: never[]) => unknown)
  ? Words | string
  : { [Key in keyof Words]?: Replacements<Words[Key]> };

/** Any of the element's strings, at any depth. Text may stand for a function, and `errors` takes codes of your own. */
export type CustomStrings = Replacements<AllStrings> & { errors?: Record<string, string | undefined> };

type Table = Record<string, unknown>;

const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Lays the owner's strings over a language. One that does not fit is reported and left out. */
export function replaceStrings<Words extends ShellStrings>(base: Words, custom?: CustomStrings): Words {
  // English loads in stages, and a key cannot be called unknown until the last of them.
  const refuse: typeof ignore = 'callNotes' in base ? ignore : (_reason, fallback) => fallback;
  return replace(base, custom, 'strings', refuse) as Words;
}

function replace(base: unknown, custom: unknown, path: string, refuse: typeof ignore): unknown {
  if (custom === undefined || custom === null) return base;
  if (typeof base === 'function') {
    // Plain text suits a string that has no use for its values, and is all that JSON can hold.
    if (typeof custom === 'string') return () => custom;
    if (typeof custom !== 'function') return refuse(`${path} must be a function or text`, base);
    return (...values: unknown[]) => {
      try {
        const words = custom(...values);
        if (typeof words === 'string') return words;
        return ignore(`${path} must return text`, base(...values));
      } catch (error) {
        return ignore(`${path} threw ${error}`, base(...values));
      }
    };
  }
  if (!isTable(base)) return typeof custom === 'string' ? custom : refuse(`${path} must be text`, base);
  if (!isTable(custom)) return refuse(`${path} must be an object`, base);
  const takesNewCodes = path === 'strings.errors';
  const replaced = Object.entries(custom).flatMap(([key, value]) => {
    const isKnown = Object.hasOwn(base, key);
    if (!isKnown && !takesNewCodes) return refuse(`${path}.${key} is not one of the element's strings`, []);
    const words = replace(isKnown ? base[key] : undefined, value, `${path}.${key}`, refuse);
    return words === undefined ? [] : [[key, words]];
  });
  return { ...base, ...Object.fromEntries(replaced) };
}
