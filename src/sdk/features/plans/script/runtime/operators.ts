import { losesDigits } from '../../../../base/json.js';
import { dateText } from './locale.js';
import { inspect, retryable } from './pause.js';
import {
  checkCharacters,
  checkDataDepth,
  Fatal,
  setUndoably,
  spend,
  spendCharacters,
  spendOnReading,
  state,
} from './state.js';
import {
  BuiltIn,
  BuiltInObject,
  Callable,
  classOf,
  describeValue,
  isNullish,
  isPrimitive,
  type Primitive,
  ScriptError,
  ScriptObject,
  typeError,
} from './values.js';

// Conversions and binary operators. All of them may `inspect` a placeholder, so call them inside `retryable`.

export const taintedWord = /undefined|NaN|Invalid Date|\[object \w+\]/;

/** Records text that a mistake made, such as "Dear undefined", so that it is refused in a call's arguments. */
export function taint(text: string): string {
  spend(20);
  const piece = state.taintedTexts.size < 1000 ? text.trim() : (taintedWord.exec(text)?.[0] ?? text);
  if (!state.taintedTexts.has(piece)) setUndoably(state.taintedTexts, piece, state.line);
  return text;
}

function makesTaintedText(value: unknown): boolean {
  if (isPrimitive(value)) return value === undefined || Number.isNaN(value);
  if (value instanceof Date) return Number.isNaN(value.getTime());
  if (value instanceof ScriptObject) return !(value instanceof ScriptError);
  return value instanceof Map || value instanceof Set;
}

function toRawText(value: unknown, depth: number): string {
  if (isPrimitive(value)) {
    if (typeof value === 'number') spend(Number.isInteger(value) ? 10 : 25);
    return String(value);
  }
  checkDataDepth(depth);
  if (Array.isArray(value)) return join(value, ',', depth + 1);
  if (value instanceof Date) return dateText(value);
  if (value instanceof ScriptError) return join([value.name, value.message].filter(inspect), ': ', depth + 1);
  if (value instanceof BuiltInObject && value.text) return value.text();
  if (value instanceof Callable) return 'function';
  return `[object ${classOf(value) ?? 'Object'}]`;
}

export function toText(stored: unknown, depth = 0): string {
  spendOnReading(stored);
  if (typeof stored === 'string') return stored;
  const value = inspect(stored);
  const text = toRawText(value, depth);
  return makesTaintedText(value) ? taint(text) : text;
}

export function join(list: readonly unknown[], separator: string, depth = 0): string {
  spend(60 + list.length * 12);
  let length = 0;
  const texts = Array.from(list, (item) => {
    const text = toText(inspect(item) ?? '', depth);
    length += text.length + separator.length;
    checkCharacters(length);
    return text;
  });
  spendCharacters(length);
  return texts.join(separator);
}

/** A Date gives its time. Whatever takes text converts a Date first. */
export function toPrimitive(stored: unknown): Primitive {
  const value = inspect(stored);
  spendOnReading(value);
  if (isPrimitive(value)) return value;
  return value instanceof Date ? value.getTime() : toRawText(value, 0);
}

export function toNumber(value: unknown): number {
  if (typeof value === 'number') return value;
  const primitive = toPrimitive(value);
  if (typeof primitive === 'string' && primitive.length > 15) refuseRounding(primitive.trim());
  return toNearestNumber(primitive);
}

export const optionalNumber = (value: unknown) =>
  inspect(value) === undefined ? undefined : toNumber(value);

/** `toNumber` for code that can pause. */
export const numberFrom = (value: unknown): unknown => retryable(() => toNumber(value));

/** `toNumber` without the check for lost digits, for tests such as `isNaN`. */
export function toNearestNumber(value: unknown): number {
  const primitive = toPrimitive(value);
  if (typeof primitive === 'string') spend(5 + (primitive.length >> 2));
  return Number(primitive);
}

/** Throws if a number cannot hold these digits, since a rounded id would name another thing. */
export function refuseRounding(digits: string): void {
  if (!losesDigits(digits)) return;
  throw new Fatal(
    'inexact_number',
    `${digits.slice(0, 40)} has more digits than a number can hold. Keep it as text. To sort, use a.localeCompare(b, 'en', { numeric: true }).`,
  );
}

export function concatenate(left: unknown, right: unknown): string {
  const start = toRawText(left, 0);
  const end = toRawText(right, 0);
  checkCharacters(start.length + end.length);
  spend(8);
  if (start.length + end.length >= 256) state.lastText = '';
  if (makesTaintedText(left) || makesTaintedText(right)) {
    spendOnReading(start);
    spendOnReading(end);
    taint(start.slice(-24) + end.slice(0, 24));
  }
  return start + end;
}

function impossible(left: unknown, right: unknown): Fatal {
  let advice = 'Compare one of its fields, or the length of a list.';
  if (left instanceof Date || right instanceof Date)
    advice = 'Compare two times, as in new Date(a).getTime() and new Date(b).getTime(), or two ISO texts.';
  else if (isPrimitive(left) && isPrimitive(right))
    advice = 'The text is not a number: convert it first, with parseFloat(text) or new Date(text).getTime().';
  const fault = `This compares ${describeValue(left)} with ${describeValue(right)}, which can never be true.`;
  return new Fatal('impossible_comparison', `${fault} ${advice}`);
}

function areEqual(left: unknown, right: unknown, isLoose: boolean): boolean {
  spendOnReading(left);
  if (left === right) return true;
  if (isNullish(left) || isNullish(right)) return isLoose && (left ?? null) === (right ?? null);
  if (!isPrimitive(left) && !isPrimitive(right)) {
    if (left instanceof Date && right instanceof Date) throw impossible(left, right);
    return false;
  }
  const loosely = (value: unknown) => (value instanceof Date ? dateText(value) : toPrimitive(value));
  // biome-ignore lint/suspicious/noDoubleEquals: this is the script's own ==
  if (isLoose && loosely(left) == loosely(right)) return true;
  if (isPrimitive(left) && isPrimitive(right)) return false;
  throw impossible(left, right);
}

type Numeric = (left: number, right: number) => unknown;

/** Each operator, for two numbers. */
export const numeric: Record<string, Numeric | undefined> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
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
  if (isWords(a, b) || isWords(b, a)) throw impossible(left, right);
  return compare(a as number, b as number);
}

function isInstance(value: unknown, type: unknown): boolean {
  if (!(type instanceof Callable))
    throw typeError('The right side of instanceof must be a type, such as Error.');
  if (!(type instanceof BuiltIn)) return false;
  if (type.name === 'Object') return !isPrimitive(value);
  if (value instanceof ScriptError) return type.name === 'Error' || type.name === value.name;
  return type.name === classOf(value);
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
  if (/^[<>]=?$/.test(name)) return (a, b) => order(compute, a, b);
  return (a, b) => compute(toNumber(a), toNumber(b));
}
