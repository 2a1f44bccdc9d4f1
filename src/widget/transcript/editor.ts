import { css, html, nothing } from 'lit';
import { property, query } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { Attachment } from '../../sdk/index.js';
import { renderFiles } from '../composer/attachments/files.js';
import { fieldStyles } from '../composer/composer.js';
import { textKeys } from '../composer/text-keys.js';
import { actionStyles } from '../controls/action-button.js';
import { baseStyles } from '../controls/base.styles.js';
import { directionOf } from '../controls/direction.js';
import { WidgetElement } from '../controls/widget-element.js';

const styles = css`
  .muted { padding: 2px 8px 8px; font-size: 0.85em; line-height: 1.35; }
  .buttons { display: flex; flex-wrap: wrap; justify-content: end; gap: 6px; }
`;

/** The editor of a sent message. It stays open, with its text, if the new message is refused. */
export class EditorElement extends WidgetElement {
  static override styles = [baseStyles, actionStyles, fieldStyles, styles];

  @property({ attribute: false }) text = '';
  @property({ attribute: false }) files: readonly Attachment[] = [];
  /** How many later messages would leave the conversation. */
  @property({ attribute: false }) later = 0;
  /** False for an editor that is restored after a reload, which must not steal the focus. */
  @property({ attribute: false }) takesFocus = false;
  /** Saves each change, so that it outlasts a reload. */
  @property({ attribute: false }) keep!: (text: string, files: readonly Attachment[]) => void;
  @property({ attribute: false }) submit!: (text: string, files: readonly Attachment[]) => void;
  @property({ attribute: false }) cancel!: () => void;
  @query('textarea') private field!: HTMLTextAreaElement;

  protected override firstUpdated() {
    if (!this.takesFocus) return;
    // The button is focused first, so that the whole editor is scrolled into view.
    this.renderRoot.querySelector<HTMLElement>('.primary')?.focus();
    this.field.focus();
    this.field.setSelectionRange(this.text.length, this.text.length);
  }

  protected override render() {
    const { strings, text } = this;
    return html`<div class="frame">
      ${renderFiles(this, this.files, this.#remove)}
      <div class="field">
        <div class="mirror">${`${text.slice(0, 2000)} `}</div>
        <textarea
          part="field" rows="1" dir=${directionOf(text)} aria-label=${strings.editForm.label} aria-describedby="effect"
          .value=${live(text)} @input=${this.#onInput} @keydown=${this.#onKey}
        ></textarea>
      </div>
      <p class="muted" id="effect">${strings.editForm.effect(this.later)}</p>
      <div class="buttons">
        <button class="button" part="button" @click=${() => this.cancel()}>${strings.cancel}</button>
        <button class="button primary" part="button primary-button" aria-disabled=${this.#isEmpty || nothing} @click=${this.#send}>${strings.editForm.submit}</button>
      </div>
    </div>`;
  }

  get #isEmpty() {
    return !this.text.trim() && !this.files.length;
  }

  #onInput() {
    this.text = this.field.value;
    this.keep(this.text, this.files);
  }

  readonly #remove = (file: Attachment) => {
    this.files = this.files.filter((other) => other !== file);
    this.keep(this.text, this.files);
    this.field.focus();
  };

  readonly #send = () => {
    if (!this.#isEmpty) this.submit(this.text.trim(), this.files);
  };

  readonly #onKey = textKeys(this.#send, () => this.cancel());
}
