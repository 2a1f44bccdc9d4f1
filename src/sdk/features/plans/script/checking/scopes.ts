import type { Identifier, Program } from 'acorn';
import {
  assignedBy,
  childrenOf,
  type FunctionNode,
  isFunction,
  type MaybeNode,
  type Node,
  targetsOf,
} from '../syntax-tree.js';

export interface Binding {
  id: Identifier;
  kind: string;
  /** Its declarator, function or catch clause. */
  declaration: Node;
  references: Identifier[];
  isReassigned: boolean;
}

/** What each name in a script refers to, and each node's parent. */
export interface Scopes {
  program: Program;
  /** Every node, parents first. */
  nodes: Node[];
  parents: Map<Node, Node>;
  /** By identifier, whether that declares the name or uses it. */
  bindings: Map<Node, Binding>;
  /** Uses of names that the script does not declare. */
  free: Identifier[];
  /** The names and fields that are assigned or deleted. */
  assigned: Set<Node>;
}

interface Scope {
  names: Map<string, Binding>;
  outer?: Scope;
  holdsVars: boolean;
}

const newScope = (outer?: Scope, holdsVars = false): Scope => ({ names: new Map(), outer, holdsVars });
const opensScope = /^(BlockStatement|For\w*Statement|SwitchStatement|CatchClause)$/;

/** Keys and labels are identifiers too, but name no variable. */
function isVariable(node: Identifier, parent: Node): boolean {
  if ('label' in parent || parent.type === 'MetaProperty') return false;
  if (parent.type === 'MemberExpression') return parent.computed || parent.property !== node;
  return !('computed' in parent) || parent.computed || parent.key !== node;
}

export function analyseScopes(program: Program): Scopes {
  const nodes: Node[] = [];
  const parents = new Map<Node, Node>();
  const bindings = new Map<Node, Binding>();
  const free: Identifier[] = [];
  const assigned = new Set<Node>();
  const uses: [Identifier, Scope][] = [];

  function declare(pattern: MaybeNode, kind: string, declaration: Node, scope: Scope): void {
    while (kind === 'var' && !scope.holdsVars && scope.outer) scope = scope.outer;
    for (const id of targetsOf(pattern) as Identifier[]) {
      const earlier = scope.names.get(id.name);
      if (earlier) earlier.isReassigned = true;
      const binding = earlier ?? { id, kind, declaration, references: [], isReassigned: false };
      scope.names.set(id.name, binding);
      bindings.set(id, binding);
    }
  }

  function visit(node: Node, parent: Node, outer: Scope): void {
    nodes.push(node);
    if (node !== parent) parents.set(node, parent);
    for (const target of assignedBy(node)) assigned.add(target);
    let scope = outer;
    if (isFunction(node)) {
      const named = node.type === 'FunctionDeclaration' ? outer : newScope(outer);
      declare(node.id, 'function', node, named);
      scope = newScope(named, true);
      for (const parameter of node.params) declare(parameter, 'parameter', node, scope);
    } else if (opensScope.test(node.type)) {
      scope = newScope(outer);
      if (node.type === 'CatchClause') declare(node.param, 'parameter', node, scope);
    } else if (node.type === 'VariableDeclaration') {
      for (const declarator of node.declarations) declare(declarator.id, node.kind, declarator, scope);
    } else if (node.type === 'ClassDeclaration') {
      declare(node.id, 'let', node, scope);
    } else if (node.type === 'Identifier' && !bindings.has(node) && isVariable(node, parent)) {
      uses.push([node, scope]);
    }
    if (node.type !== 'ImportDeclaration') for (const child of childrenOf(node)) visit(child, node, scope);
  }
  visit(program, program, newScope(undefined, true));

  for (const [id, innermost] of uses) {
    let scope: Scope | undefined = innermost;
    while (scope && !scope.names.has(id.name)) scope = scope.outer;
    const binding = scope?.names.get(id.name);
    if (!binding) {
      free.push(id);
      continue;
    }
    binding.references.push(id);
    binding.isReassigned ||= assigned.has(id);
    bindings.set(id, binding);
  }
  return { program, nodes, parents, bindings, free, assigned };
}

/** The expression or function that a name stands for throughout, if there is one. */
export function definitionOf(binding: Binding | undefined): Node | undefined {
  if (!binding || binding.isReassigned) return undefined;
  const { declaration, id, kind } = binding;
  if (kind === 'function') return declaration;
  return (
    (declaration.type === 'VariableDeclarator' && declaration.id === id && declaration.init) || undefined
  );
}

/** The script's own function that a name stands for throughout, if there is one. */
export function helperOf(binding: Binding | undefined): FunctionNode | undefined {
  const definition = definitionOf(binding);
  return isFunction(definition) ? definition : undefined;
}

export function isCallee(node: Node, { parents }: Scopes): boolean {
  const parent = parents.get(node);
  return parent?.type === 'CallExpression' && parent.callee === node;
}
