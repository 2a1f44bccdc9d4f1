import type { Identifier, Program, Statement, VariableDeclaration, VariableDeclarator } from 'acorn';
import { globalNames } from '../built-ins/globals.js';
import { dottedName, isFunction, keyOf, type Node, nodeAt, replaceNode } from '../syntax-tree.js';
import { analyseScopes, type Binding, helperOf, isCallee, type Scopes } from './scopes.js';

// Rewrites the boilerplate that models add, such as `export default` or an uncalled `main`, into plain statements.
// Only `markCallSites`, which runs last, depends on which tools there are, so a stored script always reads the same.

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
  const exporting = (value: Node): Node[] =>
    (isLast && (isFunction(value) ? runFunction(value) : [returning(value)])) || [statement];
  switch (statement.type) {
    case 'ExportNamedDeclaration':
      if (statement.source) return [statement];
      return statement.declaration ? [statement.declaration] : [];
    case 'ExportDefaultDeclaration': {
      const value = statement.declaration;
      return value.type === 'FunctionDeclaration' && value.id ? [value] : exporting(value);
    }
    case 'IfStatement': {
      const { test } = statement;
      const isEntryTest = test.type === 'BinaryExpression' && dottedName(test.left) === 'require.main';
      return [isEntryTest && test.operator.startsWith('==') ? statement.consequent : statement];
    }
    case 'ExpressionStatement': {
      const { expression } = statement;
      if (statement.directive === 'use strict') return [];
      if (expression.type === 'AssignmentExpression' && dottedName(expression.left) === 'module.exports')
        return exporting(expression.right);
      return (isLast && runFunction(expression)) || [statement];
    }
    default:
      return [statement];
  }
}

/** Drops `export default main` and `module.exports = { main }`, which name functions and give no result. */
function dropExportedFunctions({ program, bindings }: Scopes, written: Set<Node>): void {
  const last = program.body.at(-1);
  const value = last?.type === 'ReturnStatement' && !written.has(last) && last.argument;
  if (!value) return;
  const parts =
    value.type === 'ObjectExpression'
      ? value.properties.map((part) => ('value' in part ? part.value : part))
      : [value];
  if (parts.every((part) => helperOf(bindings.get(part)))) program.body.pop();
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
    const written = dottedName(parents.get(id) as Node) ?? '';
    const isPeriodEnd = /^(thisMonth|lastMonth|thisQuarter|thisYear)\.(from|to)$/.test(written);
    if (!isPeriodEnd || ownNames.has(id.name) || ownNames.has('calendar')) continue;
    const [object, property] = [{ ...id, name: 'calendar' }, { ...id }];
    replaceNode(id, { type: 'MemberExpression', object, property, computed: false, optional: false });
  }
}

/** `total = 0` and `for (order of orders)` declare their names, as they do outside strict mode. */
function declareAssignedNames({ program, free, parents, assigned }: Scopes): void {
  const ids = new Map<string, Identifier>();
  for (const id of free) {
    const parent = parents.get(id) as Node;
    const readsFirst = 'operator' in parent && parent.operator !== '=';
    if (assigned.has(id) && !readsFirst && !globalNames.has(id.name)) ids.set(id.name, { ...id });
  }
  for (const id of ids.values()) {
    const declarations = [nodeAt<VariableDeclarator>(id, { type: 'VariableDeclarator', id, init: null })];
    program.body.unshift(
      nodeAt<VariableDeclaration>(id, { type: 'VariableDeclaration', kind: 'let', declarations }),
    );
  }
}

/** The functions that nothing calls, in a script that has nothing but declarations. */
export function uncalledFunctions({ program, bindings }: Scopes): Identifier[] {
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
  dropExportedFunctions(analyseScopes(program), new Set(statements));

  const scopes = analyseScopes(program);
  const [main, ...others] = uncalledFunctions(scopes);
  if (main && !others.length && !helperOf(scopes.bindings.get(main))?.params.length) {
    program.body.push(returning(calling({ ...main })));
  }
  dropToolImports(scopes);
  qualifyPeriods(scopes);
  declareAssignedNames(scopes);
}

/** Finds a tool by its real name, or by that name with `_` for what an identifier cannot hold. */
export function toolFinder(names: readonly string[]): (written: string) => string | undefined {
  const bySpelling = new Map<string, string | undefined>();
  for (const name of new Set(names)) {
    const spelling = name.replace(/[^\w$]/g, '_');
    bySpelling.set(spelling, bySpelling.has(spelling) ? undefined : name);
  }
  for (const name of names) bySpelling.set(name, name);
  return (written) => {
    const [first = '', ...rest] = written.split('.');
    return (
      bySpelling.get(written) ?? (toolNamespaces.includes(first) ? bySpelling.get(rest.join('.')) : undefined)
    );
  };
}

/** In `const orders = await orders({})` the call cannot mean the variable, which has no value yet. */
function callsItself(binding: Binding, scopes: Scopes): boolean {
  if (helperOf(binding)) return false;
  const givesItsValue = (node: Node): boolean =>
    node === binding.declaration ||
    (node.type === 'AssignmentExpression' && scopes.bindings.get(node.left) === binding);
  return binding.references.some((reference) => {
    let node: Node | undefined = isCallee(reference, scopes) ? reference : undefined;
    while (node && binding.kind !== 'parameter') {
      if (givesItsValue(node)) return true;
      const parent = scopes.parents.get(node);
      // A callback runs at once, but a function that is stored may call itself later.
      node = isFunction(node) && parent?.type !== 'CallExpression' ? undefined : parent;
    }
    return false;
  });
}

/** Replaces each mention of a tool with a `CallSiteNode`. Gives the tools' real names by node, in source order. */
export function markCallSites(scopes: Scopes, names: readonly string[]): Map<Node, string> {
  const findTool = toolFinder(names);
  const found: [Node, string][] = [];

  /** Records the longest of `a`, `a.b` and `a.b.c` that names a tool. Gives false if none does. */
  function mark(id: Identifier): boolean {
    const chain: Node[] = [id];
    let outer = scopes.parents.get(id);
    while (outer?.type === 'MemberExpression' && outer.object === chain[0] && dottedName(outer)) {
      chain.unshift(outer);
      outer = scopes.parents.get(outer);
    }
    // A tool has no fields, so `calendar.today` is the built-in even beside a tool named `calendar`.
    if (chain.length > 1 && globalNames.has(id.name)) chain.pop();
    for (const node of chain) {
      const name = findTool(dottedName(node) as string);
      if (!name || scopes.assigned.has(node)) continue;
      found.push([node, name]);
      return true;
    }
    return false;
  }

  scopes.free = scopes.free.filter((id) => !mark(id));
  for (const binding of new Set(scopes.bindings.values())) {
    if (!findTool(binding.id.name) || !callsItself(binding, scopes)) continue;
    binding.references = binding.references.filter(
      (id) => !(isCallee(id, scopes) && mark(id) && scopes.bindings.delete(id)),
    );
  }
  for (const [node] of found) replaceNode(node, { type: 'CallSite', site: -1 });
  return new Map(found.sort(([a], [b]) => a.start - b.start));
}
