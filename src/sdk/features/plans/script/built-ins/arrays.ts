import { Frame, Loop } from '../runtime/frames.js';
import { join, numberFrom, optionalNumber, toNumber, toText } from '../runtime/operators.js';
import {
  after,
  inspect,
  Pause,
  Placeholder,
  retryable,
  runSteps,
  type Steps,
  stepwise,
  tick,
  waitFor,
} from '../runtime/pause.js';
import { checkDataDepth, checkItems, spend, spendItems, spendOnReading, state } from '../runtime/state.js';
import {
  asFunction,
  type Callable,
  each,
  inspecting,
  type Method,
  mapOf,
  typeError,
} from '../runtime/values.js';

type List = unknown[];

/** Calls a callback for one item. A callback that is a tool or a built-in gets only the first `arity` arguments. */
export function callBack(callback: Callable, args: List, frame: Frame, arity = 1): unknown {
  if (callback.source) return callback.run(args, frame);
  const pause = tick(10);
  const run = () => callback.run(args.slice(0, arity), frame);
  return pause ? pause.add(run) : run();
}

interface Visit {
  /** Gets each result. Returning true ends the loop. */
  take(result: unknown, index: number): unknown;
  /** `take` needs the real result, and not a placeholder. */
  inspects?: boolean;
  readsAhead?: boolean;
  backwards?: boolean;
  visitsHoles?: boolean;
}

/** Calls back for each item. Gives the index at which `take` ended the loop, or -1. */
export const visit = stepwise(function* (list: List, value: unknown, frame: Frame, how: Visit): Steps {
  spend(50);
  const callback = asFunction(yield waitFor(value));
  const loop = new Loop();
  const run = (index: number) =>
    callBack(callback, [list[index], index, list], new Frame(frame, index, loop));
  const { length } = list;
  const { loops } = state;
  const outer = loops.length;
  if (how.readsAhead && callback.source) loops.push({ loop, ...callback.source, items: list, run });
  try {
    for (; loop.index < length; loop.index++) {
      const index = how.backwards ? length - 1 - loop.index : loop.index;
      if (!how.visitsHoles && list[index] === undefined && !(index in list)) {
        spend(3);
        continue;
      }
      let result = run(index);
      if (result instanceof Pause) result = yield result;
      if (how.inspects && result instanceof Placeholder) result = yield waitFor(result);
      if (how.take(result, index) === true) return index;
    }
    return -1;
  } finally {
    loop.index = Infinity;
    loops.length = outer;
  }
});

export function map(list: List, [callback]: List, frame: Frame): unknown {
  const results: List = [];
  const { length } = list;
  const take = (result: unknown, index: number) => {
    results[index] = result;
  };
  const withLastHoles = () => Object.assign(results, { length });
  return after(visit(list, callback, frame, { take, readsAhead: true }), withLastHoles);
}

function filter(list: List, [callback]: List, frame: Frame): unknown {
  const kept: List = [];
  const take = (result: unknown, index: number) => result && kept.push(list[index]);
  return after(visit(list, callback, frame, { take, inspects: true, readsAhead: true }), () => kept);
}

function flatten(list: List, levels: number, flat: List = [], depth = 0): List {
  checkDataDepth(depth);
  spend(10 + list.length * 3);
  list.forEach((stored) => {
    const item = levels >= 1 ? inspect(stored) : stored;
    if (levels >= 1 && Array.isArray(item)) flatten(item, levels - 1, flat, depth + 1);
    else checkItems(flat.push(item));
  });
  return flat;
}

/** A method that stops at the first item for which the callback's result is `wanted`. */
function search(finish: (at: number, list: List) => unknown, how: Partial<Visit>, wanted = true) {
  const visiting = { ...how, inspects: true, take: (result: unknown) => Boolean(result) === wanted };
  return (list: List, [callback]: List, frame: Frame) =>
    after(visit(list, callback, frame, visiting), (at: number) => finish(at, list));
}

function* reduce(list: List, args: List, frame: Frame, backwards = false): Steps {
  spend(30);
  const callback = asFunction(yield waitFor(args[0]));
  const loop = new Loop();
  let hasTotal = args.length > 1;
  let total = args[1];
  for (let turn = 0, { length } = list; turn < length; turn++) {
    const index = backwards ? length - 1 - turn : turn;
    spend(2);
    if (!(index in list)) continue;
    const item = list[index];
    total = hasTotal
      ? callBack(callback, [total, item, index, list], new Frame(frame, index, loop), 2)
      : item;
    if (total instanceof Pause) total = yield total;
    hasTotal = true;
  }
  if (!hasTotal) throw typeError('Reduce of empty array with no initial value');
  return total;
}

