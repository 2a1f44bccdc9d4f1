import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { Json } from '../../sdk/index.js';
import { isolate } from '../controls/direction.js';
import { icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import type { Strings } from '../locales/english.js';
import type { CardElement } from './card.js';
import { note } from './card-controls.js';
import { type Approval, isStock, toolsOf } from './card-titles.js';
import { renderCautions } from './cautions.js';

/** A longer batch shows its first items until all are asked for, so that its headline stays in view with its buttons. */
const longestBatch = 4;

/** What an approval would allow, with `choices` under it. Needs `cardStyles`. */
export function renderRequest(card: CardElement, pending: Approval, choices: unknown) {
  const { strings, listed } = card;
  const { items, cautions, args } = pending;
  const tools = toolsOf(items);
  const isMixed = tools.length > 1;
  const top = [
    isMixed ? nothing : renderOrigin(items[0]?.origin, strings),
    renderCautions(cautions, strings),
  ];
  const alsoStops = renderAlsoStops(pending.alsoStops, strings);
  if (items.length < 2) return [top, renderValues(args), alsoStops, choices];

  // No tool is out of sight: the first item of each is always listed.
  const first = Math.max(listed, items.length > longestBatch ? longestBatch - tools.length : longestBatch, 1);
  const shown = items.flatMap((item, index) => {
    const tool = tools.find(({ items }) => items.has(item));
    return tool && (index < first || index === tool.first) ? { item, index, title: tool.title } : [];
  });
  const row = ({ item, index, title }: (typeof shown)[number]) =>
    guard(
      [item.callId, pending.id, strings],
      () => html`<li data-number=${index + 1}>
        ${isMixed ? html`<p class="tool">${isolate(showHidden(title))}</p>${renderOrigin(item.origin, strings)}` : nothing}
        ${isStock(item.title, item) || (isMixed && item.summary === title) ? nothing : html`<p>${isolate(showHidden(item.summary))}</p>`}
        ${renderValues(item.args, true)}
      </li>`,
    );
  const isOpen = listed > 0;
  const rest = items.length - shown.length;
  const toggle = html`<button class="more" aria-expanded=${isOpen} @click=${() => card.listItems(!isOpen)}>${isOpen ? strings.showFewer : strings.showRest(rest)}${icon('chevron')}</button>`;
  const covers = strings.oneDecision(items.length);
  return html`${top}<div class=${isOpen ? 'open' : rest ? 'folded' : nothing}>
    <ol class="sheet batch" aria-label=${covers}>${shown.map(row)}</ol>
    <footer>${isOpen || rest ? toggle : nothing}${note(`${covers} ${strings.denialCoversAll}`)}${alsoStops}${choices}</footer>
  </div>`;
}

const mostStopsListed = 3;

/** The other writes that will not run if this is denied. */
function renderAlsoStops(summaries: readonly string[], strings: Strings) {
  if (!summaries.length) return nothing;
  const rest = summaries.length - mostStopsListed;
  return html`<div class="stops muted">
    <p>${strings.alsoStops}</p>
    ${summaries.slice(0, mostStopsListed).map((summary) => html`<p class="stopped">${isolate(showHidden(summary))}</p>`)}
    ${rest > 0 ? html`<p>${strings.alsoStopsMore(rest)}</p>` : nothing}
  </div>`;
}

function renderOrigin(origin: string | undefined, strings: Strings) {
  return origin
    ? html`<p class="origin muted">${isolate(strings.toolOrigin(showHidden(origin)))}</p>`
    : nothing;
}

/** A summary may leave something out, so every argument is shown beside it, in full. */
export function renderValues(args: Json, compact = false) {
  if (!Object.keys(Object(args)).length) return nothing;
  return html`<agent-chat-value class=${compact ? nothing : 'sheet'} whole ?compact=${compact} .value=${args}></agent-chat-value>`;
}
