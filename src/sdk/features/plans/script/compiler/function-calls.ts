import type { CallExpression, MemberExpression, NewExpression } from 'acorn';
import { arrayMethods, map } from '../built-ins/arrays.js';
import { getMember, type Key, methodOf, promiseMethods } from '../built-ins/members.js';
import { toRegex } from '../built-ins/regex.js';
import { type Code, type Compilers, Frame, type Layout, type Scope } from '../runtime/frames.js';
import { atThisLine, type Steps, stepwise, tick, waitFor } from '../runtime/pause.js';
import { spend, state } from '../runtime/state.js';
import {
  asFunction,
  attempt,
  BuiltIn,
  Callable,
  catchable,
  describeValue,
  isNullish,
  type Method,
  notAList,
  ScriptObject,
  settle,
  Thrown,
  typeError,
} from '../runtime/values.js';
import { dottedName, keyOf, lineOf } from '../syntax-tree.js';
import { both, chain, compile, compileInspected, pipe } from './compile.js';
import { accessOf, compileItems, compileKey, shortCircuited } from './expressions.js';

// Calls of functions and methods. A call's frame is named by where the call ends, since `a.b().c()` has one start.

export const callCompilers: Compilers = { CallExpression: compileCall, NewExpression: compileNew };

/** A built-in can do much work in one call, so the script may yield to the page first. */
function invoke(method: Method<unknown>, self: unknown, args: unknown[], frame: Frame): unknown {
  const pause = tick(6);
  return pause ? pause.add(atThisLine(method.bind(undefined, self, args, frame))) : method(self, args, frame);
}

const runFunction: Method<unknown> = (callee, args, frame) => (callee as Callable).run(args, frame);

/** A literal pattern in `RegExp(…)` is checked at compile time, before any call is made. */
function checkPattern(node: CallExpression | NewExpression, layout: Layout): void {
  if (dottedName(node.callee) !== 'RegExp' || layout.find('RegExp')) return;
  const texts = node.arguments.map((argument) => (argument.type === 'Literal' ? argument.value : undefined));
  state.line = lineOf(node);
  if (!texts.every((text) => typeof text === 'string')) return;
  try {
    toRegex(texts[0], texts[1]);
  } catch (error) {
    // A syntax error is the script's to catch.
    catchable(error);
  }
}

function compileNew(node: NewExpression, layout: Layout): Code {
  checkPattern(node, layout);
  const line = lineOf(node);
  const callee = compileInspected(node.callee, layout);
  return both(callee, compileItems(node.arguments, layout), (args: unknown[], scope, type) => {
    state.line = line;
    if (type instanceof BuiltIn && type.construct)
      return type.construct(args, new Frame(scope.frame, node.end));
    throw typeError(`${dottedName(node.callee) ?? 'This'} cannot be used with new. Use a plain object.`);
  });
}

function compileCall(node: CallExpression, layout: Layout): Code {
  const { callee } = node;
  checkPattern(node, layout);
  const args = compileItems(node.arguments, layout);
  if (callee.type === 'MemberExpression')
    return promiseMethods.includes(keyOf(callee) ?? '')
      ? compileThen(node, callee, args, layout)
      : compileMethodCall(node, callee, args, layout);
  return chain(compileInspected(callee, layout), functionCaller(node, args));
}

function functionCaller(node: CallExpression, args: Code): (callee: unknown, scope: Scope) => unknown {
  const line = lineOf(node.callee.type === 'MemberExpression' ? node.callee.property : node);
  const call = (values: unknown[], scope: Scope, callee: unknown) => {
    state.line = line;
    if (!(callee instanceof Callable))
      throw typeError(
        `${dottedName(node.callee) ?? 'This'} is not a function. It is ${describeValue(callee)}.`,
      );
    return invoke(runFunction, callee, values, new Frame(scope.frame, node.end));
  };
  return (callee, scope) =>
    callee === shortCircuited || (node.optional && isNullish(callee))
      ? shortCircuited
      : pipe(args(scope), call, scope, callee);
}

function compileMethodCall(node: CallExpression, callee: MemberExpression, args: Code, layout: Layout): Code {
  const key = compileKey(callee, layout);
  const line = lineOf(callee.property);
  const isSettled = state.analysis.inAllSettled.has(callee);
  const callField = functionCaller(node, args);
  const access = accessOf(callee, true);
  const call = (values: unknown[], scope: Scope, [method, self]: readonly [Method<unknown>, unknown]) => {
    state.line = line;
    return invoke(method, self, values, new Frame(scope.frame, node.end));
  };
  const find = (name: Key, scope: Scope, self: unknown) => {
    const method = isSettled && Array.isArray(self) ? settledMap : methodOf(self, name);
    if (method) return pipe(args(scope), call, scope, [method, self] as const);
    state.line = line;
    const field = getMember(self, name, access);
    if (field !== undefined || node.optional) return pipe(waitFor(field), callField, scope, undefined);
    if (self instanceof ScriptObject && arrayMethods.has(String(name)))
      throw notAList(self, `has no ${name}()`);
    const subject = self instanceof BuiltIn ? self.name : describeValue(self);
    throw typeError(`${name} is not a function of ${subject}.`);
  };
  return chain(compileInspected(callee.object, layout), (self, scope) =>
    self === shortCircuited || (callee.optional && isNullish(self))
      ? shortCircuited
      : pipe(key(scope), find, scope, self),
  );
}

/** `.then`, `.catch` and `.finally`. Any value counts as a fulfilled promise, and an error on the left as a rejection. */
function compileThen(node: CallExpression, callee: MemberExpression, args: Code, layout: Layout): Code {
  const left = compile(callee.object, layout);
  const name = keyOf(callee);
  return stepwise(function* (scope): Steps {
    const end = yield* attempt(() => left(scope));
    if (end === shortCircuited) return end;
    const hasFailed = end instanceof Thrown;
    spend(30);
    const handlers = (yield args(scope)) as unknown[];
    const handler = handlers[name === 'then' && hasFailed ? 1 : 0];
    if (handler instanceof Callable && (hasFailed || name !== 'catch')) {
      const given = name === 'finally' ? [] : [hasFailed ? end.value : end];
      const result = yield handler.run(given, new Frame(scope.frame, node.end));
      if (name !== 'finally') return result;
    }
    if (hasFailed) throw end;
    return end;
  });
}

/** `map` inside `Promise.allSettled`, where an item's error is kept as its result. */
const settledMap: Method<unknown> = (list, [given], frame) => {
  const { run, source } = asFunction(given);
  const callback = new Callable((args, turn) => settle(() => run(args, turn)), source);
  return map(list as unknown[], [callback], frame);
};
