import { consume } from '@lit/context';
import { css, html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { Fault } from '../../sdk/index.js';
import { isComposing, textKeys } from '../composer/text-keys.js';
import { logFault } from '../controls/alert.js';
import { renderAlert } from '../controls/alert-box.js';
import { alertStyles, baseStyles } from '../controls/base.styles.js';
import { directionOf } from '../controls/direction.js';
import { icon } from '../controls/icon.js';
import { WidgetElement } from '../controls/widget-element.js';
import { defineElements } from '../element/define-elements.js';
import { feedback } from '../locales/english/feedback.js';
import { wordsFor } from '../locales/english.js';
import { featureWords } from '../locales/feature-words.js';
import { type Conversation, conversationContext } from '../session/conversation.js';
import { feedbackFormId } from '../session/sessions.js';

const styles = css`
  :host { background: var(--_surface); }
  :host(.comment) { margin-top: 8px; border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.75); }
  :host(.report) { flex: 0 1 auto; min-height: 0; overflow: hidden auto; overscroll-behavior: contain; border-bottom: 1px solid var(--_line); }
  .sheet { position: relative; display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; padding: 12px; outline: 0; }
  :host(.report) .sheet { max-width: 760px; margin: auto; padding-inline: 16px; }
  h3 { font-size: 1em; font-weight: 620; }
  label { font-size: 0.93em; font-weight: 550; }
  textarea {
    width: 100%; padding: 8px 10px; font: inherit; color: inherit; background: var(--_background); resize: vertical;
    border: 1px solid color-mix(in srgb, var(--_text) 30%, var(--_background)); border-radius: calc(var(--_radius) * 0.55);
  }
  textarea:focus-visible { outline-offset: -1px; }
  .muted { line-height: 1.35; }
  .buttons { display: flex; flex-wrap: wrap; justify-content: end; gap: 6px; }
  .button[aria-disabled='true'] { opacity: 0.6; cursor: default; }
  .done { display: flex; align-items: center; gap: 8px; padding-block: 8px; }
  .done > svg { color: var(--_accent-text); }
  .done p { flex: 1; min-width: 0; }
  [role='alert']:not(:has(*)) { display: contents; }
  @media (pointer: coarse) { textarea { font-size: max(16px, 1em); } }
`;

/** The SDK's limit. Longer text is kept and refused, since `maxlength` would cut a paste short without a word. */
const longestComment = 2000;

/** Takes a comment on the answer `runId` or, with none, a report of the whole conversation. */
export class FeedbackElement extends WidgetElement {
  static override styles = [baseStyles, alertStyles, styles];

  @property({ attribute: false }) runId?: string;
  /** False for a form that is restored after a reload, which must not steal the focus. */
  @property({ attribute: false }) takesFocus = true;
  @property({ attribute: false }) waitsForSite = false;
  @property({ attribute: false }) close!: () => void;
  @consume({ context: conversationContext }) private conversation!: Conversation;
  @state() private text = '';
  @state() private stage: 'writing' | 'sending' | 'sent' = 'writing';
  /** Why the last attempt failed. */
  @state() private problem?: Fault;

  #formId = '';

  get #words() {
    return featureWords(this.strings, 'feedback', feedback);
  }

  protected override willUpdate() {
    if (this.hasUpdated) return;
    this.#formId = feedbackFormId(this.runId ?? this.conversation.session?.id);
    this.text = this.conversation.forms.get(this.#formId)?.text ?? '';
  }

  protected override firstUpdated() {
    if (this.takesFocus) this.focus();
  }

  /** On a touch screen, focusing the field would bring up a keyboard for a comment that the visitor may not want to write. */
  override focus() {
    // The button is focused first, so that the whole form is scrolled into view.
    this.#focusOn('.button');
    this.#focusOn(matchMedia('(pointer: coarse)').matches ? '.sheet' : 'textarea');
  }

  protected override render() {
    const { strings, runId, text, stage } = this;
    const words = this.#words;
    const own = runId ? words.comment : words.report;
    if (stage === 'sent') {
      return html`<div class="sheet done" @keydown=${this.#onEscape}>
        ${icon('check')}<p id="done">${this.conversation.state?.synced ? own.sent : words.passedOn}</p>
        <button class="button" part="button" aria-describedby="done" @click=${() => this.close()}>${strings.close}</button>
      </div>`;
    }
    const problem = this.#problemWords;
    const isReported = !runId && this.conversation.state?.reports;
    return html`<div class="sheet" role="group" aria-labelledby=${runId ? 'label' : 'title'} tabindex="-1" @keydown=${this.#onEscape}>
      ${runId ? nothing : html`<h3 id="title">${strings.reportChat}</h3>`}
      <label id="label" for="text">${isReported ? words.report.labelAgain : own.label}</label>
      <textarea
        id="text" part="field" rows="3" dir=${text ? directionOf(text) : nothing} aria-describedby="readers"
        aria-invalid=${this.#excess > 0 || nothing} ?readonly=${stage === 'sending'}
        .value=${live(text)} @input=${this.#onInput} @keydown=${textKeys(this.#send)}
      ></textarea>
      <p class="muted" id="readers">${words.readers}</p>
      <div role="alert">${problem ? renderAlert({ tone: 'warning', words: problem }) : nothing}</div>
      <div class="buttons">
        <button class="button" part="button" @click=${this.#leave}>${stage === 'sending' ? strings.close : runId ? words.comment.skip : strings.cancel}</button>
        <button class="button primary" part="button primary-button" aria-disabled=${!this.#canSend || nothing} @click=${this.#send}
        >${stage === 'sending' ? words.sending : own.submit}</button>
      </div>
    </div>`;
  }

  get #excess() {
    return this.text.trim().length - longestComment;
  }

  /** A report says something even with no words. */
  get #canSend() {
    return this.stage === 'writing' && this.#excess <= 0 && (!this.runId || this.text.trim() !== '');
  }

  get #problemWords() {
    const words = this.#words;
    if (this.#excess > 0) return words.tooLong(longestComment);
    if (this.stage === 'sending' && this.waitsForSite) return words.held;
    return this.problem && wordsFor(words.notSent, this.problem.code);
  }

  #onInput({ target }: Event) {
    this.text = (target as HTMLTextAreaElement).value;
    this.conversation.forms.set(this.#formId, this.text ? { text: this.text } : undefined);
  }

  readonly #send = async () => {
    const { runId, conversation } = this;
    const { session } = conversation;
    if (!session || !this.#canSend) return;
    const text = this.text.trim();
    this.stage = 'sending';
    this.problem = undefined;
    try {
      await (runId ? session.rate(runId, 'down', text) : session.report(text));
    } catch (error) {
      this.problem = error as Fault;
      this.stage = 'writing';
      return logFault(this, this.problem);
    }
    conversation.forms.set(this.#formId);
    const hadFocus = this.matches(':focus-within');
    this.stage = 'sent';
    await this.updateComplete;
    if (hadFocus) this.#focusOn('.button');
  };

  /** Escape is easily pressed, so what was typed is there again when the form is next opened. */
  #onEscape(event: KeyboardEvent) {
    if (event.key !== 'Escape' || isComposing(event)) return;
    event.stopPropagation();
    this.close();
  }

  /** What is being sent cannot be called back, and its text is kept until it has arrived. */
  readonly #leave = () => {
    if (this.stage === 'writing') this.conversation.forms.set(this.#formId);
    this.close();
  };

  #focusOn(selector: string) {
    this.renderRoot.querySelector<HTMLElement>(selector)?.focus();
  }
}

defineElements({ 'agent-chat-feedback': FeedbackElement });
