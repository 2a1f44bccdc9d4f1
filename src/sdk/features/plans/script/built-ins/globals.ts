import { parseExactJson } from '../../../../base/json.js';
import type { Data } from '../contract.js';
import { errorNames, staticsOf } from '../global-names.js';
import { clone, fromData, fromResult, toData } from '../runtime/copy-data.js';
import { type Frame, hash } from '../runtime/frames.js';
import { refuseRounding, toNearestNumber, toNumber, toPrimitive, toText } from '../runtime/operators.js';
import {
  after,
  afterBatch,
  inspect,
  Pause,
  retryable,
  runSteps,
  type Steps,
  tick,
} from '../runtime/pause.js';
import { Fatal, spend, spendCharacters, spendItems, state } from '../runtime/state.js';
import {
  BuiltIn,
  Callable,
  describeValue,
  isNullish,
  itemsOf,
  mapOf,
  objectOf,
  Rejection,
  type Run,
  ScriptError,
  ScriptObject,
  Thrown,
  typeError,
} from '../runtime/values.js';
import { unset } from '../runtime/variables.js';
import { map } from './arrays.js';
import { keyItems, newMap, newSet } from './collections.js';
import { log } from './console.js';
import { newDate, parseDate, utcTime } from './dates.js';
import { intlTypes } from './intl.js';
import { assignFields, forbidden, hasField, type Key, keysOf, setField, toKey } from './members.js';
import { toRegex } from './regex.js';

/** A function that needs the real values of its arguments. */
const inspecting =
  (run: Run): Run =>
  (args, frame) =>
    retryable(() => run(args.map(inspect), frame));

type Members = Record<string, Run | Callable | number>;

/** Defines a global. A plain function waits for the real values of its arguments, and a `Callable` takes placeholders. */
function builtIn(name: string, members: Members, { call, construct }: { call?: Run; construct?: Run } = {}) {
  const callables = mapOf<unknown>(members);
  for (const [key, member] of Object.entries(members))
    if (typeof member === 'function') callables.set(key, new Callable(inspecting(member)));
  return [
    name,
    new BuiltIn(name, callables, call && inspecting(call), construct && inspecting(construct)),
  ] as const;
}

/** For a global that does the same with `new` and without. */
const newIsOptional = (make: Run) => ({ call: make, construct: make });

function each(names: Iterable<string> | undefined, make: (name: string) => Members[string]): Members {
  return Object.fromEntries([...(names ?? [])].map((name) => [name, make(name)]));
}

function numberMember(name: string): Run | number {
  const member = Reflect.get(Number, name) as number | ((value: unknown) => boolean);
  return typeof member === 'number' ? member : ([value]) => member(value);
}

function mathMember(name: string): Run | number {
  const compute = Reflect.get(Math, name) as number | ((...numbers: number[]) => number);
  if (typeof compute === 'number') return compute;
  return (args) => {
    spend(4 + args.length * 3);
    const numbers = args.map(toNumber);
    // `Math.max(...list)` may have more arguments than the native stack can hold.
    return numbers.length > 2 && ['min', 'max', 'hypot'].includes(name)
      ? numbers.reduce((a, b) => compute(a, b))
      : compute(...numbers.slice(0, 2));
  };
}

function random(): number {
  spend(20 + state.host.seed.length);
  return hash(state.host.seed, ++state.randomCount) / 2 ** 32;
}

const onText =
  (convert: (text: string, radix?: number) => unknown): Run =>
  ([value, radix]) => {
    const text = typeof value === 'string' ? value : String(toPrimitive(value));
    spend(10 + text.length);
    const result = convert(text, toNumber(radix));
    if (typeof result === 'string') spendCharacters(result.length);
    return result;
  };

const encoding =
  (convert: (text: string) => string): Run =>
  ([value], frame) =>
    onText(convert)([toText(value)], frame);

function newList(args: unknown[]): unknown[] {
  const [length] = args;
  if (args.length !== 1 || typeof length !== 'number') return args;
  spendItems(Math.max(0, length) || 0);
  return new Array(length);
}

