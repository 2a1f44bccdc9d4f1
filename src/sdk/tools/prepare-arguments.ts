import { isUnsafeInteger, losesDigits, nestsDeeperThan, parseExactJson } from '../base/json.js';
import { isObject, isSameJson, type Json, type JsonObject, mapValues } from '../base/json-values.js';
import { defaultMakers } from './compile-schema.js';
import { alternativesOf } from './normalise-schema.js';
import { listIn, pick, typeOf } from './schema-keywords.js';
import { alternativesAt, fieldOf, fitting, saysNothing, typesAmong } from './schema-parts.js';

export const maxArgumentDepth = 64;

type DefaultKind = 'none' | 'constant' | 'all';

/**
 * Makes the changes to a model's arguments that have one right answer: leaves out a blank that an optional argument
 * cannot take, fills in defaults, and reads a value that came as a string where no string is allowed. The result is
 * what gets validated, approved and run. A default that varies, such as a new id, is filled in only with `all`, and
 * the result must then be stored. `onBlank` gets the path of each blank that is left out, and the fields that remain.
 */
export function prepareArguments(
  args: Json,
  schema: Json | undefined,
  kind: DefaultKind = 'constant',
  onBlank?: (path: string[], left: JsonObject) => void,
): Json {
  /** `filling` has the schemas whose defaults `value` is inside, since a recursive one would never end. */
  function prepare(given: Json, alternatives: JsonObject[], path: string[], filling: Json[]): Json {
    if (saysNothing(alternatives)) return given;
    const value =
      typeof given === 'string' ? readText(given, typesAmong(alternatives.map(withImpliedType))) : given;
    if (typeof value !== 'object' || !value) return value;
    const fits = fitting(alternatives, value);
    const prepareAt = (item: Json, key: string | number, inside = filling): Json =>
      prepare(item, alternativesAt(fits, key), [...path, String(key)], inside);
    if (Array.isArray(value)) return value.map((item, index) => prepareAt(item, index));

    const blanks = Object.keys(value).filter((key) => isRefusedBlank(value[key] as Json, key, fits));
    const kept = blanks.length ? pick(value, (key) => !blanks.includes(key)) : value;
    if (!filling.length) for (const key of blanks) onBlank?.([...path, key], kept);
    const [first, ...others] = fitting(fits, kept).filter((plain) =>
      Object.keys(kept).every((key) => fieldOf(plain, key)),
    );
    const defaults = Object.entries(first?.properties ?? {}).flatMap(([key, property]) => {
      const isOwed = !Object.hasOwn(kept, key) && !filling.includes(property);
      const agrees = (other: JsonObject): boolean => isSameJson(fieldOf(other, key), property);
      const filled = isOwed && others.every(agrees) ? defaultOf(property, kind) : undefined;
      return filled == null ? [] : [[key, prepareAt(filled, key, [...filling, property])]];
    });
    return { ...mapValues(kept, (item, key) => prepareAt(item, key)), ...Object.fromEntries(defaults) };
  }
  return isObject(schema) ? prepare(args, alternativesOf(schema), [], []) : args;
}

/** A schema's default, if it is of that kind. */
function defaultOf(schema: Json, kind: DefaultKind): Json | undefined {
  if (kind === 'none' || !isObject(schema)) return undefined;
  const make = defaultMakers.get(schema);
  if (make || 'default' in schema) return make && kind === 'all' ? make() : schema.default;
  const inherited = listIn(schema.allOf).map((part) => defaultOf(part, kind));
  return inherited.find((value) => value !== undefined);
}

/** Many models fill in every argument, and write null or "" in those that they mean to leave out. */
function isRefusedBlank(value: Json, key: string, fits: JsonObject[]): boolean {
  if (value !== null && value !== '') return false;
  const listing = fits.filter(({ properties }) => Object.hasOwn(Object(properties), key));
  if (listing.every(({ required }) => listIn(required).includes(key))) return false;
  if (value === null) return alternativesAt(listing, key).every(({ type }) => type && type !== 'null');
  return !alternativesAt(listing, key).some(takesEmptyText);
}

function takesEmptyText(plain: JsonObject): boolean {
  const { type, enum: values = [''], minLength, pattern = '', format } = plain;
  // In place of a figure or a flag, it may as well be meant as 0 or false.
  if (type !== 'string') return !type || /^(integer|number|boolean)$/.test(String(type));
  if (minLength || /^(date|time|email|uuid|ur[il]$)/.test(String(format))) return false;
  return listIn(values).includes('') && RegExp(String(pattern), 'u').test('');
}

/** OpenAPI files often leave out the type of an object or a list. */
const withImpliedType = (plain: JsonObject): JsonObject =>
  plain.type || !(plain.properties || plain.items) ? plain : { type: plain.properties ? 'object' : 'array' };

function readText(text: string, types: string[] | undefined): Json {
  if (!types || types.includes('string')) return text;
  if (isUnsafeInteger(text)) return types.includes('number') && !losesDigits(text) ? Number(text) : text;
  const parsed = parseExactJson(text);
  if (parsed == null || !types.includes(typeOf(parsed))) return text;
  if (typeof parsed === 'object') return nestsDeeperThan(parsed, maxArgumentDepth) ? text : parsed;
  // "1.50" and "1e3" would each lose something.
  return String(parsed) === text ? parsed : text;
}