/** A stable merge sort, since the native one cannot pause. */
function* sorted(list: List, [comparer]: List, frame: Frame): Steps<List> {
  spend(200 + list.length * 6);
  const given = yield waitFor(comparer);
  const callback = given === undefined ? undefined : asFunction(given);
  const items = (yield retryable(() => list.map(inspect).filter((item) => item !== undefined))) as List;
  const texts = callback ? [] : ((yield retryable(() => items.map((item) => toText(item)))) as string[]);
  const loop = new Loop();
  const compare = (a: number, b: number): unknown => {
    if (callback) return callBack(callback, [items[a], items[b]], new Frame(frame, loop.index++, loop), 2);
    const [first, second] = [texts[a] as string, texts[b] as string];
    return tick(5 + (first.length >> 5))?.add(() => (first < second ? -1 : 0)) ?? (first < second ? -1 : 0);
  };
  let from = items.map((_, index) => index);
  let to = [...from];
  for (let width = 1; width < items.length; width *= 2, [from, to] = [to, from]) {
    for (let start = 0; start < items.length; start += 2 * width) {
      const middle = Math.min(start + width, items.length);
      const end = Math.min(middle + width, items.length);
      for (let left = start, right = middle, next = start; next < end; next++) {
        let order: unknown = left < middle ? 0 : -1;
        if (left < middle && right < end) order = compare(from[right] as number, from[left] as number);
        if (order instanceof Pause) order = yield order;
        if (typeof order !== 'number') order = yield numberFrom(order);
        to[next] = from[(order as number) < 0 ? right++ : left++] as number;
      }
    }
  }
  const result = from.map((index) => items[index]);
  while (result.length < list.length) result.push(undefined);
  return result;
}

function* sort(list: List, args: List, frame: Frame): Steps {
  const result = yield* sorted(list, args, frame);
  rememberList(list);
  return refill(list, result);
}

function refill(list: List, items: List): List {
  list.length = 0;
  list.length = items.length;
  items.forEach((item, index) => {
    list[index] = item;
  });
  return list;
}

/** Call it before changing a list, so that a trial's change is undone. */
function rememberList(list: List): void {
  if (!state.undo) return;
  spend(list.length * 2);
  const items = list.slice();
  state.undo.push(() => refill(list, items));
}

/** Runs the native methods. `numbers` says which arguments are positions; the others are only stored. */
function native(names: string, numbers: number[], cost: (list: List) => number, changes = false) {
  const run = (name: string) => (list: List, args: List) =>
    retryable(() => {
      const given = args.map((arg, index) => (numbers.includes(index) ? optionalNumber(arg) : arg));
      if (changes) rememberList(list);
      const result = Reflect.apply(Reflect.get(Array.prototype, name), list, given);
      spend(10 + args.length + cost(name === 'slice' ? (result as List) : list));
      checkItems(Math.max(list.length, Array.isArray(result) && name !== 'at' ? result.length : 0));
      return result;
    });
  return each(names, run);
}

const free = () => 0;
const moving = (list: List) => list.length >> 3;
const copying = (list: List) => list.length;

function lookUp(name: 'includes' | 'indexOf' | 'lastIndexOf'): Method<List> {
  return inspecting((list, [wanted, ...from]) => {
    spend(10 + list.length);
    spendOnReading(wanted);
    if (typeof wanted === 'string' && wanted.length > 64) spend(list.length * (wanted.length >> 7));
    const items = list.some((item) => item instanceof Placeholder) ? list.map(inspect) : list;
    return items[name](wanted, ...(from.slice(0, 1).map(toNumber) as [number?]));
  });
}

export function copyList(list: List, cost: number, make = (item: unknown, _index: number) => item): List {
  spend(list.length * cost);
  return Array.from(list, make);
}

export const arrayMethods = mapOf<Method<List>>({
  map,
  filter,
  flatMap: (...call) => after(map(...call), (results: List) => retryable(() => flatten(results, 1))),
  forEach: (list, [callback], frame) =>
    after(visit(list, callback, frame, { take() {}, readsAhead: true }), () => undefined),
  find: search((index, list) => list[index], { visitsHoles: true }),
  findIndex: search((index) => index, { visitsHoles: true }),
  findLast: search((index, list) => list[index], { visitsHoles: true, backwards: true }),
  findLastIndex: search((index) => index, { visitsHoles: true, backwards: true }),
  some: search((index) => index >= 0, {}),
  every: search((index) => index < 0, {}, false),
  reduce: stepwise(reduce),
  reduceRight: (list, args, frame) => runSteps(reduce(list, args, frame, true)),
  sort: stepwise(sort),
  toSorted: stepwise(sorted),
  push(list, args) {
    const { length } = list;
    checkItems(length + args.length);
    spend(args.length * 3);
    state.undo?.push(() => list.splice(length));
    for (const item of args) list.push(item);
    return list.length;
  },
  concat: inspecting((list, args) => {
    spendItems(args.reduce<number>((sum, arg) => sum + (Array.isArray(arg) ? arg.length : 1), list.length));
    return list.concat(...args);
  }),
  ...native('at', [0], free),
  ...native('slice toSpliced', [0, 1], copying),
  ...native('with', [0], copying),
  ...native('toReversed', [], copying),
  ...native('pop', [], free, true),
  ...native('shift unshift', [], moving, true),
  ...native('splice', [0, 1], moving, true),
  ...native('reverse', [], copying, true),
  ...native('fill', [1, 2], copying, true),
  ...each('includes indexOf lastIndexOf', lookUp),
  flat: inspecting((list, [levels = 1]) => flatten(list, toNumber(levels))),
  join: inspecting((list, [separator = ',']) => join(list, toText(separator))),
  keys: (list) => copyList(list, 6, (_, index) => index),
  values: (list) => copyList(list, 6),
  entries: (list) => copyList(list, 15, (item, index) => [index, item]),
});
