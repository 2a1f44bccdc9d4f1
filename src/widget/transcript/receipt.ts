import { css, html, nothing } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { ReceiptItem, RunState } from '../../sdk/index.js';
import { isolate } from '../controls/direction.js';
import { type IconName, icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import type { Strings } from '../locales/english.js';
import { isUnticked, type ShownStatus } from '../plan/plan-steps.js';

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
  .receipt .show-all { justify-self: start; min-height: 28px; font-weight: 550; color: var(--_accent-text); }
`;

type Outcome = keyof Strings['outcomes'];

/** Each outcome's status and icon, in the order that the headline and the list use. */
const looks: Record<Outcome, [ShownStatus, IconName]> = {
  done: ['succeeded', 'check'],
  'on-page': ['succeeded', 'check'],
  'done-earlier': ['doneEarlier', 'history'],
  undone: ['undone', 'undo'],
  unknown: ['unknown', 'question'],
  failed: ['failed', 'cross'],
  denied: ['denied', 'dash'],
  removed: ['removed', 'dash'],
  'not-run': ['skipped', 'dash'],
};

/** A receipt of up to `wholeUpTo` items is listed whole. A longer one starts with `firstOfEach` of each outcome. */
const [wholeUpTo, firstOfEach, moreOfEach] = [6, 2, 200];

/** The SDK stores an undo's summary in English, with this before that of the change. */
export const undoPrefix = /^Undo: /;

/** An undo's own receipt says what became of the changes, as the receipt that it came from does. */
function outcomeOf(item: ReceiptItem, isUndo: boolean): Outcome {
  if (isUnticked(item)) return 'removed';
  if (isUndo && item.outcome.startsWith('done')) return 'undone';
  return item.actsOnPage && item.outcome === 'done' ? 'on-page' : item.outcome;
}

function itemsOf({ receipt, undoes }: RunState) {
  const { changed = [], notChanged = [], unknown = [] } = receipt ?? {};
  return [...changed, ...notChanged, ...unknown].map((item) => {
    const outcome = outcomeOf(item, !!undoes);
    return { ...item, outcome, summary: undoes ? item.summary.replace(undoPrefix, '') : item.summary };
  });
}

function groupsOf(run: RunState) {
  const all = itemsOf(run);
  return Object.entries(looks).flatMap(([outcome, [status, mark]]) => {
    const items = all.filter((item) => item.outcome === outcome);
    return items.length ? { outcome: outcome as Outcome, status, mark, items } : [];
  });
}

/** "1 changed, 1 failed, 1 not run". */
export function receiptHeadline(run: RunState, strings: Strings): string {
  return strings.tally(groupsOf(run).map(({ outcome, items }) => [items.length, strings.outcomes[outcome]]));
}

/** The items to list after `pages` presses of "Show more", and how many are left. */
export function receiptLines(run: RunState, strings: Strings, pages = 0) {
  const groups = groupsOf(run);
  const total = groups.reduce((sum, { items }) => sum + items.length, 0);
  const most = total <= wholeUpTo ? total : firstOfEach + pages * moreOfEach;
  const lines = groups.flatMap(({ items, status, mark }) =>
    items.slice(0, most).map(({ id, summary, canUndo }) => ({
      ...{ id, canUndo, status, mark },
      summary: showHidden(summary),
      // Beside a product's name, the status "Removed" would read as a deletion.
      words: status === 'removed' ? strings.outcomes.removed : strings.status[status],
    })),
  );
  return { lines, rest: total - lines.length };
}

export type ReceiptLine = ReturnType<typeof receiptLines>['lines'][number];

/** What the code of Undo adds to a receipt. */
export interface UndoControls {
  forLine(line: ReceiptLine): unknown;
  forAll: unknown;
  /** In place of the words for an unknown outcome, where it is that of the undo. */
  mayBeUndone: string;
}

/** What a run changed, did not change, or may have changed. Needs `receiptStyles`. */
export function renderReceipt(
  run: RunState,
  strings: Strings,
  pages: number,
  showMore: () => void,
  undo?: UndoControls,
) {
  const { lines, rest } = receiptLines(run, strings, pages);
  if (!lines.length) return nothing;
  const onMore = ({ currentTarget }: Event) => {
    // The button is about to move or vanish, so the focus goes to the receipt.
    (currentTarget as Element).parentElement?.focus({ preventScroll: true });
    showMore();
  };
  const renderLine = (line: ReceiptLine) => {
    const { summary, status, mark, canUndo } = line;
    const words = (canUndo && status === 'unknown' && undo?.mayBeUndone) || line.words;
    return html`<li class=${status}>${icon(mark)}<p>${isolate(summary)} <small class=${status === 'succeeded' ? 'unseen' : nothing}>${words}</small></p>${undo?.forLine(line)}</li>`;
  };
  return html`<div class="receipt" part="receipt" role="group" aria-label=${strings.receipt} tabindex="-1">
    <p>${receiptHeadline(run, strings)}</p>
    <ul>${repeat(lines, ({ id }) => id, renderLine)}</ul>
    ${rest ? html`<button class="show-all" @click=${onMore}>${strings.showMore(rest)}</button>` : nothing}
    ${undo?.forAll}
  </div>`;
}
