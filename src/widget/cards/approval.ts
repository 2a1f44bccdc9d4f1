import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { Answer } from '../../sdk/index.js';
import { isolate } from '../controls/direction.js';
import { showHidden } from '../controls/show-hidden.js';
import { Lazy } from '../lazy.js';
import type { Strings } from '../locales/english.js';
import { renderersOf } from '../results/renderer.js';
import { buttonRow, type Card, note, renderValues, type Wait } from './card.js';
import {
  type Approval,
  type Item,
  isDefaultSummary,
  isFinal,
  shownArguments,
  toolsOf,
} from './card-titles.js';
import { renderCautions, renderOrigin, wordCaution } from './cautions.js';

/** The table of a batch, the fields that correct a call, and the owner's own view of one. */
const batchReview = new Lazy(() => import('./batch/batch-review.js'));

/** Asks the visitor to approve or deny one call, or a batch of them. */
export function renderApproval(card: Card, pending: Wait<'approval'>) {
  const { strings, isEdited } = card;
  const deny = (reason: string): Answer => ({ choice: 'deny', reason: reason || undefined });
  return renderRequest(card, pending, () => {
    if (card.writing) return card.renderField(strings.denyForm, deny);
    // Unticks and corrections from before a reload can be neither shown nor sent without their code.
    const approve =
      card.review?.renderApprove() ??
      card.choice(strings.choices.approve, 'approve', 'button primary', isEdited);
    const mayAllow = pending.choices.includes('approve-always') && !isEdited;
    return html`${buttonRow([approve, card.choice(strings.choices.deny, 'deny')])}
      <div class="others">
        ${mayAllow ? card.choice(strings.allowAlways(pending.title), 'approve-always', '') : nothing}
        ${card.fieldOpener(strings.denyWithReason, '')}
      </div>`;
  });
}

/** What an approval would allow, with `choices` under it. */
export function renderRequest(card: Card, pending: Approval, choices: () => unknown) {
  const { strings } = card;
  const { items, cautions, visitorChanges } = pending;
  const [first] = items;
  const isMixed = toolsOf(items).length > 1;
  const origin = isMixed ? nothing : renderOrigin(first?.origin, strings);
  const isWarned = cautions.some(
    (caution) => wordCaution(caution, strings) === strings.cautions.irreversible,
  );
  const saysFinal = items.length === 1 && items.every(isFinal) && !isWarned;
  const end = () => [
    saysFinal ? note(strings.noUndo) : nothing,
    renderAlsoStops(pending.alsoStops, strings),
    choices(),
  ];
  const plain = () => [
    renderCautions(cautions, strings),
    items.length > 1
      ? guard([pending.id, strings], () => renderList(items, strings))
      : [renderValues(first?.changes), renderValues(first ? shownArguments(first) : pending.args)],
    end(),
  ];
  const isBare = items.length < 2 && !first?.changes?.length && !first?.editable && !visitorChanges?.length;
  if (isBare && !renderersOf(card.setup.renderers, first?.tool).card) return [origin, plain()];
  return [origin, card.lazily(batchReview, (code) => code.renderReview(card, end), plain)];
}

/** Every item of a batch whose table could not be loaded. */
function renderList(items: readonly Item[], strings: Strings) {
  const tools = toolsOf(items);
  const row = (item: Item) => {
    const title = tools.find((tool) => tool.items.has(item))?.title ?? item.title;
    return html`<li>
      <p class="tool">${isolate(showHidden(title))}</p>
      ${tools.length > 1 ? renderOrigin(item.origin, strings) : nothing}
      ${isDefaultSummary(item.title, item) ? nothing : html`<p>${isolate(showHidden(item.summary))}</p>`}
      ${renderValues(shownArguments(item), true)}${renderValues(item.changes, true)}
    </li>`;
  };
  return html`<ol class="sheet plain">${items.map(row)}</ol>`;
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
