import { isObject, type Json } from '../../base/json.js';
import { partOf, typesOf } from '../../tools/schema-parts.js';
import { definitionOf, type Scopes } from './script/checking/scopes.js';
import type { Site } from './script/contract.js';
import { dottedName, isFunction, keyOf, type Node } from './script/syntax-tree.js';

type CallExpression = Extract<Node, { type: 'CallExpression' }>;

const maxDepth = 200;

/** What is certain of a value that comes from a tool's result. */
export interface Shape {
  schema: Json;
  /** By index, for the list that `Promise.all([a, b])` gives. */
  parts?: (Shape | undefined)[];
}

const keepsItems = /^(filter|slice|sort|toSorted|reverse|toReversed)$/;
const givesItem = /^(find|findLast|at|pop|shift)$/;
const visitsItems = /^(map|flatMap|filter|forEach|some|every|find(Last)?(Index)?)$/;
const addsItems = /^(push|unshift|splice|fill)$/;

const shapeFor = (schema: Json | undefined): Shape | undefined => (isObject(schema) ? { schema } : undefined);
const listOf = (item: Shape | undefined): Shape => ({
  schema: { type: 'array', items: item?.schema ?? true },
});

/** The one type that a value has when it is not null. */
export function onlyType(shape: Shape | undefined): string | undefined {
  const types = new Set(typesOf(shape?.schema)?.filter((type) => type !== 'null'));
  return types.size === 1 ? [...types][0] : undefined;
}

function methodOf({ callee }: CallExpression): [receiver?: Node, method?: string] {
  return callee.type === 'MemberExpression' ? [callee.object, keyOf(callee)] : [];
}

/** What a script may do to results, which their schemas then no longer describe. */
function changesOf({ nodes, parents, bindings, assigned }: Scopes) {
  const changes = { keys: new Set<string>(), anyKey: false, items: false };
  const isLiteral = (node: Node | undefined): boolean =>
    node?.type === 'ObjectExpression' ||
    (node?.type === 'ArrayExpression' && node.elements.every((item) => item?.type !== 'SpreadElement'));
  /** A literal, a name for one, or the accumulator that starts as one. */
  function isScriptsOwn(node: Node): boolean {
    const binding = bindings.get(node);
    if (!binding || binding.isReassigned) return isLiteral(node);
    const { declaration, id } = binding;
    const call = parents.get(declaration);
    if (!isFunction(declaration) || call?.type !== 'CallExpression') return isLiteral(definitionOf(binding));
    return methodOf(call)[1] === 'reduce' && declaration.params[0] === id && isLiteral(call.arguments[1]);
  }

  for (const node of nodes) {
    if (node.type === 'MemberExpression' && assigned.has(node) && !isScriptsOwn(node.object)) {
      const key = keyOf(node);
      if (key === undefined || /^\d+$/.test(key)) changes.anyKey = true;
      else changes.keys.add(key);
    }
    if (node.type !== 'CallExpression') continue;
    const [receiver, method = ''] = methodOf(node);
    const [first] = node.arguments;
    if (dottedName(node.callee) === 'Object.assign' && first && !isScriptsOwn(first)) changes.anyKey = true;
    if (receiver && addsItems.test(method) && !isScriptsOwn(receiver)) changes.items = true;
  }
  return changes;
}

export interface ResultShapes {
  /** Of an expression, or of the value that a pattern takes apart. */
  of(node: Node): Shape | undefined;
  isAssignedKey(key: string): boolean;
}

