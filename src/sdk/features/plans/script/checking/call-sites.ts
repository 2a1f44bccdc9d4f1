import type { CallExpression } from 'acorn';
import type { CallSite, Data } from '../contract.js';
import { isPrimitive } from '../runtime/values.js';
import {
  type CallSiteNode,
  childrenOf,
  dottedName,
  type FunctionNode,
  isFunction,
  keyOf,
  lineOf,
  type MaybeNode,
  methodNameOf,
  type Node,
} from '../syntax-tree.js';
import { type Binding, definitionOf, helperOf, isCallee, type Scopes } from './scopes.js';
import type { Titles } from './titles.js';

/** A function first reached deeper than this is walked at the end, so that a chain of them cannot overflow the stack. */
const maxDepth = 400;

/** The context of the code being walked: whether it is in a loop or a branch, and in which function. */
interface Place {
  loop?: symbol;
  isBranch?: boolean;
  inFunction: { isResultUsed: boolean; mayHaveReturned?: boolean };
  /** Where the named function around it is first called. The comment there titles a call site that has none. */
  usedAt?: number;
}

/** Walks the script in the order that it would run, and numbers and describes each call site. */
export function describeCallSites(
  scopes: Scopes,
  tools: Map<Node, string>,
  unusedComments: Titles,
): CallSite[] {
  const sites: CallSite[] = [];
  const titles = new Map([...tools.keys()].map((node) => [node, unusedComments.take(node.start)]));
  const readArguments = argumentReader(scopes);
  const helpers = new Set<Node>();
  for (const binding of scopes.bindings.values()) {
    const helper = helperOf(binding);
    // A function expression's own name is visible only inside it, so that name makes no helper.
    if (helper && (helper.type !== 'FunctionExpression' || binding.kind !== 'function')) helpers.add(helper);
  }
  const entered = new Set<Node>();
  /** Loops are numbered from 1, and only those that hold a call site count. */
  const loopNumbers = new Map<symbol, number>();
  let depth = 0;
  let mayHaveThrown = false;

  const repeated = (place: Place): Place => ({ ...place, loop: place.loop ?? Symbol() });
  const branch = (place: Place): Place => ({ ...place, isBranch: true });

  function addSite(node: CallSiteNode, place: Place, isResultUsed: boolean, args?: Node[]): void {
    const { loop, isBranch, inFunction, usedAt } = place;
    const title = titles.get(node) ?? (usedAt === undefined ? undefined : unusedComments.take(usedAt));
    if (loop && !loopNumbers.has(loop)) loopNumbers.set(loop, loopNumbers.size + 1);
    node.site = sites.length;
    sites.push({
      name: tools.get(node) as string,
      ...(title && { title }),
      line: lineOf(node),
      ...(loop && { loop: loopNumbers.get(loop) }),
      isCertain: !loop && !isBranch && !inFunction.mayHaveReturned && !mayHaveThrown,
      isResultUsed,
      ...(args ? readArguments(args) : { args: [], open: [[]] }),
    });
  }

  function enter(node: FunctionNode, outer: Place, isResultUsed: boolean): void {
    if (entered.has(node)) return;
    entered.add(node);
    const callsItself =
      node.type === 'FunctionExpression' && node.id && scopes.bindings.get(node.id)?.references.length;
    const inFunction = { ...outer.inFunction, isResultUsed: isResultUsed || !!callsItself };
    const place = { ...(callsItself ? repeated(outer) : outer), inFunction };
    for (const parameter of node.params) walk(parameter, place);
    walk(node.body, place, inFunction.isResultUsed);
  }

  /** Follows a call of `node`, which is a tool, a function or a function's name. */
  function followCall(node: Node, place: Place, isResultUsed: boolean, args?: Node[]): void {
    const binding = scopes.bindings.get(node);
    const helper = helperOf(binding);
    if (node.type === 'CallSite') addSite(node, place, isResultUsed, args);
    else if (isFunction(node)) enter(node, place, isResultUsed);
    else if (binding && helper && depth < maxDepth) {
      const isShared = binding.references.length > 1;
      const isAlwaysDropped = () => binding.references.every(isDroppedCall);
      const inner = { ...(isShared ? repeated(place) : place), usedAt: node.start };
      if (!entered.has(helper)) enter(helper, inner, isShared ? !isAlwaysDropped() : isResultUsed);
    }
  }

  function isDroppedCall(callee: Node): boolean {
    let user = isCallee(callee, scopes) ? scopes.parents.get(scopes.parents.get(callee) as Node) : undefined;
    if (user?.type === 'AwaitExpression') user = scopes.parents.get(user);
    return user?.type === 'ExpressionStatement';
  }

  const isRunnable = (node: Node): boolean =>
    node.type === 'CallSite' || isFunction(node) || !!helperOf(scopes.bindings.get(node));

  function walkCall(node: CallExpression, outer: Place, isUsed: boolean): void {
    const callee = node.callee as Node;
    const method = methodNameOf(node);
    const isOptional = (part: Node): boolean =>
      (part.type === 'MemberExpression' && (part.optional || isOptional(part.object))) ||
      (part.type === 'CallExpression' && (part.optional || isOptional(part.callee)));
    const place = isOptional(node) ? branch(outer) : outer;
    const passesOn = method === 'catch' || method === 'finally';
    if (callee.type === 'MemberExpression' && passesOn) walk(callee.object, outer, isUsed);
    else if (!isRunnable(callee)) walk(callee, outer);

    const gathers = /^Promise\.(all|allSettled|resolve)$/.test(dottedName(callee) ?? '');
    for (const argument of node.arguments)
      if (!isRunnable(argument)) walk(argument, place, isUsed || !gathers);
    for (const [index, callback] of node.arguments.entries()) {
      if (!isRunnable(callback)) continue;
      if (method === 'finally' || (method === 'then' && !index)) followCall(callback, place, isUsed);
      else if (method === 'catch' || method === 'then') followCall(callback, branch(place), isUsed);
      else followCall(callback, repeated(place), method === 'map' ? isUsed : method !== 'forEach');
    }
    if (isRunnable(callee)) followCall(callee, place, isUsed, node.arguments);
  }

  function walk(node: MaybeNode, place: Place, isUsed = true): void {
    if (!node || helpers.has(node)) return;
    depth++;
    if (isRunnable(node)) followCall(node, repeated(place), true);
    else if (node.type === 'CallExpression') walkCall(node, place, isUsed);
    else walkParts(node, place, isUsed);
    if (node.type === 'ReturnStatement') place.inFunction.mayHaveReturned = true;
    if (node.type === 'ThrowStatement') mayHaveThrown = true;
    depth--;
  }

  function walkParts(node: Node, place: Place, isUsed: boolean): void {
    const all = (parts: MaybeNode[], inner = place, used = true): void => {
      for (const part of parts) walk(part, inner, used);
    };
    switch (node.type) {
      case 'ExpressionStatement':
        walk(node.expression, place, false);
        break;
      case 'AwaitExpression':
      case 'ChainExpression':
      case 'ArrayExpression':
        all(childrenOf(node), place, isUsed);
        break;
      case 'UnaryExpression':
        walk(node.argument, place, node.operator !== 'void');
        break;
      case 'VariableDeclarator':
        walk(node.init, place, scopes.bindings.get(node.id)?.references.length !== 0);
        if (node.id.type !== 'Identifier') walk(node.id, place);
        break;
      case 'IfStatement':
      case 'ConditionalExpression':
        walk(node.test, place);
        all([node.consequent, node.alternate], branch(place), isUsed);
        break;
      case 'LogicalExpression':
      case 'AssignmentPattern':
        walk(node.left, place);
        walk(node.right, branch(place), isUsed);
        break;
      case 'AssignmentExpression':
        walk(node.left, place);
        walk(node.right, /^(&&|\|\||\?\?)=$/.test(node.operator) ? branch(place) : place);
        break;
      case 'SwitchCase':
      case 'CatchClause':
      case 'LabeledStatement':
        all(childrenOf(node), branch(place));
        break;
      case 'ForStatement':
        walk(node.init, place);
        all([node.test, node.body, node.update], repeated(place));
        break;
      case 'ForOfStatement':
      case 'ForInStatement':
        walk(node.right, place);
        all([node.left, node.body], repeated(place));
        break;
      case 'WhileStatement':
      case 'DoWhileStatement':
        all(childrenOf(node), repeated(place));
        break;
      case 'ReturnStatement':
        walk(node.argument, place, place.inFunction.isResultUsed);
        break;
      default:
        all(childrenOf(node));
    }
  }

  const top: Place = { inFunction: { isResultUsed: true } };
  walk(scopes.program, top);
  for (const helper of helpers) enter(helper as FunctionNode, repeated(top), true);
  return sites;
}

