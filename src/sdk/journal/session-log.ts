import { AgentError, type Fault, faultOf, messageOf } from '../base/errors.js';
import { canonicalJson, type Json } from '../base/json.js';
import { backoff, Listeners, sleep } from '../base/waiting.js';
import { type Draft, formatVersion, type SessionEvent } from '../format/events.js';
import { readRecords } from '../format/read-records.js';
import { type Conversation, emptyConversation } from '../kernel/fold/conversation.js';
import { isBusy } from '../kernel/fold/queries.js';
import { reduce } from '../kernel/fold/reduce.js';
import { isJsonCopy } from '../tools/to-json.js';
import type { Journal, SessionInfo } from './journal.js';
import { infoOf } from './session-info.js';

/** Gives the events to append to the latest state. It is called again after a conflict, so it must have no effects. */
type Decide = (state: Conversation) => Draft[];

interface CommitOptions {
  /**
   * Lets the commit go in one append with the shared commits next to it in the queue. Each sees the events of those
   * before it, and they are stored, shown or refused together.
   */
  isShared?: boolean;
}

/** The commits of one append, and whether each had anything to add. */
interface Batch {
  commits: { decide: Decide; isFact: boolean }[];
  added: Promise<boolean[]>;
}

/** One session's journal and its fold. Reads and appends run one at a time, so state only ever moves forward. */
export class SessionLog {
  /** The fold of the saved records and then the unsaved ones. */
  state: Conversation;
  /** Why the last read or append failed. */
  fault?: Fault;
  deleted = false;
  /** Fires after any change of the fields above. */
  readonly changes = new Listeners<void>();
  /** Fires after this log's own appends, with the info that was stored. */
  readonly appends = new Listeners<SessionInfo>();

  /** The fold of the saved records alone. Its `length` is the position of the next append. */
  #saved: Conversation;
  /** True during an append that starts a model call or a tool. */
  #startsWork = false;
  #clockOffset = Date.now() - performance.now();
  /** Facts that storage refused. They count as state, and go first in the next append. */
  #unsaved: SessionEvent[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  /** The last batch in the queue, if it is shared and has not begun. */
  #joinable?: Batch;

  constructor(
    private readonly journal: Journal,
    private readonly scope: string,
    readonly id: string,
    /** The fold of the session's first records, if they have been read already. */
    alreadyRead = emptyConversation,
  ) {
    this.state = this.#saved = alreadyRead;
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
    return this.#serially(async () => void (await this.#catchUp()));
  }

  /** Resolves once durable, to whether there was anything to append. Rejects if storage fails. */
  commit(decide: Decide, options?: CommitOptions): Promise<boolean> {
    return this.#enqueue(decide, false, options);
  }

  /** Commits a fact, such as a message, an outcome or an ending. If storage fails, it is held in memory. Never rejects. */
  commitFact(decide: Decide, options?: CommitOptions): Promise<boolean> {
    return this.#enqueue(decide, true, options).catch(() => false);
  }

  /** All of the session's records, saved or not. */
  records(): Promise<Json[]> {
    return this.#serially(async () => [
      ...(await this.journal.read(this.scope, this.id, 0)),
      ...structuredClone(this.#unsaved as Json[]),
    ]);
  }

  markDeleted(): void {
    this.deleted = true;
    this.#unsaved = [];
    this.#publish(emptyConversation);
  }

  async #enqueue(decide: Decide, isFact: boolean, { isShared }: CommitOptions = {}): Promise<boolean> {
    const batch = (isShared && this.#joinable) || this.#newBatch();
    if (isShared) this.#joinable = batch;
    const index = batch.commits.push({ decide, isFact }) - 1;
    return (await batch.added)[index] ?? false;
  }

  #newBatch(): Batch {
    const commits: Batch['commits'] = [];
    const added = this.#serially(() => {
      if (this.#joinable?.commits === commits) this.#joinable = undefined;
      return this.#append(commits).catch((error) => {
        for (const { decide, isFact } of commits)
          if (isFact) this.#unsaved.push(...stamp(decide(this.state), this.now()));
        throw error;
      });
    });
    return { commits, added };
  }

  async #append(commits: Batch['commits']): Promise<boolean[]> {
    while (!this.deleted) {
      let next = this.state;
      const decided = commits.map(({ decide }) => {
        const own = stamp(decide(next), this.now());
        next = reduce(next, own);
        return own;
      });
      const events = [...this.#unsaved, ...decided.flat()];
      if (!events.length) break;
      // From this record on, code that knows only an older format leaves the session alone.
      if (this.#saved.format < formatVersion && events[0]?.type !== 'format') {
        events.unshift(...stamp([{ type: 'format', version: formatVersion }], this.now()));
        next = reduce(this.#saved, events);
      }
      this.#startsWork = next.unfinished.some(isBusy);
      const info = infoOf(this.id, next);
      if (await this.#store(info, events as Json[])) {
        this.#unsaved = [];
        this.fault = undefined;
        this.#publish(next);
        this.appends.emit(info);
        return decided.map((own) => own.length > 0);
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
      if (await this.journal.append(this.scope, info, position, records)) return true;
      const stored = isRetry ? await this.journal.read(this.scope, this.id, position) : [];
      return isRetry && canonicalJson(stored.slice(0, records.length)) === canonicalJson(records);
    });
  }

  /** Retries after what may be a transient error, unless storage was failing already. */
  async #withRetries<T>(work: (isRetry: boolean) => Promise<T>): Promise<T> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await work(attempt > 0);
      } catch (cause) {
        if (attempt === retries || this.fault || isFull(cause) || cause instanceof AgentError) throw cause;
        await sleep(backoff(100, attempt));
      }
    }
  }

  async #catchUp(): Promise<boolean> {
    const records = await this.#withRetries(() => this.journal.read(this.scope, this.id, this.#saved.length));
    if (!records.length) return false;
    this.#publish(reduce(this.#saved, readRecords(records)));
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
      this.fault = faultOf(error);
      this.#publish(this.#saved);
      throw error;
    });
    this.#queue = result.catch(() => {});
    return result;
  }
}

const clockJumpMs = 1000;
const retries = 3;
const isFull = (cause: unknown): boolean => Object(cause).name === 'QuotaExceededError';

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
