import type { Fault } from '../../base/errors.js';
import { isObject, type Json, type JsonObject, textWithMoments } from '../../base/json.js';
import type { EventOf, NewCall } from '../../format/events.js';
import type { Source } from '../../tools/context.js';
import type { Effect } from '../../tools/definition.js';

/** One thing that a model, a script or a workflow asked for. */
export type Call = CallsByKind[keyof CallsByKind];

/** Each feature adds its own kinds here, with `declare module`. */
export interface CallsByKind {
  tool: ToolCall;
}

export type Outcome = 'succeeded' | 'failed' | 'denied' | 'skipped' | 'unknown';
export type Status = 'pending' | 'running' | Outcome;

/** A request for a person's approval or answer. `isSent` says that it has reached the outside approver. */
export type Question = EventOf<'question-asked'> & { isSent?: boolean };

/** The fields that every kind of call has. */
export interface CallOf<Kind extends string> extends Omit<NewCall, 'kind' | 'task' | 'summary'> {
  kind: Kind;
  /** Where the registry has its tool. */
  address: string;
  /** Once it has been asked about or started: its tool's origin, which is empty for the page's own. */
  origin?: string;
  /** The call of the nearest sub-agent that it was made in. */
  madeIn?: string;
  /** The workflow that it is a step of. */
  parent?: string;
  /** The call of the plan or revision that made it. */
  plan?: string;
  /** Its script has no use for it: it was never reached, or it read a page that the run was about to leave. */
  isUnused?: boolean;
  runNumber: number;
  thread: string;
  /** The model reply that asked for it, directly or through a plan. */
  reply: string;
  /** Its arguments as they were written, before defaults and repairs. */
  asked: Json;
  status: Status;
  attempt: number;
  /** The idempotency key: its own id, or that of the first call that made the same write. */
  key: string;
  question?: Question;
  /** The approvals that it has, for its present arguments. */
  approvals: readonly Question['kind'][];
  /** What the last card about it said, as one line. */
  shownAs?: string;
  /** Set if the visitor corrected it: the values that they gave, and what it said before. `asked` stays as it was. */
  correction?: { values: JsonObject; was: string };
  /** Its tool had `undo` when it started. */
  canUndo?: boolean;
  /** How far its write has been undone. Every call under its key has the same value. */
  undone?: 'under-way' | 'done' | 'unknown';
  /** For a call of a tool's `undo`: the id of the call that it reverses. */
  undoes?: string;
  /** The site owner's title for its tool, and the latest summary from `describe`. */
  words?: { title: string; summary?: string; done?: string };
  cautions?: readonly string[];
  /** It began before an import, so only a file says that it passed the rules and was approved. */
  isImported?: boolean;
  /** All that a model or a script may read. */
  result?: Json;
  /** What the tool returned, if its `toModel` made `result` of that. */
  wholeResult?: Json;
  warning?: Fault;
  startedAt?: number;
  endedAt?: number;
  /** The position of the event that settled it. */
  endedIn?: number;
}

/** A call of a registered tool. That of a workflow or a sub-agent changes its kind once it has passed the gate. */
export interface ToolCall extends CallOf<'tool'> {
  /** What a workflow's approval step asks. */
  summary?: string;
  effect?: Effect;
  actsOnPage?: boolean;
  /** It has begun, and stopped to ask the visitor. */
  isPaused?: boolean;
  /** What it asked the visitor, and their answers. */
  dialogue?: readonly { question: string; answer?: string }[];
  progress?: string;
  sources?: readonly Source[];
  /** A person said to run it again although its outcome is unknown. This holds for one attempt. */
  isRetryApproved?: boolean;
  /** Set on a write that may have happened, by whether the attempt is known to be over. */
  unknownOutcome?: 'over' | 'may-be-running';
  /** Set on an `idempotent` call if one of its attempts ended without telling whether it had an effect. */
  wasCutShort?: boolean;
  /** Attempts that were interrupted by a change of driver, and attempts made again after an error. */
  restarts: number;
  retries: number;
  /** When its next attempt is due, and how long the whole wait is. */
  retry?: { at: number; waitMs: number };
  /** Its `describe` has changed since its last attempt, so it needs its approvals again. */
  isOutdated?: boolean;
  /** Its success arrived after it had been given up on. */
  late?: boolean;
}

/** Calls that are scheduled together: those of one reply, or one batch of a script. */
export interface Queue {
  calls: readonly string[];
  /** All the calls before this index are settled. */
  from: number;
  /** The first of those that did not succeed. */
  failed?: string;
}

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
    return this.#list.filter((call, position) => call !== before[position]);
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
