import type { Batching, ScriptCall } from '../contract.js';
import { childrenOf, isFunction, type Node } from '../syntax-tree.js';
import type { Loop } from './frames.js';
import { after, Task, tick, unknowable } from './pause.js';
import { bounds, cached, HostFailure, type ListLoop, setSlot, spend, state } from './state.js';

// When one item of a loop waits for a read, the loop's body is run speculatively for the later items, to find reads that
// can join the batch. Each such run is a trial. Everything else that a trial does is undone.

const firstWindow = 32;
/** A search ends after three items in a row that wait with nothing new to read, or 24 that only repeat a read. */
const patience = 24;

/** A read that was asked for ahead. */
interface Guess {
  key: string;
  loop: Loop;
  item: number;
  isUsed?: boolean;
}

/** How many guesses at one loop were used, and how many wasted. Too much waste stops reading ahead there. */
interface History {
  open: Guess[];
  used: number;
  wasted: number;
}

/** How far ahead one loop may be read. The size doubles each time that the script passes the end. */
interface Window {
  size: number;
  /** The last item that may be tried. */
  end: number;
  /** Trials up to this item found nothing, and are not repeated. */
  emptyUntil: number;
}

type Searching<Result> = Generator<Promise<unknown>, Result, unknown>;

const keyOf = ({ site, args }: ScriptCall): string => `${site} ${JSON.stringify(args)}`;

function leavesEarly(node: Node, isNested = false): boolean {
  if (node.type === 'ReturnStatement') return true;
  if (node.type === 'BreakStatement') return !isNested || Boolean(node.label);
  if (node.type === 'ContinueStatement') return Boolean(node.label);
  const nests = isNested || /^(For|While|DoWhile|Switch)/.test(node.type);
  return childrenOf(node).some((child) => !isFunction(child) && leavesEarly(child, nests));
}

export const isRead = (kind: Batching | undefined): boolean => kind === 'read' || kind === 'costly-read';

/** The current pass's `ReadAhead`, made on first use. */
export const readAhead = (): ReadAhead => cached('read-ahead', 0, () => new ReadAhead());

class ReadAhead {
  /** Set when a trial stops at a write or a question. */
  hasReachedEffect = false;
  private operationsLeft = bounds.aheadOperations;
  private readonly guesses = new Map<string, Guess>();
  private readonly histories = new Map<Node, History>();
  private readonly windows = new WeakMap<Loop, Window>();
  private readonly facts = new Map<Node, { mayRead: boolean; hasEffects: boolean; names: string[] }>();

  // The search that is under way.
  private calls: ScriptCall[] = [];
  private seen = new Set<string>();
  private repeats = 0;
  private trial: { loop: Loop; item: number; history: History } | undefined;

  /** A trial has reached a read. */
  onTrialCall(call: ScriptCall, isAnswered: boolean): void {
    const key = keyOf(call);
    spend(key.length >> 2);
    const isRepeat = this.seen.has(key);
    this.seen.add(key);
    if (isAnswered || !this.trial) return;
    if (isRepeat || this.isFull) {
      this.repeats++;
      return;
    }
    const { loop, item, history } = this.trial;
    const guess = { key, loop, item };
    this.guesses.set(call.path, guess);
    history.open.push(guess);
    this.calls.push(call);
  }

  /** The script itself has reached a call. */
  onCall(call: ScriptCall, isAnswered: boolean): void {
    const guess = this.guesses.get(call.path);
    if (guess) guess.isUsed ??= isAnswered && guess.key === keyOf(call);
  }

  private get isFull(): boolean {
    return state.batch.length + this.calls.length >= state.host.maxCalls;
  }

