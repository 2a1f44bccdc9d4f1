import { AgentError, type Fault, faultOf, messageOf } from '../base/errors.js';
import { canonicalJson, type Json } from '../base/json.js';
import { gaveUp, Listeners, within } from '../base/waiting.js';
import { type Draft, formatVersion, type SessionEvent } from '../format/events.js';
import { readRecords } from '../format/read-records.js';
import { type Conversation, emptyConversation } from '../kernel/fold/conversation.js';
import { isBusy } from '../kernel/fold/queries.js';
import { reduce } from '../kernel/fold/reduce.js';
import { isJsonCopy } from '../tools/to-json.js';
import type { Journal, ServerLink, SessionInfo } from './journal.js';
import { infoOf } from './session-info.js';
import { isFull, StorageRetries } from './storage-retries.js';

/** Gives the events to append to the latest state. It is called again after a conflict, so it must have no effects. */
type Decide = (state: Conversation) => Draft[];

interface CommitOptions {
  /**
   * Lets the commit go in one append with the shared commits next to it in the queue. Each sees the events of those
   * before it, and they are stored, shown or refused together.
   */
  isShared?: boolean;
}

interface Commit {
  decide: Decide;
  isFact: boolean;
  /** What it last decided. */
  events?: SessionEvent[];
  /** Its events are among the unsaved ones, and are never decided again. */
  isHeld?: boolean;
}

/** The commits of one append, and whether each had anything to add. */
interface Batch {
  commits: Commit[];
  added: Promise<boolean[]>;
}

/** One session's journal and its fold. Reads and appends run one at a time, so state only ever moves forward. */
export class SessionLog {
  /** The fold of the saved records and then the unsaved ones. */
  state: Conversation;
  deleted = false;
  /** Fires after any change of `state`, `deleted` or `fault`. */
  readonly changes = new Listeners<void>();
  /** Fires after this log's own appends, with the info that was stored. */
  readonly appends = new Listeners<SessionInfo>();
  readonly retries: StorageRetries;

  /** The fold of the saved records alone. Its `length` is the position of the next append. */
  #saved: Conversation;
  /** True during an append that starts a model call or a tool. */
  #startsWork = false;
  #clockOffset = Date.now() - performance.now();
  /** Facts that storage has refused, or is slow to take. They count as state, and go first in the next append. */
  #unsaved: SessionEvent[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  /** The last batch in the queue, if it is shared and has not begun. */
  #joinable?: Batch;
  #fault?: Fault;

  constructor(
    private readonly storage: { journal: Journal; server?: ServerLink },
    private readonly scope: string,
    readonly id: string,
    /** The fold of the session's first records, if they have been read already. */
    alreadyRead = emptyConversation,
  ) {
    this.state = this.#saved = alreadyRead;
    this.retries = new StorageRetries(storage.server);
    this.retries.changes.subscribe(() => this.changes.emit());
  }

  /** Why the server is being waited for, or else why the last read or append failed. */
  get fault(): Fault | undefined {
    return this.retries.outage ? faultOf(this.retries.outage) : this.#fault;
  }

  get isOnServer(): boolean {
    return !!this.storage.server?.keeps(this.id);
  }

