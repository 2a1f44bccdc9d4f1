import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { Answer } from '../../sdk/index.js';
import { isolate } from '../controls/direction.js';
import { icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import type { Strings } from '../locales/english.js';
import { buttonRow, type Card, note, renderValues, type Wait } from './card.js';
import { type Approval, isDefaultSummary, toolsOf } from './card-titles.js';
import { renderCautions } from './cautions.js';

/** Asks the visitor to approve or deny one call, or a batch of them. */
export function renderApproval(card: Card, pending: Wait<'approval'>) {
  const { strings } = card;
  const choices = html`${buttonRow([card.choice(strings.choices.approve, 'approve', 'button primary'), card.choice(strings.choices.deny, 'deny')])}
      <div class="others">
        ${pending.choices.includes('approve-always') ? card.choice(strings.allowAlways(pending.title), 'approve-always', '') : nothing}
        ${card.fieldOpener(strings.denyWithReason, '')}
      </div>`;
  const deny = (reason: string): Answer => ({ choice: 'deny', reason: reason || undefined });
  return renderRequest(card, pending, card.writing ? card.renderField(strings.denyForm, deny) : choices);
}

/** A longer batch shows only its first items at first, so that its heading and its buttons are in view together. */
const longestBatch = 4;

/** What an approval would allow, with `choices` under it. */
export function renderRequest(card: Card, pending: Approval, choices: unknown) {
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

  // The first item of each tool is always listed, so that no tool is approved unseen.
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
        ${isDefaultSummary(item.title, item) || (isMixed && item.summary === title) ? nothing : html`<p>${isolate(showHidden(item.summary))}</p>`}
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
