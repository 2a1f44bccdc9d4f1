import type { Session, SessionExport } from '../api/agent.js';
import { AgentError } from '../base/errors.js';
import type { Json } from '../base/json.js';
import { randomId } from '../base/random-id.js';
import { formatVersion } from '../format/format-version.js';
import { readRecords } from '../format/read-records.js';
import type { OpenJournal } from '../journal/default-journal.js';
import type { SessionInfo } from '../journal/journal.js';
import { keepOrder, rankOf } from '../journal/keep-order.js';
import { infoOf, SessionLog, storageError } from '../journal/session-log.js';
import { emptyConversation } from '../kernel/fold/conversation.js';
import { reduce } from '../kernel/fold/reduce.js';
import type { AgentRuntime } from '../kernel/loop/runtime.js';
import { changesDuring } from '../presence/sync-tabs.js';
import { OwedWork } from './background-cancels.js';
import { createSession } from './create-session.js';
import { chosenId, renameEvents } from './user-actions.js';
import { watchWaits } from './watch-waits.js';

interface OpenSession {
  session: Session;
  log: SessionLog;
  lifetime: AbortController;
}

interface StoreOptions {
  openJournal(): Promise<OpenJournal>;
  /** The time before which a session's last change makes it too old to keep. */
  expiredBefore(): number;
  /** Wraps each session before anyone is given it. */
  guard(session: Session): Session;
}

const cancelBeforeDeletingMs = 5000;
const cancelBeforeSignOutMs = 2000;

export const agentClosed = (): AgentError =>
  new AgentError('agent_closed', 'The agent was closed. Create another.');

export const noSuchSession = (id: string): AgentError =>
  new AgentError('no_such_session', `There is no session "${id}". Use an id from agent.sessions().`);

async function readSaved(log: SessionLog): Promise<SessionLog> {
  await log.refresh();
  if (log.state === emptyConversation) throw noSuchSession(log.id);
  return log;
}

/** One user's sessions: those in the journal, and the ones that are open, each at most once. */
export class SessionStore {
  readonly #open = new Map<string, OpenSession>();
  readonly #owed: OwedWork;
  readonly #noteOwnChange: (info: SessionInfo) => void;
  #queue: Promise<unknown> = Promise.resolve();
  #storage?: OpenJournal;
  #isClosed = false;

  constructor(
    private readonly agent: AgentRuntime,
    readonly scope: string,
    private readonly options: StoreOptions,
  ) {
    this.#owed = new OwedWork(agent);
    agent.tab.messages.subscribe((message) => {
      if (message.type === 'deleted') this.#drop([message.session]);
      if (message.type === 'signed-out') this.#drop([...this.#open.keys()]);
    });
    this.#noteOwnChange = watchWaits(
      agent.tab,
      () => this.list(),
      () => agent.emit('sessions-change', {}),
    );
    // A page in the back/forward cache hears nothing, so on its return it looks for itself.
    agent.tab.changes.subscribe(() => agent.tab.isPresent && this.#dropDeleted().catch(() => {}));
  }

  list(): Promise<SessionInfo[]> {
    return this.#inTurn((storage) => this.#list(storage));
  }

