import { css, html } from 'lit';
import type { RunPart } from '../../sdk/index.js';
import { directionOf } from '../controls/direction.js';
import { showHidden } from '../controls/show-hidden.js';
import type { WidgetElement } from '../controls/widget-element.js';
import { addStyles } from '../lazy.js';
import { allStrings } from '../locales/all-english.js';
import { buttonRow, type Card, note, type Wait } from './card.js';

const styles = css`
  .exchange { position: relative; display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; }
  .exchange > :first-child { white-space: pre-line; }
`;

/** Offers a question's suggested answers. The visitor types any other answer in the composer. */
export function renderQuestion(card: Card, { choices }: Wait<'question'>) {
  const strings = allStrings(card.strings);
  if (!choices.length) return note(strings.typeAnswer);
  return [buttonRow(choices.map((text) => card.choice(text, text))), note(strings.orType)];
}

/** A question that is no longer open, with its answer. Needs `partsStyles`. */
export function renderPastQuestion(
  host: WidgetElement,
  { question, answer }: RunPart & { kind: 'question' },
) {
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
