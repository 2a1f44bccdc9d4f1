import { losesDigits } from '../../../../base/json.js';
import { dateText } from './locale.js';
import { attempt, look } from './pause.js';
import {
  bounds,
  checkCharacters,
  Fatal,
  limit,
  pass,
  put,
  spend,
  spendCharacters,
  spendOnReading,
} from './state.js';
import { BuiltIn, Callable, describeValue, Fields, Instance, ScriptError, typeError } from './values.js';

// Conversions and binary operators. All of them may `look` at a placeholder.

type Primitive = string | number | boolean | null | undefined;

export const isPrimitive = (value: unknown): value is Primitive =>
  typeof value !== 'object' || value === null;

export const spoiledWord = /undefined|NaN|Invalid Date|\[object \w+\]/;

/** Notes that a mistake made this text, so that it is refused in a call's arguments. */
export function spoil(text: string): string {
  spend(20);
  const piece = pass.spoiledTexts.size < 1000 ? text.trim() : (spoiledWord.exec(text)?.[0] ?? text);
  if (!pass.spoiledTexts.has(piece)) put(pass.spoiledTexts, piece, pass.line);
  return text;
}

function makesSpoiledText(value: unknown): boolean {
  if (isPrimitive(value)) return value === undefined || Number.isNaN(value);
  if (value instanceof Date) return Number.isNaN(value.getTime());
  return (
    (value instanceof Fields && !(value instanceof ScriptError)) ||
    value instanceof Map ||
    value instanceof Set
  );
}

export function checkDataDepth(depth: number): void {
  if (depth > bounds.dataDepth)
    throw limit(
      `A value contains itself, or is nested more than ${bounds.dataDepth} deep. Use ids to link rows.`,
    );
}

function plainText(value: unknown, depth: number): string {
  if (isPrimitive(value)) {
    if (typeof value === 'number') spend(Number.isInteger(value) ? 10 : 25);
    return String(value);
  }
  checkDataDepth(depth);
  if (Array.isArray(value)) return join(value, ',', depth + 1);
  if (value instanceof Date) return dateText(value);
  if (value instanceof ScriptError) return join([value.name, value.message].filter(look), ': ', depth + 1);
  if (value instanceof Instance) return value.text();
  if (value instanceof Callable) return 'function';
  return `[object ${value instanceof Map ? 'Map' : value instanceof Set ? 'Set' : 'Object'}]`;
}

export function toText(stored: unknown, depth = 0): string {
  if (typeof stored === 'string') {
    spendOnReading(stored);
    return stored;
  }
  const value = look(stored);
  const text = plainText(value, depth);
  return makesSpoiledText(value) ? spoil(text) : text;
}

export function join(list: readonly unknown[], separator: string, depth = 0): string {
  spend(60 + list.length * 12);
  let length = 0;
  const texts = Array.from(list, (item) => {
    const text = toText(look(item) ?? '', depth);
    length += text.length + separator.length;
    checkCharacters(length);
    return text;
  });
  spendCharacters(length);
  return texts.join(separator);
}

/** A Date gives its time. Whatever takes text converts a Date first. */
export function toPrimitive(stored: unknown): Primitive {
  const value = look(stored);
  if (typeof value === 'string') spendOnReading(value);
  if (isPrimitive(value)) return value;
  return value instanceof Date ? value.getTime() : plainText(value, 0);
}

export function toNumber(value: unknown): number {
  if (typeof value === 'number') return value;
  const primitive = toPrimitive(value);
  if (typeof primitive === 'string' && primitive.length > 15) refuseRounding(primitive.trim());
  return toNearestNumber(primitive);
}

/** `toNumber` for code that can pause. */
export const numberFrom = (value: unknown): unknown => attempt(() => toNumber(value));

/** For a test that no rounding can change. */
export function toNearestNumber(value: unknown): number {
  const primitive = toPrimitive(value);
  if (typeof primitive === 'string') spend(5 + (primitive.length >> 2));
  return Number(primitive);
}

/** A rounded id would match its neighbours, or name another thing. */
export function refuseRounding(digits: string): void {
  if (!losesDigits(digits)) return;
  throw new Fatal(
    'inexact_number',
    `${digits.slice(0, 40)} has more digits than a number can hold. Keep it as text. To sort, use a.localeCompare(b, 'en', { numeric: true }).`,
  );
}