  /** The sessions of another scope, less those that are too old to keep. */
  listOf(scope: string): Promise<SessionInfo[]> {
    return this.#inTurn(async (storage) => {
      await this.#expire(storage, scope);
      return this.#list(storage, scope);
    });
  }

  /** The session with this id, or the latest, or a first one. */
  open(id?: string): Promise<Session> {
    return this.#inTurn(async (storage) => {
      const wanted = id ?? (await this.#list(storage))[0]?.id;
      const unsaved = id === undefined && [...this.#open.values()].findLast(({ log }) => log.fault);
      if (unsaved) return unsaved.session;
      return wanted === undefined ? this.#create(storage) : this.#load(storage, wanted);
    });
  }

  create(id?: string): Promise<Session> {
    return this.#inTurn(async (storage) => this.#open.get(id ?? '')?.session ?? this.#create(storage, id));
  }

  /** Saves records as a new session, in one append. */
  add(records: Json[]): Promise<Session> {
    return this.#inTurn(async (storage) => {
      const info = infoOf(randomId(), reduce(emptyConversation, readRecords(records)));
      await storage.journal.append(this.scope, info, 0, records);
      return this.#load(storage, info.id);
    });
  }

  rename(id: string, title: string): Promise<void> {
    return this.#inTurn(async (storage) => {
      const events = renameEvents(title);
      const log = this.#open.get(id)?.log ?? (await this.#read(storage, id));
      await log.commit(() => events);
      this.agent.tab.post({ type: 'appended', session: id });
    });
  }

  export(id: string): Promise<SessionExport> {
    return this.#inTurn(async ({ journal }) => {
      const records = await (this.#open.get(id)?.log.records() ?? journal.read(this.scope, id, 0));
      if (!records.length) throw noSuchSession(id);
      return { type: 'agent-chat-session', records };
    });
  }

  /** The wait for cancels takes no turn, so that other sessions can be used meanwhile. */
  async delete(id: string): Promise<void> {
    const [log] = await this.#inTurn((storage) =>
      this.#logsOf(storage, (info) => info.id === id && !!info.activity),
    );
    if (log && !(await this.#owed.end(log, cancelBeforeDeletingMs))) {
      if (!this.#open.has(id)) this.#owed.deliver(log);
      throw new AgentError(
        'cancel_pending',
        'The session was stopped but not deleted: a cancel that it owes has not been acknowledged. Try again.',
      );
    }
    return this.#inTurn((storage) => this.#delete(storage, [id]));
  }

  /** It works after `close` too. Other tabs hear of it only afterwards, or they would open a session that is about to go. */
  deleteAll(): Promise<void> {
    return this.#inTurn(async (storage) => {
      const logs = await this.#logsOf(storage, ({ activity }) => !!activity);
      await Promise.all(logs.map((log) => this.#owed.end(log, cancelBeforeSignOutMs)));
      this.#drop([...this.#open.keys()]);
      try {
        for (const { id } of await storage.journal.list(this.scope))
          await storage.journal.delete(this.scope, id);
      } finally {
        this.agent.tab.post({ type: 'signed-out' });
      }
    }, true);
  }

  close(): void {
    this.#isClosed = true;
    this.agent.tab.close();
    this.#owed.close();
    for (const { lifetime } of this.#open.values()) lifetime.abort();
  }

  async #list({ journal }: OpenJournal, scope = this.scope): Promise<SessionInfo[]> {
    const sessions = await journal.list(scope);
    return sessions.sort((a, b) => rankOf(b) - rankOf(a)).map(({ order, idle, ...info }) => info);
  }

  /** Opens no session. One that cannot be read is left out, since it must still be possible to delete it. */
  async #logsOf(storage: OpenJournal, isWanted: (info: SessionInfo) => boolean): Promise<SessionLog[]> {
    const wanted = (await this.#list(storage)).filter(isWanted);
    const logs = wanted.map(({ id }) => this.#open.get(id)?.log ?? this.#read(storage, id).catch(() => []));
    return (await Promise.all(logs)).flat();
  }

  #create(storage: OpenJournal, id?: string): Promise<Session> {
    return this.#start(storage, chosenId(id), (log) =>
      log.commitFact((state) =>
        state === emptyConversation ? [{ type: 'format', version: formatVersion }] : [],
      ),
    );
  }

  async #load(storage: OpenJournal, id: string): Promise<Session> {
    return this.#open.get(id)?.session ?? this.#start(storage, id, readSaved);
  }

  async #read({ journal }: OpenJournal, id: string): Promise<SessionLog> {
    return readSaved(new SessionLog(journal, this.scope, id));
  }

  async #start(
    storage: OpenJournal,
    id: string,
    load: (log: SessionLog) => Promise<unknown>,
  ): Promise<Session> {
    const log = new SessionLog(storage.journal, this.scope, id);
    const missed = await changesDuring(this.agent.tab, id, () => load(log));
    if (missed.deleted) return this.#start(storage, id, load);
    if (missed.appended) log.refresh().catch(() => {});

    const lifetime = new AbortController();
    this.#owed.release(id);
    const session = this.options.guard(createSession(this.agent, log, lifetime.signal, storage.notice));
    this.#open.set(id, { session, log, lifetime });
    log.appends.subscribe(this.#noteOwnChange);
    log.changes.subscribe(() => {
      if (!log.deleted) return;
      this.#open.delete(id);
      lifetime.abort();
    });
    if (this.#isClosed) lifetime.abort();
    return session;
  }

  async #delete({ journal }: OpenJournal, ids: string[]): Promise<void> {
    for (const id of ids) {
      await journal.delete(this.scope, id);
      this.agent.tab.post({ type: 'deleted', session: id });
      this.#drop([id]);
    }
  }

  #drop(ids: string[]): void {
    for (const id of ids) {
      this.#owed.release(id);
      this.#open.get(id)?.log.markDeleted();
    }
  }

  #dropDeleted(): Promise<void> {
    return this.#inTurn(async (storage) => {
      const saved = new Set((await this.#list(storage)).map(({ id }) => id));
      this.#drop([...this.#open].flatMap(([id, { log }]) => (saved.has(id) || log.fault ? [] : id)));
    });
  }

  /** One thing at a time, so that two early callers get the same first session. */
  #inTurn<T>(work: (storage: OpenJournal) => Promise<T>, evenIfClosed = false): Promise<T> {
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
    // In the turn after this one, which may open the very session.
    this.#inTurn(async () => {
      const isOwing = ({ id, activity }: SessionInfo): boolean =>
        activity === 'cancelling' && !this.#open.has(id);
      for (const log of await this.#logsOf(storage, isOwing)) this.#owed.deliver(log);
      if (opened.isDefault) this.#addMissingMarkers(opened).catch(() => {});
    }).catch(() => {});
    return storage;
  }

  /** Adds `idle` to the info of sessions that an older version stored, or every page load would start the engine for them. */
  async #addMissingMarkers(storage: OpenJournal): Promise<void> {
    for (const info of await storage.journal.list(this.scope)) {
      if ('idle' in info) continue;
      const { state } = this.#open.get(info.id)?.log ?? (await this.#read(storage, info.id));
      const { updatedAt, idle } = infoOf(info.id, state);
      // The session may have grown since it was listed. If it grows after this, the append is refused.
      if (updatedAt === info.updatedAt)
        await storage.journal.append(this.scope, { ...info, idle }, state.length, []);
    }
  }

  async #expire(storage: OpenJournal, scope: string): Promise<void> {
    const limit = this.options.expiredBefore();
    const sessions = limit > -Infinity ? await this.#list(storage, scope) : [];
    const expired = sessions.flatMap(({ id, updatedAt }) => (updatedAt < limit ? id : []));
    if (scope === this.scope) await this.#delete(storage, expired);
    else for (const id of expired) await storage.journal.delete(scope, id);
  }
}
