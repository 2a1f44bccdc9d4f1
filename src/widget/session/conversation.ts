import { ContextProvider, createContext } from '@lit/context';
import type { ReactiveController, ReactiveElement } from 'lit';
import type {
  Agent,
  Answer,
  Attachment,
  CallOptions,
  CallOutcome,
  Fault,
  Rating,
  RunResult,
  RunTaskOptions,
  SavedTask,
  SendOptions,
  Session,
  SessionState,
} from '../../sdk/index.js';
import type { Draft, Message } from '../composer/draft.js';
import type { AgentLink } from '../element/agent-link.js';
import { TaskShelf } from '../tasks/task-shelf.js';
import { feed } from './session-feed.js';
import {
  choose,
  forgetDraft,
  forgetOrphanedDraft,
  leave,
  OpenForms,
  OtherSessions,
  sessionToShow,
} from './sessions.js';
import { siteAddress } from './site-address.js';
import { remember } from './tab-storage.js';

/** How the inner elements reach the session. */
export const conversationContext = createContext<Conversation>(Symbol.for('agent-chat.conversation'));

/** The session that an element shows, and what can be done in it. It is cleared when the agent or its user changes. */
export class Conversation implements ReactiveController {
  /** Absent until it has opened. */
  session?: Session;
  /** The session's state as last painted. */
  state?: SessionState;
  /** A fault that no run records: a session that would not open, or a message that was refused. */
  problem?: Fault;
  /** The outbox, from when the session opens until it has a run. Without it the greeting would flash in between. */
  unstored?: readonly Message[];
  /** Called before each message is sent. */
  onSend?: () => void;
  readonly forms = new OpenForms(() => this.link.scope);
  readonly others = new OtherSessions();
  readonly tasks = new TaskShelf();

  /** The scope of a user who had left when their message was sent. The next person at the keyboard may have typed it. */
  #disownedScope?: string;
  /** The runs whose replacement has been asked for, so that a second press asks for no other. */
  readonly #replacing = new Set<string>();
  #agent?: Agent;
  #opening?: Promise<Session>;
  #stopFeed?: () => void;
  #listeners: (() => void)[] = [];

  constructor(
    private readonly host: ReactiveElement,
    readonly link: AgentLink,
    readonly draft: Draft,
  ) {
    new ContextProvider(host, { context: conversationContext, initialValue: this });
    link.onReplaced = () => this.#startOver(undefined);
    host.addController(this);
  }

  hostConnected() {
    addEventListener('pageshow', this.#onPageShow);
    this.#watch(this.session);
    // After a page swap another user may be signed in. Opening the session makes the agent check.
    if (this.session) this.#agent?.session(this.session.id).catch(() => {});
  }

  hostDisconnected() {
    removeEventListener('pageshow', this.#onPageShow);
    this.#stopFeed?.();
  }

  /** Shows the latest session of the element's agent, unless one of that agent's is on show already. */
  show() {
    this.#attempt();
  }

  /** The session on show, once it has opened. Throws if one of the element's settings is refused. */
  #open(): Promise<Session> {
    const agent = this.#followAgent();
    return this.#opening ?? this.#adopt(agent, sessionToShow(agent, this.link.pageScope));
  }

  /** Shows another session of the same agent, and comes back to it after a page load. */
  async moveOn(opening: Promise<Session>) {
    const { pageScope } = this.link;
    this.report(undefined);
    this.#adopt(this.#followAgent(), opening);
    await this.#attempt((session) => choose(pageScope, session.id));
  }

  /** Runs an action on the session, unless its agent has been replaced by the time that it opens. */
  async #attempt(action?: (session: Session) => unknown) {
    await this.withAgent(async (agent) => {
      const session = await this.#open();
      if (this.shows(agent)) await action?.(session);
    });
  }

  /**
   * Runs an action on the agent, and shows any error, since there is no caller to throw to. Resolves to `undefined`
   * after an error, or if the agent was replaced meanwhile: the next one may be another person's.
   */
  async withAgent<Result>(action: (agent: Agent) => Promise<Result>): Promise<Result | undefined> {
    let agent: Agent | undefined;
    try {
      agent = this.#followAgent();
      const result = await action(agent);
      if (this.shows(agent)) return result;
    } catch (error) {
      if (!agent || this.shows(agent)) this.reportError(error);
    }
    return undefined;
  }

