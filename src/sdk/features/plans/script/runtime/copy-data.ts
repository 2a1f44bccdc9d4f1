import type { Data } from '../contract.js';
import { taintedWord, toText } from './operators.js';
import {
  defer,
  LostResult,
  Placeholder,
  peek,
  retryable,
  runSteps,
  type Steps,
  tick,
  waitFor,
  waitForOutcome,
} from './pause.js';
import {
  checkCharacters,
  checkDataDepth,
  checkItems,
  earnWorkForRow,
  Fatal,
  setUndoably,
  spend,
  spendCharacters,
  state,
} from './state.js';
import { Callable, isPrimitive, isReserved, ScriptError, ScriptObject, Shape, shapeKey } from './values.js';

// Copies between JSON data and a script's values. Each yields to the page as it goes.

/** A script's own copy of a result. Its objects remember which fields the other rows have. */
export const fromResult = (data: Data, declared?: ReadonlySet<string>) => fromData(data, new Shape(declared));

export const fromData = (data: Data, shape?: Shape): unknown =>
  isPrimitive(data) ? fromPrimitive(data) : runSteps(copyIn(data, shape, 0));

function fromPrimitive(value: unknown): unknown {
  if (typeof value === 'string' && isReserved(value)) setUndoably(state.reservedInData, value, true);
  return value;
}

function* copyIn(data: Data[] | Record<string, Data>, shape: Shape | undefined, depth: number): Steps {
  checkDataDepth(depth);
  if (Array.isArray(data)) {
    const list: unknown[] = [];
    spend(20);
    for (const item of data) {
      const pause = tick(4);
      if (pause) yield pause;
      list.push(isPrimitive(item) ? fromPrimitive(item) : yield* copyIn(item, shape, depth + 1));
    }
    return list;
  }
  const object = new ScriptObject();
  spend(30);
  if (shape) {
    object[shapeKey] = shape;
    earnWorkForRow();
  }
  for (const key of Object.keys(data)) {
    const pause = tick(10);
    if (pause) yield pause;
    const item = data[key] as Data;
    if (isPrimitive(item)) {
      if (shape && !shape.fields.has(key)) shape.fields.set(key, undefined);
      object[key] = fromPrimitive(item);
      continue;
    }
    if (shape && !shape.fields.get(key)) shape.fields.set(key, new Shape(shape.declared));
    object[key] = yield* copyIn(item, shape?.fields.get(key), depth + 1);
  }
  return object;
}

const anyCaseTaintedWord = new RegExp(taintedWord, 'i');

/** What a copy is for. `json` behaves like `JSON.stringify`, and the others keep what a Map, Set or Error holds. */
type Purpose = 'arguments' | 'result' | 'json';

/** Gives undefined for what JSON leaves out. */
type Copying = Steps<Data | undefined>;

