import { consume } from '@lit/context';
import { css, html, nothing } from 'lit';
import { property, query } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { type Conversation, conversationContext } from '../controllers/conversation.js';
import { preloadLexer } from '../markdown/load-lexer.js';
import { baseStyles } from './base.styles.js';
import { icon } from './icon.js';
import { textKeys } from './text-keys.js';
import { WidgetElement } from './widget-element.js';

const styles = css`
  .frame {
    display: flex; align-items: end; gap: 6px; padding: 6px;
    border: 1px solid color-mix(in srgb, var(--_text) 22%, var(--_background));
    border-radius: calc(var(--_radius) * 0.85);
  }
  .frame:has(textarea:focus) { outline: 2px solid var(--_accent); outline-offset: -1px; }
  .field { position: relative; flex: 1; align-self: center; min-width: 0; }
  textarea, .mirror { padding: 6px 8px; font: inherit; white-space: pre-wrap; overflow-wrap: anywhere; }
  .mirror { max-height: 10em; overflow: hidden; visibility: hidden; }
  textarea, textarea:focus-visible {
    position: absolute; inset: 0; width: 100%; height: 100%; margin: 0;
    resize: none; border: 0; outline: 0; background: none; color: inherit;
  }
  textarea::placeholder { color: var(--_muted); opacity: 1; white-space: nowrap; overflow: hidden; }
  .send { width: 34px; padding: 0; }
  .send[aria-disabled='true'] { background: var(--_surface) !important; color: var(--_muted); cursor: default; }
  .stop { padding-inline: 8px 11px; gap: 3px; }
  .stop svg { fill: currentColor; }
  @media (pointer: coarse) { .field { font-size: max(16px, 1em); } }
`;

/** The text field, Send and Stop. */
export class ComposerElement extends WidgetElement {
  static override styles = [baseStyles, styles];

  @property({ attribute: false }) placeholder = '';
  /** Whether there is a run to stop. */
  @property({ attribute: false }) busy = false;
  @consume({ context: conversationContext }) private conversation!: Conversation;
  @query('textarea') private field!: HTMLTextAreaElement | null;

  override focus() {
    this.field?.focus({ preventScroll: true });
  }

  protected override firstUpdated() {
    this.conversation.draft.onChange = () => this.requestUpdate();
  }

  protected override render() {
    const { strings, conversation } = this;
    const { text } = conversation.draft;
    // The unseen mirror holds the same text as the field, and so gives it its height.
    return html`<div class="frame">
      <div class="field">
        <div class="mirror">${`${text.slice(0, 2000)} `}</div>
        <textarea
          rows="1" dir="auto" enterkeyhint="send" aria-label=${strings.message} placeholder=${this.placeholder}
          .value=${live(text)} @input=${this.#onInput} @focus=${preloadLexer}
          @keydown=${this.#onKey} @keypress=${this.#onKey} @keyup=${this.#onKey}
        ></textarea>
      </div>
      ${this.busy ? html`<button class="button stop" @click=${() => conversation.stop()}>${icon('square')}${strings.stop}</button>` : nothing}
      <button
        class="button primary send" aria-label=${strings.send} aria-disabled=${!text.trim()}
        @click=${() => conversation.sendDraft()}
      >${icon('up')}</button>
    </div>`;
  }

  #onInput() {
    this.conversation.draft.text = this.field?.value ?? '';
  }

  readonly #onKey = textKeys(() => this.conversation.sendDraft());
}
