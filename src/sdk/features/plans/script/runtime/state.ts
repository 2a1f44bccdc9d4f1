import type { RE2JS } from 're2js';
import type { Data, Host, ScriptCall } from '../contract.js';
import type { Node } from '../syntax-tree.js';
import type { ScriptAnalysis } from './analysis.js';
import type { Frame, Loop, Scope } from './frames.js';

// The interpreter's state during one pass through a script, and the limits on its work and memory.

/** Work is counted in operations. An allocation is charged by its size, so they bound memory as well as time. */
export const bounds = {
  operations: 20_000_000,
  /** More work is allowed for each object that a call or table gives, up to `mostEarned` in all. */
  earnedPerRow: 3_000,
  mostEarned: 150_000_000,
  /** The share of the earned work that one `while` or `for(;;)` may use, since only such a loop can be endless. */
  endlessLoopShare: 0.1,
  /** A separate allowance for reading ahead. */
  aheadOperations: 10_000_000,
  items: 1_000_000,
  characters: 10_000_000,
  callDepth: 5_000,
  dataDepth: 200,
};

/** A running loop over a list, whose later items can be tried before their turn. See tool-calls.ts. */
export interface ListLoop {
  loop: Loop;
  /** The `for…of` statement or the callback. */
  node: Node;
  scope: Scope;
  items: readonly unknown[];
  run(index: number): unknown;
}

export class InterpreterState {
  operationsLeft = bounds.operations;
  earned = 0;
  /** When `operationsLeft` falls below this, `tick` reads the clock, and yields to the page after `sliceEnd`. */
  nextCheck = Infinity;
  sliceEnd = 0;
  line = 1;

  /** The unanswered calls that the script has run past. */
  batch: { call: ScriptCall; frame: Frame; result: { resolve(value: unknown): void } }[] = [];
  readsInLoop = false;
  /** What was put off until the batch is answered, in the script's order. */
  deferred: (() => unknown)[] = [];
  /** The running loops that might be read ahead, outermost first. */
  readonly loops: ListLoop[] = [];
  /** Set only during a trial (see tool-calls.ts). Each change to the script's data adds a function that undoes it. */
  undo: (() => void)[] | undefined;

  calendar: unknown;
  readonly logs: unknown[] = [];
  readonly cache = new Map<string | number, unknown>();
  /** Text that was made from `undefined`, `NaN` or an object, with the line that made it. No tool is given it. */
  readonly taintedTexts = new Map<string, number>();
  /** Reserved names, such as "constructor", that came in as data and so may be used as keys. */
  readonly reservedInData = new Map<string, true>();
  randomCount = 0;
  /** The long text that was last charged for. See `spendOnReading`. */
  lastText = '';

  constructor(
    readonly host: Host,
    readonly analysis: ScriptAnalysis,
    readonly loaded: Map<string, Data>,
    readonly regexEngine: typeof RE2JS | undefined,
  ) {}
}

/** The state of the script that is running. Only `execute` awaits, and it sets this again each time that it resumes. */
export let state: InterpreterState;

export function setState(next: InterpreterState | undefined): void {
  state = next as InterpreterState;
}

/** Ends the script. No `catch` or `finally` of the script sees it. */
export class Fatal {
  readonly line = state.line;
  constructor(
    readonly code: string,
    readonly message: string,
  ) {}
}

/** Carries an exception of the host past the script's own `catch`. */
export class HostFailure {
  constructor(readonly cause: unknown) {}
}

export const limitError = (message: string): Fatal => new Fatal('script_limit', message);
export const unsupportedError = (message: string): Fatal => new Fatal('unsupported_syntax', message);

const tooMuchWork =
  'The script does too much work. Check that each loop ends, and look rows up in a Map instead of searching a list inside a loop.';

export function spend(operations: number): void {
  state.operationsLeft -= operations;
  if (state.operationsLeft < 0) throw limitError(tooMuchWork);
}

/** Gives a function that throws once a loop that starts now has used more than its share. */
export function endlessLoopCheck(): () => void {
  const spent = () => state.earned - state.operationsLeft;
  const start = spent();
  return () => {
    if (spent() - start > bounds.operations + state.earned * bounds.endlessLoopShare)
      throw limitError(tooMuchWork);
  };
}

/** Allows more work for one more object of a result, so that large data can be processed. */
export function earnWorkForRow(): void {
  if (state.undo || state.earned >= bounds.mostEarned) return;
  state.earned += bounds.earnedPerRow;
  state.operationsLeft += bounds.earnedPerRow;
  state.nextCheck += bounds.earnedPerRow;
}

export function checkItems(count: number): void {
  if (count > bounds.items)
    throw limitError(`A list, Map or Set may hold at most ${bounds.items} items. Check that each loop ends.`);
}

export function checkCharacters(count: number): void {
  if (count > bounds.characters)
    throw limitError(`A text may hold at most ${bounds.characters} characters. Check that each loop ends.`);
}

export function checkDataDepth(depth: number): void {
  if (depth > bounds.dataDepth)
    throw limitError(
      `A value contains itself, or is nested more than ${bounds.dataDepth} deep. Use ids to link rows.`,
    );
}

export function spendItems(count: number): void {
  checkItems(count);
  spend(count);
}

export function spendCharacters(count: number): void {
  checkCharacters(count);
  spend(count >> 2);
}

/** Engines join the pieces of a long text when it is first read, so reading the same one again is cheap. */
export function spendOnReading(text: unknown): void {
  if (typeof text !== 'string' || text.length < 256) return;
  spend(text.length >> (text === state.lastText ? 11 : 3));
  state.lastText = text;
}

/** `map.set`. During a trial, the change is undone afterwards. */
export function setUndoably<Key, Value>(map: Map<Key, Value>, key: Key, value: Value): void {
  if (state.undo) {
    const old = map.get(key) as Value;
    state.undo.push(map.has(key) ? () => map.set(key, old) : () => map.delete(key));
  }
  map.set(key, value);
}

/** Call it before changing a property, so that a trial's change is undone afterwards. */
export function rememberProperty(target: object, key: string | number): void {
  if (!state.undo) return;
  const old = Object.getOwnPropertyDescriptor(target, key);
  state.undo.push(() =>
    old ? Object.defineProperty(target, key, old) : Reflect.deleteProperty(target, key),
  );
}

export function setSlot(values: unknown[], slot: number, value: unknown): void {
  if (state.undo) rememberProperty(values, slot);
  values[slot] = value;
}

/** Makes a costly value once in a pass, and charges `operations` for it only then. */
export function cached<Value>(key: string | number, operations: number, make: () => Value): Value {
  if (!state.cache.has(key)) {
    spend(operations);
    setUndoably(state.cache, key, make());
  }
  return state.cache.get(key) as Value;
}
