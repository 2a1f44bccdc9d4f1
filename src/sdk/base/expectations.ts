import { isObject } from './json.js';

// One way to check what a site owner writes: options, tools, workflow steps, sub-agents and rules.

/** What a field must be: a test, and the words for the error message. */
export type Expectation = [holds: (value: unknown) => boolean, what: string];
/** An object's fields. One that is an object itself has a table of its own. */
export type Fields = { [key: string]: Expectation | Fields };

export const isName = (value: unknown): value is string => typeof value === 'string' && value !== '';
export const isNames = (value: unknown): value is string[] => Array.isArray(value) && value.every(isName);

export const hasFunctions = (value: unknown, ...names: string[]): boolean =>
  names.every((name) => typeof Object(value)[name] === 'function');

const ofType = (type: string): Expectation => [(value) => typeof value === type, `a ${type}`];

export const anything: Expectation = [() => true, ''];
export const text = ofType('string');
export const flag = ofType('boolean');
export const callable = ofType('function');
export const list: Expectation = [Array.isArray, 'a list'];
export const positive: Expectation = [(value) => typeof value === 'number' && value > 0, 'a positive number'];

export const oneOf = (...options: string[]): Expectation => [
  (value) => options.includes(value as string),
  `one of ${options.join(', ')}`,
];

export const count: Expectation = [
  (value) => Number.isInteger(value) && Number(value) > 0,
  'a positive whole number',
];

/** The choice of a model, which an agent, its roles and its sub-agents make in the same way. */
export const modelFields = {
  model: [(value) => isName(value) || hasFunctions(value, 'stream'), 'an alias or a model object'],
  temperature: [(value) => typeof value === 'number' && value >= 0, 'a number from 0'],
  maxOutputTokens: count,
} satisfies Record<string, Expectation>;

/** The first problem among the fields that the table lists. Any may be left out, and others are ignored. */
export function checkValues(object: object, fields: Fields, prefix = ''): string | undefined {
  for (const [key, expected] of Object.entries(fields)) {
    const value = Reflect.get(object, key);
    if (value === undefined) continue;
    const problem = Array.isArray(expected)
      ? !expected[0](value) && `${prefix}${key} must be ${expected[1]}`
      : checkFields(value, expected, prefix + key);
    if (problem) return problem;
  }
  return undefined;
}

/** The same for an object, named `at`, that may have no other field: a misspelt one would silently do nothing. */
export function checkFields(value: unknown, fields: Fields, at = ''): string | undefined {
  const known = Object.keys(fields).join(', ');
  if (!isObject(value)) return `${at} must be an object with some of ${known}`;
  const prefix = at && `${at}.`;
  const unknown = Object.keys(value).find((key) => !Object.hasOwn(fields, key));
  return unknown ? `${prefix}${unknown} is not one of ${known}` : checkValues(value, fields, prefix);
}
