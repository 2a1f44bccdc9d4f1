import type { Session, SessionExport } from '../agent.js';
import { AgentError } from '../errors.js';
import type { OpenJournal } from '../journal/default-journal.js';
import type { SessionInfo } from '../journal/journal.js';
import { keepOrder, rankOf } from '../journal/keep-order.js';
import { infoOf, recordReader, SessionLog, storageError } from '../journal/session-log.js';
import type { Json } from '../json.js';
import { randomId } from '../random-id.js';
import type { AgentRuntime } from '../run/runtime.js';
import { emptyConversation } from '../state/conversation.js';
import { formatVersion } from '../state/format-version.js';
import { reduce } from '../state/reduce.js';
import { createSession } from './create-session.js';
import { chosenId, renameEvents } from './intents.js';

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

export const agentClosed = (): AgentError =>
  new AgentError('agent_closed', 'The agent was closed. Create another.');

export const noSuchSession = (id: string): AgentError =>
  new AgentError('no_such_session', `There is no session "${id}". Use an id from agent.sessions().`);

/** One user's sessions: those in the journal, and the ones that are open, each at most once. */
export class SessionStore {
  readonly #open = new Map<string, OpenSession>();
  #queue: Promise<unknown> = Promise.resolve();
  #storage?: OpenJournal;
  #isClosed = false;

  constructor(
    private readonly agent: AgentRuntime,
    readonly scope: string,
    private readonly options: StoreOptions,
  ) {
    agent.tab.messages.subscribe((message) => {
      if (message.type === 'deleted') this.#drop([message.session]);
      if (message.type === 'signed-out') this.#drop([...this.#open.keys()]);
    });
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
      const { readRecords } = await recordReader.load();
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

  delete(id: string): Promise<void> {
    return this.#inTurn((storage) => this.#delete(storage, [id]));
  }

  /** Other tabs hear of it only afterwards, or they would open a session that is about to go. */
  deleteAll(): Promise<void> {
    return this.#inTurn(async ({ journal }) => {
      this.#drop([...this.#open.keys()]);
      try {
        for (const { id } of await journal.list(this.scope)) await journal.delete(this.scope, id);
      } finally {
        this.agent.tab.post({ type: 'signed-out' });
      }
    });
  }

  close(): void {
    this.#isClosed = true;
    this.agent.tab.close();
    for (const { lifetime } of this.#open.values()) lifetime.abort();
  }

  async #list({ journal }: OpenJournal, scope = this.scope): Promise<SessionInfo[]> {
    const sessions = await journal.list(scope);
    return sessions.sort((a, b) => rankOf(b) - rankOf(a)).map(({ order, ...info }) => info);
  }

  async #create(storage: OpenJournal, id?: string): Promise<Session> {
    const log = new SessionLog(storage.journal, this.scope, chosenId(id));
    await log.commitFact((state) =>
      state === emptyConversation ? [{ type: 'format', version: formatVersion }] : [],
    );
    return this.#start(storage, log);
  }

  async #load(storage: OpenJournal, id: string): Promise<Session> {
    return this.#open.get(id)?.session ?? this.#start(storage, await this.#read(storage, id));
  }

  async #read(storage: OpenJournal, id: string): Promise<SessionLog> {
    const log = new SessionLog(storage.journal, this.scope, id);
    recordReader.prefetch();
    await log.refresh();
    if (log.state === emptyConversation) throw noSuchSession(id);
    return log;
  }

  #start({ notice }: OpenJournal, log: SessionLog): Session {
    const lifetime = new AbortController();
    const session = this.options.guard(createSession(this.agent, log, lifetime.signal, notice));
    this.#open.set(log.id, { session, log, lifetime });
    log.changes.subscribe(() => {
      if (!log.deleted) return;
      this.#open.delete(log.id);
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
    for (const id of ids) this.#open.get(id)?.log.markDeleted();
  }

  #dropDeleted(): Promise<void> {
    return this.#inTurn(async (storage) => {
      const saved = new Set((await this.#list(storage)).map(({ id }) => id));
      this.#drop([...this.#open].flatMap(([id, { log }]) => (saved.has(id) || log.fault ? [] : id)));
    });
  }

  /** One thing at a time, so that two early callers get the same first session. */
  #inTurn<T>(work: (storage: OpenJournal) => Promise<T>): Promise<T> {
    const result = this.#queue.then(async () => {
      if (this.#isClosed) throw agentClosed();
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
    return storage;
  }

  async #expire(storage: OpenJournal, scope: string): Promise<void> {
    const limit = this.options.expiredBefore();
    const sessions = limit > -Infinity ? await this.#list(storage, scope) : [];
    const expired = sessions.flatMap(({ id, updatedAt }) => (updatedAt < limit ? id : []));
    if (scope === this.scope) await this.#delete(storage, expired);
    else for (const id of expired) await storage.journal.delete(scope, id);
  }
}
