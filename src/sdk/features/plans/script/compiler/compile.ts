import type { Code, Layout, Scope } from '../runtime/frames.js';
import { Pause, Placeholder, waitFor } from '../runtime/pause.js';
import { type Fatal, state, unsupportedError } from '../runtime/state.js';
import { settle } from '../runtime/values.js';
import { lineOf, type MaybeNode, type Node } from '../syntax-tree.js';

// A script is compiled to closures, one for each node. The other files of this folder each give a table of
// compilers by node type, which statements.ts joins. They all recurse through `compile`.

/** What a statement gives if it leaves its block. Any other value means that it ran to its end. */
export class Jump {
  constructor(
    readonly kind: 'break' | 'continue' | 'return',
    readonly label?: string,
    readonly value?: unknown,
  ) {}
}

export const constant = (value: unknown) => () => value;
export const nothing: Code = constant(undefined);

export function unsupported(node: Node): Fatal {
  state.line = lineOf(node);
  return unsupportedError(`A script cannot use ${node.type}. Use plain functions and data.`);
}

/** Compiles any expression or statement. One that is absent, such as a missing `else`, does nothing. */
export function compile(node: MaybeNode, layout: Layout, labels: string[] = []): Code {
  if (!node) return nothing;
  const compiler = layout.compilers[node.type];
  if (!compiler) throw unsupported(node);
  const code = compiler(node as never, layout, labels);
  return state.analysis.inAllSettled.has(node) ? (scope) => settle(() => code(scope)) : code;
}

/** Compiles an expression whose real value is needed, so that it waits where it would give a placeholder. */
export function compileInspected(node: Node, layout: Layout): Code {
  const code = compile(node, layout);
  if (['Literal', 'BinaryExpression', 'UnaryExpression'].includes(node.type)) return code;
  return (scope) => {
    const value = code(scope);
    if (typeof value !== 'object') return value;
    if (value instanceof Pause) return value.add(waitFor);
    return value instanceof Placeholder ? waitFor(value) : value;
  };
}

// The rest are ways to join compiled code. None allocates unless a part pauses, which is why each
// `…Later` is a function of its own: a closure in the hot function would be paid for on every call.

type Next<Value, Held> = (value: Value, scope: Scope, held: Held) => unknown;

/** Like `after`, for hot code: `next` is made once, and is handed what it would have closed over. */
export function pipe<Value, Held>(step: unknown, next: Next<Value, Held>, scope: Scope, held: Held): unknown {
  return step instanceof Pause ? pipeLater(step, next, scope, held) : next(step as Value, scope, held);
}

function pipeLater<Value, Held>(pause: Pause, next: Next<Value, Held>, scope: Scope, held: Held): Pause {
  return pause.add((value) => next(value as Value, scope, held));
}

export function chain<Value>(code: Code, next: (value: Value, scope: Scope) => unknown): Code {
  return (scope) => {
    const value = code(scope);
    return value instanceof Pause ? pipeLater(value, next, scope, undefined) : next(value as Value, scope);
  };
}

/** Runs both, then gives `combine` the second's value, the scope and the first's value. */
export function both<First, Second>(first: Code, second: Code, combine: Next<Second, First>): Code {
  return chain(first, (held: First, scope) => pipe(second(scope), combine, scope, held));
}

/** A part for `inTurn`, which runs `code` and hands its value to `next`. */
export function feed<Value, Held>(code: Code, next: Next<Value, Held>) {
  return (scope: Scope, held: Held) => pipe(code(scope), next, scope, held);
}

/** Runs each part in turn on the same `held`, and gives `held`. */
export function inTurn<Held>(parts: ((scope: Scope, held: Held) => unknown)[]) {
  const later = (pause: Pause, scope: Scope, held: Held, next: number) =>
    pause.add(() => run(scope, held, next));
  function run(scope: Scope, held: Held, from = 0): unknown {
    for (let index = from; index < parts.length; index++) {
      const step = parts[index]?.(scope, held);
      if (step instanceof Pause) return later(step, scope, held, index + 1);
    }
    return held;
  }
  return run;
}
