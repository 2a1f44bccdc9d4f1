import { createContext } from '@lit/context';
import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { Agent, Answer, Fault, RunResult, Session, SessionState } from '../../sdk/index.js';
import type { AgentLink } from './agent-link.js';
import { Draft } from './draft.js';
import { feed } from './session-feed.js';

/** How the inner elements reach the session. */
export const conversationContext = createContext<Conversation>(Symbol('conversation'));

/** While another tab signs out, the latest session can vanish between being listed and being read. */
function latestSession(agent: Agent): Promise<Session> {
  return agent
    .session()
    .catch((error) => (error?.code === 'no_such_session' ? agent.newSession() : Promise.reject(error)));
}

/** The session that an element shows, the visitor's draft, and the visitor's actions on them. */
export class Conversation implements ReactiveController {
  /** The session's state as last painted. Absent until the session has opened. */
  state?: SessionState;
  /** A fault that no run records: a session that would not open, or a message that was not taken. */
  problem?: Fault;
  readonly draft = new Draft();

  readonly #host: ReactiveControllerHost & Element;
  readonly #link: AgentLink;
  readonly #onSend: () => void;
  #agent?: Agent;
  #opening?: Promise<Session>;
  #session?: Session;
  #stopFeed?: () => void;

  constructor(host: ReactiveControllerHost & Element, link: AgentLink, onSend: () => void) {
    this.#host = host;
    this.#link = link;
    this.#onSend = onSend;
    host.addController(this);
  }

  /** Whether a session has been asked for yet. */
  get started(): boolean {
    return Boolean(this.#agent);
  }

  hostConnected() {
    this.#watch(this.#session);
  }

  hostDisconnected() {
    this.#stopFeed?.();
  }

  /** Shows the latest session of the element's agent, unless one of that agent's is on show already. */
  show() {
    this.#attempt();
  }

  async send(text: string): Promise<RunResult> {
    return this.#sendIn(await this.#open(), text);
  }

  /** The draft is taken only once the session is open, and is put back unless its message is stored. */
  sendDraft() {
    return this.#attempt(async (session) => {
      if (!this.draft.text.trim()) return;
      const text = this.draft.take();
      const stored = new Set(session.state.runs.map((run) => run.id));
      let question = session.state.pending.find(({ kind }) => kind === 'question');
      const unsubscribe = session.subscribe(({ runs, pending }) => {
        // A message that answers a question is stored in the run that asked, and starts none.
        if (question && !pending.some(({ id }) => id === question?.id)) {
          question = undefined;
          this.draft.save();
        }
        const id = runs.at(-1)?.id;
        if (!id || stored.has(id)) return;
        stored.add(id);
        this.draft.save();
      });
      let refusal: unknown;
      try {
        const { id, error } = await this.#sendIn(session, text.trim());
        const isStored = stored.has(id) || session.state.runs.some((run) => run.id === id);
        if (!isStored) refusal = error;
      } catch (error) {
        refusal = error;
      }
      unsubscribe();
      if (!refusal || session !== this.#session) return;
      this.draft.putBack(text);
      throw refusal;
    });
  }

  sendStarter(text: string) {
    return this.#attempt((session) => this.#sendIn(session, text));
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
    return this.#attempt((session) => session.respond(id, answer));
  }

  /** The runs on show are stopped first, so that nothing carries on out of sight. */
  async startNew() {
    const previous = this.#session;
    const { agent } = this.#link;
    this.#report(undefined);
    this.#adopt(
      Promise.resolve(previous?.stop())
        // The first call spares the runs that wait for an outside approver, if there is any other.
        .then(() => (previous?.state.pending.length ? previous.stop() : undefined))
        .catch(() => {})
        .then(() => agent.newSession()),
    );
    await this.#attempt();
  }

  #sendIn(session: Session, text: string): Promise<RunResult> {
    this.#report(undefined);
    this.#onSend();
    return session.send(text);
  }

  #open(): Promise<Session> {
    const { agent, scope } = this.#link;
    if (agent !== this.#agent) {
      this.#agent = agent;
      this.#opening = undefined;
      this.draft.moveTo(scope);
      this.#report(undefined);
      this.#watch(undefined);
    }
    return this.#opening ?? this.#adopt(latestSession(agent));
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
    this.#session = session;
    this.state = undefined;
    this.#host.requestUpdate();
    if (!session || !this.#host.isConnected) return;
    this.#stopFeed = feed(session, (state) => {
      this.state = state;
      this.#host.requestUpdate();
      if (state.notice?.code === 'session_deleted' && this.#session) this.#replaceDeleted(state.notice);
    });
  }

  #replaceDeleted(notice: Fault) {
    this.#session = undefined;
    this.#opening = undefined;
    // Signing out deletes sessions, and must leave nothing of that person behind.
    this.draft.text = '';
    this.#report(notice);
    this.#attempt();
  }

  /** Runs an action on the session. What goes wrong is shown, since there is no caller to throw to. */
  async #attempt(action?: (session: Session) => unknown) {
    let agent = this.#agent;
    try {
      const opening = this.#open();
      agent = this.#agent;
      const session = await opening;
      if (agent === this.#agent) await action?.(session);
    } catch (error) {
      const { code, message = String(error) } = Object(error);
      if (agent === this.#agent) this.#report({ code: String(code), message });
    }
  }

  #report(problem: Fault | undefined) {
    this.problem = problem;
    this.#host.requestUpdate();
  }
}