  /** The reads to add to a batch of reads, nearest first. */
  *collect(): Searching<ScriptCall[]> {
    const { operationsLeft, line, lastText, randomCount } = state;
    const before = { operationsLeft, line, lastText, randomCount };
    this.calls = [];
    if (!state.loops.length) return [];
    this.seen = new Set(state.batch.map(({ call }) => keyOf(call)));
    state.operationsLeft = this.operationsLeft;
    state.nextCheck = Infinity;
    state.undo = [];
    yield* this.searchLoops(0);
    this.operationsLeft = state.operationsLeft;
    Object.assign(state, before, { nextCheck: Infinity, undo: undefined });
    return this.calls;
  }

  private *searchLoops(outermost: number): Searching<void> {
    for (const loop of state.loops.slice(outermost).reverse()) yield* this.searchLoop(loop);
  }

  private factsOf(node: Node) {
    let facts = this.facts.get(node);
    if (facts) return facts;
    const body = node.type === 'ForOfStatement' ? node.body : node;
    const { sites, assignedNames, throws } = state.analysis.effectsOf(body);
    const kinds = [...sites].map((site) => state.host.kinds[site]);
    const hasEffects = !kinds.every(isRead);
    const isBarred = body !== node && (hasEffects || throws || leavesEarly(body));
    facts = { mayRead: kinds.includes('read') && !isBarred, hasEffects, names: [...assignedNames] };
    this.facts.set(node, facts);
    return facts;
  }

  /** Counts each guess that the script has gone past as used or wasted. */
  private historyOf(node: Node): History {
    const history = this.histories.get(node) ?? { open: [], used: 0, wasted: 0 };
    this.histories.set(node, history);
    history.open = history.open.filter(({ isUsed, loop, item }) => {
      if (isUsed === undefined && loop.index <= item) return true;
      history[isUsed ? 'used' : 'wasted']++;
      return false;
    });
    return history;
  }

  private *searchLoop(listLoop: ListLoop): Searching<void> {
    const { loop, node, items } = listLoop;
    if (loop.index + 1 >= items.length) return;
    const { mayRead, hasEffects } = this.factsOf(node);
    if (!mayRead) return;
    const history = this.historyOf(node);
    const window = this.windows.get(loop) ?? { size: firstWindow / 2, end: -1, emptyUntil: 0 };
    this.windows.set(loop, window);
    if (history.wasted * 4 > history.used || loop.index < window.emptyUntil) return;
    if (loop.index > window.end) {
      // Writes between one window and the next would need a card of their own.
      window.size = hasEffects ? Infinity : window.size * 2;
      window.end = loop.index + window.size;
    }
    const outerTrial = this.trial;
    const found = this.calls.length;
    let item = loop.index + 1;
    for (let misses = 0; item <= window.end && item < items.length && misses < patience; item++) {
      if (this.isFull || state.operationsLeft <= 0) break;
      const { repeats } = this;
      const { length } = this.calls;
      this.trial = outerTrial ?? { loop, item, history };
      const isWaiting = yield* this.tryItem(listLoop, item);
      if (this.calls.length > length) misses = 0;
      else if (this.repeats > repeats) misses++;
      else if (isWaiting) misses += patience / 3;
    }
    this.trial = outerTrial;
    if (this.calls.length === found) window.emptyUntil = item;
  }

  /** Gives true if the item ended by waiting for something. */
  private *tryItem({ node, scope, run }: ListLoop, item: number): Searching<boolean> {
    const { undo = [], loops } = state;
    const [changes, running] = [undo.length, loops.length];
    // Earlier items have not finished, so what they assign is not known.
    for (const name of this.factsOf(node).names) {
      const place = scope.layout.find(name);
      if (place && !place.isConstant) setSlot(scope.valuesAt(place.hops), place.slot, unknowable);
    }
    this.hasReachedEffect = false;
    let isWaiting = false;
    try {
      const isDone = yield* new Task(() => after(tick(100), () => run(item))).run();
      isWaiting = !isDone && !this.hasReachedEffect;
      if (isWaiting) yield* this.searchLoops(running);
    } catch (error) {
      if (error instanceof HostFailure) throw error;
    }
    loops.length = running;
    for (const takeBack of undo.splice(changes).reverse()) takeBack();
    return isWaiting;
  }
}
