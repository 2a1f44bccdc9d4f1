import { need, Pause, Placeholder } from '../runtime/pause.js';
import type { Scope } from '../runtime/variables.js';

// The ways to put compiled code together. None allocates unless a part pauses.

/** A compiled expression or statement. It gives a value or a pause. */
export type Code = (scope: Scope) => unknown;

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

/** Code that gives the real value, never a placeholder. */
export function inspected(code: Code): Code {
  return (scope) => {
    const value = code(scope);
    if (typeof value !== 'object') return value;
    return value instanceof Pause ? value.add(need) : value instanceof Placeholder ? need(value) : value;
  };
}

/** Runs both, then gives `combine` the second's value, the scope and the first's value. */
export function both<First, Second>(first: Code, second: Code, combine: Next<Second, First>): Code {
  return chain(first, (held: First, scope) => pipe(second(scope), combine, scope, held));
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