function listFrom([source, callback]: unknown[], frame: Frame): unknown {
  let items: unknown[];
  if (source instanceof ScriptObject) {
    const length = Math.max(0, Math.trunc(toNumber(source.length))) || 0;
    spendItems(length);
    items = new Array(length).fill(undefined);
    for (const key of keysOf(source))
      if (Object.hasOwn(items, key) && key !== 'length') items[+key] = source[key];
  } else items = typeof source === 'number' ? [] : [...itemsOf(source)];
  spend(items.length);
  return callback === undefined ? items : runSteps(map(items, callback, frame));
}

function fieldLister(take: (source: ScriptObject, key: string) => unknown, cost: number): Run {
  function* steps(source: unknown): Steps {
    if (isNullish(source)) throw typeError(`Cannot list the fields of ${source}.`);
    const list: unknown[] = [];
    for (const key of keysOf(source)) {
      const pause = tick(cost);
      if (pause) yield pause;
      list.push(take(source as ScriptObject, key));
    }
    return list;
  }
  return ([source]) => runSteps(steps(source));
}

const keyFrom = (value: unknown): unknown => retryable(() => toKey(inspect(value)));

function* fromEntries(source: unknown, frame: Frame): Steps {
  const object = new ScriptObject();
  for (const [key, value] of yield* newMap(source, frame)) {
    yield tick(10);
    setField(object, (yield keyFrom(key)) as Key, value);
  }
  return object;
}

