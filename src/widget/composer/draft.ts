import type { Attachment } from '../../sdk/index.js';
import { recall, remember } from '../session/tab-storage.js';
import { DraftFiles } from './draft-files.js';

export interface Message {
  text: string;
  attachments: readonly Attachment[];
  /** A starter was never in the draft, so it does not go back there if it cannot be sent. */
  isStarter?: boolean;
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
  /** What the visitor sent before a session had opened, in order. */
  outbox: readonly Message[] = [];

  #text = '';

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
  take(): Message {
    const text = this.#text;
    this.#text = '';
    return { text, attachments: this.files.take() };
  }

  /** Undoes `take`, keeping what has been added since. */
  putBack({ text, attachments, isStarter }: Message) {
    if (isStarter) return;
    this.text = [text, this.#text].filter(Boolean).join('\n');
    this.files.set([...attachments, ...this.files.list]);
  }

  /** Moves the outbox back into the draft, when no session can be opened. */
  cancelOutbox() {
    for (const message of this.outbox.toReversed()) this.putBack(message);
    this.outbox = [];
  }

  save() {
    this.#saveText();
    this.files.save();
  }

  /** Restores what was saved for `scope`, in front of whatever was typed while the user was unknown. */
  moveTo(scope: string) {
    if (this.scope === scope) return;
    this.scope = scope;
    this.text = [recall(`draft:${scope}`), this.#text].filter(Boolean).join('\n');
    this.files.moveTo(`files:${scope}`);
  }

  /** Empties the draft, and leaves the saved copy for when its owner comes back. */
  leave() {
    this.scope = undefined;
    this.outbox = [];
    this.generation++;
    this.text = '';
    this.files.leave();
  }

  #saveText() {
    if (this.scope) remember(`draft:${this.scope}`, this.#text);
  }
}
