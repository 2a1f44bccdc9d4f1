import type * as Acorn from 'acorn';
import { copyList } from '../built-ins/arrays.js';
import { assignFields, forbidden, type Key, setMember } from '../built-ins/members.js';
import { type Code, type Compilers, type Layout, type Scope, unset } from '../runtime/frames.js';
import { numberFrom } from '../runtime/operators.js';
import { after, eventually, peek, retryable, unknowable, waitFor } from '../runtime/pause.js';
import { setSlot, spend, state } from '../runtime/state.js';
import { itemsOf, ScriptObject, typeError } from '../runtime/values.js';
import { keyOf, lineOf, type Node } from '../syntax-tree.js';
import { both, chain, compile, compileInspected, feed, inTurn, pipe, unsupported } from './compile.js';
import { accessOf, binary, compileKey, readField, referenceError, shortCircuits } from './expressions.js';

export const assignmentCompilers: Compilers = {
  AssignmentExpression: compileAssignment,
  UpdateExpression: compileUpdate,
};

/** Gives a value to a name, a field or a pattern. The arguments are in the order that `pipe` gives them. */
type Binder = (value: unknown, scope: Scope) => unknown;

export function compileBinder(node: Node, layout: Layout, isDeclaration: boolean): Binder {
  switch (node.type) {
    case 'Identifier':
      return nameBinder(node, layout, isDeclaration);
    case 'MemberExpression': {
      const { locate, set } = memberTarget(node, layout);
      return (value, scope) => after(locate(scope), (place) => set(value, scope, place));
    }
    case 'AssignmentPattern': {
      const bind = compileBinder(node.left, layout, isDeclaration);
      const fallback = chain(compile(node.right, layout), bind);
      const choose: Binder = (value, scope) => (value === undefined ? fallback(scope) : bind(value, scope));
      return (value, scope) => pipe(waitFor(value), choose, scope, undefined);
    }
    case 'ArrayPattern':
      return listBinder(node, layout, isDeclaration);
    case 'ObjectPattern':
      return objectBinder(node, layout, isDeclaration);
    default:
      throw unsupported(node);
  }
}

/** Binds the value of `code` to a name or a pattern, and gives that value. */
export function compileBinding(target: Node, code: Code, layout: Layout, isDeclaration: boolean): Code {
  const bind = compileBinder(target, layout, isDeclaration);
  const bindPattern: Binder = (value, scope) => after(bind(value, scope), () => value);
  return chain(code, target.type === 'Identifier' ? bind : bindPattern);
}

function nameBinder(node: Acorn.Identifier, layout: Layout, isDeclaration: boolean): Binder {
  const place = layout.find(node.name);
  return (value, scope) => {
    if (!place) throw referenceError(node, 'is not declared');
    const values = scope.valuesAt(place.hops);
    if (!isDeclaration && values[place.slot] === unset)
      throw referenceError(node, 'is assigned before its declaration has run');
    if (!isDeclaration && place.isConstant)
      throw typeError(`${node.name} is a constant. Declare it with let.`);
    setSlot(values, place.slot, value);
    return value;
  };
}

function listBinder(node: Acorn.ArrayPattern, layout: Layout, isDeclaration: boolean): Binder {
  const parts = node.elements.flatMap((element, index) => {
    if (!element) return [];
    const isRest = element.type === 'RestElement';
    const bind = compileBinder(isRest ? element.argument : element, layout, isDeclaration);
    const take = (list: unknown[]) => {
      if (isRest) spend(list.length);
      return isRest ? list.slice(index) : peek(list[index]);
    };
    return (scope: Scope, list: unknown) => bind(eventually(list, take), scope);
  });
  const run = inTurn(parts);
  const line = lineOf(node);
  // `[a, b] = list` must not see its own assignments to the list.
  const items = isDeclaration ? itemsOf : (value: unknown) => copyList(itemsOf(value), 1);
  return (value, scope) => {
    state.line = line;
    return run(scope, eventually(value, items));
  };
}

