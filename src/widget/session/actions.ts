import type {
  Answer,
  Attachment,
  CallOptions,
  CallOutcome,
  Rating,
  RunResult,
  RunTaskOptions,
  SavedTask,
  SendOptions,
  Session,
} from '../../sdk/index.js';
import type { SessionAccess } from './session-access.js';
import { siteAddress } from './site-address.js';

/** What the visitor and the page can do in the session on show. The panel shows the errors of those that do not reject. */
export class Actions {
  /** The runs whose replacement has been asked for, so that a second press asks for no other. */
  readonly #replacing = new Set<string>();

  constructor(private readonly conversation: SessionAccess) {}

  async send(text: string, options?: SendOptions): Promise<RunResult> {
    const session = await this.conversation.open();
    return this.conversation.sending(() => session.send(text, options));
  }

  async callTool(name: string, args?: object, options?: CallOptions): Promise<CallOutcome> {
    return (await this.conversation.open()).callTool(name, args, options);
  }

  /** Rejects if the task is refused. Its form stays on show until the run is stored. */
  async runTask(task: SavedTask, options: RunTaskOptions) {
    const session = await this.conversation.open();
    const before = session.state.runs.at(-1)?.id;
    const unsubscribe = session.subscribe(({ runs }) => {
      if (runs.at(-1)?.id === before) return;
      unsubscribe();
      this.conversation.onSend?.();
    });
    await session.runTask(task, options).finally(unsubscribe);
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
    this.conversation.withAgent(async (agent) => agent.navigate(address));
    return true;
  }

  rate(runId: string, rating?: Rating) {
    return this.conversation.withSession((session) => session.rate(runId, rating));
  }

  /** A second press, in this tab or another, finds nothing left to undo. That is no fault. */
  undo(runId: string, itemId?: string) {
    const { conversation } = this;
    return conversation.withSession((session) =>
      conversation
        .sending(() => session.undo(runId, itemId))
        .catch((error) => {
          if (error?.code !== 'nothing_to_undo') throw error;
        }),
    );
  }

  stop() {
    return this.conversation.withSession((session) => session.stop());
  }

  resume() {
    return this.conversation.withSession((session) => session.resume());
  }

  continue() {
    return this.conversation.withSession((session) => session.continue());
  }

  respond(id: string, answer: Answer) {
    return this.conversation.withSession(async (session) => {
      await session.respond(id, answer);
      this.conversation.forms.set(id);
    });
  }

  async #replace(runId: string, start: (session: Session) => Promise<RunResult>) {
    const { conversation } = this;
    if (this.#replacing.has(runId)) return;
    this.#replacing.add(runId);
    await conversation.withSession(async (session) => {
      const { error } = await conversation.sending(() => start(session));
      if (error && session.state.runs.some(({ id }) => id === runId)) throw error;
      conversation.forms.set(runId);
    });
    this.#replacing.delete(runId);
  }
}
