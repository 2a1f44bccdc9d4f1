import { css, html, nothing } from 'lit';
import { property, state as reactive } from 'lit/decorators.js';
import type { SavedTask, SessionState } from '../../sdk/index.js';
import { FileDrop } from '../composer/attachments/files.js';
import { ComposerElement } from '../composer/composer.js';
import { Draft, type Message } from '../composer/draft.js';
import { renderLoadFailure } from '../controls/alert-box.js';
import { alertStyles, baseStyles } from '../controls/base.styles.js';
import { directionOf } from '../controls/direction.js';
import { icon } from '../controls/shell-icon.js';
import { partMissed, WidgetElement } from '../controls/widget-element.js';
import { defineElements } from '../element/define-elements.js';
import type { Lazy } from '../lazy.js';
import { chat, extras } from '../lazy-parts.js';
import type { ShellStrings } from '../locales/shell-english.js';
import type { Startup } from '../session/startup.js';
import { taskIcon } from '../tasks/task-icon.js';
import type { ConversationView, Panel } from './conversation-view.js';

const panelStyles = css`
  :host { position: relative; display: flex; flex-direction: column; }
  .header {
    display: flex; align-items: center; gap: 2px; min-height: 56px; padding: 6px 0; padding-inline: 16px 10px;
    border-bottom: 1px solid var(--_line); container-type: inline-size;
  }
  @container (max-width: 340px) { .label { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); } }
  .mark {
    display: grid; place-items: center; flex: none; width: 28px; height: 28px; margin-inline-end: 8px;
    background: var(--_accent); color: var(--_on-accent); border-radius: calc(var(--_radius) * 0.55);
  }
  h2 { flex: 1; font-size: 1.05em; font-weight: 620; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
  .footer { width: 100%; max-width: 760px; margin: 0 auto; padding: 2px 16px max(14px, env(safe-area-inset-bottom)); }
  .past[aria-expanded='true'] { background: color-mix(in srgb, var(--_accent) 12%, var(--_background)); color: var(--_accent-text); }
  /* These match the transcript, which takes the box's place. */
  .box { flex: 1; min-height: 0; overflow: hidden auto; overscroll-behavior: contain; outline-offset: -2px; }
  .box > div { display: flex; flex-direction: column; gap: 12px; max-width: 760px; min-height: 100%; margin: auto; padding: 18px 16px; }
  .message {
    align-self: end; max-width: 86%; margin-bottom: 4px; padding: 9px 15px; white-space: pre-wrap;
    background: color-mix(in srgb, var(--_accent) 11%, var(--_background));
    border-radius: var(--_radius); border-end-end-radius: calc(var(--_radius) * 0.3);
  }
  .working { display: flex; align-items: center; gap: 8px; line-height: 20px; }
  .working svg { color: var(--_accent-text); }
  .placeholder { margin: auto; color: var(--_muted); }
  .notices .alert { margin-bottom: 8px; }
  .welcome { display: grid; gap: 8px; margin: auto 0; }
  h3 { font-size: 1.5em; font-weight: 650; line-height: 1.2; letter-spacing: -0.02em; }
  .welcome p { margin-bottom: 10px; color: var(--_muted); }
  .starter {
    display: flex; align-items: center; justify-content: space-between; gap: 12px; padding: 10px 13px;
    text-align: start; line-height: 1.4; border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.75);
    transition: background 0.12s, border-color 0.12s;
  }
  .starter:hover { background: var(--_surface); border-color: var(--_accent); }
  .starter svg { color: var(--_muted); }
  .starter .icon-up { rotate: 45deg; }
  .starter:dir(rtl) .icon-up { rotate: -45deg; }
`;

/** The events in the panel that show that the visitor means to use it. */
const signsOfIntent = ['focusin', 'pointerdown', 'input', 'drop'];

/** The header, the greeting and the composer. `ConversationView` adds the rest. Its slot is the end of the header. */
class PanelElement extends WidgetElement<ShellStrings> {
  static override styles = [baseStyles, alertStyles, panelStyles];

