// A raw result is shown by `<agent-chat-value>`.
import '../plan/plans-and-cards.js';
import { css, html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { baseStyles } from '../controls/base.styles.js';
import { WidgetElement } from '../controls/widget-element.js';
import { defineElements } from '../element/define-elements.js';
import { ChartElement } from './chart.js';
import { ResultElement } from './result.js';
import type { Shown } from './show-results.js';
import { TableElement } from './table.js';

const batch = 8;

const styles = css`
  :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; }
  :host(:focus) { outline: 0; }
  .button { justify-self: start; }
`;

/** A run's shown results, a few at a time: a step in a loop may have a thousand. */
class ResultsElement extends WidgetElement {
  static override styles = [baseStyles, styles];

  @property({ attribute: false }) shown: readonly Shown[] = [];
  @state() private count = batch;

  protected override render() {
    const rest = this.shown.length - this.count;
    const showMore = () => {
      this.count += batch;
      if (rest <= batch) this.keepFocus();
    };
    return html`${repeat(
      this.shown.slice(0, this.count),
      ({ call }) => call.id,
      ({ call, renderer }) =>
        html`<agent-chat-result .call=${call} .renderer=${renderer}></agent-chat-result>`,
    )}
    ${rest > 0 ? html`<button class="button" part="button" @click=${showMore}>${this.strings.showMore(rest)}</button>` : nothing}`;
  }
}

defineElements({
  'agent-chat-table': TableElement,
  'agent-chat-chart': ChartElement,
  'agent-chat-result': ResultElement,
  'agent-chat-results': ResultsElement,
});

export const renderResults = (shown: readonly Shown[]) =>
  html`<agent-chat-results .shown=${shown}></agent-chat-results>`;
