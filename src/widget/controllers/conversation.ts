import { createContext } from '@lit/context';
import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { Agent, Answer, Fault, RunResult, Session, SessionState } from '../../sdk/index.js';
import type { AgentLink } from './agent-link.js';
import { feed } from './session-feed.js';
import { recall, remember } from './tab-memory.js';

/** How the inner elements reach the session. */
export const conversationContext = createContext<Conversation>(Symbol('conversation'));

/** The session that an element shows, the visitor's draft, and the visitor's actions on them. */
export class Conversation implements ReactiveController {
  /** The session's state as last painted. Absent until the session has opened. */
  state?: SessionState;
  /** A fault that no run records: a session that would not open, or a message that was not taken. */
  problem?: Fault;

  readonly #host: ReactiveControllerHost & Element;
  readonly #link: AgentLink;
  readonly #onSend: () => void;
  #agent?: Agent;
  #opening?: Promise<Session>;
  #session?: Session;
  #stopFeed?: () => void;
  #draft = '';
  #draftKey = '';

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

  get draft(): string {
    return this.#draft;
  }

  set draft(text: string) {
    this.#draft = text;
    if (this.#draftKey) remember(this.#draftKey, text);
    this.#host.requestUpdate();
  }

  hostConnected() {
    this.#watch(this.#session);
  }

  hostDisconnected() {
    this.#stopFeed?.();
  }

  /** Shows the latest session of the element's agent, unless that agent's is on show already. */
  show() {
    if (this.#link.agent !== this.#agent) this.#attempt(() => {});
  }

  async send(text: string): Promise<RunResult> {
    const session = await this.#open();
    this.#report(undefined);
    this.#onSend();
    return session.send(text);
  }

  /** The draft is taken only once the session is open, and is put back unless its message is stored. */
  sendDraft() {
    return this.#attempt(async (session) => {
      const text = this.draft;
      if (!text.trim()) return;
      this.draft = '';
      const stored = new Set<string>();
      const unsubscribe = session.subscribe(({ runs }) => stored.add(runs.at(-1)?.id ?? ''));
      let refusal: unknown;
      try {
        const { id, status, error } = await this.send(text.trim());
        const isStored = stored.has(id) || session.state.runs.some((run) => run.id === id);
        if (status === 'failed' && !isStored) refusal = error;
      } catch (error) {
        refusal = error;
      }
      unsubscribe();
      if (!refusal || session !== this.#session) return;
      this.draft = this.draft ? `${text}\n${this.draft}` : text;
      throw refusal;
    });
  }

  sendStarter(text: string) {
    return this.#attempt(() => this.send(text));
  }

  stop() {
    return this.#attempt((session) => session.stop());
  }

  resume() {
    return this.#attempt((session) => session.resume());
  }

  respond(id: string, answer: Answer) {
    return this.#attempt((session) => session.respond(id, answer));
  }

  /** The run on show is stopped first, so that nothing carries on out of sight. */
  async startNew() {
    const previous = this.#session;
    const { agent } = this.#link;
    this.#report(undefined);
    this.#adopt(
      Promise.resolve(previous?.stop())
        .catch(() => {})
        .then(() => agent.newSession()),
    );
    await this.#attempt(() => {});
  }

  #open(): Promise<Session> {
    const { agent, scope } = this.#link;
    if (agent !== this.#agent) {
      // Another agent may be another person, who must see nothing of the last one.
      const typedEarly = this.#agent ? '' : this.#draft;
      if (this.#draftKey === `draft:${scope}`) this.draft = '';
      this.#agent = agent;
      this.#opening = undefined;
      this.#draftKey = `draft:${scope}`;
      this.draft = typedEarly || (recall(this.#draftKey) ?? '');
      this.#report(undefined);
      this.#watch(undefined);
    }
    return this.#opening ?? this.#adopt(agent.session());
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
      if (state.notice?.code === 'session_deleted') this.#replaceDeleted(state.notice);
    });
  }

  #replaceDeleted(notice: Fault) {
    if (this.problem === notice) return;
    this.#opening = undefined;
    this.draft = '';
    this.#report(notice);
    this.#attempt(() => {});
  }

  /** Runs an action on the session. What goes wrong is shown, since there is no caller to throw to. */
  async #attempt(action: (session: Session) => unknown) {
    const opening = this.#open();
    const agent = this.#agent;
    try {
      const session = await opening;
      if (agent === this.#agent) await action(session);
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
