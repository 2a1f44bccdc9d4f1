import { createContext } from '@lit/context';
import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type {
  Agent,
  Answer,
  Attachment,
  CallOptions,
  CallOutcome,
  Fault,
  Rating,
  RunResult,
  SendOptions,
  Session,
  SessionInfo,
  SessionState,
} from '../../sdk/index.js';
import { isUnfinished } from './activity.js';
import type { AgentLink } from './agent-link.js';
import { Draft } from './draft.js';
import { sendDraft } from './send-draft.js';
import { feed } from './session-feed.js';
import { choose, leave, sessionToShow } from './sessions.js';

/** How the inner elements reach the session. */
export const conversationContext = createContext<Conversation>(Symbol.for('agent-chat.conversation'));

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
  /** The runs whose replacement has been asked for, so that a second press asks for no other. */
  readonly #replacing = new Set<string>();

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

  async send(text: string, options?: SendOptions): Promise<RunResult> {
    const session = await this.#open();
    return this.#sending(() => session.send(text, options));
  }

  async callTool(name: string, args?: object, options?: CallOptions): Promise<CallOutcome> {
    return (await this.#open()).callTool(name, args, options);
  }

  /** The draft is taken only once the session is open. */
  sendDraft() {
    return this.#attempt((session) =>
      sendDraft(
        this.draft,
        session,
        (text, options) => this.#sending(() => session.send(text, options)),
        () => session === this.#session,
      ),
    );
  }

  sendStarter(text: string) {
    return this.#attempt((session) => this.#sending(() => session.send(text)));
  }

  edit(runId: string, text: string, attachments: readonly Attachment[]) {
    return this.#replace(runId, (session) => session.edit(runId, text, { attachments }));
  }

  regenerate(runId: string) {
    return this.#replace(runId, (session) => session.regenerate(runId));
  }

  rate(runId: string, rating?: Rating) {
    return this.#attempt((session) => session.rate(runId, rating));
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

  /** The runs on show are stopped first. */
  startNew() {
    const { agent } = this.#link;
    return this.#moveOn(leave(this.#session).then(() => agent.newSession()));
  }

  /** Shows an earlier session. The runs on show are stopped only once it has opened. */
  switchTo(id: string) {
    const { agent } = this.#link;
    return this.#succeeds(async () => {
      const next = await agent.session(id);
      const previous = this.#session?.state.runs.some(isUnfinished) ? this.#session : undefined;
      if (agent === this.#agent) await this.#moveOn(leave(previous).then(() => next));
    });
  }

  async list(): Promise<SessionInfo[] | undefined> {
    let agent = this.#agent;
    try {
      ({ agent } = this.#link);
      const sessions = await agent.sessions();
      return agent === this.#agent ? sessions : undefined;
    } catch (error) {
      this.#fail(error, agent);
      return undefined;
    }
  }

  rename(id: string, title: string) {
    const { agent, scope } = this.#link;
    // Renaming makes that session the latest, which a page load would otherwise open.
    if (this.#session) choose(scope, this.#session.id);
    return this.#succeeds(() => agent.renameSession(id, title));
  }

  /** The session on show gives way to a new one first, so that the draft stays. */
  delete(id: string) {
    const { agent } = this.#link;
    return this.#succeeds(async () => {
      if (id === this.#session?.id) await this.startNew();
      await agent.deleteSession(id);
    });
  }

  async #moveOn(opening: Promise<Session>) {
    const { scope } = this.#link;
    this.#report(undefined);
    this.#adopt(opening);
    await this.#attempt((session) => choose(scope, session.id));
  }

  async #replace(runId: string, start: (session: Session) => Promise<RunResult>) {
    if (this.#replacing.has(runId)) return;
    this.#replacing.add(runId);
    await this.#attempt(async (session) => {
      const { error } = await this.#sending(() => start(session));
      if (error && session.state.runs.some(({ id }) => id === runId)) throw error;
    });
    this.#replacing.delete(runId);
  }

  #sending(start: () => Promise<RunResult>): Promise<RunResult> {
    this.#report(undefined);
    this.#onSend();
    return start();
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
    return this.#opening ?? this.#adopt(sessionToShow(agent, scope));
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
    this.draft.clear();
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
      this.#fail(error, agent);
    }
  }

  /** Like `#attempt`, for what needs no open session: the one on show may be the one that will not open. */
  async #succeeds(action: () => Promise<unknown>): Promise<boolean> {
    const agent = this.#agent;
    this.#report(undefined);
    try {
      await action();
      return true;
    } catch (error) {
      this.#fail(error, agent);
      return false;
    }
  }

  #fail(error: unknown, agent?: Agent) {
    const { code, message = String(error) } = Object(error);
    if (agent === this.#agent) this.#report({ code: String(code), message });
  }

  #report(problem: Fault | undefined) {
    this.problem = problem;
    this.#host.requestUpdate();
  }
}
