import { ContextProvider, createContext } from '@lit/context';
import type { ReactiveController, ReactiveElement } from 'lit';
import type { Agent, Fault, RunResult, Session, SessionState } from '../../sdk/index.js';
import type { Draft } from '../composer/draft.js';
import { type AgentChatProperties, readSwitch } from '../element/agent-chat-properties.js';
import type { AgentLink } from '../element/agent-link.js';
import { TaskShelf } from '../tasks/task-shelf.js';
import { Actions } from './actions.js';
import { DraftSender } from './draft-sender.js';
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

const retryMs = 10_000;

/** How the inner elements reach the session. */
export const conversationContext = createContext<Conversation>(Symbol.for('agent-chat.conversation'));

/** Opens and follows the session that an element shows. It is cleared when the agent or its user changes. */
export class Conversation implements ReactiveController {
  /** Absent until it has opened. */
  session?: Session;
  /** The session's state as last painted. */
  state?: SessionState;
  /** A fault that no run records: a session that would not open, or a message that was refused. */
  problem?: Fault;
  /** Called before each message is sent. */
  onSend?: () => void;
  /** Called when another tab or device may have changed the list of sessions. */
  onSessionsChange?: () => void;
  readonly actions = new Actions(this);
  readonly sender: DraftSender;
  readonly forms = new OpenForms(() => this.link.scope);
  readonly others = new OtherSessions();
  readonly tasks = new TaskShelf();

  #agent?: Agent;
  #opening?: Promise<Session>;
  #retry?: ReturnType<typeof setTimeout>;
  #stopFeed?: () => void;
  #listeners: (() => void)[] = [];

  constructor(
    private readonly host: ReactiveElement & Pick<AgentChatProperties, 'reports'>,
    readonly link: AgentLink,
    readonly draft: Draft,
  ) {
    this.sender = new DraftSender(this, draft);
    new ContextProvider(host, { context: conversationContext, initialValue: this });
    link.onReplaced = () => this.#startOver(undefined);
    host.addController(this);
  }

  /** Whether anyone would get a comment or a report. Without a session server, only the site owner can say so. */
  get takesReports(): boolean {
    return Boolean(readSwitch(this.host.reports) ?? this.state?.synced);
  }

  /** Whether no session has opened because the session server is out of reach. */
  get awaitsServer(): boolean {
    return !this.session && this.problem?.code === 'sync_unreachable';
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
    this.withSession();
  }

  /** The session on show, once it has opened. Throws if one of the element's settings is refused. */
  open(): Promise<Session> {
    const agent = this.#followAgent();
    return this.#opening ?? this.#adopt(agent, sessionToShow(agent, this.link.pageScope));
  }

  /** Shows another session of the same agent, and comes back to it after a page load. */
  async moveOn(opening: Promise<Session>) {
    const { pageScope } = this.link;
    this.report(undefined);
    this.#adopt(this.#followAgent(), opening);
    await this.withSession((session) => choose(pageScope, session.id));
  }

  /** Runs an action on the session, unless its agent has been replaced by the time that it opens. */
  async withSession(action?: (session: Session) => unknown) {
    await this.withAgent(async (agent) => {
      const session = await this.open();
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
    const scope = code === 'sync_unreachable' && this.#agent?.scope;
    if (!this.session && scope) this.sender.holdOutbox(scope);
    else if (!this.session) this.draft.cancelOutbox();
    this.report(code === 'user_changed' ? this.problem : { code: String(code), message, fields });
    if (this.awaitsServer) this.refreshLater();
  }

  /** The agent tells when a lost connection is back, but not when one request failed and the connection held. */
  refreshLater() {
    clearTimeout(this.#retry);
    this.#retry = setTimeout(
      () => this.#agent && this.host.isConnected && this.#refresh(this.#agent),
      retryMs,
    );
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
    this.#listeners = agent
      ? [agent.on('user-change', this.reopen), agent.on('sessions-change', () => this.#refresh(agent))]
      : [];
    this.#clear();
  }

  /** This is also how a page that was loaded while the session server was out of reach learns to try again. */
  #refresh(agent: Agent) {
    if (this.awaitsServer) return this.show();
    this.others.load(agent);
    this.tasks.expire(agent);
    this.onSessionsChange?.();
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
      this.sender.moveTo(scope, session);
      this.others.load(agent);
      // What is wrong with the connection or with storage shows in the conversation itself.
      this.tasks.load(agent).catch(() => {});
      if (this.awaitsServer) this.report(undefined);
      this.#watch(session);
      this.sender.sendOutbox(session);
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
    this.sender.unstored = undefined;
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

  /** The runs on show are stopped first. */
  startNew() {
    return this.withAgent((agent) => this.moveOn(leave(this.session).then(() => agent.newSession())));
  }

  /** Wraps whatever starts a run, so that the panel drops an old problem and turns to the end of the conversation. */
  sending(start: () => Promise<RunResult>): Promise<RunResult> {
    this.report(undefined);
    this.onSend?.();
    return start();
  }
}
