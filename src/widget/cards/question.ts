import { css, html } from 'lit';
import type { RunPart } from '../../sdk/index.js';
import { directionOf } from '../controls/direction.js';
import { showHidden } from '../controls/show-hidden.js';
import type { WidgetElement } from '../controls/widget-element.js';
import { addStyles } from '../lazy.js';
import { allStrings } from '../locales/all-english.js';

const styles = css`
  .exchange { position: relative; display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; }
  .exchange > :first-child { white-space: pre-line; }
`;

/** A question whose card has gone, with its answer. Needs `partsStyles`. */
export function renderQuestion(host: WidgetElement, { question, answer }: RunPart & { kind: 'question' }) {
  addStyles(host, styles);
  const strings = allStrings(host.strings);
  return html`<div class="exchange">
    <p dir=${directionOf(question)}>${showHidden(question)}</p>
    ${
      answer === undefined
        ? html`<p class="muted">${strings.notAnswered}</p>`
        : html`<span class="unseen">${strings.youAnswered}</span><p class="message" part="message" dir=${directionOf(answer)}>${showHidden(answer)}</p>`
    }
  </div>`;
}
