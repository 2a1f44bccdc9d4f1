import * as is from '../../base/expectations.js';
import { checkFields, type Expectation, type Fields, isName, isNames } from '../../base/expectations.js';
import { isObject } from '../../base/json.js';
import type { Rule } from './rule.js';

const names: Expectation = [
  (value) => isName(value) || (isNames(value) && value.length > 0),
  'a string or a list of strings, and not empty',
];
const number: Expectation = [Number.isFinite, 'a number'];
const object: Expectation = [isObject, 'an object'];

const verdictFields: Fields = {
  action: is.oneOf('allow', 'warn', 'ask', 'deny'),
  message: is.text,
  by: is.oneOf('visitor', 'outside'),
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
  equals: is.anything,
  oneOf: is.list,
  noneOf: is.list,
  above: number,
  below: number,
};

/** The first problem in a list of rules. A misspelt rule must not silently match everything, or nothing. */
export function validateRules(rules: readonly Rule[]): string | undefined {
  for (const [index, rule] of rules.entries()) {
    if (typeof rule === 'function') continue;
    const at = `rules[${index}]`;
    let problem = checkVerdict(rule, at, ruleFields);
    if (problem) return problem;
    if (rule.calls) problem = checkCondition(rule.calls, `${at}.calls`);
    for (const [path, condition] of Object.entries(rule.args ?? {}))
      problem ??= checkCondition(condition, `${at}.args.${path}`);
    if (problem) return problem;
  }
  return undefined;
}

export function checkVerdict(verdict: unknown, at: string, fields = verdictFields): string | undefined {
  // A missing action gets the same message as a wrong one.
  return checkFields(isObject(verdict) ? { ...verdict, action: verdict.action ?? '' } : verdict, fields, at);
}

function checkCondition(condition: unknown, at: string): string | undefined {
  const isEmpty = isObject(condition) && Object.values(condition).every((value) => value === undefined);
  return checkFields(isEmpty ? undefined : condition, conditionFields, at);
}
