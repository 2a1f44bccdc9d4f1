import { isObject } from '../json.js';
import { type Expectation, isName, isNames } from '../tools/check-declarations.js';

type Fields = Record<string, Expectation>;

const oneOf = (...options: string[]): Expectation => [
  (value) => options.includes(value as string),
  `one of ${options.join(', ')}`,
];
const names: Expectation = [
  (value) => isName(value) || (isNames(value) && value.length > 0),
  'a string or a list of strings, and not empty',
];
const list: Expectation = [Array.isArray, 'a list'];
const number: Expectation = [Number.isFinite, 'a number'];
const object: Expectation = [isObject, 'an object'];

const verdictFields: Fields = {
  action: oneOf('allow', 'warn', 'ask', 'deny'),
  message: [(value) => typeof value === 'string', 'a string'],
  by: oneOf('visitor', 'outside'),
};
const ruleFields: Fields = {
  ...verdictFields,
  tool: names,
  tag: names,
  role: names,
  unlessRole: names,
  args: object,
  calls: object,
};
const conditionFields: Fields = {
  equals: [() => true, ''],
  oneOf: list,
  noneOf: list,
  above: number,
  below: number,
};

/** The first problem in a list of rules. A misspelt rule must not silently match everything, or nothing. */
export function checkRules(rules: unknown): string | undefined {
  if (rules === undefined) return undefined;
  if (!Array.isArray(rules)) return 'rules must be a list';
  for (const [index, rule] of rules.entries()) {
    if (typeof rule === 'function') continue;
    const at = `rules[${index}]`;
    let problem = checkVerdict(rule, at, ruleFields);
    if (problem) return problem;
    if (rule.calls) problem = checkCondition(rule.calls, `${at}.calls`);
    for (const [path, condition] of Object.entries(rule.args ?? {})) {
      problem ??= checkCondition(condition, `${at}.args.${path}`);
    }
    if (problem) return problem;
  }
  return undefined;
}

export function checkVerdict(verdict: unknown, at: string, fields = verdictFields): string | undefined {
  // With no action it has the same problem as with a wrong one.
  return checkFields(isObject(verdict) ? { ...verdict, action: verdict.action ?? '' } : verdict, at, fields);
}

function checkCondition(condition: unknown, at: string): string | undefined {
  const isEmpty = isObject(condition) && Object.values(condition).every((value) => value === undefined);
  return checkFields(isEmpty ? undefined : condition, at, conditionFields);
}

function checkFields(value: unknown, at: string, fields: Fields): string | undefined {
  const known = Object.keys(fields);
  if (!isObject(value)) return `${at} must be an object with some of ${known.join(', ')}`;
  for (const [key, item] of Object.entries(value)) {
    if (!known.includes(key)) return `${at}.${key} is not one of ${known.join(', ')}`;
    const [holds, what] = fields[key] as Expectation;
    if (item !== undefined && !holds(item)) return `${at}.${key} must be ${what}`;
  }
  return undefined;
}
