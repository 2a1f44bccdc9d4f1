import type {
  BinaryExpression,
  Identifier,
  Literal,
  MemberExpression,
  ObjectExpression,
  TemplateLiteral,
  UnaryExpression,
} from 'acorn';
import { globalValue } from '../built-ins/globals.js';
import {
  type Access,
  assignFields,
  deleteMember,
  forbidden,
  getMember,
  hasField,
  type Key,
  setField,
  toKey,
} from '../built-ins/members.js';
import { Regex } from '../built-ins/regex.js';
import { concatenate, isPrimitive, numeric, operator, toNumber } from '../runtime/operators.js';
import { attempt, defer, LostResult, look, Placeholder, peek } from '../runtime/pause.js';
import { checkItems, Fatal, pass, spend } from '../runtime/state.js';
import { siteFunction } from '../runtime/tool-calls.js';
import {
  BuiltIn,
  Callable,
  describeValue,
  Fields,
  itemsOf,
  ScriptError,
  Thrown,
  typeError,
} from '../runtime/values.js';
import { type Layout, type Scope, unset } from '../runtime/variables.js';
import { keyOf, lineOf, type Node } from '../syntax-tree.js';
import { compileAssignment, compileUpdate } from './assignments.js';
import { both, type Code, chain, inspected, inTurn, pipe } from './compile.js';
import { compileCall, compileNew, settling } from './function-calls.js';
import { compileFunction } from './statements.js';

/** Passed along an optional chain once a `?.` has met nothing. */
export const cutShort = Symbol('cut short');

export function unsupported(node: Node): Fatal {
  pass.line = lineOf(node);
  return new Fatal('unsupported_syntax', `A script cannot use ${node.type}. Use plain functions and data.`);
}

export function compile(node: Node, layout: Layout): Code {
  const code = compileExpression(node, layout);
  return pass.survey.settled.has(node) ? settling(code) : code;
}

export const compileInspected = (node: Node, layout: Layout): Code =>
  ['Literal', 'BinaryExpression', 'UnaryExpression'].includes(node.type)
    ? compile(node, layout)
    : inspected(compile(node, layout));

function compileExpression(node: Node, layout: Layout): Code {
  switch (node.type) {
    case 'Site': {
      const callable = siteFunction(node.site);
      return () => callable;
    }
    case 'Literal':
      return compileLiteral(node);
    case 'Identifier':
      return compileName(node, layout);
    case 'TemplateLiteral':
      return compileTemplate(node, layout);
    case 'ArrayExpression': {
      const items = compileItems(node.elements, layout);
      return chain(items, (list) => {
        spend(8);
        return list;
      });
    }
    case 'ObjectExpression':
      return compileObject(node, layout);
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
      return compileFunction(node, layout);
    case 'AwaitExpression':
      return compile(node.argument, layout);
    case 'MemberExpression':
      return compileMember(node, layout, false);
    case 'ChainExpression': {
      const { expression } = node;
      const code =
        expression.type === 'MemberExpression'
          ? compileMember(expression, layout, true)
          : compile(expression, layout);
      return chain(code, (value) => (value === cutShort ? undefined : value));
    }
    case 'CallExpression':
      return compileCall(node, layout);
    case 'NewExpression':
      return compileNew(node, layout);
    case 'UnaryExpression':
      return compileUnary(node, layout);
    case 'BinaryExpression':
      return compileBinary(node, layout);
    case 'LogicalExpression': {
      const right = compile(node.right, layout);
      const isEnough = decides(node.operator);
      return chain(compileInspected(node.left, layout), (left, scope) =>
        isEnough(left) ? left : right(scope),
      );
    }
    case 'ConditionalExpression': {
      const [yes, no] = [compile(node.consequent, layout), compile(node.alternate, layout)];
      return chain(compileInspected(node.test, layout), (test, scope) => (test ? yes(scope) : no(scope)));
    }
    case 'SequenceExpression':
      return chain(compileItems(node.expressions, layout), (values: unknown[]) => values.at(-1));
    case 'AssignmentExpression':
      return compileAssignment(node, layout);
    case 'UpdateExpression':
      return compileUpdate(node, layout);
    default:
      throw unsupported(node);
  }
}