  @property({ attribute: false }) startup!: Startup;
  @property({ attribute: false }) state?: SessionState;
  @property({ attribute: false }) heading = '';
  @property({ attribute: false }) placeholder = '';
  @property({ attribute: false }) starters: readonly (string | SavedTask)[] = [];
  @reactive() inHistory = false;
  /** Set while the list of tasks, or one task's form, takes the conversation's place. */
  @reactive() inTasks?: { task?: SavedTask };
  /** The lazy part whose failure to load is to be shown. */
  @reactive() private needed?: Lazy<unknown>;

  #view?: ConversationView;
  readonly #drop = new FileDrop(
    this,
    () => this.setup.attachments.length > 0,
    (offers) => this.#draft.attach(offers, this.setup.attachments),
  );

  constructor() {
    super();
    for (const type of signsOfIntent) this.addEventListener(type, () => this.startup.start());
    this.addEventListener(partMissed, (event) => {
      event.stopPropagation();
      const part = (event as CustomEvent<Lazy<unknown>>).detail;
      // The event may come during this element's own render, when a change of state would go unnoticed.
      queueMicrotask(() => {
        this.needed = part;
      });
    });
  }

  /** On a touch screen, focusing the text field would cover the conversation with the keyboard. */
  override focus() {
    this.performUpdate();
    const isTouch = matchMedia('(pointer: coarse)').matches;
    this.#focusOn(
      this.inHistory || this.inTasks
        ? 'agent-chat-history, .page'
        : isTouch
          ? 'agent-chat-transcript, .box'
          : 'agent-chat-composer',
    );
  }

  async toggleHistory() {
    if (this.inHistory) {
      this.inHistory = false;
      return this.#focusOn('.past');
    }
    this.startup.start();
    this.needed = extras;
    const focused = this.shadowRoot?.activeElement;
    const parts = await Promise.all([chat.load(), extras.load()]);
    // The history takes the focus, which it must not do once the visitor has moved on.
    this.inHistory = parts.every(Boolean) && focused === this.shadowRoot?.activeElement;
    if (this.inHistory) this.inTasks = undefined;
  }

  protected override willUpdate() {
    const { startup } = this;
    const { conversation, attention } = startup;
    startup.onUpdate ??= () => this.requestUpdate();
    // All the words that the view needs have loaded with it, but they reach the panel only while it is on the page.
    if (chat.code && conversation && attention && this.isConnected)
      this.#view ??= new chat.code.ConversationView(
        this as unknown as Panel,
        conversation,
        attention,
        startup.startedHere,
      );
    if (!this.shadowRoot?.activeElement) return;
    // A pressed button often vanishes, and would take the keyboard's place on the page with it.
    setTimeout(() => document.activeElement === document.body && this.focus());
  }

  protected override render() {
    const { strings, startup } = this;
    const view = this.#view;
    const needed = startup.isStarted && !chat.code ? chat : this.needed;
    // The notice suggests a reload, which would lose a message that waits for the connection.
    const waitsOffline = this.#draft.outbox.length && !navigator.onLine;
    const isMissing = needed && !needed.use(this) && needed.failed && !waitsOffline;
    return html`<div class="header" part="header">
        <slot name="logo"><span class="mark">${icon('spark')}</span></slot>
        <h2 part="heading">${this.heading}</h2>
        <slot name="header-actions"></slot>
        ${view?.renderButtons()}
        <button
          class="button quiet past" part="button" aria-label=${strings.history} title=${strings.history}
          aria-expanded=${this.inHistory} @click=${this.toggleHistory}
        >${icon('history')}</button>
        ${view?.renderNewChatButton()}
        <slot></slot>
      </div>
      ${view?.renderBody()}
      ${this.state?.runs.length || this.inHistory || (view && this.inTasks) ? nothing : this.#renderEmpty()}
      <div class="footer">
        ${view?.renderReminders()}
        <div class="notices" role="alert">${view?.renderFault()}${isMissing ? renderLoadFailure(needed, strings) : nothing}</div>
        ${view?.renderProgress()}
        <agent-chat-composer
          .draft=${this.#draft} .send=${this.#send} .stop=${this.#stop}
          .placeholder=${view?.answerHint ?? this.placeholder} .busy=${startup.attention?.isBusy}
        ></agent-chat-composer>
        <slot name="footer"></slot>
      </div>
      ${this.#drop.hovering ? this.lazily(extras, ({ renderDropZone }) => renderDropZone(this)) : nothing}`;
  }

  get #draft(): Draft {
    this.startup.draft ??= new Draft();
    return this.startup.draft;
  }

  readonly #stop = () => this.startup.conversation?.actions.stop();

  /** Sends a starter, or else the draft. */
  readonly #send = async (starter?: string) => {
    const { startup } = this;
    const draft = this.#draft;
    if (draft.reading) {
      const { generation } = draft;
      const session = startup.conversation?.session;
      await draft.reading;
      if (generation !== draft.generation || (session && session !== startup.conversation?.session)) return;
      // The visitor pressed Send before they could know that a file was refused.
      if (draft.notes.length) return;
    }
    if (startup.conversation?.session) return startup.conversation.sender.send(starter);
    if (!starter && draft.isEmpty) return;
    draft.outbox = [...draft.outbox, draft.take(starter)];
    this.requestUpdate();
    // Offline, the message waits for the connection, as a run would.
    while (!(await startup.startNow()) && !navigator.onLine)
      await new Promise((resolve) => addEventListener('online', resolve, { once: true }));
    if (!startup.conversation) draft.cancelOutbox();
    this.requestUpdate();
  };

  #focusOn(selector: string) {
    this.renderRoot.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });
  }

  /** Stands in the transcript's place while there is no run to show. */
  #renderEmpty() {
    const { conversation, isFirstVisit } = this.startup;
    const sent = conversation?.sender.unstored ?? this.#draft.outbox;
    let content: unknown = nothing;
    if (sent.length) content = this.#renderSent(sent);
    else if (this.state || isFirstVisit) content = this.#renderWelcome();
    else if (!conversation?.problem && !chat.failed)
      content = html`<p class="placeholder">${icon('spinner')}</p>`;
    // What is sent but not yet stored is a status for screen readers, and no part of the log.
    return html`<div
      class="box" part="transcript" role=${sent.length ? 'status' : 'log'} aria-live=${sent.length ? 'polite' : 'off'}
      aria-label=${this.strings.conversation} tabindex="0"
    ><div>${content}</div></div>`;
  }

  #renderSent(messages: readonly Message[]) {
    const { working, offline } = this.strings;
    const renderMessage = ({ text, attachments }: Message) => {
      const words = [...attachments.map(({ name }) => name), text].join('\n').trim();
      return html`<p class="message" part="message" dir=${directionOf(words)}>${words}</p>`;
    };
    return html`${messages.map(renderMessage)}<p class="working muted" ?hidden=${this.startup.conversation?.awaitsServer}>${icon('spinner')}${navigator.onLine ? working : offline}</p>`;
  }

  #renderWelcome() {
    const start = (starter: string | SavedTask) => {
      if (typeof starter === 'string') return this.#send(starter);
      this.inTasks = { task: starter };
      return this.startup.startNow();
    };
    const renderStarter = (starter: string | SavedTask) =>
      html`<button class="starter" part="starter" @click=${() => start(starter)}>${
        typeof starter === 'string'
          ? [html`<span>${starter}</span>`, icon('up')]
          : [html`<span>${starter.name}</span>`, taskIcon()]
      }</button>`;
    return html`<div class="welcome" part="welcome">
      <slot name="welcome"><h3>${this.strings.welcome}</h3><p>${this.strings.welcomeDetail}</p></slot>
      ${this.starters.map(renderStarter)}
    </div>`;
  }
}

defineElements({ 'agent-chat-composer': ComposerElement, 'agent-chat-panel': PanelElement });