  reportError(error: unknown) {
    const { code, message = String(error), fields } = Object(error);
    if (!this.session) this.draft.cancelOutbox();
    this.report(code === 'user_changed' ? this.problem : { code: String(code), message, fields });
  }

  shows(agent: Agent): boolean {
    return agent === this.#agent;
  }

  report(problem: Fault | undefined) {
    this.problem = problem;
    this.host.requestUpdate();
  }

  /** Clears the panel, and opens the session of whoever is signed in now. */
  readonly reopen = () => {
    this.#clear();
    this.show();
  };

  /** Anyone may have signed in while the page was in the back/forward cache. This runs before the first paint. */
  readonly #onPageShow = ({ persisted }: PageTransitionEvent) => {
    if (!persisted || !this.session) return;
    choose(this.link.pageScope, this.session.id);
    this.reopen();
  };

  /** The element's present agent. If that is a new one, the panel is cleared first. */
  #followAgent(): Agent {
    try {
      const { agent } = this.link;
      if (!this.shows(agent)) this.#startOver(agent);
      return agent;
    } catch (error) {
      // A new user's settings may be refused, and the last user's conversation must go all the same.
      if (this.#agent && !this.link.holds(this.#agent)) this.#startOver(undefined);
      throw error;
    }
  }

  #startOver(agent: Agent | undefined) {
    this.#agent = agent;
    for (const stopListening of this.#listeners) stopListening();
    this.#listeners = agent ? [agent.on('user-change', this.reopen), this.others.follow(agent)] : [];
    this.#clear();
  }

  #clear() {
    this.#opening = undefined;
    // What was typed while the user was unknown stays for whoever is named next.
    if (this.draft.scope) this.draft.leave();
    this.others.clear();
    this.tasks.clear();
    this.report(undefined);
    this.#watch(undefined);
  }

  /** Shows a session once it has opened, unless another has been asked for by then. */
  #adopt(agent: Agent, given: Promise<Session>): Promise<Session> {
    const opening: Promise<Session> = given.then(async (session) => {
      if (this.#opening !== opening) return session;
      const { scope } = this.link;
      if (!this.draft.scope) await forgetOrphanedDraft(agent, scope, session);
      if (this.#opening !== opening) return session;
      if (this.#disownedScope && this.#disownedScope !== scope) forgetDraft(this.#disownedScope);
      this.#disownedScope = undefined;
      remember(`draft-session:${scope}`, session.id);
      this.draft.moveTo(scope);
      this.others.load(agent);
      // What is wrong with the connection or with storage shows in the conversation itself.
      this.tasks.load(agent).catch(() => {});
      this.#watch(session);
      this.#sendOutbox(session);
      return session;
    });
    this.#opening = opening;
    opening.catch(() => {
      // The next action tries again.
      if (this.#opening === opening) this.#opening = undefined;
    });
    return opening;
  }

  #watch(session: Session | undefined) {
    this.#stopFeed?.();
    this.session = session;
    this.unstored = undefined;
    this.#paint(undefined);
    if (!session || !this.host.isConnected) return;
    this.#stopFeed = feed(session, (state) => {
      this.#paint(state);
      if (state.notice?.code === 'session_deleted' && this.session) this.#replaceDeleted(state.notice);
    });
  }

  #paint(state: SessionState | undefined) {
    this.state = state;
    this.host.requestUpdate();
    // `useSession` listens, and so follows the conversation without loading it.
    this.host.dispatchEvent(new CustomEvent('agent-chat-painted', { detail: this }));
  }

  #replaceDeleted(notice: Fault) {
    const { scope } = this.link;
    this.#clear();
    // Signing out deletes sessions, and must leave nothing of that person behind.
    forgetDraft(scope);
    this.report(notice);
    this.show();
  }

  async send(text: string, options?: SendOptions): Promise<RunResult> {
    const session = await this.#open();
    return this.#sending(() => session.send(text, options));
  }

  async callTool(name: string, args?: object, options?: CallOptions): Promise<CallOutcome> {
    return (await this.#open()).callTool(name, args, options);
  }

  /** Rejects if the task is refused. Its form stays on show until the run is stored. */
  async runTask(task: SavedTask, options: RunTaskOptions) {
    const session = await this.#open();
    const before = session.state.runs.at(-1)?.id;
    const unsubscribe = session.subscribe(({ runs }) => {
      if (runs.at(-1)?.id === before) return;
      unsubscribe();
      this.onSend?.();
    });
    await session.runTask(task, options).finally(unsubscribe);
  }

  /** Sends the draft, or a starter with the draft's files. */
  sendFromPanel(starter?: string) {
    return this.#attempt((session) => {
      if (starter || !this.draft.isEmpty) return this.#sendMessage(session, this.draft.take(starter));
    });
  }

  edit(runId: string, text: string, attachments: readonly Attachment[]) {
    return this.#replace(runId, (session) => session.edit(runId, text, { attachments }));
  }

  regenerate(runId: string, options?: { repeatWrites: boolean }) {
    return this.#replace(runId, (session) => session.regenerate(runId, options));
  }

  /** Opens a clicked link to this site through the agent, and so through the page's router. Returns whether it did. */
  followLink(event: MouseEvent): boolean {
    const address = siteAddress(event);
    if (!address) return false;
    event.preventDefault();
    this.withAgent(async (agent) => agent.navigate(address));
    return true;
  }

  rate(runId: string, rating?: Rating) {
    return this.#attempt((session) => session.rate(runId, rating));
  }

  /** A second press, in this tab or another, finds nothing left to undo. That is no fault. */
  undo(runId: string, itemId?: string) {
    return this.#attempt((session) =>
      this.#sending(() => session.undo(runId, itemId)).catch((error) => {
        if (error?.code !== 'nothing_to_undo') throw error;
      }),
    );
  }

  stop() {
    return this.#attempt((session) => session.stop());
  }

  resume() {
    return this.#attempt((session) => session.resume());
  }

  continue() {
    return this.#attempt((session) => session.continue());
  }

  respond(id: string, answer: Answer) {
    return this.#attempt(async (session) => {
      await session.respond(id, answer);
      this.forms.set(id);
    });
  }

  /** The runs on show are stopped first. */
  startNew() {
    return this.withAgent((agent) => this.moveOn(leave(this.session).then(() => agent.newSession())));
  }

  #sendOutbox(session: Session) {
    const { outbox } = this.draft;
    this.draft.outbox = [];
    if (outbox.length) this.unstored = outbox;
    for (const message of outbox) this.withAgent(() => this.#sendMessage(session, message));
  }

  /**
   * The draft's saved copy stays until the message is stored. If the message is refused, and the session is still on
   * show, it goes back into the draft and the refusal is thrown.
   */
  async #sendMessage(session: Session, message: Message) {
    const { draft } = this;
    const { scope } = draft;
    const stored = new Set(session.state.runs.map((run) => run.id));
    let question = session.state.pending.find(({ kind }) => kind === 'question');
    const unsubscribe = session.subscribe(({ runs, pending }) => {
      // A message that answers a question is stored in the run that asked, and starts none.
      if (question && !pending.some(({ id }) => id === question?.id)) {
        question = undefined;
        draft.save();
      }
      const id = runs.at(-1)?.id;
      if (!id || stored.has(id)) return;
      stored.add(id);
      draft.save();
    });
    let refusal: unknown;
    try {
      const { text, attachments } = message;
      const { id, error } = await this.#sending(() => session.send(text.trim(), { attachments }));
      const isStored = stored.has(id) || session.state.runs.some((run) => run.id === id);
      if (!isStored) refusal = error;
    } catch (error) {
      refusal = error;
    }
    unsubscribe();
    if (!refusal) return;
    if (session === this.session) {
      this.unstored = undefined;
      draft.putBack(message);
      throw refusal;
    }
    if (Object(refusal).code === 'user_changed') this.#disownedScope = scope;
  }

  async #replace(runId: string, start: (session: Session) => Promise<RunResult>) {
    if (this.#replacing.has(runId)) return;
    this.#replacing.add(runId);
    await this.#attempt(async (session) => {
      const { error } = await this.#sending(() => start(session));
      if (error && session.state.runs.some(({ id }) => id === runId)) throw error;
      this.forms.set(runId);
    });
    this.#replacing.delete(runId);
  }

  #sending(start: () => Promise<RunResult>): Promise<RunResult> {
    this.report(undefined);
    this.onSend?.();
    return start();
  }
}
