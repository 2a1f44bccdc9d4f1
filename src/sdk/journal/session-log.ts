import { AgentError, type Fault, messageOf } from '../errors.js';
import type { Json } from '../json.js';
import { LazyPart } from '../lazy-part.js';
import { type Conversation, emptyConversation } from '../state/conversation.js';
import type { Draft, SessionEvent } from '../state/events.js';
import { formatVersion } from '../state/format-version.js';
import { isWaitingForVisitor, openQuestions } from '../state/queries.js';
import { reduce } from '../state/reduce.js';
import { titleOf } from '../state/view.js';
import { isJsonCopy } from '../tools/to-json.js';
import { Listeners } from '../waiting.js';
import type { Journal, SessionInfo } from './journal.js';

/** A log folds its own appends as it made them, so a first visit reads no record. */
export const recordReader = new LazyPart('saved conversations', () => import('./read-records.js'));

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
  /** Fires after this log's own appends. */
  readonly appends = new Listeners<void>();

  #saved: Conversation = emptyConversation;
  #position = 0;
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
      ...(this.#unsaved as Json[]),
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
          if (isFact) this.#unsaved.push(...stamp(decide(this.state)));
        throw error;
      });
    });
    return { commits, added };
  }

  async #append(commits: Batch['commits']): Promise<boolean[]> {
    while (!this.deleted) {
      let next = this.state;
      const decided = commits.map(({ decide }) => {
        const own = stamp(decide(next));
        next = reduce(next, own);
        return own;
      });
      const events = [...this.#unsaved, ...decided.flat()];
      if (!events.length) break;
      // From this record on, code that knows only an older format leaves the session alone.
      if (this.#saved.format < formatVersion && events[0]?.type !== 'format') {
        events.unshift(...stamp([{ type: 'format', version: formatVersion }]));
        next = { ...next, format: formatVersion };
      }
      if (await this.journal.append(this.scope, infoOf(this.id, next), this.#position, events as Json[])) {
        this.#position += events.length;
        this.#unsaved = [];
        this.fault = undefined;
        this.#show(next);
        this.appends.emit();
        return decided.map((own) => own.length > 0);
      }
      // A conflict with nothing new to read means that the session is gone.
      if (!(await this.#catchUp())) this.markDeleted();
    }
    return [];
  }

  async #catchUp(): Promise<boolean> {
    const records = await this.journal.read(this.scope, this.id, this.#position);
    if (!records.length) return false;
    const events = (await recordReader.load()).readRecords(records);
    this.#position += records.length;
    this.#show(reduce(this.#saved, events));
    return true;
  }

  #show(saved: Conversation): void {
    this.#saved = this.deleted ? emptyConversation : saved;
    this.state = reduce(this.#saved, this.#unsaved);
    this.changes.emit();
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    this.#joinable = undefined;
    const result = this.#queue.then(work).catch((cause) => {
      const error = storageError(cause);
      this.fault = { code: error.code, message: error.message };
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
  return { id, title: titleOf(state), createdAt, updatedAt, ...(activity && { activity }) };
}

function activityOf({ unfinished }: Conversation): SessionInfo['activity'] {
  if (unfinished.some(isWaitingForVisitor)) return 'visitor';
  if (unfinished.some((run) => openQuestions(run).length)) return 'approver';
  return unfinished.length ? 'working' : undefined;
}

export function storageError(cause: unknown): AgentError {
  if (cause instanceof AgentError) return cause;
  return new AgentError('storage_failed', `The conversation's storage failed: ${messageOf(cause)}`, {
    cause,
  });
}

/** Passes through JSON, so that a first run sees exactly what a later one will read. */
function stamp(drafts: Draft[]): SessionEvent[] {
  const at = Date.now();
  return drafts.map((draft) => {
    // A tool's result may be megabytes, and is a copy in plain JSON already.
    const kept = 'result' in draft && isJsonCopy(draft.result) && { result: draft.result };
    return { ...JSON.parse(JSON.stringify({ ...draft, ...(kept && { result: null }), at })), ...kept };
  });
}