  /** The time for records and limits. While a model call or a tool runs, it ignores jumps of the device's clock. */
  now(): number {
    const [wall, elapsed] = [Date.now(), performance.now()];
    if (!this.#startsWork && !this.#saved.unfinished.some(isBusy)) this.#clockOffset = wall - elapsed;
    const steady = Math.round(this.#clockOffset + elapsed);
    return Math.abs(wall - steady) < clockJumpMs ? wall : steady;
  }

  /** Folds in what other tabs have appended. */
  refresh(): Promise<void> {
    return this.#read(async () => void (await this.#catchUp()));
  }

  /** Resolves once durable, to whether there was anything to append. Rejects if storage fails, and waits for a server. */
  commit(decide: Decide, options?: CommitOptions): Promise<boolean> {
    return this.#enqueue(decide, false, options);
  }

  /** Commits a fact, such as a message, an outcome or an ending. If storage fails, it is held for later. Never rejects. */
  commitFact(decide: Decide, options?: CommitOptions): Promise<boolean> {
    return this.#enqueue(decide, true, options).catch(() => false);
  }

  /** All of the session's records, saved or not. */
  records(): Promise<Json[]> {
    return this.#read(async () => [
      ...(await this.#recordsFrom(0)),
      ...structuredClone(this.#unsaved as Json[]),
    ]);
  }

  markDeleted(): void {
    this.deleted = true;
    this.#acknowledge(this.#unsaved as Json[]);
    this.#publish(emptyConversation);
  }

  async #enqueue(decide: Decide, isFact: boolean, { isShared }: CommitOptions = {}): Promise<boolean> {
    const batch = (isShared && this.#joinable) || this.#newBatch();
    if (isShared) this.#joinable = batch;
    const commit = { decide, isFact };
    const index = batch.commits.push(commit) - 1;
    const added = batch.added.then((all) => all[index] ?? false);
    if (!isFact || !this.storage.server) return added;

    // A fact must not stay out of sight, and be lost with the page, for as long as the network takes.
    const answer = this.retries.unlessOutOfReach(added);
    const isStored =
      !this.retries.outage &&
      (await within(answer, { timeoutMs: holdAfterMs }).catch(() => gaveUp)) !== gaveUp;
    if (!isStored) this.#hold(commit);
    return answer;
  }

  #hold(commit: Commit): void {
    if (!commit.isFact || commit.isHeld || this.deleted) return;
    commit.isHeld = true;
    commit.events ??= stamp(commit.decide(this.state), this.now());
    if (!commit.events.length) return;
    this.#unsaved.push(...commit.events);
    this.storage.server?.hold(this.id, commit.events);
    this.#publish(this.#saved);
  }

  /** Forgets the unsaved facts that are among these records, whoever appended them. */
  #acknowledge(records: Json[]): void {
    if (!this.#unsaved.length) return;
    this.#unsaved = notAmong(records, this.#unsaved);
    if (!this.#unsaved.length) this.storage.server?.release(this.id);
  }

  #newBatch(): Batch {
    const commits: Commit[] = [];
    const added = this.#serially(() => {
      if (this.#joinable?.commits === commits) this.#joinable = undefined;
      return this.#append(commits).catch((error) => {
        for (const commit of commits) this.#hold(commit);
        throw error;
      });
    });
    return { commits, added };
  }

  async #append(commits: Commit[]): Promise<boolean[]> {
    while (!this.deleted) {
      let next = this.state;
      const decided = commits.flatMap((commit) => {
        if (commit.isHeld) return [];
        commit.events = stamp(commit.decide(next), this.now());
        next = reduce(next, commit.events);
        return commit.events;
      });
      const events = [...this.#unsaved, ...decided];
      const added = commits.map((commit) => !!commit.events?.length);
      if (!events.length) return added;
      // From this record on, code that knows only an older format leaves the session alone.
      if (this.#saved.format < formatVersion && events[0]?.type !== 'format') {
        events.unshift(...stamp([{ type: 'format', version: formatVersion }], this.now()));
        next = reduce(this.#saved, events);
      }
      this.#startsWork = next.unfinished.some(isBusy);
      const info = infoOf(this.id, next);
      if (await this.#store(info, events as Json[])) {
        this.#acknowledge(events as Json[]);
        this.#fault = undefined;
        this.#publish(next);
        this.appends.emit(info);
        return added;
      }
      // A conflict with nothing new to read means that the session is gone.
      if (!(await this.#catchUp())) this.markDeleted();
    }
    return [];
  }

  /** An append that rejected may still have been stored. A retry that conflicts with those same records has succeeded. */
  #store(info: SessionInfo, records: Json[]): Promise<boolean> {
    const position = this.#saved.length;
    return this.#withRetries(async (isRetry) => {
      if (await this.storage.journal.append(this.scope, info, position, records)) return true;
      const stored = isRetry ? await this.storage.journal.read(this.scope, this.id, position) : [];
      return isRetry && canonicalJson(stored.slice(0, records.length)) === canonicalJson(records);
    }, true);
  }

  /** Nobody has the log until its first read is over, so that one does not wait for a server. */
  #withRetries<T>(work: (isRetry: boolean) => Promise<T>, mayWait = this.state.length > 0): Promise<T> {
    return this.retries.run(work, { wasFailing: !!this.#fault, mayWait: () => mayWait && !this.deleted });
  }

  #read<T>(work: () => Promise<T>): Promise<T> {
    const { retries } = this;
    return retries.outage ? Promise.reject(retries.outage) : retries.unlessOutOfReach(this.#serially(work));
  }

  #recordsFrom(position: number): Promise<Json[]> {
    return this.#withRetries(() => this.storage.journal.read(this.scope, this.id, position));
  }

  async #catchUp(): Promise<boolean> {
    const records = await this.#recordsFrom(this.#saved.length);
    if (!records.length) return false;
    const saved = reduce(this.#saved, readRecords(records));
    this.#acknowledge(records);
    this.#publish(saved);
    return true;
  }

  #publish(saved: Conversation): void {
    this.#startsWork = false;
    this.#saved = this.deleted ? emptyConversation : saved;
    this.state = reduce(this.#saved, this.#unsaved);
    this.changes.emit();
  }

  #serially<T>(work: () => Promise<T>): Promise<T> {
    this.#joinable = undefined;
    const result = this.#queue.then(work).catch((cause) => {
      const error = storageError(cause);
      this.#fault = faultOf(error);
      this.#publish(this.#saved);
      throw error;
    });
    this.#queue = result.catch(() => {});
    return result;
  }
}

/** Facts are told apart by their content, which has the time. */
export function notAmong<Fact>(records: Json[], facts: Fact[]): Fact[] {
  const times = new Set(facts.map((fact) => Object(fact).at));
  const known = new Set(
    records.flatMap((record) => (times.has(Object(record).at) ? canonicalJson(record) : [])),
  );
  return facts.filter((fact) => !known.has(canonicalJson(fact as Json)));
}

const holdAfterMs = 300;
const clockJumpMs = 1000;

export function storageError(cause: unknown): AgentError {
  if (cause instanceof AgentError) return cause;
  const message = `The conversation's storage failed: ${messageOf(cause)}`;
  return new AgentError('storage_failed', message, {
    cause,
    fields: isFull(cause) ? { reason: 'full' } : undefined,
  });
}

/** Adds the time, and copies through JSON so that this page folds exactly what a later page will read. */
function stamp(drafts: Draft[], at: number): SessionEvent[] {
  return drafts.map((draft) => {
    // A tool's result may be megabytes, and is a copy in plain JSON already.
    const kept = 'result' in draft && isJsonCopy(draft.result) && { result: draft.result };
    return { ...JSON.parse(JSON.stringify({ ...draft, ...(kept && { result: null }), at })), ...kept };
  });
}
