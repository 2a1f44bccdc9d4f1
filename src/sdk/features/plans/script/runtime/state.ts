import type { RE2JS } from 're2js';
import type { Data, Host, ScriptCall } from '../contract.js';
import type { Node } from '../syntax-tree.js';
import type { Survey } from './analysis.js';
import type { Frame, Loop } from './frames.js';
import type { Scope } from './variables.js';

// The state of one run through a script, and the bounds on it.

/** Whatever allocates is charged operations by size, so they bound memory as well as time. */
export const bounds = {
  operations: 20_000_000,
  /** More work is allowed for each object that a call or table gives, up to `mostEarned` in all. */
  earnedPerRow: 3_000,
  mostEarned: 150_000_000,
  /** The share of that which one `while` or `for(;;)` may use, since only such a loop can be endless. */
  openLoopShare: 0.1,
  aheadOperations: 10_000_000,
  items: 1_000_000,
  characters: 10_000_000,
  callDepth: 5_000,
  dataDepth: 200,
};

/** A running loop over a list, whose later items can be tried before their turn. See read-ahead.ts. */
export interface ListLoop {
  loop: Loop;
  /** The `for…of` statement or the callback. */
  node: Node;
  scope: Scope;
  items: readonly unknown[];
  run(index: number): unknown;
}

/** What tool calls report to read-ahead.ts. */
export interface CallObserver {
  /** Set when a trial stops at a write or a question. */
  hasReachedEffect: boolean;
  /** A trial has reached a read. */
  onTrialCall(call: ScriptCall, isAnswered: boolean): void;
  /** The script itself has reached a call. */
  onCall(call: ScriptCall, isAnswered: boolean): void;
}

export class Pass {
  operationsLeft = bounds.operations;
  earned = 0;
  /** When `operationsLeft` falls below this, it is time to look whether the page needs a turn. */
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
  /** Set while an item is run ahead of its turn. Each change adds the function that takes it back. */
  undo: (() => void)[] | undefined;

  calendar: unknown;
  readonly logs: unknown[] = [];
  readonly cache = new Map<string | number, unknown>();
  /** Pieces of text that were made from `undefined`, `NaN` or an object, with the line that made each. */
  readonly spoiledTexts = new Map<string, number>();
  /** Such names as "constructor" that came in as data. */
  readonly reservedInData = new Map<string, true>();
  randomCount = 0;
  lastText = '';

  constructor(
    readonly host: Host,
    readonly survey: Survey,
    readonly readAhead: CallObserver,
    readonly loaded: Map<string, Data>,
    readonly regexEngine: typeof RE2JS | undefined,
  ) {}
}

/** The pass that is running. Only `execute` awaits, and it enters its own pass again each time. */
export let pass: Pass;

export function enter(next: Pass | undefined): void {
  pass = next as Pass;
}

/** Ends the script. No `catch` or `finally` of the script sees it. */
export class Fatal {
  readonly line = pass.line;
  constructor(
    readonly code: string,
    readonly message: string,
  ) {}
}

/** Carries an exception of the host past the script's own `catch`. */
export class HostFailure {
  constructor(readonly cause: unknown) {}
}

export const limit = (message: string): Fatal => new Fatal('script_limit', message);

export function spend(operations: number): void {
  pass.operationsLeft -= operations;
  if (pass.operationsLeft < 0) throw tooMuchWork();
}

/** Gives a function that throws once a loop that starts now has used more than its share. */
export function openLoopCheck(): () => void {
  const spent = () => pass.earned - pass.operationsLeft;
  const start = spent();
  return () => {
    if (spent() - start > bounds.operations + pass.earned * bounds.openLoopShare) throw tooMuchWork();
  };
}

function tooMuchWork(): Fatal {
  return limit(
    'The script does too much work. Check that each loop ends, and look rows up in a Map instead of searching a list inside a loop.',
  );
}

export function earnRow(): void {
  if (pass.undo || pass.earned >= bounds.mostEarned) return;
  pass.earned += bounds.earnedPerRow;
  pass.operationsLeft += bounds.earnedPerRow;
  pass.nextCheck += bounds.earnedPerRow;
}

export function checkItems(count: number): void {
  if (count > bounds.items)
    throw limit(`A list, Map or Set may hold at most ${bounds.items} items. Check that each loop ends.`);
}

export function checkCharacters(count: number): void {
  if (count > bounds.characters)
    throw limit(`A text may hold at most ${bounds.characters} characters. Check that each loop ends.`);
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
export function spendOnReading(text: string): void {
  if (text.length < 256) return;
  spend(text.length >> (text === pass.lastText ? 11 : 3));
  pass.lastText = text;
}

/** `map.set`, which is taken back if it is done ahead. */
export function put<Key, Value>(map: Map<Key, Value>, key: Key, value: Value): void {
  if (pass.undo) {
    const old = map.get(key) as Value;
    pass.undo.push(map.has(key) ? () => map.set(key, old) : () => map.delete(key));
  }
  map.set(key, value);
}

/** Sets a variable. During a trial, the change is undone afterwards. */
export function assign(values: unknown[], slot: number, value: unknown): void {
  if (pass.undo) rememberSlot(values, slot);
  values[slot] = value;
}

function rememberSlot(values: unknown[], slot: number): void {
  const old = values[slot];
  pass.undo?.push(() => {
    values[slot] = old;
  });
}

/** Makes something dear once in a pass. */
export function cached<Value>(key: string | number, operations: number, make: () => Value): Value {
  if (!pass.cache.has(key)) {
    spend(operations);
    put(pass.cache, key, make());
  }
  return pass.cache.get(key) as Value;
}