const maxValueDepth = 50;
const maxTextLength = 10_000;

/** A value as far as the source gives it, with the paths of the unknown parts in `open`. No `value` means `undefined`. */
interface Known {
  value?: Data;
  open: string[][];
}

const unknown: Known = { value: null, open: [[]] };
const isKnownPrimitive = ({ value, open }: Known): boolean => !open.length && isPrimitive(value);
const readsOnly = /^(includes|indexOf|join|slice|concat|map|filter|find|some|every|forEach|flatMap)$/;

function partOf(whole: Known, key: string | undefined): Known {
  const { value, open } = whole;
  if (key === undefined || isPrimitive(value) || !Object.hasOwn(value as object, key)) return unknown;
  const inner = open.filter(([first]) => first === key).map((path) => path.slice(1));
  return { value: (value as Record<string, Data>)[key], open: inner };
}

/** Gives a function that works out a call's arguments, as far as literals and unchanged constants tell. */
function argumentReader(scopes: Scopes): (args: Node[]) => Pick<CallSite, 'args' | 'open'> {
  const constants = new Map<Binding, Known>();

  /** Whether this use of a list or object can neither change it nor hand it to code that might. */
  function leavesUnchanged(node: Node, known: Known): boolean {
    if (scopes.assigned.has(node)) return false;
    if (isKnownPrimitive(known)) return true;
    const parent = scopes.parents.get(node);
    const isFlat = (): boolean => !known.open.length && Object.values(known.value ?? {}).every(isPrimitive);
    if (parent?.type === 'MemberExpression' && parent.object === node) {
      if (!isCallee(parent, scopes)) return leavesUnchanged(parent, partOf(known, keyOf(parent)));
      return readsOnly.test(keyOf(parent) ?? '') && isFlat();
    }
    if ((parent?.type === 'SpreadElement' || parent?.type === 'ForOfStatement') && isFlat()) return true;
    let holder = parent;
    while (holder && /^(Property|ObjectExpression|ArrayExpression|SpreadElement)$/.test(holder.type))
      holder = scopes.parents.get(holder);
    return holder?.type === 'CallExpression' && (holder.callee as Node).type === 'CallSite';
  }

  function constant(binding: Binding, depth: number): Known {
    const definition = binding.kind !== 'var' && definitionOf(binding);
    if (definition && !constants.has(binding)) {
      constants.set(binding, unknown);
      const known = evaluate(definition, depth);
      if (binding.references.every((use) => leavesUnchanged(use, known))) constants.set(binding, known);
    }
    return constants.get(binding) ?? unknown;
  }

  function list(items: (Node | null)[], depth: number): Known {
    if (items.some((item) => item?.type === 'SpreadElement')) return unknown;
    const parts = items.map((item) => (item ? evaluate(item, depth) : unknown));
    return {
      value: parts.map(({ value }) => value ?? null),
      open: parts.flatMap(({ value, open }, index) =>
        (value === undefined ? [[]] : open).map((path) => [String(index), ...path]),
      ),
    };
  }

  function evaluate(node: Node, outerDepth: number): Known {
    const depth = outerDepth + 1;
    if (depth > maxValueDepth) return unknown;
    switch (node.type) {
      case 'Literal':
        return node.regex || node.bigint || node.value === Infinity
          ? unknown
          : { value: node.value as Data, open: [] };
      case 'Identifier': {
        const binding = scopes.bindings.get(node);
        if (binding) return constant(binding, depth);
        return node.name === 'undefined' ? { open: [] } : unknown;
      }
      case 'UnaryExpression': {
        const { value } = evaluate(node.argument, depth);
        return node.operator === '-' && typeof value === 'number' ? { value: 0 - value, open: [] } : unknown;
      }
      case 'TemplateLiteral': {
        const parts = node.expressions.map((part) => evaluate(part, depth));
        if (!parts.every(isKnownPrimitive)) return unknown;
        const texts = node.quasis.map(
          ({ value, tail }, index) => `${value.cooked}${tail ? '' : parts[index]?.value}`,
        );
        const length = texts.reduce((sum, text) => sum + text.length, 0);
        return parts.length && length > maxTextLength ? unknown : { value: texts.join(''), open: [] };
      }
      case 'MemberExpression':
        return partOf(evaluate(node.object, depth), keyOf(node));
      case 'ArrayExpression':
        return list(node.elements, depth);
      case 'ObjectExpression': {
        const fields = new Map<string, Known>();
        for (const property of node.properties) {
          if (property.type !== 'Property') return unknown;
          const key = keyOf(property);
          if (key === undefined) return unknown;
          fields.set(key, evaluate(property.value, depth));
        }
        const given = [...fields].filter(([, { value }]) => value !== undefined);
        return {
          value: Object.fromEntries(given.map(([key, { value }]) => [key, value as Data])),
          open: given.flatMap(([key, { open }]) => open.map((path) => [key, ...path])),
        };
      }
      default:
        return unknown;
    }
  }

  return (args) => {
    const { value, open } = list(args, 0);
    return { args: (value ?? []) as Data[], open };
  };
}
