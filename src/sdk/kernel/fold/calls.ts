import { isObject, type Json, textWithMoments } from '../../base/json.js';
import type { Call } from './call.js';

/** What all versions of one run's calls share. It only grows, so a version checks what it finds here. */
interface Index {
  positions: Map<string, number>;
  byArguments: Map<string, Set<number>>;
  /** The distinct lists of argument names. */
  names: Map<string, string[]>;
  /** Arguments are written out only once somebody looks for some, which a reload never does. */
  waiting: [position: number, args: Json][];
}

/**
 * A run's calls, in the order they were made. Each version of a run has its own, and shares with the version
 * before every call that it has not edited. So an event costs the same however many calls there are.
 */
export class Calls {
  readonly #list: Call[];

  constructor(
    private readonly inherited: readonly Call[] = [],
    /** Most runs make no call, and so need none. */
    private index?: Index,
  ) {
    this.#list = inherited.slice();
  }

  get size(): number {
    return this.#list.length;
  }

  all(): readonly Call[] {
    return this.#list;
  }

  /** The call must not be changed: older versions may share it. */
  get(id: string | undefined): Call | undefined {
    const call = this.#list[this.positionOf(id)];
    return call?.id === id ? call : undefined;
  }

  positionOf(id: string | undefined): number {
    return this.index?.positions.get(id as string) ?? -1;
  }

  /** The calls that have or once had these arguments, oldest first. */
  everGiven(args: Json): Call[] {
    if (!this.index) return [];
    const { byArguments, names, waiting } = this.index;
    for (const [position, given] of waiting.splice(0)) {
      const text = textWithMoments(given);
      const keys = isObject(given) ? Object.keys(given).sort() : [];
      names.set(JSON.stringify(keys), keys);
      byArguments.set(text, (byArguments.get(text) ?? new Set<number>()).add(position));
    }
    const positions = [...(byArguments.get(textWithMoments(args)) ?? [])].sort((a, b) => a - b);
    return positions.flatMap((position) => this.#list[position] ?? []);
  }

  /** The calls that have or once had some or all of these arguments, and no others. Oldest first. */
  everGivenSomeOf(args: Json): Call[] {
    const found = new Set(this.everGiven(args));
    const given = isObject(args) ? args : {};
    for (const keys of this.index?.names.values() ?? []) {
      if (keys.length >= Object.keys(given).length || !keys.every((key) => Object.hasOwn(given, key)))
        continue;
      for (const call of this.everGiven(Object.fromEntries(keys.map((key) => [key, given[key] as Json]))))
        found.add(call);
    }
    return [...found].sort((a, b) => this.positionOf(a.id) - this.positionOf(b.id));
  }

  /** The calls that are new or edited since an older version. */
  changedSince(older: Calls | undefined): Call[] {
    const before = older ? older.#list : [];
    const changed: Call[] = [];
    for (let at = 0; at < this.#list.length; at++)
      if (this.#list[at] !== before[at]) changed.push(this.#list[at] as Call);
    return changed;
  }

  // Only the fold uses the rest, on the version that it is making.

  fork(): Calls {
    return new Calls(this.#list, this.index);
  }

  add(call: Call): void {
    const position = this.#list.push(call) - 1;
    this.index ??= { positions: new Map(), byArguments: new Map(), names: new Map(), waiting: [] };
    this.index.positions.set(call.id, position);
    this.index.waiting.push([position, call.args]);
  }

  /** This version's own copy of a call, which may be changed. Change `args` through `setArguments`. */
  edit<Kind extends Call>({ id }: Kind): Kind {
    const position = this.positionOf(id);
    const call = this.#list[position] as Call;
    if (call === this.inherited[position]) this.#list[position] = { ...call };
    return this.#list[position] as Kind;
  }

  setArguments(call: Call, args: Json): void {
    this.edit(call).args = args;
    this.index?.waiting.push([this.positionOf(call.id), args]);
  }
}