function* groupBy([source, callback]: unknown[], frame: Frame, asObject: boolean): Steps {
  const groups = new Map<unknown, unknown[]>();
  for (const [value, item] of yield* keyItems(source, callback, frame)) {
    yield tick(20);
    const key = asObject ? String(yield keyFrom(value)) : value;
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return asObject ? yield* fromEntries(groups, frame) : groups;
}

function refuseCallback(value: unknown, name: string): void {
  if (value instanceof Callable)
    throw new Fatal(
      'unsupported_syntax',
      `${name} cannot take a function. Change the data with map instead.`,
    );
}

function stringify([value, replacer, space]: unknown[]): unknown {
  refuseCallback(replacer, 'JSON.stringify');
  const names = Array.isArray(replacer) ? replacer.map((name) => toText(name)) : undefined;
  const indent = typeof space === 'number' ? ' '.repeat(Math.max(0, Math.min(10, space))) : space;
  const gap = typeof indent === 'string' ? indent.slice(0, 10) : '';
  return after(runSteps(toData(value, 'json', gap.length, names)), (data) => {
    const text = JSON.stringify(data, undefined, gap) as string | undefined;
    spendCharacters(text?.length ?? 0);
    return text;
  });
}

function parse([value, reviver]: unknown[]): unknown {
  refuseCallback(reviver, 'JSON.parse');
  const text = toText(value);
  spend(20 + text.length);
  // For text that is no JSON, the second call throws the usual error.
  return fromData(parseExactJson(text) ?? JSON.parse(text));
}

function allSettled([source]: unknown[]): unknown {
  const items = itemsOf(source);
  spend(items.length * 30);
  return items.map((value) =>
    objectOf(
      value instanceof Rejection
        ? { status: 'rejected', reason: value.reason }
        : { status: 'fulfilled', value },
    ),
  );
}

/** `earlier` or `readTable`, whose data the host gives once for all passes. */
function loader(name: 'earlier' | 'readTable'): Run {
  return function load([given]: unknown[]): unknown {
    const handle = given === undefined ? undefined : toText(given);
    const key = JSON.stringify([name, handle]);
    const { loaded, host } = state;
    spend(1000);
    if (loaded.has(key)) return fromResult(loaded.get(key) as Data);
    if (state.undo) return afterBatch();
    const loading = (async () => loaded.set(key, await host.load(name, handle)))();
    return new Pause(loading).add(() => load([handle]));
  };
}

function errorType(name: string) {
  const make: Run = ([message = '', options]) =>
    new ScriptError(name, toText(message), options instanceof ScriptObject ? options.cause : undefined);
  return builtIn(name, {}, newIsOptional(make));
}

function stringMember(name: string): Run {
  return (args) => {
    spend(args.length * 10);
    return args.map((code) => String[name as 'fromCharCode'](toNumber(code))).join('');
  };
}

const exactParser = (read: (text: string, radix?: number) => number): Run =>
  onText((text, radix) => {
    refuseRounding(/^\s*\+?(-?\d*)/.exec(text)?.[1] ?? '');
    return read(text, radix);
  });
const parsers = { parseInt: exactParser(Number.parseInt), parseFloat: exactParser(Number.parseFloat) };
const identity = new Callable(([value]) => value);
const regexFrom: Run = ([pattern, flags]) => toRegex(pattern, flags);

const numberMembers = { ...each(staticsOf.Number, numberMember), ...parsers };
const arrayMembers: Members = {
  isArray: ([value]) => Array.isArray(value),
  from: listFrom,
  of: new Callable((args) => args),
};
const mapMembers: Members = { groupBy: (args, frame) => runSteps(groupBy(args, frame, false)) };
const dateMembers: Members = {
  now: () => state.host.now,
  parse: ([text]) => parseDate(toText(text)),
  UTC: utcTime,
};
const intlMembers = Object.entries(intlTypes).map(([name, make]) => builtIn(name, {}, newIsOptional(make)));
const consoleMembers = each(staticsOf.console, () => new Callable(log));

const globals = new Map<string, unknown>([
  ['undefined', undefined],
  ['NaN', Number.NaN],
  ['Infinity', Infinity],
  ...[...errorNames].map(errorType),
  ...Object.entries<Run>({
    ...parsers,
    isNaN: ([value]) => Number.isNaN(toNearestNumber(value)),
    isFinite: ([value]) => Number.isFinite(toNearestNumber(value)),
    encodeURIComponent: encoding(encodeURIComponent),
    decodeURIComponent: encoding(decodeURIComponent),
    encodeURI: encoding(encodeURI),
    decodeURI: encoding(decodeURI),
    structuredClone: ([value]) => runSteps(clone(value, false)),
    earlier: loader('earlier'),
    readTable: loader('readTable'),
    Boolean: ([value]) => Boolean(value),
  }).map(([name, run]) => builtIn(name, {}, { call: run })),
  builtIn('String', each(staticsOf.String, stringMember), {
    call: (args) => (args.length ? toText(args[0]) : ''),
  }),
  builtIn('Number', numberMembers, { call: (args) => (args.length ? toNumber(args[0]) : 0) }),
  builtIn('Math', { ...each(staticsOf.Math, mathMember), random }),
  builtIn('Array', arrayMembers, newIsOptional(newList)),
  builtIn('Object', {
    keys: fieldLister((_, key) => key, 2),
    values: fieldLister((source, key) => source[key], 4),
    entries: fieldLister((source, key) => [key, source[key]], 14),
    fromEntries: ([source], frame) => runSteps(fromEntries(source, frame)),
    groupBy: (args, frame) => runSteps(groupBy(args, frame, true)),
    hasOwn: ([value, key]) => hasField(value, toKey(key)),
    is: ([left, right]) => Object.is(left, right),
    create: ([parent]) => {
      if (parent !== null) throw forbidden('prototype');
      return new ScriptObject();
    },
    assign: ([target, ...sources]) => {
      if (!(target instanceof ScriptObject))
        throw typeError(`Object.assign needs an object, not ${describeValue(target)}.`);
      for (const source of sources) assignFields(target, source);
      return target;
    },
    freeze: identity,
  }),
  builtIn('JSON', { stringify, parse }),
  builtIn('Map', mapMembers, { construct: ([source], frame) => runSteps(newMap(source, frame)) }),
  builtIn('Set', {}, { construct: ([source], frame) => runSteps(newSet(source, frame)) }),
  builtIn('Date', dateMembers, { call: () => toText(newDate([])), construct: newDate }),
  builtIn('RegExp', {}, newIsOptional(regexFrom)),
  builtIn('Intl', Object.fromEntries(intlMembers)),
  builtIn('Promise', {
    all: ([source], frame) => listFrom([itemsOf(source)], frame),
    allSettled,
    reject: ([reason]) => {
      throw new Thrown(reason);
    },
    resolve: identity,
  }),
  builtIn('console', consoleMembers),
]);

/** Gives `unset` for a name that is not a global. */
export function globalValue(name: string): unknown {
  if (name === 'calendar') return state.calendar;
  return globals.has(name) ? globals.get(name) : unset;
}
