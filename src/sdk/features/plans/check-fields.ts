import type { CallExpression, Property } from 'acorn';
import { isObject, type Json } from '../../base/json.js';
import { partOf, typesOf } from '../../tools/schema-parts.js';
import { shapeOfSchema } from '../../tools/shape.js';
import { arrayMethods } from './script/built-ins/arrays.js';
import { methodNames } from './script/built-ins/members.js';
import { firstProblems } from './script/checking/find-problems.js';
import { analyseScopes, definitionOf, isCallee, type Scopes } from './script/checking/scopes.js';
import type { CallSite, Problem, Script } from './script/contract.js';
import { childrenOf, dottedName, isFunction, keyOf, lineOf, type Node } from './script/syntax-tree.js';

const maxShapeLength = 1000;
const maxDepth = 200;

type SchemaOf = (site: CallSite) => Json | undefined;

const isCompound = (type: string): boolean => type === 'array' || type === 'object';
const isChoice = (node: Node | undefined): boolean =>
  node?.type === 'ChainExpression' || (node?.type === 'LogicalExpression' && node.operator !== '&&');
const inWords = (type: string): string => ({ array: 'a list', object: 'an object' })[type] ?? `a ${type}`;

/** Finds the uses of results that their tools' schemas rule out. It says nothing where it cannot be sure. */
export function checkFields(
  { source, program, sites }: Script,
  outputSchemaOf: SchemaOf,
  inputSchemaOf: SchemaOf,
): Problem[] {
  const scopes = analyseScopes(program);
  const shapes = followResults(scopes, sites, outputSchemaOf);
  const problems: Problem[] = [];

  function report(code: string, place: Node, value: Node, fault: string): void {
    const written = source.slice(value.start, value.end).replace(/\s+/g, ' ');
    const text = written.length > 60 ? `${written.slice(0, 60)}…` : written;
    const subject = value.type.endsWith('Pattern') ? `The value given to \`${text}\`` : `\`${text}\``;
    const shape = shapeOfSchema(shapes.of(value)?.schema).slice(0, maxShapeLength);
    problems.push({ code, message: `${subject} ${fault}. Its shape is ${shape}.`, line: lineOf(place) });
  }

  /** `result.orders ?? result` and `order.total ?? order.amount` are right if either side is. */
  function hasFallback(node: Node, owner: Node): boolean {
    let whole = node;
    while (isChoice(scopes.parents.get(whole))) whole = scopes.parents.get(whole) as Node;
    const isRightChoice = (part: Node): boolean =>
      isChoice(part)
        ? (part.type === 'LogicalExpression' ? [part.left, part.right] : childrenOf(part)).some(isRightChoice)
        : part !== node && !!shapes.of(part) && `${dottedName(part)}.`.startsWith(`${dottedName(owner)}.`);
    return isRightChoice(whole);
  }

  function checkField(node: Node, owner: Node, key: string | undefined): void {
    const shape = shapes.of(owner);
    if (!shape || key === undefined || shapes.changedKeys.has(key) || hasFallback(node, owner)) return;
    const type = onlyType(shape);
    const wrongShape = (fault: string) => report('wrong_shape', node, owner, fault);
    if (isCallee(node, scopes)) {
      if (type === 'object' && arrayMethods.has(key))
        wrongShape(`is an object, not a list, so it has no \`${key}\``);
      return;
    }
    if (partOf(shape.schema, key) !== false) return;
    if (type === 'array') {
      if (!arrayMethods.has(key) && key !== 'toString')
        wrongShape(`is a list, not an object, so it has no \`${key}\``);
    } else if (/^(\d+|length)$/.test(key)) {
      if (type === 'object') wrongShape('is an object, not a list');
    } else if (type === 'object' || !methodNames.has(key)) {
      report('unknown_field', node, owner, `has no field \`${key}\``);
    }
  }

  function checkIsList(node: Node): void {
    if (onlyType(shapes.of(node)) === 'object') report('wrong_shape', node, node, 'is an object, not a list');
  }

  function checkArgument(node: Node, schema: Json | undefined, path: string[], tool: string): void {
    if (node.type === 'ObjectExpression') {
      const lastSpread = node.properties.findLastIndex(({ type }) => type === 'SpreadElement');
      for (const property of node.properties.slice(lastSpread + 1) as Property[]) {
        const key = keyOf(property);
        if (key) checkArgument(property.value, partOf(schema, key), [...path, key], tool);
      }
    } else if (node.type === 'ArrayExpression') {
      for (const [index, item] of node.elements.entries())
        if (item) checkArgument(item, partOf(schema, index), [...path, String(index)], tool);
    }
    const given = onlyType(shapes.of(node));
    const wanted = typesOf(schema)?.filter((type) => type !== 'null');
    if (!path.length || !given || !wanted?.length || wanted.includes(given)) return;
    // The gate reads a text that holds a number or a boolean, and converts nothing else.
    if (given !== 'string' || wanted.every(isCompound)) {
      const fault = `is ${inWords(given)}, but \`${path.join('.')}\` of ${tool} must be ${wanted.map(inWords).join(' or ')}`;
      report('argument_type', node, node, fault);
    }
  }

  for (const node of scopes.nodes) {
    const parent = scopes.parents.get(node);
    if (node.type === 'MemberExpression') checkField(node, node.object, keyOf(node));
    else if (node.type === 'Property' && parent?.type === 'ObjectPattern')
      checkField(node, parent, keyOf(node));
    else if (node.type === 'ArrayPattern') checkIsList(node);
    else if (node.type === 'ForOfStatement') checkIsList(node.right);
    else if (node.type === 'SpreadElement' && parent?.type !== 'ObjectExpression') checkIsList(node.argument);
    else if (node.type === 'CallSite' && parent?.type === 'CallExpression' && isCallee(node, scopes)) {
      const site = sites[node.site] as CallSite;
      if (parent.arguments[0]) checkArgument(parent.arguments[0], inputSchemaOf(site), [], site.name);
    }
  }
  return firstProblems(problems);
}

