import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { Agent, Fault, Session, SessionState } from '../../sdk/index.js';
import type { AgentLink } from './agent-link.js';
import { Draft } from './draft.js';
import { feed } from './session-feed.js';
import { choose, sessionToShow } from './sessions.js';

/** The session that an element shows, and the visitor's draft. Both give way when the element's agent does. */
export class ShownSession implements ReactiveController {
  /** Absent until it has opened. */
  session?: Session;
  /** The session's state as last painted. */
  state?: SessionState;
  /** A fault that no run records: a session that would not open, or a message that was not taken. */
  problem?: Fault;
  readonly draft = new Draft();
  readonly link: AgentLink;

  readonly #host: ReactiveControllerHost & Element;
  #agent?: Agent;
  #opening?: Promise<Session>;
  #stopFeed?: () => void;

  constructor(host: ReactiveControllerHost & Element, link: AgentLink) {
    this.#host = host;
    this.link = link;
    host.addController(this);
  }

  /** Whether a session has been asked for yet. */
  get started(): boolean {
    return Boolean(this.#agent);
  }

  hostConnected() {
    this.#watch(this.session);
  }

  hostDisconnected() {
    this.#stopFeed?.();
  }

  /** Shows the latest session of the element's agent, unless one of that agent's is on show already. */
  show() {
    this.attempt();
  }

  /** The session on show, once it has opened. Throws if one of the element's settings is refused. */
  open(): Promise<Session> {
    const agent = this.#followAgent();
    return this.#opening ?? this.#adopt(sessionToShow(agent, this.link.scope));
  }

  /** Shows another session of the same agent, and comes back to it after a page load. */
  async moveOn(opening: Promise<Session>) {
    const { scope } = this.link;
    this.report(undefined);
    this.#adopt(opening);
    await this.attempt((session) => choose(scope, session.id));
  }

  /** Runs an action on the session, unless its agent has been replaced by the time that it opens. */
  async attempt(action?: (session: Session) => unknown) {
    await this.withAgent(async (agent) => {
      const session = await this.open();
      if (this.shows(agent)) await action?.(session);
    });
  }

  /**
   * Runs an action on the agent. What goes wrong is shown, since there is no caller to throw to. Gives nothing
   * then, or if the agent was replaced meanwhile: the next one may be another person's.
   */
  async withAgent<Result>(action: (agent: Agent) => Promise<Result>): Promise<Result | undefined> {
    let agent: Agent | undefined;
    try {
      agent = this.#followAgent();
      const result = await action(agent);
      if (this.shows(agent)) return result;
    } catch (error) {
      const { code, message = String(error) } = Object(error);
      if (!agent || this.shows(agent)) this.report({ code: String(code), message });
    }
    return undefined;
  }

  shows(agent: Agent): boolean {
    return agent === this.#agent;
  }

  report(problem: Fault | undefined) {
    this.problem = problem;
    this.#host.requestUpdate();
  }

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
    this.#opening = undefined;
    if (agent) this.draft.moveTo(this.link.scope);
    else this.draft.leave();
    this.report(undefined);
    this.#watch(undefined);
  }

  #adopt(opening: Promise<Session>): Promise<Session> {
    this.#opening = opening;
    opening.then(
      (session) => this.#opening === opening && this.#watch(session),
      () => {
        // The next action tries again.
        if (this.#opening === opening) this.#opening = undefined;
      },
    );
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
    this.session = undefined;
    this.#opening = undefined;
    // Signing out deletes sessions, and must leave nothing of that person behind.
    this.draft.clear();
    this.report(notice);
    this.show();
  }
}
