import type { Agent, Attachment, Session } from '../../sdk/index.js';
import { recall, remember } from '../session/tab-storage.js';
import { DraftFiles } from './draft-files.js';

interface Taken {
  text: string;
  attachments: readonly Attachment[];
}

/** What the visitor has typed and attached. It outlasts a page load, since a run may change the page as they type. */
export class Draft {
  /** Called when the text or the files change. */
  onChange?: () => void;
  readonly files = new DraftFiles(() => this.onChange?.());
  /** Whose it is. Absent until a session has opened. */
  scope?: string;
  /** Counts the owners that it has had. */
  generation = 0;

  #text = '';
  #doubted?: string;

  get text(): string {
    return this.#text;
  }

  set text(text: string) {
    this.#text = text;
    this.#saveText();
    this.onChange?.();
  }

  get isEmpty(): boolean {
    return !this.#text.trim() && !this.files.list.length;
  }

  /** Empties the draft but keeps the saved copy, until the next `save`. */
  take(): Taken {
    const text = this.#text;
    this.#text = '';
    return { text, attachments: this.files.take() };
  }

  /** Undoes `take`, keeping what has been added since. */
  putBack({ text, attachments }: Taken) {
    this.text = [text, this.#text].filter(Boolean).join('\n');
    this.files.set([...attachments, ...this.files.list]);
  }

  save() {
    this.#saveText();
    this.files.save();
  }

  /**
   * For a message that was refused because its user had left. If their sign-in only lapsed, they find it again. If
   * someone else is here next, it may be that person who typed it.
   */
  disown(scope: string) {
    this.#doubted = scope;
  }

  /** Takes up what was saved for `scope`, before whatever was typed while nobody was known. It is saved with that session. */
  moveTo(scope: string, sessionId: string) {
    remember(`draft-session:${scope}`, sessionId);
    if (this.#doubted && this.#doubted !== scope) forgetDraft(this.#doubted);
    this.#doubted = undefined;
    if (this.scope === scope) return;
    this.scope = scope;
    this.text = [recall(`draft:${scope}`), this.#text].filter(Boolean).join('\n');
    this.files.moveTo(`files:${scope}`);
  }

  /** Empties the draft, and leaves the saved copy for when its owner comes back. */
  leave() {
    if (!this.scope) return;
    this.scope = undefined;
    this.generation++;
    this.text = '';
    this.files.leave();
  }

  #saveText() {
    if (this.scope) remember(`draft:${this.scope}`, this.#text);
  }
}

/** Removes all that the visitor has typed or attached, and not sent. */
export function forgetDraft(scope: string) {
  for (const kind of ['draft', 'files', 'forms', 'draft-session']) remember(`${kind}:${scope}`, '');
}

/** A draft goes with its session, which a sign-out may have deleted while this tab was not listening. */
export async function forgetOrphanedDraft(agent: Agent, scope: string, shown: Session) {
  const id = recall(`draft-session:${scope}`) ?? shown.id;
  if (id !== shown.id && !(await agent.sessions()).some((info) => info.id === id)) forgetDraft(scope);
}
