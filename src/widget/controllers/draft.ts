import { recall, remember } from './tab-memory.js';

/** What the visitor has typed. It outlasts a page load, since a run may change the page as they type. */
export class Draft {
  /** Called when the text changes. */
  onChange?: () => void;

  #text = '';
  #key?: string;

  get text(): string {
    return this.#text;
  }

  set text(text: string) {
    this.#text = text;
    this.save();
    this.onChange?.();
  }

  /** Empties the field but keeps the saved copy, until the next `save`. */
  take(): string {
    const text = this.#text;
    this.#text = '';
    this.onChange?.();
    return text;
  }

  /** Undoes `take`, keeping what has been typed since. */
  putBack(text: string) {
    this.text = this.#text ? `${text}\n${this.#text}` : text;
  }

  save() {
    if (this.#key) remember(this.#key, this.#text);
  }

  /** Moves to another agent's draft. That may be another person even if the scope is the same. */
  moveTo(scope: string) {
    const key = `draft:${scope}`;
    const typedBeforeAnyAgent = this.#key ? '' : this.#text;
    const saved = key === this.#key ? '' : recall(key);
    this.#key = key;
    this.text = typedBeforeAnyAgent || saved || '';
  }
}
