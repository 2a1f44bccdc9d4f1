import { css, html, nothing, type PropertyValues } from 'lit';
import { property, query } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { live } from 'lit/directives/live.js';
import type { Attachment } from '../../sdk/index.js';
import { baseStyles } from '../controls/base.styles.js';
import { directionOf } from '../controls/direction.js';
import { icon } from '../controls/shell-icon.js';
import { WidgetElement } from '../controls/widget-element.js';
import { extras } from '../lazy-parts.js';
import type { ShellStrings } from '../locales/shell-english.js';
import { fileLimits, offersOf, renderFiles } from './attachments/files.js';
import type { Draft } from './draft.js';
import { textKeys } from './text-keys.js';

/** A `.frame` around a text field that grows: an unseen `.mirror` holds the same text, and gives it its height. */
export const fieldStyles = css`
  .frame {
    padding: 6px; border: 1px solid color-mix(in srgb, var(--_text) 22%, var(--_background));
    border-radius: calc(var(--_radius) * 0.85);
  }
  .frame:has(textarea:focus) { outline: 2px solid var(--_accent-text); outline-offset: -1px; }
  .frame .chips { margin-bottom: 4px; }
  .field { position: relative; flex: 1; align-self: center; min-width: 0; }
  textarea, .mirror { padding: 6px 8px; font: inherit; white-space: pre-wrap; overflow-wrap: anywhere; }
  .mirror { max-height: min(10em, 30vh); overflow: hidden; visibility: hidden; }
  textarea, textarea:focus-visible {
    position: absolute; inset: 0; width: 100%; height: 100%; margin: 0;
    resize: none; border: 0; outline: 0; background: none; color: inherit;
  }
  textarea::placeholder { color: var(--_muted); opacity: 1; white-space: nowrap; overflow: hidden; }
  .primary[aria-disabled='true'] { background: var(--_surface) !important; color: var(--_muted); cursor: default; }
  @media (pointer: coarse) { .field { font-size: max(16px, 1em); } }
`;

const styles = css`
  :host { position: relative; }
  .row { display: flex; align-items: end; gap: 4px; }
  .send, .button.attach { width: 34px; padding: 0; }
  .stop { padding-inline: 8px 11px; gap: 3px; }
  .stop svg { fill: currentColor; }
  .chips { max-height: 22vh; overflow-y: auto; }
  .limits { padding: 6px 4px 0; font-size: 0.82em; line-height: 1.35; color: var(--_muted); }
`;

/** The text field, its attachments, Send and Stop. */
export class ComposerElement extends WidgetElement<ShellStrings> {
  static override styles = [baseStyles, fieldStyles, styles];

  @property({ attribute: false }) placeholder = '';
  /** Whether there is a run to stop. */
  @property({ attribute: false }) busy = false;
  @property({ attribute: false }) draft!: Draft;
  @property({ attribute: false }) send!: () => void;
  @property({ attribute: false }) stop!: () => void;
  @query('textarea') private field!: HTMLTextAreaElement | null;
  @query('input') private picker!: HTMLInputElement;

  override focus() {
    this.performUpdate();
    this.field?.focus({ preventScroll: true });
  }

  protected override firstUpdated() {
    this.draft.onChange = () => this.requestUpdate();
  }

  protected override update(changed: PropertyValues) {
    const focused = this.shadowRoot?.activeElement;
    super.update(changed);
    if (focused?.localName === 'textarea' && focused !== this.field)
      this.field?.focus({ preventScroll: true });
  }

  protected override render() {
    const { strings } = this;
    const { text, files, reading, isEmpty } = this.draft;
    const limits = strings.fileLimits(this.setup.attachments, fileLimits);
    const names = files.map(({ name }) => name);
    return html`<div aria-live="polite">${this.#renderNotes()}</div>
      <div class="frame" part="composer">
        ${renderFiles(this, files, this.#remove)}
        <div class="row">
          <div class="field">
            <div class="mirror">${`${text.slice(0, 2000)} `}</div>
            ${this.#renderField()}
          </div>
          ${this.setup.attachments.length ? this.#renderPicker(limits) : nothing}
          ${this.busy ? html`<button class="button stop" part="button" @click=${this.stop}>${icon('square')}${strings.stop}</button>` : nothing}
          <button
            class="button primary send" part="button primary-button send-button" aria-label=${strings.send} aria-disabled=${isEmpty}
            @click=${() => this.send()}
          >${icon('up')}</button>
        </div>
      </div>
      ${names.length ? html`<p class="limits">${limits}</p>` : nothing}
      <span class="unseen" aria-live="polite">${reading ? strings.readingFiles : names.length ? strings.attached(names) : nothing}</span>`;
  }

  /** Each user gets a new field, since a field's undo history holds what the last one typed. */
  #renderField() {
    const { generation, text } = this.draft;
    return keyed(
      generation,
      html`<textarea
        part="field" rows="1" dir=${directionOf(text)} aria-label=${this.strings.messageField} placeholder=${this.placeholder}
        .value=${live(text)} @input=${this.#onInput} @paste=${this.#onPaste}
        @keydown=${this.#onKey}
      ></textarea>`,
    );
  }

  #renderPicker(limits: string) {
    const { strings, setup } = this;
    return html`<button class="button quiet attach" part="button" aria-label=${strings.attach} title=${limits} @click=${this.#openPicker}>
        ${icon(this.draft.reading ? 'spinner' : 'clip')}
      </button>
      <input type="file" multiple hidden accept=${setup.attachments.includes('text') ? nothing : 'image/*'} @change=${this.#onPick}>`;
  }

  #openPicker() {
    this.picker.click();
    // The text decoder is large, and can arrive while the visitor chooses. It is not fetched ahead if the file may be an image.
    if (!this.setup.attachments.includes('image')) extras.load().then((code) => code?.decoder.load());
  }

  #renderNotes() {
    const { draft } = this;
    if (!draft.notes.length && !(draft.hasUnsavedFiles && draft.files.length)) return nothing;
    const dismiss = () => {
      draft.set({ notes: [] });
      this.#keepFocus();
    };
    return this.lazily(extras, ({ renderFileNotes }) => renderFileNotes(this, draft, dismiss));
  }

  readonly #remove = (file: Attachment) => {
    this.draft.set({ notes: [], files: this.draft.files.filter((other) => other !== file) });
    this.#keepFocus();
  };

  /** Moves the focus off a button that is about to vanish. The text field would bring up a touch screen's keyboard. */
  #keepFocus() {
    (this.renderRoot.querySelector<HTMLElement>('.attach') ?? this).focus({ preventScroll: true });
  }

  #onPick() {
    const offers = [...(this.picker.files ?? [])].map((file) => ({ file }));
    // Otherwise choosing the same file again would be no change.
    this.picker.value = '';
    this.draft.attach(offers, this.setup.attachments);
  }

  #onPaste(event: ClipboardEvent) {
    const { clipboardData: data } = event;
    const offers = offersOf(data);
    // Spreadsheets and word processors put a picture of the copied text beside it.
    const isText = data?.types.includes('text/html') && data.getData('text/plain').trim();
    if (!offers.length || isText || !this.setup.attachments.length) return;
    event.preventDefault();
    event.stopPropagation();
    this.draft.attach(offers, this.setup.attachments);
  }

  readonly #onInput = () => this.draft.set({ text: this.field?.value ?? '' });
  readonly #onKey = textKeys(() => this.send());
}
