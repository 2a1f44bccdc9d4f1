import {
  isObject,
  isUnsafeInteger,
  type Json,
  type JsonObject,
  losesDigits,
  mapValues,
  nestsDeeperThan,
  parseExactJson,
} from '../json.js';
import { alternativesOf } from './alternatives.js';
import { type DefaultKind, defaultOf } from './defaults.js';
import { alternativesAt, fieldOf, fitting, saysNothing, typeOf, typesAmong } from './schema-parts.js';

export const maxArgumentDepth = 64;

/**
 * Makes the changes to a model's arguments that have one right answer: fills in defaults, and reads a
 * value that came as a string where no string is allowed. The result is what gets validated, approved and run.
 * A default that varies, such as a new id, is filled in only with `all`, and the result must then be stored.
 */
export function prepareArguments(args: Json, schema: Json | undefined, kind: DefaultKind = 'constant'): Json {
  /** `filling` has the schemas whose defaults `value` is inside, since a recursive one would never end. */
  function prepare(given: Json, alternatives: JsonObject[], filling: Json[]): Json {
    if (saysNothing(alternatives)) return given;
    const value = typeof given === 'string' ? readText(given, typesAmong(alternatives)) : given;
    if (typeof value !== 'object' || !value) return value;
    const fits = fitting(alternatives, value);
    const prepareAt = (item: Json, key: string | number, inside = filling): Json =>
      prepare(item, alternativesAt(fits, key), inside);
    if (Array.isArray(value)) return value.map((item, index) => prepareAt(item, index));

    const [first, ...others] = fits.filter((plain) => Object.keys(value).every((key) => fieldOf(plain, key)));
    const defaults = Object.entries(first?.properties ?? {}).flatMap(([key, property]) => {
      const isOwed = !Object.hasOwn(value, key) && !filling.includes(property);
      const agrees = (other: JsonObject): boolean => fieldOf(other, key) === property;
      const filled = isOwed && others.every(agrees) ? defaultOf(property, kind) : undefined;
      // A default of null is a common way to write "none" on a property that may not be null.
      return filled == null ? [] : [[key, prepareAt(filled, key, [...filling, property])]];
    });
    return { ...mapValues(value, (item, key) => prepareAt(item, key)), ...Object.fromEntries(defaults) };
  }
  return isObject(schema) ? prepare(args, alternativesOf(schema), []) : args;
}

function readText(text: string, types: string[] | undefined): Json {
  if (!types || types.includes('string')) return text;
  if (isUnsafeInteger(text)) return types.includes('number') && !losesDigits(text) ? Number(text) : text;
  const parsed = parseExactJson(text);
  if (parsed == null || !types.includes(typeOf(parsed))) return text;
  if (typeof parsed === 'object') return nestsDeeperThan(parsed, maxArgumentDepth) ? text : parsed;
  // "1.50" and "1e3" would each lose something.
  return String(parsed) === text ? parsed : text;
}
