import { consume } from '@lit/context';
import { html, nothing, type PropertyValues } from 'lit';
import { property, query } from 'lit/decorators.js';
import type { Fault, SessionState } from '../../sdk/index.js';
import { isBusy } from '../controllers/activity.js';
import { type Conversation, conversationContext } from '../controllers/conversation.js';
import type { News } from '../controllers/late-news.js';
import { wordsFor } from '../locales/english.js';
import { renderAlert } from './alert.js';
import { alertStyles, baseStyles } from './base.styles.js';
import type { ComposerElement } from './composer.js';
import { icon } from './icon.js';
import { renderNews } from './news.js';
import { panelStyles } from './panel.styles.js';
import type { TranscriptElement } from './transcript.js';
import { WidgetElement } from './widget-element.js';

/** The header, the transcript and the composer. Its slot is the end of the header. */
export class PanelElement extends WidgetElement {
  static override styles = [baseStyles, alertStyles, panelStyles];

  @property({ attribute: false }) state?: SessionState;
  @property({ attribute: false }) problem?: Fault;
  @property({ attribute: false }) news?: News;
  @property({ attribute: false }) dismissNews?: (news: News) => void;
  @property({ attribute: false }) heading = '';
  @property({ attribute: false }) placeholder = '';
  @property({ attribute: false }) starters: readonly string[] = [];
  @consume({ context: conversationContext }) private conversation!: Conversation;
  @query('agent-chat-transcript') private transcript!: TranscriptElement | null;
  @query('agent-chat-composer') private composer!: ComposerElement | null;

  /** On a touch screen, focusing the text field would cover the conversation with the keyboard. */
  override focus() {
    (matchMedia('(pointer: coarse)').matches ? this.transcript : this.composer)?.focus();
  }

  follow() {
    this.transcript?.follow();
  }

  protected override willUpdate(changed: PropertyValues<this>) {
    const before = changed.get('state');
    if (before?.id !== this.state?.id && changed.has('state')) this.follow();
    if (!this.shadowRoot?.activeElement) return;
    // A pressed button often vanishes, and would take the keyboard's place on the page with it.
    setTimeout(() => document.activeElement === document.body && this.focus());
  }

  protected override render() {
    const { strings, state, conversation } = this;
    const isAsked = state?.pending.some(({ kind }) => kind === 'question');
    return html`<div class="header">
        <span class="mark">${icon('spark')}</span>
        <h2>${this.heading}</h2>
        ${state?.runs.length ? html`<button class="button quiet" @click=${() => conversation.startNew()}>${icon('plus')}${strings.newChat}</button>` : nothing}
        <slot></slot>
      </div>
      <agent-chat-transcript .state=${state}>${state && !state.runs.length ? this.#renderWelcome() : nothing}</agent-chat-transcript>
      <div class="footer">
        ${this.news ? this.#renderNews(this.news) : nothing}
        <div class="notices" role="alert">${this.#renderFault(this.problem ?? state?.notice)}</div>
        <agent-chat-composer .placeholder=${isAsked ? strings.answerPlaceholder : this.placeholder} .busy=${isBusy(state)}></agent-chat-composer>
      </div>`;
  }

  #renderNews(news: News) {
    const dismiss = () => this.dismissNews?.(news);
    const show = () => {
      this.transcript?.reveal(news.run.id);
      dismiss();
    };
    return renderNews(news, show, dismiss, this.strings);
  }

  #renderWelcome() {
    const starter = (text: string) => {
      const send = (event: MouseEvent) => event.detail < 2 && this.conversation.sendStarter(text);
      return html`<button class="starter" @click=${send}><span>${text}</span>${icon('up')}</button>`;
    };
    return html`<div class="welcome">
      <h3>${this.strings.welcome}</h3>
      <p>${this.strings.welcomeDetail}</p>
      ${this.starters.map(starter)}
    </div>`;
  }

  #renderFault(fault?: Fault) {
    const { strings, state, conversation } = this;
    if (!fault) return nothing;
    const notice = wordsFor(strings.notices, fault.code);
    if (notice) return renderAlert({ tone: 'warning', words: notice });
    // A run that failed for this reason says so itself.
    if (!this.problem && state?.runs.at(-1)?.reason === fault.code) return nothing;
    const needsNewChat = !state?.runs.length && ['damaged_record', 'newer_format'].includes(fault.code);
    return renderAlert({
      tone: 'error',
      words: wordsFor(strings.errors, fault.code) ?? '',
      cause: fault.message,
      action: needsNewChat ? { label: strings.newChat, run: () => conversation.startNew() } : undefined,
    });
  }
}
