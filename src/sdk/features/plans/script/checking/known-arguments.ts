import type { CallSite, Data } from '../contract.js';
import { isPrimitive } from '../runtime/values.js';
import { keyOf, type Node } from '../syntax-tree.js';
import { type Binding, definitionOf, isCallee, type Scopes } from './scopes.js';

const maxDepth = 50;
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
export function argumentReader(scopes: Scopes): (args: Node[]) => Pick<CallSite, 'args' | 'open'> {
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
    while (holder && /^(Property|ObjectExpression|ArrayExpression|SpreadElement)$/.test(holder.type)) {
      holder = scopes.parents.get(holder);
    }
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
    if (depth > maxDepth) return unknown;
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
          const key = property.type === 'Property' ? keyOf(property) : undefined;
          if (key === undefined || property.type !== 'Property') return unknown;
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
