import type * as Acorn from 'acorn';

/** Replaces `refund`, `tools.refund` or `tools['refund']`. `site` is an index into `Script.sites`. */
export type CallSiteNode = Acorn.Node & { type: 'CallSite'; site: number };
export type Node = Acorn.AnyNode | CallSiteNode;
export type MaybeNode = Node | null | undefined;
type Target = Acorn.Identifier | Acorn.MemberExpression;
export type FunctionNode =
  Acorn.FunctionDeclaration | Acorn.FunctionExpression | Acorn.ArrowFunctionExpression;

const isNode = (value: unknown): value is Node => typeof (value as Node | null)?.type === 'string';

export const isFunction = (node: MaybeNode): node is FunctionNode =>
  node?.type === 'FunctionDeclaration' ||
  node?.type === 'FunctionExpression' ||
  node?.type === 'ArrowFunctionExpression';

export const lineOf = (node: Node): number => node.loc?.start.line ?? 1;

/** A node's children, in the order of the source. */
export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (const value of Object.values(node)) {
    if (isNode(value)) children.push(value);
    else if (Array.isArray(value)) for (const item of value) if (item) children.push(item);
  }
  // Acorn lists a template's texts after all of its expressions, and a case's body before its test.
  return children.sort((a, b) => a.start - b.start);
}

/** The key of `a.b`, `a['b']`, `a[0]` or `{ b: … }`, unless it is computed at run time. */
export function keyOf(
  node: Acorn.MemberExpression | Pick<Acorn.Property, 'type' | 'key' | 'computed'>,
): string | undefined {
  const key = node.type === 'MemberExpression' ? node.property : node.key;
  if (key.type === 'Literal') return String(key.value);
  return key.type === 'Identifier' && !node.computed ? key.name : undefined;
}

/** `a.b.c` as text, for a chain of plain names. */
export function dottedName(node: Node): string | undefined {
  if (node.type === 'Identifier') return node.name;
  if (node.type !== 'MemberExpression') return undefined;
  const [owner, key] = [dottedName(node.object), keyOf(node)];
  return owner && key ? `${owner}.${key}` : undefined;
}

/** The `b` of a call `a.b(…)`. Empty for any other node. */
export const methodNameOf = (node: Node): string =>
  (node.type === 'CallExpression' && node.callee.type === 'MemberExpression' && keyOf(node.callee)) || '';

/** A node and all below it, parents first. */
export function descendants(node: Node, entersFunctions = true, found: Node[] = []): Node[] {
  found.push(node);
  for (const child of childrenOf(node))
    if (entersFunctions || !isFunction(child)) descendants(child, entersFunctions, found);
  return found;
}

/** The same, without the functions inside it. */
export const ownNodes = (node: Node): Node[] => descendants(node, false);

/** What a pattern assigns to. */
export function targetsOf(pattern: MaybeNode): Target[] {
  switch (pattern?.type) {
    case 'Identifier':
    case 'MemberExpression':
      return [pattern];
    case 'ObjectPattern':
      return pattern.properties.flatMap((part) => targetsOf(part.type === 'Property' ? part.value : part));
    case 'ArrayPattern':
      return pattern.elements.flatMap(targetsOf);
    case 'AssignmentPattern':
      return targetsOf(pattern.left);
    case 'RestElement':
      return targetsOf(pattern.argument);
    case 'ChainExpression':
      return targetsOf(pattern.expression);
    default:
      return [];
  }
}

/** The names and fields that this one node assigns or deletes, not counting declarations. */
export function assignedBy(node: Node): Target[] {
  switch (node.type) {
    case 'AssignmentExpression':
    case 'ForOfStatement':
    case 'ForInStatement':
      return targetsOf(node.left);
    case 'UpdateExpression':
      return targetsOf(node.argument);
    case 'UnaryExpression':
      return node.operator === 'delete' ? targetsOf(node.argument) : [];
    default:
      return [];
  }
}

/** A new node, at the position of one that was written. */
export function nodeAt<Made extends Node>(place: Node, fields: Omit<Made, 'start' | 'end'>): Made {
  return { start: place.start, end: place.end, loc: place.loc, ...fields } as unknown as Made;
}

/** Turns a node into another where it stands, so that its parent need not change. */
export function replaceNode(node: Node, fields: object): void {
  const replacement = nodeAt(node, fields as Node);
  for (const key of Object.keys(node)) Reflect.deleteProperty(node, key);
  Object.assign(node, replacement);
}