/** What is certain of a value that comes from a tool's result. */
interface Shape {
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
function onlyType(shape: Shape | undefined): string | undefined {
  const types = new Set(typesOf(shape?.schema)?.filter((type) => type !== 'null'));
  return types.size === 1 ? [...types][0] : undefined;
}

function methodOf({ callee }: CallExpression): [receiver: Node | undefined, method: string] {
  return callee.type === 'MemberExpression' ? [callee.object, keyOf(callee) ?? ''] : [undefined, ''];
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
    const [receiver, method] = methodOf(node);
    const [first] = node.arguments;
    if (dottedName(node.callee) === 'Object.assign' && first && !isScriptsOwn(first)) changes.anyKey = true;
    if (receiver && addsItems.test(method) && !isScriptsOwn(receiver)) changes.items = true;
  }
  return changes;
}

/** Infers which values of a script come from tools' results, and their schemas. Where it cannot be sure, there is no shape. */
function followResults(scopes: Scopes, sites: CallSite[], outputSchemaOf: SchemaOf) {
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
    const [receiver, method] = methodOf(outer);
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
    if (callee.type === 'CallSite') return shapeFor(outputSchemaOf(sites[callee.site] as CallSite));
    if (dottedName(callee) === 'Promise.all' && first) {
      if (first.type !== 'ArrayExpression') return of(first);
      if (first.elements.some((item) => item?.type === 'SpreadElement')) return undefined;
      return { ...listOf(undefined), parts: first.elements.map((item) => (item ? of(item) : undefined)) };
    }
    const [receiver, method] = methodOf(call);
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

  function infer(node: Node): Shape | undefined {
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

  /** The shape of an expression, or of the value that a pattern takes apart. */
  function of(node: Node): Shape | undefined {
    if (!shapes.has(node) && depth < maxDepth && !changes.anyKey) {
      shapes.set(node, undefined);
      depth++;
      shapes.set(node, infer(node));
      depth--;
    }
    return shapes.get(node);
  }

  return { of, changedKeys: changes.keys };
}