/** `indent` is counted towards the size of the text, and `only` picks the keys. */
export function toData(value: unknown, purpose: Purpose, indent = 0, only?: string[]): Copying {
  const keys: (string | number)[] = [];
  const wait = purpose === 'result' ? waitForOutcome : waitFor;
  let characters = 0;
  spend(100);

  function refuse(what: string, advice = 'Check the fields and values that it is made from.'): never {
    const place = keys.slice(1).map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`));
    const subject = place.length ? `The argument ${place.join('').replace(/^\./, '')}` : 'The argument';
    throw new Fatal('invalid_argument', `${subject} ${what}. ${advice}`);
  }

  function count(length: number): void {
    characters += length;
    checkCharacters(purpose === 'json' ? characters : characters / 4);
    spendCharacters(length);
  }

  function checkText(text: string): void {
    if (!state.taintedTexts.size || !anyCaseTaintedWord.test(text)) return;
    const lowerCase = text.toLowerCase();
    for (const [piece, line] of state.taintedTexts) {
      spend(text.length >> 3);
      // The script may have changed the case since, but "nan" is part of many real words.
      if (piece.includes('NaN') ? text.includes(piece) : lowerCase.includes(piece.toLowerCase()))
        refuse(
          `has "${taintedWord.exec(piece)?.[0]}" in its text, made on line ${line}`,
          'Put in a field that exists and is text or a number, or give a fallback with ??.',
        );
    }
  }

  function primitive(item: unknown): Data | undefined {
    count(2 + indent * keys.length + (typeof item === 'string' ? item.length : 0));
    if (typeof item === 'string' && purpose === 'arguments') checkText(item);
    if (typeof item !== 'number') return item as Data | undefined;
    if (Number.isFinite(item)) return item || 0;
    return purpose === 'arguments' ? refuse(`is ${item}`) : null;
  }

  function* copyOut(stored: unknown): Copying {
    const item = stored instanceof Placeholder ? yield wait(stored) : stored;
    if (item instanceof LostResult) return primitive(null);
    if (isPrimitive(item)) return primitive(item);
    checkDataDepth(keys.length);
    count(2 + 2 * indent * keys.length);
    spend(40);
    if (item instanceof Callable)
      return purpose === 'arguments' ? refuse('is a function', 'Call it, and pass its result.') : undefined;
    if (item instanceof Date) {
      spend(100);
      return item.toJSON() ?? (purpose === 'arguments' ? refuse('is an invalid Date') : null);
    }
    if (Array.isArray(item) || (item instanceof Set && purpose !== 'json')) {
      const list: Data[] = [];
      for (const entry of item) {
        const pause = tick(8);
        if (pause) yield pause;
        keys.push(list.length);
        const data = isPrimitive(entry) ? primitive(entry) : yield* copyOut(entry);
        if (data === undefined && purpose === 'arguments') refuse('is undefined');
        keys.pop();
        list.push(data ?? null);
      }
      return list;
    }
    const entries: [string, Data][] = [];
    for (const [name, entry] of entriesOf(item, purpose, only)) {
      const pause = tick(20);
      if (pause) yield pause;
      const key = typeof name === 'string' ? name : ((yield retryable(() => toText(name))) as string);
      count(key.length);
      keys.push(key);
      const data = isPrimitive(entry) ? primitive(entry) : yield* copyOut(entry);
      keys.pop();
      if (data !== undefined) entries.push([key, data]);
    }
    // Unlike assignment, this keeps `__proto__` as an ordinary key.
    return Object.fromEntries(entries);
  }

  return copyOut(value);
}

function entriesOf(value: unknown, purpose: Purpose, only?: string[]): Iterable<[unknown, unknown]> {
  if (purpose !== 'json' && value instanceof Map) return value;
  if (purpose !== 'json' && value instanceof ScriptError) return [['message', value.message]];
  if (!(value instanceof ScriptObject)) return [];
  return (only ?? Object.keys(value)).map((key) => [key, value[key]]);
}

/** A deep copy. With `keepsPlaceholders`, it does not wait for the batch. */
export function* clone(stored: unknown, keepsPlaceholders: boolean, copies = new Map(), depth = 0): Steps {
  yield tick(20);
  const value = keepsPlaceholders ? peek(stored) : yield waitFor(stored);
  if (isPrimitive(value) || value instanceof ScriptError) return value;
  if (copies.has(value)) return copies.get(value);
  checkDataDepth(depth);
  spend(60);
  const inner = (item: unknown) => clone(item, keepsPlaceholders, copies, depth + 1);
  const begin = <Copy>(copy: Copy): Copy => copies.set(value, copy).get(value);
  if (value instanceof Date) return begin(new Date(value));
  if (Array.isArray(value)) {
    const list = begin<unknown[]>([]);
    for (const item of value) list.push(yield* inner(item));
  } else if (value instanceof Set) {
    const set = begin(new Set());
    for (const item of value) set.add(yield* inner(item));
  } else if (value instanceof Map) {
    const map = begin(new Map());
    for (const [key, item] of value) map.set(yield* inner(key), yield* inner(item));
  } else if (value instanceof ScriptObject) {
    const object = begin(new ScriptObject());
    object[shapeKey] = value[shapeKey];
    for (const key of Object.keys(value)) object[key] = yield* inner(value[key]);
  }
  return copies.get(value) ?? value;
}

// `console.log` copies its arguments out too, since what is logged stands in for a missing `return`.

function* logLine(args: unknown[]): Copying {
  if (args.length === 1) return yield* toData(args[0], 'result');
  let line = '';
  for (const [index, value] of args.entries()) {
    const data = yield* toData(value, 'result');
    line += (index ? ' ' : '') + (typeof data === 'string' ? data : JSON.stringify(data));
    checkCharacters(line.length);
  }
  return line;
}

/** Logging a result does not end a batch: the values are copied now, and written out when they are known. */
function* record(args: unknown[]): Steps<void> {
  spend(300 * (1 + args.length));
  if (!state.batch.length) state.logs.push(yield* logLine(args));
  else {
    const copy = (yield* clone(args, true)) as unknown[];
    state.logs.push(defer(() => runSteps(logLine(copy))));
  }
  checkItems(state.logs.length);
}

export const log = (args: unknown[]): unknown => (state.undo ? undefined : runSteps(record(args)));

/** The one thing that was logged, or a list of the lines. Call it when the batch is empty. */
export function logged(): Data | undefined {
  const lines = state.logs.map(peek) as (Data | undefined)[];
  return lines.length > 1 ? lines.map((line) => line ?? null) : lines[0];
}
