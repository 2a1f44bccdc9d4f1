import { css, html, nothing } from 'lit';
import { icon } from '../controls/icon.js';
import type { WidgetElement } from '../controls/widget-element.js';
import { addStyles } from '../lazy.js';
import { waitsForSite } from '../session/activity.js';
import type { Conversation } from '../session/conversation.js';
import { feedbackForm } from '../transcript/lazy-parts.js';

const styles = css`
  .flag[aria-expanded='true'] { background: color-mix(in srgb, var(--_accent) 12%, var(--_background)); color: var(--_accent-text); }
  /* One more button leaves the heading too little room beside the words of New chat. */
  @container (max-width: 385px) { .flag ~ .new .label { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); } }
`;

/** The header's button that reports the conversation, and the form under it. Both work whatever state a run is in. */
export class ReportBar {
  /** The id of the session that the form is open for. */
  #openFor?: string;

  /** `uncover` takes the history or the tasks off the conversation. */
  constructor(
    private readonly host: WidgetElement,
    private readonly conversation: Conversation,
    private readonly uncover: () => void,
  ) {
    addStyles(host, styles);
  }

  get isOffered(): boolean {
    return this.conversation.takesReports && Boolean(this.conversation.state?.runs.length);
  }

  get #isOpen(): boolean {
    return this.isOffered && this.#openFor === this.conversation.state?.id;
  }

  readonly open = () => {
    this.#openFor = this.conversation.state?.id;
    this.uncover();
    this.host.requestUpdate();
    this.host.renderRoot.querySelector<HTMLElement>('agent-chat-feedback')?.focus();
  };

  readonly #close = () => {
    this.#openFor = undefined;
    this.host.requestUpdate();
    this.host.renderRoot.querySelector<HTMLElement>('.flag')?.focus();
  };

  /** Call it before the other two. The form closes with its session, or when something covers the conversation. */
  update(isCovered: boolean) {
    if (isCovered || !this.#isOpen) this.#openFor = undefined;
  }

  renderButton() {
    if (!this.isOffered) return nothing;
    const label = this.host.strings.reportChat;
    return html`<button
      class="button quiet flag" part="button" aria-label=${label} title=${label} aria-expanded=${this.#isOpen}
      @click=${this.#isOpen ? this.#close : this.open}
    >${icon('flag')}</button>`;
  }

  renderForm() {
    const form = () =>
      html`<agent-chat-feedback class="report" .waitsForSite=${waitsForSite(this.conversation.state)} .close=${this.#close}></agent-chat-feedback>`;
    return this.#isOpen ? this.host.lazily(feedbackForm, form) : nothing;
  }
}
