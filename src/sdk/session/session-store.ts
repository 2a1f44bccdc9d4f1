import type { Session, SessionExport } from '../api/agent.js';
import type { SavedTask, TaskCheck } from '../api/saved-task.js';
import { AgentError, agentClosed } from '../base/errors.js';
import { LazyPart } from '../base/lazy-part.js';
import { randomId } from '../base/random-id.js';
import { within } from '../base/waiting.js';
import { formatVersion } from '../format/events.js';
import { readRecords } from '../format/read-records.js';
import type { OpenJournal } from '../journal/indexed-db-journal.js';
import { isTaskEntry, type SessionInfo, taskPrefix } from '../journal/journal.js';
import { infoOf } from '../journal/session-info.js';
import { SessionLog, storageError } from '../journal/session-log.js';
import { type Conversation, emptyConversation } from '../kernel/fold/conversation.js';
import { reduce } from '../kernel/fold/reduce.js';
import type { AgentRuntime } from '../kernel/loop/runtime.js';
import { BackgroundCancels } from './background-cancels.js';
import { createSession, taskCode } from './create-session.js';
import {
  deleteScope,
  keepOrder,
  latestFirst,
  listTasks,
  type ReadAhead,
  watchWaits,
} from './session-list.js';
import { chosenId, renameEvents } from './user-actions.js';

interface StoreOptions {
  openJournal(): Promise<OpenJournal>;
  /** A session whose last change was before this time is deleted. */
  expiredBefore(): number;
  /** Wraps each session before anyone is given it. */
  guard(session: Session): Session;
  /** Where the sessions are on a server, signing out closes them and deletes none. */
  onSignOut?(): void;
}

export const importer = new LazyPart('importing', () => import('../format/import-records.js'));

const cancelBeforeDeletingMs = 5000;
const cancelBeforeSignOutMs = 2000;

export const noSuchSession = (id: string): AgentError =>
  new AgentError('no_such_session', `There is no session "${id}". Use an id from agent.sessions().`);

async function readSaved(log: SessionLog): Promise<SessionLog> {
  await log.refresh();
  if (log.state === emptyConversation) throw noSuchSession(log.id);
  return log;
}

/** One user's sessions: those in the journal, and the ones that are open, each at most once. */
export class SessionStore {
  readonly #open = new Map<string, { session: Session; log: SessionLog; lifetime: AbortController }>();
  readonly #cancels: BackgroundCancels;
  readonly #onOwnAppend: (info: SessionInfo) => void;
  #queue: Promise<unknown> = Promise.resolve();
  #storage?: OpenJournal;
  #isClosed = false;

  constructor(
    private readonly agent: AgentRuntime,
    readonly scope: string,
    private readonly options: StoreOptions,
  ) {
    this.#cancels = new BackgroundCancels(agent);
    agent.tab.messages.subscribe((message) => {
      if (message.type === 'deleted') this.#drop([message.session]);
      if (message.type !== 'signed-out') return;
      if (options.onSignOut) options.onSignOut();
      else this.#drop([...this.#open.keys()]);
    });
    this.#onOwnAppend = watchWaits(
      agent.tab,
      () => this.list(),
      () => agent.emit('sessions-change', {}),
    );
    // A page gets no messages while it is in the back/forward cache or offline, so on its return it checks for deletions.
    agent.tab.changes.subscribe(() => agent.tab.isPresent && this.#dropDeleted().catch(() => {}));
  }

  list(): Promise<SessionInfo[]> {
    return this.#serially((storage) => this.#list(storage));
  }

