import { Frame, Loop } from '../runtime/frames.js';
import { after, afterBatch, type Steps, stepwise, tick, waitFor } from '../runtime/pause.js';
import { checkItems, setUndoably, spend, spendOnReading, state } from '../runtime/state.js';
import { asFunction, each, itemsOf, type Method, mapOf, wrongType } from '../runtime/values.js';
import { callBack } from './arrays.js';

type AnyMap = Map<unknown, unknown>;
type Items = Set<unknown>;
type Collection = AnyMap | Items;

/** A method that inspects its first argument, and only stores its second. */
const keyed =
  <Self>(method: (self: Self, key: unknown, value: unknown) => unknown): Method<Self> =>
  (self, args) =>
    after(waitFor(args[0]), (key) => {
      spend(8);
      spendOnReading(key);
      return method(self, key, args[1]);
    });

/** A removal cannot be undone without changing the order, so a trial (see tool-calls.ts) stops there. */
const removing = (remove: () => unknown): unknown => (state.undo ? afterBatch(remove) : remove());

function* forEach(self: Collection, [value]: unknown[], frame: Frame): Steps<void> {
  const callback = asFunction(yield waitFor(value));
  const loop = new Loop();
  spend(30);
  for (const [key, item] of self.entries())
    yield callBack(callback, [item, key, self], new Frame(frame, loop.index++, loop));
}

function listing(name: 'keys' | 'values' | 'entries'): Method<Collection> {
  return (self) => {
    spend(10 + self.size * (name === 'entries' ? 10 : 2));
    return [...self[name]()];
  };
}

const shared: Record<string, Method<Collection>> = {
  has: keyed((self, key) => self.has(key)),
  delete: keyed((self, key) => removing(() => self.delete(key))),
  clear: (self) => removing(() => self.clear()),
  forEach: stepwise(forEach),
  ...each('keys values entries', listing),
};

const setEntry = keyed((map: AnyMap, key, value) => {
  if (!map.has(key)) spend(35);
  setUndoably(map, key, value);
  checkItems(map.size);
  return map;
});

const addItem = keyed((set: Items, item) => {
  if (set.has(item)) return set;
  spend(35);
  state.undo?.push(() => set.delete(item));
  checkItems(set.size + 1);
  return set.add(item);
});

export const mapMethods = mapOf<Method<AnyMap>>({
  ...shared,
  get: keyed((map, key) => map.get(key)),
  set: setEntry,
});

const withSet = (combine: (set: Items, other: Items) => unknown): Method<Items> =>
  keyed((set, other) => {
    if (!(other instanceof Set)) throw wrongType('A Set is needed here', other);
    checkItems(set.size + other.size);
    spend((set.size + other.size) * 20);
    return combine(set, other);
  });

const without = (set: Items, other: Items) => [...set].filter((item) => !other.has(item));

export const setMethods = mapOf<Method<Items>>({
  ...shared,
  add: addItem,
  union: withSet((set, other) => new Set([...set, ...other])),
  intersection: withSet((set, other) => {
    const [smaller, larger] = set.size <= other.size ? [set, other] : [other, set];
    return new Set([...smaller].filter((item) => larger.has(item)));
  }),
  difference: withSet((set, other) => new Set(without(set, other))),
  symmetricDifference: withSet((set, other) => new Set([...without(set, other), ...without(other, set)])),
  isSubsetOf: withSet((set, other) => !without(set, other).length),
  isSupersetOf: withSet((set, other) => !without(other, set).length),
  isDisjointFrom: withSet((set, other) => without(set, other).length === set.size),
});

export function* newSet([source]: unknown[], frame: Frame): Steps {
  const set = new Set();
  for (const item of itemsOf(source ?? [])) {
    yield tick(5);
    yield addItem(set, [item], frame);
  }
  return set;
}

export function* newMap([source]: unknown[], frame: Frame): Steps<AnyMap> {
  const map: AnyMap = new Map();
  for (const item of itemsOf(source ?? [])) {
    yield tick(8);
    const entry = yield waitFor(item);
    if (!Array.isArray(entry)) throw wrongType('Each entry must be a [key, value] pair', entry);
    yield setEntry(map, entry, frame);
  }
  return map;
}
