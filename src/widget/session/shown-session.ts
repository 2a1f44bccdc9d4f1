import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { Agent, Fault, Session, SessionState } from '../../sdk/index.js';
import type { Draft } from '../composer/draft.js';
import type { AgentLink } from '../element/agent-link.js';
import { feed } from './session-feed.js';
import { choose, OtherSessions, sessionToShow } from './sessions.js';
import { recall, remember } from './tab-storage.js';

/** The session that an element shows, and the visitor's draft. Both are cleared when the agent or its user changes. */
export abstract class ShownSession implements ReactiveController {
  /** Absent until it has opened. */
  session?: Session;
  /** The session's state as last painted. */
  state?: SessionState;
  /** A fault that no run records: a session that would not open, or a message that was refused. */
  problem?: Fault;
  readonly draft: Draft;
  readonly others = new OtherSessions();
  readonly link: AgentLink;

  /** The scope of a user who had left when their message was sent. The next person at the keyboard may have typed it. */
  protected disownedScope?: string;

  readonly #host: ReactiveControllerHost & Element;
  #agent?: Agent;
  #opening?: Promise<Session>;
  #stopFeed?: () => void;
  #listeners: (() => void)[] = [];

  constructor(host: ReactiveControllerHost & Element, link: AgentLink, draft: Draft) {
    this.draft = draft;
    this.#host = host;
    this.link = link;
    link.onReplaced = () => this.#startOver(undefined);
    host.addController(this);
  }

  /** Sends what the visitor sent while the session was opening. */
  protected abstract sendOutbox(session: Session): void;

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
    this.attempt();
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
    await this.attempt((session) => choose(pageScope, session.id));
  }

  /** Runs an action on the session, unless its agent has been replaced by the time that it opens. */
  async attempt(action?: (session: Session) => unknown) {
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
    if (!this.session) this.draft.cancelOutbox();
    this.report(code === 'user_changed' ? this.problem : { code: String(code), message, fields });
  }

  shows(agent: Agent): boolean {
    return agent === this.#agent;
  }

  report(problem: Fault | undefined) {
    this.problem = problem;
    this.#host.requestUpdate();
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
      if (this.disownedScope && this.disownedScope !== scope) forgetDraft(this.disownedScope);
      this.disownedScope = undefined;
      remember(`draft-session:${scope}`, session.id);
      this.draft.moveTo(scope);
      this.others.load(agent);
      this.#watch(session);
      this.sendOutbox(session);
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
    this.state = undefined;
    this.#host.requestUpdate();
    if (!session || !this.#host.isConnected) return;
    this.#stopFeed = feed(session, (state) => {
      this.state = state;
      this.#host.requestUpdate();
      if (state.notice?.code === 'session_deleted' && this.session) this.#replaceDeleted(state.notice);
    });
  }

  #replaceDeleted(notice: Fault) {
    const { scope } = this.link;
    this.#clear();
    // Signing out deletes sessions, and must leave nothing of that person behind.
    forgetDraft(scope);
    this.report(notice);
    this.show();
  }
}

/** Removes all that a user has typed or attached in this tab, and not sent. */
function forgetDraft(scope: string) {
  for (const kind of ['draft', 'files', 'forms', 'draft-session']) remember(`${kind}:${scope}`, '');
}

/** A draft is deleted with its session, which a sign-out may have deleted while this tab was not listening. */
async function forgetOrphanedDraft(agent: Agent, scope: string, shown: Session) {
  const id = recall(`draft-session:${scope}`) ?? shown.id;
  if (id !== shown.id && !(await agent.sessions()).some((info) => info.id === id)) forgetDraft(scope);
}
