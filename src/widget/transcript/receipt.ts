import { css, html, nothing } from 'lit';
import type { Receipt, ReceiptItem } from '../../sdk/index.js';
import { isolate } from '../controls/direction.js';
import { type IconName, icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import type { Strings } from '../locales/english.js';
import type { ShownStatus } from '../plan/plan-steps.js';

export const receiptStyles = css`
  .receipt {
    display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; padding: 10px 12px 10px 16px; font-size: 0.95em; line-height: 20px;
    background: var(--_surface); border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.75);
  }
  .receipt:focus { outline: 0; }
  .receipt > p { font-weight: 600; }
  .receipt ul { display: grid; gap: 5px; margin: 0; padding: 0; list-style: none; }
  .receipt li { --_tone: var(--_muted); position: relative; display: flex; gap: 10px; }
  .receipt .succeeded { --_tone: var(--_success); }
  .receipt .failed { --_tone: var(--_danger); }
  .receipt .unknown { --_tone: var(--_warning); }
  .receipt svg { margin-top: 2px; color: var(--_tone); }
  .receipt small { display: inline-block; font-size: 0.88em; color: var(--_tone); }
  .receipt bdi { margin-inline-end: 4px; }
  .receipt button { justify-self: start; min-height: 28px; font-weight: 550; color: var(--_accent-text); }
`;

/** Each outcome's status and icon, in the order that the headline and the list use. */
const looks: Record<ReceiptItem['outcome'], [ShownStatus, IconName]> = {
  done: ['succeeded', 'check'],
  'done-earlier': ['doneEarlier', 'history'],
  unknown: ['unknown', 'question'],
  failed: ['failed', 'cross'],
  denied: ['denied', 'dash'],
  'not-run': ['skipped', 'dash'],
};

/** A receipt of up to `wholeUpTo` items is listed whole. A longer one starts with `firstOfEach` of each outcome. */
const [wholeUpTo, firstOfEach, moreOfEach] = [6, 2, 200];

function groupsOf({ changed, notChanged, unknown }: Receipt) {
  const all = [...changed, ...notChanged, ...unknown];
  return Object.entries(looks).flatMap(([outcome, [status, mark]]) => {
    const items = all.filter((item) => item.outcome === outcome);
    return items.length ? { outcome: outcome as ReceiptItem['outcome'], status, mark, items } : [];
  });
}

/** "1 changed, 1 failed, 1 not run". */
export function receiptHeadline(receipt: Receipt, strings: Strings): string {
  return strings.tally(
    groupsOf(receipt).map(({ outcome, items }) => [items.length, strings.outcomes[outcome]]),
  );
}

/** The items to list after `pages` presses of "Show more", and how many are left. */
export function receiptLines(receipt: Receipt, strings: Strings, pages = 0) {
  const groups = groupsOf(receipt);
  const total = groups.reduce((sum, { items }) => sum + items.length, 0);
  const most = total <= wholeUpTo ? total : firstOfEach + pages * moreOfEach;
  const lines = groups.flatMap(({ items, status, mark }) =>
    items
      .slice(0, most)
      .map(({ summary }) => ({ summary: showHidden(summary), words: strings.status[status], status, mark })),
  );
  return { lines, rest: total - lines.length };
}

/** What a run changed, did not change, or may have changed. Needs `receiptStyles`. */
export function renderReceipt(receipt: Receipt, strings: Strings, pages: number, showMore: () => void) {
  const { lines, rest } = receiptLines(receipt, strings, pages);
  if (!lines.length) return nothing;
  const onMore = ({ currentTarget }: Event) => {
    // The button is about to move or vanish, so the focus goes to the receipt.
    (currentTarget as Element).parentElement?.focus({ preventScroll: true });
    showMore();
  };
  return html`<div class="receipt" part="receipt" role="group" aria-label=${strings.receipt} tabindex="-1">
    <p>${receiptHeadline(receipt, strings)}</p>
    <ul>${lines.map(
      ({ summary, words, status, mark }) =>
        html`<li class=${status}>${icon(mark)}<p>${isolate(summary)} <small class=${status === 'succeeded' ? 'unseen' : nothing}>${words}</small></p></li>`,
    )}</ul>
    ${rest ? html`<button class="show-all" @click=${onMore}>${strings.showMore(rest)}</button>` : nothing}
  </div>`;
}