export function concatenate(left: unknown, right: unknown): string {
  const start = plainText(left, 0);
  const end = plainText(right, 0);
  checkCharacters(start.length + end.length);
  spend(8);
  if (start.length + end.length >= 256) pass.lastText = '';
  if (makesSpoiledText(left) || makesSpoiledText(right)) {
    spendOnReading(start);
    spendOnReading(end);
    spoil(start.slice(-24) + end.slice(0, 24));
  }
  return start + end;
}

const impossible = (left: unknown, right: unknown, advice: string): Fatal =>
  new Fatal(
    'impossible_comparison',
    `This compares ${describeValue(left)} with ${describeValue(right)}, which can never be true. ${advice}`,
  );

const dateAdvice =
  'Compare two times, as in new Date(a).getTime() and new Date(b).getTime(), or two ISO texts.';
const fieldAdvice = 'Compare one of its fields, or the length of a list.';

function areEqual(left: unknown, right: unknown, isLoose: boolean): boolean {
  if (typeof left === 'string') spendOnReading(left);
  if (left === right) return true;
  if (left === null || left === undefined || right === null || right === undefined)
    return isLoose && (left ?? null) === (right ?? null);
  if (!isPrimitive(left) && !isPrimitive(right)) {
    if (left instanceof Date && right instanceof Date) throw impossible(left, right, dateAdvice);
    return false;
  }
  const loosely = (value: unknown) => (value instanceof Date ? dateText(value) : toPrimitive(value));
  // biome-ignore lint/suspicious/noDoubleEquals: this is the script's own ==
  if (isLoose && loosely(left) == loosely(right)) return true;
  if (isPrimitive(left) && isPrimitive(right)) return false;
  throw impossible(left, right, left instanceof Date || right instanceof Date ? dateAdvice : fieldAdvice);
}

type Numeric = (left: number, right: number) => unknown;

const orderings: Record<string, Numeric> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

/** Each operator, for two numbers. */
export const numeric: Record<string, Numeric | undefined> = {
  ...orderings,
  '===': (a, b) => a === b,
  '!==': (a, b) => a !== b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '>>>': (a, b) => a >>> b,
};

function order(compare: Numeric, left: unknown, right: unknown): unknown {
  const a = toPrimitive(left);
  const b = toPrimitive(right);
  const isWords = (text: unknown, number: unknown) =>
    typeof text === 'string' && typeof number === 'number' && Number.isNaN(toNearestNumber(text));
  if (!isWords(a, b) && !isWords(b, a)) return compare(a as number, b as number);
  if (left instanceof Date || right instanceof Date) throw impossible(left, right, dateAdvice);
  const advice =
    'The text is not a number: convert it first, with parseFloat(text) or new Date(text).getTime().';
  throw impossible(left, right, isPrimitive(left) && isPrimitive(right) ? advice : fieldAdvice);
}

function isInstance(value: unknown, type: unknown): boolean {
  if (!(type instanceof Callable))
    throw typeError('The right side of instanceof must be a type, such as Error.');
  if (!(type instanceof BuiltIn)) return false;
  if (type.name === 'Object') return !isPrimitive(value);
  if (value instanceof ScriptError) return type.name === 'Error' || type.name === value.name;
  if (value instanceof Instance) return type.name === value.kind;
  return [Array, Date, Map, Set].some((native) => native.name === type.name && value instanceof native);
}

/** Any binary operator but `in`, for any real values. */
export function operator(name: string): (left: unknown, right: unknown) => unknown {
  const compute = numeric[name] as Numeric;
  const isNumeric = (value: unknown) => isPrimitive(value) && typeof value !== 'string';
  if (name === 'instanceof') return isInstance;
  if (name === '+')
    return (a, b) => (isNumeric(a) && isNumeric(b) ? Number(a) + Number(b) : concatenate(a, b));
  if (name === '==' || name === '===') return (a, b) => areEqual(a, b, name === '==');
  if (name === '!=' || name === '!==') return (a, b) => !areEqual(a, b, name === '!=');
  if (name in orderings) return (a, b) => order(compute, a, b);
  return (a, b) => compute(toNumber(a), toNumber(b));
}
