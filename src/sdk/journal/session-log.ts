import { AgentError, type Fault, faultOf, messageOf } from '../base/errors.js';
import { canonicalJson, type Json } from '../base/json.js';
import { LazyPart } from '../base/lazy-part.js';
import { backoff, Listeners, sleep } from '../base/waiting.js';
import type { Draft, SessionEvent } from '../format/events.js';
import { formatVersion } from '../format/format-version.js';
import { readRecords } from '../format/read-records.js';
import { type Conversation, emptyConversation, type Run } from '../kernel/fold/conversation.js';
import { findRun, isBusy, isWaitingForVisitor } from '../kernel/fold/queries.js';
import { reduce } from '../kernel/fold/reduce.js';
import { liveRemoteWork, owedCancels } from '../kernel/fold/remote-work.js';
import { titleOf } from '../kernel/view/view.js';
import { isJsonCopy } from '../tools/to-json.js';
import type { Journal, SessionInfo } from './journal.js';

/** A log folds its own appends as it made them, so a first visit reads no record. */
export const recordReader = new LazyPart('saved conversations', () => import('../format/read-records.js'));

/** Says what to append, given the latest state. It may be asked again, so it must have no effects. */
type Decide = (state: Conversation) => Draft[];

interface CommitOptions {
  /**
   * It may go in one append with the shared commits that wait beside it. Each sees what those before it
   * add, and they are stored, shown or refused together.
   */
  isShared?: boolean;
}

/** The commits of one append, and whether each had anything to add. */
interface Batch {
  commits: { decide: Decide; isFact: boolean }[];
  added: Promise<boolean[]>;
}

/** One session's journal and its fold. Reads and appends take turns, so state only ever moves forward. */
export class SessionLog {
  state: Conversation = emptyConversation;
  /** Why the last read or append failed. */
  fault?: Fault;
  deleted = false;
  /** Fires after any change of the fields above. */
  readonly changes = new Listeners<void>();
  /** Fires after this log's own appends, with the info that was stored. */
  readonly appends = new Listeners<SessionInfo>();

  #saved: Conversation = emptyConversation;
  /** The append under way leaves a model or a tool at work. */
  #startsWork = false;
  #position = 0;
  #clockOffset = Date.now() - performance.now();
  /** Facts that storage refused. They count as state, and go first in the next append. */
  #unsaved: SessionEvent[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  /** The last in the queue, if it is shared and its turn has not come. */
  #joinable?: Batch;

  constructor(
    private readonly journal: Journal,
    private readonly scope: string,
    readonly id: string,
  ) {}

  /** The time for records and limits. While a model or a tool is at work it runs steadily, whatever the device's clock does. */
  now(): number {
    const [wall, elapsed] = [Date.now(), performance.now()];
    if (!this.#startsWork && !this.#saved.unfinished.some(isBusy)) this.#clockOffset = wall - elapsed;
    const steady = Math.round(this.#clockOffset + elapsed);
    return Math.abs(wall - steady) < clockJumpMs ? wall : steady;
  }

  /** Folds in what others have appended. */
  refresh(): Promise<void> {
    return this.#inTurn(async () => void (await this.#catchUp()));
  }

  /** Resolves once durable, to whether there was anything to append. Rejects if storage fails. */
  commit(decide: Decide, options?: CommitOptions): Promise<boolean> {
    return this.#enqueue(decide, false, options);
  }

  /** Commits something that is so whether or not it can be saved: a message, an outcome, an ending. */
  commitFact(decide: Decide, options?: CommitOptions): Promise<boolean> {
    return this.#enqueue(decide, true, options).catch(() => false);
  }

  /** Everything known, saved or not. */
  records(): Promise<Json[]> {
    return this.#inTurn(async () => [
      ...(await this.journal.read(this.scope, this.id, 0)),
      ...structuredClone(this.#unsaved as Json[]),
    ]);
  }

  markDeleted(): void {
    this.deleted = true;
    this.#unsaved = [];
    this.#show(emptyConversation);
  }

  async #enqueue(decide: Decide, isFact: boolean, { isShared }: CommitOptions = {}): Promise<boolean> {
    const batch = (isShared && this.#joinable) || this.#newBatch();
    if (isShared) this.#joinable = batch;
    const index = batch.commits.push({ decide, isFact }) - 1;
    return (await batch.added)[index] ?? false;
  }

  #newBatch(): Batch {
    const commits: Batch['commits'] = [];
    const added = this.#inTurn(() => {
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
        this.#position += events.length;
        this.#unsaved = [];
        this.fault = undefined;
        this.#show(next);
        this.appends.emit(info);
        return decided.map((own) => own.length > 0);
      }
      // A conflict with nothing new to read means that the session is gone.
      if (!(await this.#catchUp())) this.markDeleted();
    }
    return [];
  }

