import { parseExactJson } from '../../../../base/json.js';
import type { Data } from '../contract.js';
import { errorNames, staticsOf } from '../global-names.js';
import { clone, fromData, fromResult, toData } from '../runtime/copy-data.js';
import { type Frame, hash } from '../runtime/frames.js';
import { refuseRounding, toNearestNumber, toNumber, toPrimitive, toText } from '../runtime/operators.js';
import { after, attempt, block, drive, look, Pause, type Steps, tick } from '../runtime/pause.js';
import { Fatal, pass, spend, spendCharacters, spendItems } from '../runtime/state.js';
import {
  BuiltIn,
  Callable,
  describeValue,
  Fields,
  fieldsOf,
  itemsOf,
  Rejection,
  type Run,
  ScriptError,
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
    attempt(() => run(args.map(look), frame));

type Members = Record<string, Run | Callable | number>;

/** A function given here inspects its arguments. One that only stores them is given as a `Callable`. */
function builtIn(name: string, members: Members, run?: Run, construct?: Run): [string, BuiltIn] {
  const entries = Object.entries(members).map(([key, member]): [string, unknown] => [
    key,
    typeof member === 'function' ? new Callable(inspecting(member)) : member,
  ]);
  return [
    name,
    new BuiltIn(name, new Map(entries), run && inspecting(run), construct && inspecting(construct)),
  ];
}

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
  spend(20 + pass.host.seed.length);
  return hash(pass.host.seed, ++pass.randomCount) / 2 ** 32;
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
  if (source instanceof Fields) {
    const length = Math.max(0, Math.trunc(toNumber(source.length))) || 0;
    spendItems(length);
    items = new Array(length).fill(undefined);
    for (const key of keysOf(source))
      if (Object.hasOwn(items, key) && key !== 'length') items[+key] = source[key];
  } else items = typeof source === 'number' ? [] : [...itemsOf(source)];
  spend(items.length);
  return callback === undefined ? items : drive(map(items, callback, frame));
}

function listing(take: (source: Fields, key: string) => unknown, cost: number): Run {
  function* steps(source: unknown): Steps {
    if (source === null || source === undefined) throw typeError(`Cannot list the fields of ${source}.`);
    const list: unknown[] = [];
    for (const key of keysOf(source)) {
      const pause = tick(cost);
      if (pause) yield pause;
      list.push(take(source as Fields, key));
    }
    return list;
  }
  return ([source]) => drive(steps(source));
}

const keyFrom = (value: unknown): unknown => attempt(() => toKey(look(value)));

function* fromEntries(source: unknown, frame: Frame): Steps {
  const object = new Fields();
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
  return after(drive(toData(value, 'json', gap.length, names)), (data) => {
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
    fieldsOf(
      value instanceof Rejection
        ? { status: 'rejected', reason: value.reason }
        : { status: 'fulfilled', value },
    ),
  );
}

function loader(name: 'earlier' | 'readTable'): Run {
  return function load([given]: unknown[]): unknown {
    const handle = given === undefined ? undefined : toText(given);
    const key = JSON.stringify([name, handle]);
    const { loaded, host } = pass;
    spend(1000);
    if (loaded.has(key)) return fromResult(loaded.get(key) as Data);
    if (pass.undo) return block();
    const loading = (async () => loaded.set(key, await host.load(name, handle)))();
    return new Pause(loading).add(() => load([handle]));
  };
}

function errorType(name: string): [string, BuiltIn] {
  const make: Run = ([message = '', options]) =>
    new ScriptError(name, toText(message), options instanceof Fields ? options.cause : undefined);
  return builtIn(name, {}, make, make);
}

const regexFrom: Run = ([pattern, flags]) => toRegex(pattern, flags);
const exactly = (read: (text: string, radix?: number) => number): Run =>
  onText((text, radix) => {
    refuseRounding(/^\s*\+?(-?\d*)/.exec(text)?.[1] ?? '');
    return read(text, radix);
  });
const parsers = { parseInt: exactly(Number.parseInt), parseFloat: exactly(Number.parseFloat) };
const stored = new Callable(([value]) => value);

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
    structuredClone: ([value]) => drive(clone(value, false)),
    earlier: loader('earlier'),
    readTable: loader('readTable'),
    Boolean: ([value]) => Boolean(value),
  }).map(([name, run]) => builtIn(name, {}, run)),
  builtIn(
    'String',
    each(staticsOf.String, (name) => (args: unknown[]) => {
      spend(args.length * 10);
      return args.map((code) => String[name as 'fromCharCode'](toNumber(code))).join('');
    }),
    (args) => (args.length ? toText(args[0]) : ''),
  ),
  builtIn('Number', { ...each(staticsOf.Number, numberMember), ...parsers }, (args) =>
    args.length ? toNumber(args[0]) : 0,
  ),
  builtIn('Math', { ...each(staticsOf.Math, mathMember), random }),
  builtIn(
    'Array',
    { isArray: ([value]) => Array.isArray(value), from: listFrom, of: new Callable((args) => args) },
    newList,
    newList,
  ),
  builtIn('Object', {
    keys: listing((_, key) => key, 2),
    values: listing((source, key) => source[key], 4),
    entries: listing((source, key) => [key, source[key]], 14),
    fromEntries: ([source], frame) => drive(fromEntries(source, frame)),
    groupBy: (args, frame) => drive(groupBy(args, frame, true)),
    hasOwn: ([value, key]) => hasField(value, toKey(key)),
    is: ([left, right]) => Object.is(left, right),
    create: ([parent]) => {
      if (parent !== null) throw forbidden('prototype');
      return new Fields();
    },
    assign: ([target, ...sources]) => {
      if (!(target instanceof Fields))
        throw typeError(`Object.assign needs an object, not ${describeValue(target)}.`);
      for (const source of sources) assignFields(target, source);
      return target;
    },
    freeze: stored,
  }),
  builtIn('JSON', { stringify, parse }),
  builtIn(
    'Map',
    { groupBy: (args, frame) => drive(groupBy(args, frame, false)) },
    undefined,
    ([source], frame) => drive(newMap(source, frame)),
  ),
  builtIn('Set', {}, undefined, ([source], frame) => drive(newSet(source, frame))),
  builtIn(
    'Date',
    { now: () => pass.host.now, parse: ([text]) => parseDate(toText(text)), UTC: utcTime },
    () => toText(newDate([])),
    newDate,
  ),
  builtIn('RegExp', {}, regexFrom, regexFrom),
  builtIn(
    'Intl',
    Object.fromEntries(Object.entries(intlTypes).map(([name, make]) => builtIn(name, {}, make, make))),
  ),
  builtIn('Promise', {
    all: ([source], frame) => listFrom([itemsOf(source)], frame),
    allSettled,
    reject: ([reason]) => {
      throw new Thrown(reason);
    },
    resolve: stored,
  }),
  builtIn(
    'console',
    each(staticsOf.console, () => new Callable(log)),
  ),
]);

/** Gives `unset` for a name that is not a global. */
export function globalValue(name: string): unknown {
  if (name === 'calendar') return pass.calendar;
  return globals.has(name) ? globals.get(name) : unset;
}
