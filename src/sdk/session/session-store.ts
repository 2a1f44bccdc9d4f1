import type { Session, SessionExport } from '../agent.js';
import { AgentError } from '../errors.js';
import type { OpenJournal } from '../journal/default-journal.js';
import type { SessionInfo } from '../journal/journal.js';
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

const noSuchSession = (id: string): AgentError =>
  new AgentError('no_such_session', `There is no session "${id}". Use an id from agent.sessions().`);

/** One user's sessions: those in the journal, and the ones that are open, each at most once. */
export class SessionStore {
  readonly #open = new Map<string, OpenSession>();
  #queue: Promise<unknown> = Promise.resolve();
  #storage?: OpenJournal;
  #isClosed = false;

  constructor(
    private readonly agent: AgentRuntime,
    private readonly scope: string,
    private readonly openJournal: () => Promise<OpenJournal>,
    private readonly retentionMs: number,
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
    for (const { lifetime } of this.#open.values()) lifetime.abort();
  }

  async #list({ journal }: OpenJournal): Promise<SessionInfo[]> {
    const sessions = await journal.list(this.scope);
    const readable = sessions.filter((info) => typeof info?.id === 'string');
    // Within one millisecond, the one opened last is the latest.
    const opened = [...this.#open.keys()];
    return readable.sort((a, b) => b.updatedAt - a.updatedAt || opened.indexOf(b.id) - opened.indexOf(a.id));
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
    const session = createSession(this.agent, log, lifetime.signal, notice);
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
      if (this.#isClosed) throw new AgentError('agent_closed', 'The agent was closed. Create another.');
      this.#storage ??= await this.#openStorage();
      return work(this.#storage);
    });
    this.#queue = result.catch(() => {});
    return result.catch((error) => Promise.reject(storageError(error)));
  }

  async #openStorage(): Promise<OpenJournal> {
    const storage = await this.openJournal();
    const sessions = this.retentionMs < Infinity ? await this.#list(storage) : [];
    const expired = sessions.filter(({ updatedAt }) => Date.now() - updatedAt > this.retentionMs);
    await this.#delete(
      storage,
      expired.map(({ id }) => id),
    );
    return storage;
  }
}