  /** An append whose reply was lost may have been stored, and its retry then conflicts with it. */
  #store(info: SessionInfo, records: Json[]): Promise<boolean> {
    return this.#persist(async (isRetry) => {
      if (await this.journal.append(this.scope, info, this.#position, records)) return true;
      const stored = isRetry ? await this.journal.read(this.scope, this.id, this.#position) : [];
      return isRetry && canonicalJson(stored.slice(0, records.length)) === canonicalJson(records);
    });
  }

  /** Tries again after what may be a transient error, unless storage is failing already. */
  async #persist<T>(work: (isRetry: boolean) => Promise<T>): Promise<T> {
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
    const records = await this.#persist(() => this.journal.read(this.scope, this.id, this.#position));
    if (!records.length) return false;
    const events = readRecords(records);
    this.#position += records.length;
    this.#show(reduce(this.#saved, events));
    return true;
  }

  #show(saved: Conversation): void {
    this.#startsWork = false;
    this.#saved = this.deleted ? emptyConversation : saved;
    this.state = reduce(this.#saved, this.#unsaved);
    this.changes.emit();
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    this.#joinable = undefined;
    const result = this.#queue.then(work).catch((cause) => {
      const error = storageError(cause);
      this.fault = faultOf(error);
      this.#show(this.#saved);
      throw error;
    });
    this.#queue = result.catch(() => {});
    return result;
  }
}

export function infoOf(id: string, state: Conversation): SessionInfo {
  const { createdAt, updatedAt } = state;
  const activity = activityOf(state);
  const idle = !activity && !state.runs.some(hasUnknownOutcome);
  return { id, title: titleOf(state), createdAt, updatedAt, ...(activity && { activity }), idle };
}

/** Each page that opens the session asks the tool's `reconcile` about such a call. */
const hasUnknownOutcome = ({ isImported, calls }: Run): boolean =>
  !isImported && calls.all().some(({ status }) => status === 'unknown');

function activityOf(state: Conversation): SessionInfo['activity'] {
  const { unfinished, latest = '' } = state;
  if (unfinished.some(isWaitingForVisitor)) return 'visitor';
  // A run that failed keeps its open work, for Retry.
  const remote = [...unfinished, findRun(state, latest) ?? []].flat().flatMap(liveRemoteWork);
  if (remote.some(({ question }) => question)) return 'approver';
  if (unfinished.length || remote.length) return 'working';
  return owedCancels(state).length ? 'cancelling' : undefined;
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

/** Passes through JSON, so that a first run sees exactly what a later one will read. */
function stamp(drafts: Draft[], at: number): SessionEvent[] {
  return drafts.map((draft) => {
    // A tool's result may be megabytes, and is a copy in plain JSON already.
    const kept = 'result' in draft && isJsonCopy(draft.result) && { result: draft.result };
    return { ...JSON.parse(JSON.stringify({ ...draft, ...(kept && { result: null }), at })), ...kept };
  });
}
