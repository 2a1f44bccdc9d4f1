import type * as Acorn from 'acorn';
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
import { type Code, type Compilers, type Layout, type Scope, unset } from '../runtime/frames.js';
import { concatenate, numeric, operator, toNumber } from '../runtime/operators.js';
import { eventually, inspect, peek, retryable } from '../runtime/pause.js';
import { checkItems, spend, state } from '../runtime/state.js';
import { toolFunction } from '../runtime/tool-calls.js';
import {
  BuiltIn,
  Callable,
  isNullish,
  isPrimitive,
  itemsOf,
  ScriptError,
  ScriptObject,
  Thrown,
  wrongType,
} from '../runtime/values.js';
import { keyOf, lineOf, type Node } from '../syntax-tree.js';
import {
  both,
  chain,
  compile,
  compileInspected,
  constant,
  feed,
  inTurn,
  pipe,
  unsupported,
} from './compile.js';

/** Passed along an optional chain once a `?.` has met null or undefined. */
export const shortCircuited = Symbol('short-circuited');

export const expressionCompilers: Compilers = {
  CallSite: ({ site }) => constant(toolFunction(site)),
  Literal: compileLiteral,
  Identifier: compileName,
  TemplateLiteral: compileTemplate,
  ArrayExpression: ({ elements }, layout) =>
    chain(compileItems(elements, layout), (list) => {
      spend(8);
      return list;
    }),
  ObjectExpression: compileObject,
  AwaitExpression: ({ argument }, layout) => compile(argument, layout),
  MemberExpression: (node, layout) => compileMember(node, layout, false),
  ChainExpression({ expression }, layout) {
    const isMember = expression.type === 'MemberExpression';
    const code = isMember ? compileMember(expression, layout, true) : compile(expression, layout);
    return chain(code, (value) => (value === shortCircuited ? undefined : value));
  },
  UnaryExpression: compileUnary,
  BinaryExpression: (node, layout) =>
    both(compile(node.left, layout), compile(node.right, layout), binary(node.operator, lineOf(node))),
  LogicalExpression(node, layout) {
    const right = compile(node.right, layout);
    const isEnough = shortCircuits(node.operator);
    return chain(compileInspected(node.left, layout), (left, scope) =>
      isEnough(left) ? left : right(scope),
    );
  },
  ConditionalExpression: compileIf,
  SequenceExpression: ({ expressions }, layout) =>
    chain(compileItems(expressions, layout), (values: unknown[]) => values.at(-1)),
};

export function compileIf(node: Acorn.IfStatement | Acorn.ConditionalExpression, layout: Layout): Code {
  const [yes, no] = [compile(node.consequent, layout), compile(node.alternate, layout)];
  return chain(compileInspected(node.test, layout), (test, scope) => (test ? yes(scope) : no(scope)));
}

/** Whether the left side of `&&`, `||` or `??` is the result. */
export function shortCircuits(name: string): (left: unknown) => boolean {
  if (name === '??') return (left) => !isNullish(left);
  return name === '&&' ? (left) => !left : Boolean;
}

function compileLiteral(node: Acorn.Literal): Code {
  const { value, regex } = node;
  if (!regex) return () => value;
  const make = () => new Regex(regex.pattern, regex.flags);
  // A pattern that cannot be used is refused now, before any call is made.
  state.line = lineOf(node);
  make();
  return make;
}

export function referenceError(node: Acorn.Identifier, complaint: string): Thrown {
  state.line = lineOf(node);
  return new Thrown(new ScriptError('ReferenceError', `${node.name} ${complaint}`));
}