/** Follows tools' results through a script. Wherever it cannot be sure, there is no shape. */
export function followResults(
  scopes: Scopes,
  sites: Site[],
  outputSchemaOf: (site: Site) => Json | undefined,
): ResultShapes {
  const { parents, bindings } = scopes;
  const changes = changesOf(scopes);
  const shapes = new Map<Node, Shape | undefined>();
  let depth = 0;

  function itemOf(list: Shape | undefined): Shape | undefined {
    return onlyType(list) === 'array' && !changes.items ? shapeFor(partOf(list?.schema, 0)) : undefined;
  }

  function fieldOf(whole: Shape | undefined, key: string | undefined): Shape | undefined {
    if (!whole || (key !== undefined && changes.keys.has(key))) return undefined;
    if (whole.parts) return whole.parts[Number(key)];
    return key === undefined || /^\d+$/.test(key) ? itemOf(whole) : shapeFor(partOf(whole.schema, key));
  }

  /** The value that a declaration or a call gives to a pattern. */
  function received(pattern: Node): Shape | undefined {
    const parent = parents.get(pattern) as Node;
    const outer = parents.get(parent) as Node;
    if (parent.type === 'Property') return fieldOf(of(outer), keyOf(parent));
    if (parent.type === 'ArrayPattern')
      return fieldOf(of(parent), String(parent.elements.indexOf(pattern as never)));
    if (parent.type === 'VariableDeclarator') {
      const loop = parents.get(outer);
      if (loop?.type === 'ForOfStatement' && loop.left === outer) return itemOf(of(loop.right));
      return parent.init ? of(parent.init) : undefined;
    }
    if (!isFunction(parent) || outer.type !== 'CallExpression' || outer.arguments[0] !== parent)
      return undefined;
    const [receiver, method = ''] = methodOf(outer);
    const index = parent.params.indexOf(pattern as never);
    if (!receiver || index < 0) return undefined;
    if (method === 'then') return index === 0 ? of(receiver) : undefined;
    const isItem =
      (index === 0 && visitsItems.test(method)) ||
      (index === 1 && method === 'reduce') ||
      (index < 2 && /^(sort|toSorted)$/.test(method));
    return isItem ? itemOf(of(receiver)) : undefined;
  }

  function returned(call: CallExpression): Shape | undefined {
    const callee = call.callee as Node;
    const [first] = call.arguments;
    if (callee.type === 'Site') return shapeFor(outputSchemaOf(sites[callee.site] as Site));
    if (dottedName(callee) === 'Promise.all' && first) {
      if (first.type !== 'ArrayExpression') return of(first);
      if (first.elements.some((item) => item?.type === 'SpreadElement')) return undefined;
      return { ...listOf(undefined), parts: first.elements.map((item) => (item ? of(item) : undefined)) };
    }
    const [receiver, method = ''] = methodOf(call);
    const list = receiver && of(receiver);
    if (onlyType(list) !== 'array') return undefined;
    if (keepsItems.test(method)) return listOf(itemOf(list));
    if (givesItem.test(method)) return itemOf(list);
    return method === 'map' ? listOf(isFunction(first) ? of(first.body) : undefined) : undefined;
  }

  /** A script that asks what kind of value it has is ready for more than one. */
  function isTested(use: Node): boolean {
    const parent = parents.get(use);
    if (parent?.type === 'CallExpression')
      return /^(Array\.isArray|Object\.hasOwn)$/.test(dottedName(parent.callee) ?? '');
    return !!parent && 'operator' in parent && /^(typeof|in|instanceof)$/.test(parent.operator);
  }

  function work(node: Node): Shape | undefined {
    switch (node.type) {
      case 'Identifier': {
        const binding = bindings.get(node);
        if (!binding || binding.isReassigned) return undefined;
        if (binding.id !== node) return of(binding.id);
        return binding.references.some(isTested) ? undefined : received(node);
      }
      case 'ObjectPattern':
      case 'ArrayPattern':
        return received(node);
      case 'AwaitExpression':
        return of(node.argument);
      case 'ChainExpression':
        return of(node.expression);
      case 'MemberExpression':
        return testedPaths.has(dottedName(node)) ? undefined : fieldOf(of(node.object), keyOf(node));
      case 'CallExpression':
        return returned(node);
      case 'ArrayExpression': {
        const [only, ...others] = node.elements;
        const item = only?.type === 'SpreadElement' && !others.length ? itemOf(of(only.argument)) : undefined;
        return item && listOf(item);
      }
      default:
        return undefined;
    }
  }

  const testedPaths = new Set(scopes.nodes.filter(isTested).map(dottedName));
  testedPaths.delete(undefined);

  function of(node: Node): Shape | undefined {
    if (!shapes.has(node) && depth < maxDepth && !changes.anyKey) {
      shapes.set(node, undefined);
      depth++;
      shapes.set(node, work(node));
      depth--;
    }
    return shapes.get(node);
  }

  return { of, isAssignedKey: (key) => changes.keys.has(key) };
}
