import { html, nothing } from 'lit';
import type { Json, Pending } from '../../sdk/index.js';
import type { Strings } from '../locales/english.js';
import { note } from './card-controls.js';
import { isStock } from './card-titles.js';
import { renderCautions } from './cautions.js';
import { icon } from './icon.js';

/** An approval by the visitor or by someone outside. */
export type Approval = Extract<Pending, { items: unknown }>;

/** Whether all of a long batch is listed, and how the visitor changes that. */
interface BatchView {
  isWhole: boolean;
  toggle(): void;
}

/** What an approval would allow. Needs `cardStyles`. */
export function renderRequest(pending: Approval, batch: BatchView, strings: Strings) {
  const { items, cautions, args } = pending;
  return [
    renderCautions(cautions, strings),
    items.length > 1
      ? [renderBatch(pending, batch, strings), note(strings.oneDecision(items.length))]
      : renderValues(args),
  ];
}

/** A longer batch shows its first items until all are asked for, so that its headline stays in view with its buttons. */
const longestBatch = 4;

function renderBatch({ title, items }: Approval, { isWhole, toggle }: BatchView, strings: Strings) {
  const isLong = items.length > longestBatch;
  const shown = isLong && !isWhole ? items.slice(0, longestBatch - 1) : items;
  const row = (item: (typeof items)[number]) =>
    html`<li>${isStock(title, item) ? nothing : html`<p><bdi>${item.summary}</bdi></p>`}${renderValues(item.args, true)}</li>`;
  const label = isWhole ? strings.showFewer : strings.showRest(items.length - shown.length);
  return html`<div class="sheet">
    <ol class="batch" aria-label=${strings.oneDecision(items.length)}>${shown.map(row)}</ol>
    ${isLong ? html`<button class="more" aria-expanded=${isWhole} @click=${toggle}>${label}${icon('chevron')}</button>` : nothing}
  </div>`;
}

/** A summary may leave something out, so every argument is shown beside it, in full. */
export function renderValues(args: Json, compact = false) {
  if (!Object.keys(Object(args)).length) return nothing;
  return html`<agent-chat-value class=${compact ? nothing : 'sheet'} whole ?compact=${compact} .value=${args}></agent-chat-value>`;
}