  /** The sessions of another scope, less those that are too old to keep. */
  listOf(scope: string): Promise<SessionInfo[]> {
    return this.#serially(async (storage) => {
      await this.#expire(storage, scope);
      return this.#list(storage, scope);
    });
  }

  /** The session with this id, or the latest, or a first one. */
  open(id?: string, reading?: Promise<ReadAhead | undefined>): Promise<Session> {
    return this.#serially(async (storage) => {
      const wanted = id ?? (await this.#list(storage))[0]?.id;
      const unsaved = id === undefined && [...this.#open.values()].findLast(({ log }) => log.fault);
      if (unsaved) return unsaved.session;
      if (wanted === undefined) return this.#create(storage);
      const read = await reading;
      const ahead = read?.scope === this.scope && read.info.id === wanted ? read : undefined;
      return this.#open.get(wanted)?.session ?? this.#start(storage, wanted, readSaved, ahead);
    });
  }

  create(id?: string): Promise<Session> {
    return this.#serially(async (storage) => this.#open.get(id ?? '')?.session ?? this.#create(storage, id));
  }

  /** Saves an export as a new session, in one append. */
  async import(data: unknown): Promise<Session> {
    const records = (await importer.load()).importRecords(data);
    return this.#serially(async (storage) => {
      const info = infoOf(randomId(), reduce(emptyConversation, readRecords(records)));
      await storage.journal.append(this.scope, info, 0, records);
      return this.#start(storage, info.id, readSaved);
    });
  }

  /** Later operations wait for it, unless it has to wait for a server. */
  async rename(id: string, title: string): Promise<void> {
    const events = renameEvents(title);
    const { stored } = await this.#serially(async (storage) => {
      const log = await this.#logOf(storage, id);
      const stored = log.commit(() => events);
      await log.retries.unlessOutOfReach(stored).catch(() => {});
      return { stored };
    });
    await stored;
  }

  export(id: string): Promise<SessionExport> {
    return this.#serially(async ({ journal }) => {
      const records = await (this.#open.get(id)?.log.records() ?? journal.read(this.scope, id, 0));
      if (!records.length) throw noSuchSession(id);
      return { type: 'agent-chat-session', records };
    });
  }

  /** The wait for cancels is outside the queue, so that other sessions can be used meanwhile. */
  async delete(id: string): Promise<void> {
    const [log] = await this.#serially((storage) =>
      this.#logsOf(storage, (info) => info.id === id && !!info.activity),
    );
    if (log && !(await this.#cancels.endRuns(log, cancelBeforeDeletingMs))) {
      if (!this.#open.has(id)) this.#cancels.start(log);
      throw new AgentError(
        'cancel_pending',
        'The session was stopped but not deleted: a cancel that it owes has not been acknowledged. Try again.',
      );
    }
    return this.#serially((storage) => this.#delete(storage, id));
  }

  tasks(): Promise<SavedTask[]> {
    return this.#serially(({ journal }) => listTasks(journal, this.scope));
  }

  async saveTask(task: unknown): Promise<SavedTask> {
    const { save } = await taskCode.load();
    return this.#serially(({ journal }) => save(this.agent, journal, this.scope, task));
  }

  deleteTask(id: string): Promise<void> {
    return this.#serially(({ journal }) => journal.delete(this.scope, taskPrefix + id));
  }

  async checkTask(task: unknown): Promise<TaskCheck> {
    return (await taskCode.load()).check(this.agent, task);
  }

  /** It works after `close` too. Other tabs are told last, or they would open a session that is about to be deleted. */
  deleteAll(): Promise<void> {
    return this.#serially(async (storage) => {
      const logs = await this.#logsOf(storage, ({ activity }) => !!activity);
      await Promise.all(logs.map((log) => this.#cancels.endRuns(log, cancelBeforeSignOutMs)));
      this.#drop([...this.#open.keys()]);
      try {
        await deleteScope(storage.journal, this.scope);
      } finally {
        this.agent.tab.post({ type: 'signed-out' });
      }
    }, true);
  }

  /** Gives a server a moment to take what only this device has. */
  async flush(): Promise<void> {
    await within(this.#storage?.server?.flush(), { timeoutMs: cancelBeforeSignOutMs }).catch(() => {});
  }

  close(): void {
    this.#isClosed = true;
    this.agent.tab.close();
    this.#cancels.close();
    for (const { lifetime } of this.#open.values()) lifetime.abort();
  }

  async #list({ journal }: OpenJournal, scope = this.scope): Promise<SessionInfo[]> {
    return (await journal.list(scope))
      .filter((info) => !isTaskEntry(info))
      .sort(latestFirst)
      .map(({ order, idle, support, ...info }) => info);
  }

  /** A session that cannot be read is left out, so that it can still be deleted. */
  async #logsOf(storage: OpenJournal, isWanted: (info: SessionInfo) => boolean): Promise<SessionLog[]> {
    const wanted = (await this.#list(storage)).filter(isWanted);
    return (await Promise.all(wanted.map(({ id }) => this.#logOf(storage, id).catch(() => [])))).flat();
  }

  #create(storage: OpenJournal, id?: string): Promise<Session> {
    return this.#start(storage, chosenId(id), (log) =>
      log.commitFact((state) =>
        state === emptyConversation ? [{ type: 'format', version: formatVersion }] : [],
      ),
    );
  }

  #newLog(storage: OpenJournal, id: string, alreadyRead?: Conversation): SessionLog {
    const log = new SessionLog(storage, this.scope, id, alreadyRead);
    // Never unsubscribed: other tabs must also be told of an outcome that is recorded after the session has closed.
    log.appends.subscribe(() => this.agent.tab.post({ type: 'appended', session: id }));
    return log;
  }

  /** The log of an open session, or else one that is read without opening it. */
  async #logOf(storage: OpenJournal, id: string): Promise<SessionLog> {
    return this.#open.get(id)?.log ?? readSaved(this.#newLog(storage, id));
  }

  async #start(
    storage: OpenJournal,
    id: string,
    load: (log: SessionLog) => Promise<unknown>,
    ahead?: ReadAhead,
  ): Promise<Session> {
    const { tab } = this.agent;
    const log = this.#newLog(storage, id, ahead?.state);
    // Other tabs may append to the session or delete it while it loads, before `createSession` listens for that.
    let wasDeleted = false;
    const refresh = (): void => void log.refresh().catch(() => {});
    const stopFollowing = tab.changes.subscribe(refresh);
    const stopListening = tab.messages.subscribe((message) => {
      if ('session' in message && message.session !== id) return;
      if (message.type === 'appended') refresh();
      wasDeleted ||= message.type === 'deleted' || message.type === 'signed-out';
    });
    const [stored] = await Promise.all([ahead && this.#list(storage), load(log)]).finally(() => {
      stopFollowing();
      stopListening();
    });
    // A session that was read ahead may have been deleted before this tab listened at all.
    const isStale = stored?.every((info) => info.id !== id || info.createdAt !== ahead?.info.createdAt);
    if (wasDeleted || isStale) return this.#start(storage, id, load);

    const lifetime = new AbortController();
    this.#cancels.stop(id);
    const session = this.options.guard(createSession(this.agent, log, lifetime.signal, storage.notice));
    this.#open.set(id, { session, log, lifetime });
    log.appends.subscribe(this.#onOwnAppend);
    log.changes.subscribe(() => {
      if (!log.deleted) return;
      this.#open.delete(id);
      lifetime.abort();
    });
    if (this.#isClosed) lifetime.abort();
    return session;
  }

  async #delete({ journal }: OpenJournal, id: string, scope = this.scope): Promise<void> {
    await journal.delete(scope, id);
    if (scope !== this.scope) return;
    this.agent.tab.post({ type: 'deleted', session: id });
    this.#drop([id]);
  }

  #drop(ids: string[]): void {
    for (const id of ids) {
      this.#cancels.stop(id);
      this.#open.get(id)?.log.markDeleted();
    }
  }

  #dropDeleted(): Promise<void> {
    return this.#serially(async (storage) => {
      // One that storage has refused may be saved while the list is on its way.
      const stored = [...this.#open].flatMap(([id, { log }]) => (log.fault ? [] : id));
      const saved = new Set((await this.#list(storage)).map(({ id }) => id));
      this.#drop(stored.filter((id) => !saved.has(id)));
    });
  }

  /** Runs one operation at a time, so that two early callers get the same first session. */
  #serially<T>(work: (storage: OpenJournal) => Promise<T>, evenIfClosed = false): Promise<T> {
    const result = this.#queue.then(async () => {
      if (this.#isClosed && !evenIfClosed) throw agentClosed();
      this.#storage ??= await this.#openStorage();
      return work(this.#storage);
    });
    this.#queue = result.catch(() => {});
    return result.catch((error) => Promise.reject(storageError(error)));
  }

  async #openStorage(): Promise<OpenJournal> {
    const opened = await this.options.openJournal();
    const journal = keepOrder(opened.journal, this.scope);
    this.agent.tab.messages.subscribe(({ type }) => type === 'appended' && journal.expire());
    const storage = { ...opened, journal };
    await this.#expire(storage, this.scope);
    // Queued behind the present operation, which may open a session that then sends its own cancels.
    this.#serially(async () => {
      const owesCancels = ({ id, activity }: SessionInfo): boolean =>
        activity === 'cancelling' && !this.#open.has(id);
      for (const log of await this.#logsOf(storage, owesCancels)) this.#cancels.start(log);
      if (opened.isDefault) this.#addMissingMarkers(opened).catch(() => {});
    }).catch(() => {});
    return storage;
  }

  /** Adds `idle` to the info of sessions that an older version stored, or every page load would start the engine for them. */
  async #addMissingMarkers(storage: OpenJournal): Promise<void> {
    for (const info of await storage.journal.list(this.scope)) {
      const log = !('idle' in info) && (await this.#logOf(storage, info.id).catch(() => undefined));
      if (!log) continue;
      const { updatedAt, idle } = infoOf(info.id, log.state);
      // The session may have grown since it was listed. If it grows after this, the append is refused.
      if (updatedAt === info.updatedAt)
        await storage.journal.append(this.scope, { ...info, idle }, log.state.length, []);
    }
  }

  async #expire(storage: OpenJournal, scope: string): Promise<void> {
    const limit = this.options.expiredBefore();
    const sessions = limit > -Infinity ? await this.#list(storage, scope) : [];
    for (const { id, updatedAt } of sessions) if (updatedAt < limit) await this.#delete(storage, id, scope);
  }
}
