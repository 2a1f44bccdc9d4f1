import { css, html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { actionStyles } from './action-button.js';
import { baseStyles } from './base.styles.js';
import { icon } from './icon.js';
import { WidgetElement } from './widget-element.js';

const styles = css`
  :host { position: relative; display: inline-flex; flex: none; }
  .action { font-size: 0.85em; white-space: nowrap; }
  .icon-tick { color: var(--_success); }
  .icon-alert { color: var(--_danger); }
  textarea { font-size: 16px; }
`;

const outcomeMs = 2000;

/** A button that copies `text`, then shows and announces how that went. */
export class CopyElement extends WidgetElement {
  static override styles = [baseStyles, actionStyles, styles];

  /** A function is asked at the moment of the click. */
  @property({ attribute: false }) text: string | (() => string) = '';
  /** The button's name, where "Copy" would not say what is copied. */
  @property({ attribute: false }) label?: string;
  @state() private outcome?: 'copied' | 'copyFailed';

  #timer?: ReturnType<typeof setTimeout>;

  protected override render() {
    const { strings, outcome } = this;
    const label = this.label ?? strings.copy;
    const words = outcome ? strings[outcome] : nothing;
    return html`<button class="action" aria-label=${label} title=${label} @click=${this.#copy}>
        ${icon(outcome === 'copied' ? 'tick' : outcome ? 'alert' : 'copy')}${words}
      </button>
      <span class="unseen" aria-live="polite">${words}</span>`;
  }

  async #copy() {
    const text = typeof this.text === 'function' ? this.text() : this.text;
    let copied = true;
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      copied = this.#copyBySelecting(text);
    }
    this.outcome = copied ? 'copied' : 'copyFailed';
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.outcome = undefined;
    }, outcomeMs);
  }

  /** Plain HTTP has no clipboard API, and a frame may be refused it. */
  #copyBySelecting(value: string): boolean {
    const field = Object.assign(document.createElement('textarea'), {
      value,
      readOnly: true,
      className: 'unseen',
    });
    this.renderRoot.append(field);
    field.focus({ preventScroll: true });
    field.select();
    const copied = document.execCommand('copy');
    this.renderRoot.querySelector('button')?.focus({ preventScroll: true });
    field.remove();
    return copied;
  }
}