/** Whether the left side of `&&`, `||` or `??` is the result. */
export function decides(name: string): (left: unknown) => boolean {
  if (name === '??') return (left) => left !== null && left !== undefined;
  return name === '&&' ? (left) => !left : Boolean;
}

function compileLiteral(node: Literal): Code {
  const { value, regex } = node;
  if (typeof value === 'bigint') throw unsupported(node);
  if (!regex) return () => value;
  const make = () => new Regex(regex.pattern, regex.flags);
  // A pattern that cannot be used is refused now, before any call is made.
  pass.line = lineOf(node);
  make();
  return make;
}

export function referenceError(node: Identifier, complaint: string): Thrown {
  pass.line = lineOf(node);
  return new Thrown(new ScriptError('ReferenceError', `${node.name} ${complaint}`));
}

function compileName(node: Identifier, layout: Layout): Code {
  const place = layout.find(node.name);
  if (!place) {
    const value = globalValue(node.name);
    return () => {
      if (value === unset) throw referenceError(node, 'is not defined');
      return value;
    };
  }
  const { hops, slot } = place;
  return (scope) => {
    const value = (hops === 0 ? scope.values : scope.valuesAt(hops))[slot];
    if (value === unset) throw referenceError(node, 'is used before its declaration has run');
    return value;
  };
}

function compileTemplate(node: TemplateLiteral, layout: Layout): Code {
  const texts = node.quasis.map((part) => part.value.cooked ?? '');
  const line = lineOf(node);
  const parts = node.expressions.map((expression, index) => {
    const code = compileInspected(expression, layout);
    const add = (value: unknown, _: Scope, held: { text: string }) =>
      attempt(() => {
        pass.line = line;
        const next = texts[index + 1];
        // With nothing before it, a spoiled value is remembered by what follows it.
        held.text = held.text ? concatenate(concatenate(held.text, value), next) : concatenate(value, next);
      });
    return (scope: Scope, held: { text: string }) => pipe(code(scope), add, scope, held);
  });
  const run = inTurn(parts);
  return chain(
    (scope) => run(scope, { text: texts[0] ?? '' }),
    (held: { text: string }) => held.text,
  );
}

const pushItem = (item: unknown, _: Scope, list: unknown[]) => list.push(item);

/** Gives a new list, for an array literal or a call's arguments. */
export function compileItems(nodes: readonly (Node | null)[], layout: Layout): Code {
  const [only] = nodes;
  if (nodes.length === 0) return () => [];
  if (nodes.length === 1 && only && only.type !== 'SpreadElement')
    return chain(compile(only, layout), (item) => [item]);
  const parts = nodes.map((node) => {
    if (!node) return (_: Scope, list: unknown[]) => list.length++;
    const isSpread = node.type === 'SpreadElement';
    const code = isSpread ? compileInspected(node.argument, layout) : compile(node, layout);
    const spread = (source: unknown, _: Scope, list: unknown[]) => {
      pass.line = lineOf(node);
      const items = itemsOf(source);
      checkItems(list.length + items.length);
      spend(items.length);
      for (const item of items) list.push(item);
    };
    return (scope: Scope, list: unknown[]) => pipe(code(scope), isSpread ? spread : pushItem, scope, list);
  });
  const run = inTurn(parts);
  return (scope) => run(scope, []);
}

/** Gives the key of a member or a property. */
export function compileKey(node: Parameters<typeof keyOf>[0], layout: Layout): Code {
  const written = keyOf(node);
  if (written !== undefined) {
    const key = /^(0|[1-9]\d{0,8})$/.test(written) ? Number(written) : written;
    return () => key;
  }
  const code = compileInspected(node.type === 'MemberExpression' ? node.property : node.key, layout);
  return chain(code, (value) => (isPrimitive(value) ? toKey(value) : attempt(() => toKey(value))));
}

function compileObject(node: ObjectExpression, layout: Layout): Code {
  const parts = node.properties.map((property) => {
    if (property.type === 'SpreadElement') {
      const source = compileInspected(property.argument, layout);
      const spread = (value: unknown, _: Scope, object: Fields) => assignFields(object, value);
      return (scope: Scope, object: Fields) => pipe(source(scope), spread, scope, object);
    }
    const value = compile(property.value, layout);
    const name = keyOf(property);
    pass.line = lineOf(property);
    if (name === '__proto__' && !property.computed) throw forbidden(name);
    if (name !== undefined) {
      const set = (item: unknown, _: Scope, object: Fields) => {
        object[name] = item;
      };
      return (scope: Scope, object: Fields) => pipe(value(scope), set, scope, object);
    }
    const entry = both(compileKey(property, layout), value, (item, _, key) => [key, item]);
    const set = ([key, item]: [Key, unknown], _: Scope, object: Fields) => setField(object, key, item);
    return (scope: Scope, object: Fields) => pipe(entry(scope), set, scope, object);
  });
  const run = inTurn(parts);
  return (scope) => {
    spend(12 + parts.length * 2);
    return run(scope, new Fields());
  };
}

