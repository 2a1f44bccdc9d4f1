import type { Attachment } from '../../sdk/index.js';
import { DraftFiles } from './draft-files.js';
import { recall, remember } from './tab-memory.js';

interface Taken {
  text: string;
  attachments: readonly Attachment[];
}

/** What the visitor has typed and attached. It outlasts a page load, since a run may change the page as they type. */
export class Draft {
  /** Called when the text or the files change. */
  onChange?: () => void;
  readonly files = new DraftFiles(() => this.onChange?.());

  #text = '';
  #key?: string;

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

  clear() {
    this.text = '';
    this.files.clear();
  }

  /** Moves to another agent's draft. That may be another person even if the scope is the same. */
  moveTo(scope: string) {
    const key = `draft:${scope}`;
    const typedBeforeAnyAgent = this.#key ? '' : this.#text;
    const saved = key === this.#key ? '' : recall(key);
    this.#key = key;
    this.text = typedBeforeAnyAgent || saved || '';
    this.files.moveTo(`files:${scope}`);
  }

  /** Empties the draft, and leaves the saved copy for when its agent comes back. */
  leave() {
    this.#key = undefined;
    this.text = '';
    this.files.leave();
  }

  #saveText() {
    if (this.#key) remember(this.#key, this.#text);
  }
}
