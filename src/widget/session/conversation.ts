import { createContext } from '@lit/context';
import type { ReactiveControllerHost } from 'lit';
import type {
  Answer,
  Attachment,
  CallOptions,
  CallOutcome,
  Rating,
  RunResult,
  SendOptions,
  Session,
} from '../../sdk/index.js';
import { sendDraft } from '../composer/send-draft.js';
import type { AgentLink } from '../element/agent-link.js';
import { OpenForms } from './open-forms.js';
import { leave } from './sessions.js';
import { ShownSession } from './shown-session.js';

/** How the inner elements reach the session. */
export const conversationContext = createContext<Conversation>(Symbol.for('agent-chat.conversation'));

/** What the visitor, or the page on their behalf, can do in the session on show. */
export class Conversation extends ShownSession {
  readonly forms = new OpenForms(() => this.link.scope);

  readonly #onSend: () => void;
  /** The runs whose replacement has been asked for, so that a second press asks for no other. */
  readonly #replacing = new Set<string>();

  constructor(host: ReactiveControllerHost & Element, link: AgentLink, onSend: () => void) {
    super(host, link);
    this.#onSend = onSend;
  }

  async send(text: string, options?: SendOptions): Promise<RunResult> {
    const session = await this.open();
    return this.#sending(() => session.send(text, options));
  }

  async callTool(name: string, args?: object, options?: CallOptions): Promise<CallOutcome> {
    return (await this.open()).callTool(name, args, options);
  }

  /** The draft is taken only once the session is open. */
  sendDraft() {
    return this.attempt((session) =>
      sendDraft(
        this.draft,
        session,
        (text, options) => this.#sending(() => session.send(text, options)),
        () => session === this.session,
      ),
    );
  }

  sendStarter(text: string) {
    return this.attempt((session) => this.#sending(() => session.send(text)));
  }

  edit(runId: string, text: string, attachments: readonly Attachment[]) {
    return this.#replace(runId, (session) => session.edit(runId, text, { attachments }));
  }

  regenerate(runId: string, options?: { repeatWrites: boolean }) {
    return this.#replace(runId, (session) => session.regenerate(runId, options));
  }

  navigate(url: string) {
    return this.withAgent(async (agent) => agent.navigate(url));
  }

  rate(runId: string, rating?: Rating) {
    return this.attempt((session) => session.rate(runId, rating));
  }

  stop() {
    return this.attempt((session) => session.stop());
  }

  resume() {
    return this.attempt((session) => session.resume());
  }

  continue() {
    return this.attempt((session) => session.continue());
  }

  respond(id: string, answer: Answer) {
    return this.attempt(async (session) => {
      await session.respond(id, answer);
      this.forms.set(id);
    });
  }

  /** The runs on show are stopped first. */
  startNew() {
    return this.withAgent((agent) => this.moveOn(leave(this.session).then(() => agent.newSession())));
  }

  async #replace(runId: string, start: (session: Session) => Promise<RunResult>) {
    if (this.#replacing.has(runId)) return;
    this.#replacing.add(runId);
    await this.attempt(async (session) => {
      const { error } = await this.#sending(() => start(session));
      if (error && session.state.runs.some(({ id }) => id === runId)) throw error;
      this.forms.set(runId);
    });
    this.#replacing.delete(runId);
  }

  #sending(start: () => Promise<RunResult>): Promise<RunResult> {
    this.report(undefined);
    this.#onSend();
    return start();
  }
}
