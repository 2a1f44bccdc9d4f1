import { consume } from '@lit/context';
import { html, nothing, type PropertyValues } from 'lit';
import { property, query, state as reactive } from 'lit/decorators.js';
import type { Fault, SessionState } from '../../sdk/index.js';
import { FileDrop } from '../composer/attachments/file-drop.js';
import type { ComposerElement } from '../composer/composer.js';
import { renderAlert, renderError, renderLoadFailure } from '../controls/alert.js';
import { alertStyles, baseStyles } from '../controls/base.styles.js';
import { icon } from '../controls/icon.js';
import { partMissed, WidgetElement } from '../controls/widget-element.js';
import type { Lazy } from '../lazy.js';
import { extras } from '../lazy-parts.js';
import { wordsFor } from '../locales/english.js';
import { isBusy, isUnfinished, leavingStops } from '../session/activity.js';
import { type Conversation, conversationContext } from '../session/conversation.js';
import type { TranscriptElement } from '../transcript/transcript.js';
import { panelStyles } from './panel.styles.js';
import type { News } from './unseen-outcomes.js';

const longestUnseenMs = 1000;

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

  @query('agent-chat-history') private history!: HTMLElement | null;
  @reactive() private view: 'chat' | 'history' = 'chat';
  @reactive() private isAwaited = false;
  /** Whether the visitor is being asked if New chat may stop what is unfinished. */
  @reactive() private isLeaving = false;
  /** A lazy part whose failure to arrive is to be shown. */
  @reactive() private needed?: Lazy<unknown>;

  readonly #drop = new FileDrop(
    this,
    () => this.setup.attachments.length > 0,
    (offers) => this.conversation.draft.files.add(offers, this.setup.attachments),
  );

  constructor() {
    super();
    this.addEventListener(partMissed, (event) => {
      event.stopPropagation();
      const part = (event as CustomEvent<Lazy<unknown>>).detail;
      // It may come from this element's own render, during which a change would go unnoticed.
      queueMicrotask(() => {
        this.needed = part;
      });
    });
  }

  /** On a touch screen, focusing the text field would cover the conversation with the keyboard. */
  override focus() {
    (this.history ?? (matchMedia('(pointer: coarse)').matches ? this.transcript : this.composer))?.focus();
  }

  /** Shows the end of the conversation. */
  follow() {
    this.view = 'chat';
    this.transcript?.follow();
  }

  protected override firstUpdated() {
    this.conversation.others.onChange = () => this.requestUpdate();
  }

  protected override willUpdate(changed: PropertyValues<this>) {
    if (!this.#leavingStops) this.isLeaving = false;
    const before = changed.get('state');
    if (before?.id !== this.state?.id && changed.has('state')) {
      this.transcript?.follow();
      if (this.state?.runs.length) this.#awaitExtras();
    }
    if (!this.shadowRoot?.activeElement) return;
    // A pressed button often vanishes, and would take the keyboard's place on the page with it.
    setTimeout(() => document.activeElement === document.body && this.focus());
  }

  protected override render() {
    const { strings, state, needed } = this;
    const isMissing = needed && !needed.use(this) && needed.failed;
    const inHistory = this.view === 'history';
    const isAsked = state?.pending.some(({ kind }) => kind === 'question');
    return html`<div class="header" part="header">
        <slot name="logo"><span class="mark">${icon('spark')}</span></slot>
        <h2 part="heading">${this.heading}</h2>
        <slot name="header-actions"></slot>
        <button
          class="button quiet past" part="button" aria-label=${strings.history} title=${strings.history}
          aria-expanded=${inHistory} @click=${this.#toggleHistory}
        >${icon('history')}</button>
        ${state?.runs.length ? html`<button class="button quiet new" part="button" @click=${this.#askToStartNew}>${icon('plus')}<span class="label">${strings.newChat}</span></button>` : nothing}
        <slot></slot>
      </div>
      ${this.isLeaving ? this.#renderLeaving() : nothing}
      ${inHistory ? html`<agent-chat-history part="history" .current=${state} .close=${this.#closeHistory}></agent-chat-history>` : nothing}
      <agent-chat-transcript ?hidden=${inHistory} ?data-awaited=${this.isAwaited} .state=${state}>${state && !state.runs.length ? this.#renderWelcome() : nothing}</agent-chat-transcript>
      <div class="footer">
        ${this.news ? this.#renderNews(this.news) : nothing}
        <div class="notices" aria-live="polite">${inHistory ? nothing : this.#renderOtherWait()}</div>
        <div class="notices" role="alert">${this.#renderFault(this.problem ?? state?.notice)}${isMissing ? renderLoadFailure(needed, strings) : nothing}</div>
        <agent-chat-progress .state=${state} .reveal=${this.#revealWork}></agent-chat-progress>
        <agent-chat-composer .placeholder=${isAsked ? strings.answerPlaceholder : this.placeholder} .busy=${isBusy(state)}></agent-chat-composer>
        <slot name="footer"></slot>
      </div>
      ${this.#drop.hovering ? this.lazily(extras, ({ renderDropZone }) => renderDropZone(this)) : nothing}`;
  }

  /** A conversation that is opened stays unseen for a moment if it needs the extras, or its rows would jump. */
  async #awaitExtras() {
    // By the next frame the runs have rendered and asked for what they need, and nothing is painted yet.
    await new Promise(requestAnimationFrame);
    if (!extras.arriving) return;
    this.isAwaited = true;
    await extras.loadWithin(longestUnseenMs);
    this.isAwaited = false;
  }

  async #toggleHistory() {
    if (this.view === 'history') return this.#closeHistory();
    this.needed = extras;
    const focused = this.shadowRoot?.activeElement;
    // The history takes the focus, which it must not do once the visitor has moved on.
    if ((await extras.load()) && focused === this.shadowRoot?.activeElement) this.view = 'history';
  }

  readonly #closeHistory = () => {
    this.view = 'chat';
    this.renderRoot.querySelector<HTMLElement>('.past')?.focus();
  };

  readonly #revealWork = async (runId: string) => {
    this.view = 'chat';
    await this.updateComplete;
    this.transcript?.revealWork(runId);
  };

  get #leavingStops() {
    return leavingStops(this.state, this.conversation.others.startedHere);
  }

  async #askToStartNew() {
    if (!this.#leavingStops) return this.#startNew();
    this.isLeaving = true;
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>('.leaving .button')?.focus();
  }

  #renderLeaving() {
    const { strings } = this;
    const stay = (event: Event) => {
      event.stopPropagation();
      this.isLeaving = false;
      this.renderRoot.querySelector<HTMLElement>('.new')?.focus();
    };
    return html`<div class="leaving" role="group" aria-labelledby="leaving" @keydown=${(event: KeyboardEvent) => event.key === 'Escape' && stay(event)}>
      <p id="leaving">${strings.newChatStops[this.#leavingStops ?? 'request']}</p>
      <button class="button" part="button" @click=${stay}>${strings.cancel}</button>
      <button class="button primary" part="button primary-button" @click=${this.#startNew}>${strings.stopAndStartNew}</button>
    </div>`;
  }

  #renderOtherWait() {
    const { strings, state, conversation } = this;
    const other = conversation.others.besides(state?.id);
    if (!other) return nothing;
    // The history asks before it stops what is on show.
    const run = () =>
      state?.runs.some(isUnfinished)
        ? this.#toggleHistory()
        : conversation.withAgent((agent) => conversation.moveOn(agent.session(other.id)));
    const words = strings.otherChatWaits[other.activity === 'visitor' ? 'visitor' : 'approver'];
    return renderAlert({ tone: 'warning', words, action: { label: strings.openOtherChat, run } });
  }

  #startNew() {
    this.isLeaving = false;
    this.view = 'chat';
    this.conversation.startNew();
  }

  #renderNews(news: News) {
    const dismiss = () => this.dismissNews?.(news);
    const show = async () => {
      this.view = 'chat';
      await this.updateComplete;
      this.transcript?.reveal(news.run.id);
      dismiss();
    };
    return this.lazily(extras, ({ renderNews }) => renderNews(this, news, show, dismiss));
  }

  #renderWelcome() {
    const starter = (text: string) => {
      const send = () => this.conversation.sendStarter(text);
      return html`<button class="starter" part="starter" @click=${send}><span>${text}</span>${icon('up')}</button>`;
    };
    return html`<div class="welcome" part="welcome">
      <slot name="welcome"><h3>${this.strings.welcome}</h3><p>${this.strings.welcomeDetail}</p></slot>
      ${this.starters.map(starter)}
    </div>`;
  }

  #renderFault(fault?: Fault) {
    const { strings, state, conversation } = this;
    if (!fault) return nothing;
    const notice = wordsFor(strings.notices, fault.code);
    if (notice) return renderAlert({ tone: 'warning', words: notice });
    if (fault.code === 'no_such_session')
      return renderAlert({ tone: 'warning', words: strings.notices.session_deleted });
    // A run that failed for this reason says so itself.
    if (!this.problem && state?.runs.at(-1)?.reason === fault.code) return nothing;
    const needsNewChat = !state?.runs.length && ['damaged_record', 'newer_format'].includes(fault.code);
    if (needsNewChat)
      return renderError(this, fault, { label: strings.newChat, run: () => conversation.startNew() });
    if (fault.code === 'unauthorized' && !fault.fields)
      return renderAlert({ tone: 'warning', words: strings.errors.unauthorized });
    const mayOpen = !state && fault.code !== 'invalid_option';
    return renderError(this, fault, mayOpen ? { label: strings.retry, run: conversation.reopen } : undefined);
  }
}
