import type { Session } from '../../sdk/index.js';
import type { Draft, Message } from '../composer/draft.js';
import type { SessionAccess } from './session-access.js';
import { forgetDraft } from './sessions.js';
import { remember } from './tab-storage.js';

/** Takes what the visitor typed from the draft to the session, so that it is in one of the two at every moment. */
export class DraftSender {
  /** The outbox, from when the session opens until it has a run. Without it the greeting would flash in between. */
  unstored?: readonly Message[];

  /** The scope of a user who had left when their message was sent. The next person at the keyboard may have typed it. */
  #disownedScope?: string;

  constructor(
    private readonly conversation: SessionAccess,
    private readonly draft: Draft,
  ) {}

  /** Gives the draft to the user whose session has just opened. */
  moveTo(scope: string, session: Session) {
    if (this.#disownedScope && this.#disownedScope !== scope) forgetDraft(this.#disownedScope);
    this.#disownedScope = undefined;
    remember(`draft-session:${scope}`, session.id);
    this.draft.moveTo(scope);
  }

  /** Sends the draft, or a starter with the draft's files. */
  send(starter?: string) {
    return this.conversation.withSession((session) => {
      if (starter || !this.draft.isEmpty) return this.#sendMessage(session, this.draft.take(starter));
    });
  }

  /** Leaves the outbox to wait for a session server. If the page goes first, the next one has its text as the draft. */
  holdOutbox(scope: string) {
    const { draft } = this;
    draft.moveTo(scope);
    const texts = [...draft.outbox.filter(({ isStarter }) => !isStarter), draft].map(({ text }) => text);
    remember(`draft:${scope}`, texts.filter(Boolean).join('\n'));
  }

  /** Sends what the visitor sent before the session had opened. */
  sendOutbox(session: Session) {
    const { outbox } = this.draft;
    this.draft.outbox = [];
    if (outbox.length) this.unstored = outbox;
    for (const message of outbox) this.conversation.withAgent(() => this.#sendMessage(session, message));
  }

  /**
   * The draft's saved copy stays until the message is stored. If the message is refused, and the session is still on
   * show, it goes back into the draft and the refusal is thrown.
   */
  async #sendMessage(session: Session, message: Message) {
    const { conversation, draft } = this;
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
      const { id, error } = await conversation.sending(() => session.send(text.trim(), { attachments }));
      const isStored = stored.has(id) || session.state.runs.some((run) => run.id === id);
      if (!isStored) refusal = error;
    } catch (error) {
      refusal = error;
    }
    unsubscribe();
    if (!refusal) return;
    if (session === conversation.session) {
      this.unstored = undefined;
      draft.putBack(message);
      throw refusal;
    }
    if (Object(refusal).code === 'user_changed') this.#disownedScope = scope;
  }
}
