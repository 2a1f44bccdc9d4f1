import { callable, checkValues, type Expectation, type Fields, isNames } from '../../base/expectations.js';
import { isObject } from '../../base/json.js';
import type { Tool } from '../../tools/definition.js';

const names: Expectation = [isNames, 'a list of strings'];
const paths: Expectation = [
  (value) => isObject(value) && isNames(Object.values(value)),
  'an object of argument paths, such as { user: "userId" }',
];

/** A field that a check reads must be here, since `declaresChecks` decides whether the checks are loaded. */
const declarations: Fields = {
  tags: names,
  allowedRoles: names,
  needsSource: names,
  runsBefore: names,
  followedBy: names,
  uses: paths,
  deletes: paths,
  rateLimit: [
    (value) =>
      isObject(value) &&
      Number.isInteger(value.calls) &&
      [value.calls, value.perMs].every((number) => typeof number === 'number' && number > 0),
    'two positive numbers, such as { calls: 5, perMs: 60000 }',
  ],
  health: callable,
};

export function declaresChecks(tool: Tool): boolean {
  return Object.keys(declarations).some((key) => tool[key as keyof Tool] !== undefined);
}

/** The problem with what a tool declares for the checks, if there is one. */
export function validateDeclarations(tool: Partial<Tool>): string | undefined {
  const problem = checkValues(tool, declarations);
  if (problem) return problem;
  const circular = (['runsBefore', 'followedBy'] as const).find((key) =>
    tool[key]?.includes(tool.name ?? ''),
  );
  return circular && `${circular} must name other tools, not this one`;
}
