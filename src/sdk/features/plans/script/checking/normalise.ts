import type { Identifier, Program, Statement, VariableDeclaration, VariableDeclarator } from 'acorn';
import { globalNames } from '../global-names.js';
import { dottedName, isFunction, keyOf, type Node, nodeAt, replaceNode } from '../syntax-tree.js';
import { analyseScopes, helperOf, type Scopes } from './scopes.js';

// Rewrites the boilerplate that models add, such as `export default` or an uncalled `main`, into plain statements.
// None of it depends on which tools there are, so a stored script is always read in the same way.

/** Models also write `tools.refund(…)` or `functions.refund(…)` for `refund(…)`. */
export const toolNamespaces = ['tools', 'functions'];

const returning = (value: Node): Statement =>
  nodeAt(value, { type: 'ReturnStatement', argument: value } as Statement);
const calling = (callee: Node): Node =>
  nodeAt(callee, { type: 'CallExpression', callee, arguments: [], optional: false } as unknown as Node);

/** Turns a lone function with no parameters into `return fn()`, since it can only be meant to run. */
function runFunction(value: Node): Statement[] | undefined {
  if (!isFunction(value) || value.params.length) return undefined;
  if (value.type === 'FunctionDeclaration') replaceNode(value, { ...value, type: 'FunctionExpression' });
  return [returning(calling(value))];
}

function withoutModuleSyntax(statement: Node, isLast: boolean): Node[] {
  switch (statement.type) {
    case 'ExportNamedDeclaration':
      if (statement.source) return [statement];
      return statement.declaration ? [statement.declaration] : [];
    case 'ExportDefaultDeclaration': {
      const value = statement.declaration;
      if (value.type === 'FunctionDeclaration' && value.id) return [value];
      if (!isLast) return [statement];
      return isFunction(value) ? (runFunction(value) ?? [statement]) : [returning(value)];
    }
    case 'IfStatement': {
      const { test } = statement;
      const isEntryTest = test.type === 'BinaryExpression' && dottedName(test.left) === 'require.main';
      return [isEntryTest && test.operator.startsWith('==') ? statement.consequent : statement];
    }
    case 'ExpressionStatement': {
      const { expression } = statement;
      if (statement.directive === 'use strict') return [];
      if (expression.type !== 'AssignmentExpression' || dottedName(expression.left) !== 'module.exports') {
        return (isLast && runFunction(expression)) || [statement];
      }
      if (!isFunction(expression.right)) return isLast ? [returning(expression.right)] : [statement];
      return (isLast && runFunction(expression.right)) || [statement];
    }
    default:
      return [statement];
  }
}

/** Drops `export default main` and `module.exports = { main }`, which name functions and give no result. */
function dropExportedFunctions(program: Program, written: Set<Node>, scopes: Scopes): void {
  const last = program.body.at(-1);
  const value = last?.type === 'ReturnStatement' && !written.has(last) && last.argument;
  if (!value) return;
  const parts =
    value.type === 'ObjectExpression'
      ? value.properties.map((part) => ('value' in part ? part.value : part))
      : [value];
  if (parts.every((part) => helperOf(scopes.bindings.get(part)))) program.body.pop();
}

/** Drops `const { refund } = tools`, after which `refund` is the tool anyway. */
function dropToolImports({ free, parents }: Scopes): void {
  for (const namespace of free.filter(({ name }) => toolNamespaces.includes(name))) {
    const declarator = parents.get(namespace);
    if (declarator?.type !== 'VariableDeclarator' || declarator.id.type !== 'ObjectPattern') continue;
    const keepsNames = declarator.id.properties.every(
      (part) =>
        part.type === 'Property' && part.value.type === 'Identifier' && part.value.name === keyOf(part),
    );
    const declaration = parents.get(declarator) as VariableDeclaration;
    if (keepsNames)
      declaration.declarations = declaration.declarations.filter((other) => other !== declarator);
  }
}

/** An undeclared `lastMonth.from` can only mean `calendar.lastMonth.from`. */
function qualifyPeriods({ free, parents, bindings, assigned }: Scopes): void {
  const ownNames = new Set([...bindings.values()].map(({ id }) => id.name));
  for (const id of free) if (assigned.has(id)) ownNames.add(id.name);
  for (const id of free) {
    const isPeriodEnd = /^(thisMonth|lastMonth|thisQuarter|thisYear)\.(from|to)$/.test(
      dottedName(parents.get(id) as Node) ?? '',
    );
    if (!isPeriodEnd || ownNames.has(id.name) || ownNames.has('calendar')) continue;
    const [object, property] = [{ ...id, name: 'calendar' }, { ...id }];
    replaceNode(id, { type: 'MemberExpression', object, property, computed: false, optional: false });
  }
}

/** `total = 0` and `for (order of orders)` declare their names, as they do outside strict mode. */
function declareAssignedNames(program: Program, scopes: Scopes): void {
  const ids = new Map<string, Identifier>();
  for (const id of scopes.free) {
    const parent = scopes.parents.get(id) as Node;
    const readsFirst = 'operator' in parent && parent.operator !== '=';
    if (scopes.assigned.has(id) && !readsFirst && !globalNames.has(id.name)) ids.set(id.name, { ...id });
  }
  for (const id of ids.values()) {
    const declarations = [nodeAt<VariableDeclarator>(id, { type: 'VariableDeclarator', id, init: null })];
    program.body.unshift(
      nodeAt<VariableDeclaration>(id, { type: 'VariableDeclaration', kind: 'let', declarations }),
    );
  }
}

/** The functions that nothing calls, in a script that has nothing but declarations. */
export function uncalledFunctions(program: Program, { bindings }: Scopes): Identifier[] {
  if (!program.body.every(({ type }) => type.endsWith('Declaration'))) return [];
  const declared = program.body.flatMap((statement): Node[] => {
    if (statement.type === 'VariableDeclaration') return statement.declarations.map(({ id }) => id);
    return statement.type === 'FunctionDeclaration' ? [statement.id] : [];
  });
  return declared.filter((id): id is Identifier => {
    const binding = bindings.get(id);
    return !!helperOf(binding) && !binding?.references.length;
  });
}

export function normaliseScript(program: Program): void {
  const statements = program.body.filter(({ type }) => type !== 'EmptyStatement');
  program.body = statements.flatMap((statement, index) =>
    withoutModuleSyntax(statement, index === statements.length - 1),
  ) as Statement[];
  dropExportedFunctions(program, new Set(statements), analyseScopes(program));

  const scopes = analyseScopes(program);
  const [main, ...others] = uncalledFunctions(program, scopes);
  if (main && !others.length && !helperOf(scopes.bindings.get(main))?.params.length) {
    program.body.push(returning(calling({ ...main })));
  }
  dropToolImports(scopes);
  qualifyPeriods(scopes);
  declareAssignedNames(program, scopes);
}