function objectBinder(node: Acorn.ObjectPattern, layout: Layout, isDeclaration: boolean): Binder {
  type Held = { source: unknown; taken: Set<string> | undefined };
  const hasRest = node.properties.some((property) => property.type === 'RestElement');
  const parts = node.properties.map((property) => {
    if (property.type === 'RestElement') {
      const bind = compileBinder(property.argument, layout, isDeclaration);
      return (scope: Scope, { source, taken }: Held) =>
        after(waitFor(source), (value) => bind(assignFields(new ScriptObject(), value, taken), scope));
    }
    const bind = compileBinder(property.value, layout, isDeclaration);
    const key = compileKey(property, layout);
    const { value } = property;
    const isTestedName = value.type === 'Identifier' && state.analysis.testedNames.has(value.name);
    const access = accessOf(property, isTestedName || value.type === 'AssignmentPattern');
    const line = lineOf(property);
    return feed(key, (name: Key, scope, { source, taken }: Held) => {
      state.line = line;
      taken?.add(String(name));
      return bind(readField(source, name, access), scope);
    });
  });
  const run = inTurn(parts);
  return (source, scope) => run(scope, { source, taken: hasRest ? new Set() : undefined });
}

/** Something that can be assigned to. `locate` evaluates its object and key, once. */
interface Target {
  locate: Code;
  get(scope: Scope, place: unknown): unknown;
  set(value: unknown, scope: Scope, place: unknown): unknown;
}

function memberTarget(node: Acorn.MemberExpression, layout: Layout): Target {
  type Place = [owner: unknown, key: Key];
  const access = accessOf(node);
  const line = lineOf(node);
  state.line = line;
  if (keyOf(node) === '__proto__') throw forbidden('__proto__');
  const object = compileInspected(node.object, layout);
  return {
    locate: both(object, compileKey(node, layout), (key, _, owner) => [owner, key]),
    get(_, [owner, key]: Place) {
      state.line = line;
      return readField(owner, key, access);
    },
    set(value, _, [owner, key]: Place) {
      state.line = line;
      // Setting a list's length may have to wait for a placeholder. An object's field never does.
      if (!(owner instanceof ScriptObject)) return retryable(() => setMember(owner, key, value));
      return setMember(owner, key, value);
    },
  };
}

function compileTarget(node: Node, layout: Layout): Target {
  if (node.type === 'MemberExpression') return memberTarget(node, layout);
  if (node.type !== 'Identifier') throw unsupported(node);
  return { locate: () => undefined, get: compile(node, layout), set: nameBinder(node, layout, false) };
}

function compileAssignment(node: Acorn.AssignmentExpression, layout: Layout): Code {
  const right = compile(node.right, layout);
  if (node.left.type.endsWith('Pattern')) return compileBinding(node.left, right, layout, false);
  const { locate, get, set } = compileTarget(node.left, layout);
  const name = node.operator.slice(0, -1);
  if (name === '') return both(locate, right, set);
  if (name === '&&' || name === '||' || name === '??') {
    const isEnough = shortCircuits(name);
    const choose = (old: unknown, scope: Scope, place: unknown) =>
      isEnough(old) ? old : pipe(right(scope), set, scope, place);
    return chain(locate, (place, scope) => pipe(waitFor(get(scope, place)), choose, scope, place));
  }
  const apply = binary(name, lineOf(node));
  // A running total must not stop a trial (see tool-calls.ts).
  const combine: typeof apply = (value, scope, old) =>
    state.undo && (old === unknowable || value === unknowable) ? unknowable : apply(value, scope, old);
  return chain(locate, (place, scope) => {
    const old = get(scope, place);
    return pipe(pipe(right(scope), combine, scope, old), set, scope, place);
  });
}

function compileUpdate(node: Acorn.UpdateExpression, layout: Layout): Code {
  const { locate, get, set } = compileTarget(node.argument, layout);
  const step = node.operator === '++' ? 1 : -1;
  const update = (old: number, scope: Scope, place: unknown) =>
    pipe(set(old + step, scope, place), same, scope, node.prefix ? old + step : old);
  return chain(locate, (place, scope) => {
    const old = get(scope, place);
    if (old === unknowable) return old;
    return pipe(typeof old === 'number' ? old : numberFrom(old), update, scope, place);
  });
}

const same = (_: unknown, __: Scope, held: unknown) => held;