function compileName(node: Acorn.Identifier, layout: Layout): Code {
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

function compileTemplate(node: Acorn.TemplateLiteral, layout: Layout): Code {
  const texts = node.quasis.map((part) => part.value.cooked ?? '');
  const line = lineOf(node);
  const parts = node.expressions.map((expression, index) =>
    feed(compileInspected(expression, layout), (value, _, held: { text: string }) =>
      retryable(() => {
        state.line = line;
        const next = texts[index + 1];
        // A tainted value is remembered with the text beside it: what comes before, or else what follows.
        held.text = held.text ? concatenate(concatenate(held.text, value), next) : concatenate(value, next);
      }),
    ),
  );
  const run = inTurn(parts);
  const build: Code = (scope) => run(scope, { text: texts[0] ?? '' });
  return chain(build, (held: { text: string }) => held.text);
}

/** Gives a new list, for an array literal or a call's arguments. */
export function compileItems(nodes: readonly (Node | null)[], layout: Layout): Code {
  const [only] = nodes;
  if (nodes.length === 0) return () => [];
  if (nodes.length === 1 && only && only.type !== 'SpreadElement')
    return chain(compile(only, layout), (item) => [item]);
  const parts = nodes.map((node) => {
    if (!node) return (_: Scope, list: unknown[]) => list.length++;
    if (node.type !== 'SpreadElement')
      return feed(compile(node, layout), (item, _, list: unknown[]) => list.push(item));
    return feed(compileInspected(node.argument, layout), (source, _, list: unknown[]) => {
      state.line = lineOf(node);
      const items = itemsOf(source);
      checkItems(list.length + items.length);
      spend(items.length);
      for (const item of items) list.push(item);
    });
  });
  const run = inTurn(parts);
  return (scope) => run(scope, []);
}

export function compileKey(node: Parameters<typeof keyOf>[0], layout: Layout): Code {
  const written = keyOf(node);
  if (written !== undefined) return constant(/^(0|[1-9]\d{0,8})$/.test(written) ? Number(written) : written);
  const code = compileInspected(node.type === 'MemberExpression' ? node.property : node.key, layout);
  return chain(code, (value) => (isPrimitive(value) ? toKey(value) : retryable(() => toKey(value))));
}

function compileObject(node: Acorn.ObjectExpression, layout: Layout): Code {
  const parts = node.properties.map((property) => {
    if (property.type === 'SpreadElement')
      return feed(compileInspected(property.argument, layout), (value, _, object: ScriptObject) =>
        assignFields(object, value),
      );
    const value = compile(property.value, layout);
    const name = keyOf(property);
    state.line = lineOf(property);
    if (name === '__proto__' && !property.computed) throw forbidden(name);
    if (name !== undefined)
      return feed(value, (item, _, object: ScriptObject) => {
        object[name] = item;
      });
    const entry = both(compileKey(property, layout), value, (item, _, key) => [key, item]);
    return feed(entry, ([key, item]: [Key, unknown], _, object: ScriptObject) => setField(object, key, item));
  });
  const run = inTurn(parts);
  return (scope) => {
    spend(12 + parts.length * 2);
    return run(scope, new ScriptObject());
  };
}

export function accessOf(
  node: Acorn.MemberExpression | Acorn.AssignmentProperty,
  isTested?: boolean,
): Access {
  return { isWritten: keyOf(node) !== undefined, isTested: isTested ?? state.analysis.tested.has(node) };
}

/** Reads a field. That of a placeholder is another placeholder, so reading it does not end the batch. */
export function readField(stored: unknown, key: Key, access: Access, isOptional = false): unknown {
  return eventually(stored, (value) =>
    isOptional && isNullish(value) ? undefined : peek(getMember(value, key, access)),
  );
}

function compileMember(node: Acorn.MemberExpression, layout: Layout, endsChain: boolean): Code {
  const { optional } = node;
  const object = (optional && !endsChain ? compileInspected : compile)(node.object, layout);
  const key = compileKey(node, layout);
  const name = keyOf(node);
  const access = accessOf(node);
  const line = lineOf(node.property);
  const read = (found: Key, _: Scope, owner: unknown) => {
    state.line = line;
    return readField(owner, found, access, optional);
  };
  return chain(object, (owner, scope) => {
    if (name !== undefined && owner instanceof ScriptObject) {
      const value = owner[name];
      if (value !== undefined) return value;
    }
    if (owner === shortCircuited || (optional && isNullish(owner))) return shortCircuited;
    return pipe(key(scope), read, scope, owner);
  });
}

function typeOf(value: unknown): string {
  if (value instanceof BuiltIn && ['Math', 'JSON', 'Intl', 'console'].includes(value.name)) return 'object';
  return value instanceof Callable ? 'function' : typeof value;
}

function compileUnary(node: Acorn.UnaryExpression, layout: Layout): Code {
  const { operator: name, argument } = node;
  if (name === 'delete') {
    const member = argument.type === 'ChainExpression' ? argument.expression : argument;
    if (member.type !== 'MemberExpression') throw unsupported(node);
    return both(compileInspected(member.object, layout), compileKey(member, layout), (key: Key, _, owner) =>
      owner === shortCircuited || (member.optional && !owner) ? true : deleteMember(owner, key),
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
    typeof value === 'number' ? apply(value) : retryable(() => apply(toNumber(value))),
  );
}

function isIn(key: unknown, owner: unknown): boolean {
  if (isPrimitive(owner)) throw wrongType('The right side of "in" must be an object', owner);
  return hasField(owner, toKey(key));
}

/** Applies a binary operator to values that may be placeholders. */
export function binary(name: string, line: number): (right: unknown, scope: Scope, left: unknown) => unknown {
  const fast = numeric[name];
  const general = name === 'in' ? isIn : operator(name);
  const onceKnown = (left: unknown, right: unknown) =>
    retryable(() => general(inspect(left), inspect(right)));
  return (right, _, left) => {
    if (fast && typeof left === 'number' && typeof right === 'number') return fast(left, right);
    state.line = line;
    return isPrimitive(left) && isPrimitive(right) ? general(left, right) : onceKnown(left, right);
  };
}