export const accessOf = (node: MemberExpression): Access => ({
  isWritten: keyOf(node) !== undefined,
  isTested: pass.survey.tested.has(node),
});

/** A field of a placeholder is another placeholder. */
export function readField(stored: unknown, key: Key, access: Access, isOptional = false): unknown {
  const value = peek(stored);
  if (value instanceof LostResult) return value;
  if (value instanceof Placeholder) return defer(() => readField(value.value, key, access, isOptional));
  return isOptional && (value === null || value === undefined)
    ? undefined
    : peek(getMember(value, key, access));
}

function compileMember(node: MemberExpression, layout: Layout, endsChain: boolean): Code {
  const { optional } = node;
  const object = (optional && !endsChain ? compileInspected : compile)(node.object, layout);
  const key = compileKey(node, layout);
  const name = keyOf(node);
  const access = accessOf(node);
  const line = lineOf(node.property);
  const read = (found: Key, _: Scope, owner: unknown) => {
    pass.line = line;
    return readField(owner, found, access, optional);
  };
  return chain(object, (owner, scope) => {
    if (name !== undefined && owner instanceof Fields) {
      const value = owner[name];
      if (value !== undefined) return value;
    }
    if (owner === cutShort || (optional && (owner === null || owner === undefined))) return cutShort;
    return pipe(key(scope), read, scope, owner);
  });
}

function typeOf(value: unknown): string {
  if (value instanceof BuiltIn && ['Math', 'JSON', 'Intl', 'console'].includes(value.name)) return 'object';
  return value instanceof Callable ? 'function' : typeof value;
}

function compileUnary(node: UnaryExpression, layout: Layout): Code {
  const { operator: name, argument } = node;
  if (name === 'delete') {
    const member = argument.type === 'ChainExpression' ? argument.expression : argument;
    if (member.type !== 'MemberExpression') throw unsupported(node);
    return both(compileInspected(member.object, layout), compileKey(member, layout), (key: Key, _, owner) =>
      owner === cutShort || (member.optional && !owner) ? true : deleteMember(owner, key),
    );
  }
  if (name === 'void') return chain(compile(argument, layout), () => undefined);
  const isUndeclared =
    argument.type === 'Identifier' && !layout.find(argument.name) && globalValue(argument.name) === unset;
  if (name === 'typeof' && isUndeclared) return () => 'undefined';
  const operand = compileInspected(argument, layout);
  if (name === 'typeof') return chain(operand, typeOf);
  if (name === '!') return chain(operand, (value) => !value);
  const apply = (number: number) => (name === '-' ? -number : name === '~' ? ~number : number);
  return chain(operand, (value) =>
    typeof value === 'number' ? apply(value) : attempt(() => apply(toNumber(value))),
  );
}

function isIn(key: unknown, owner: unknown): boolean {
  if (isPrimitive(owner))
    throw typeError(`The right side of "in" must be an object, not ${describeValue(owner)}.`);
  return hasField(owner, toKey(key));
}

/** Applies a binary operator to values that may be placeholders. */
export function binary(name: string, line: number): (right: unknown, scope: Scope, left: unknown) => unknown {
  const fast = numeric[name];
  const general = name === 'in' ? isIn : operator(name);
  const carefully = (left: unknown, right: unknown) => attempt(() => general(look(left), look(right)));
  return (right, _, left) => {
    if (fast && typeof left === 'number' && typeof right === 'number') return fast(left, right);
    pass.line = line;
    return isPrimitive(left) && isPrimitive(right) ? general(left, right) : carefully(left, right);
  };
}

const compileBinary = (node: BinaryExpression, layout: Layout): Code =>
  both(compile(node.left, layout), compile(node.right, layout), binary(node.operator, lineOf(node)));
