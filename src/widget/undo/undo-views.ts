import { css, html, nothing } from 'lit';
import type { Pending } from '../../sdk/index.js';
import { icon } from '../controls/icon.js';
import { addStyles } from '../lazy.js';
import { undo } from '../locales/english/undo.js';
import { featureWords } from '../locales/feature-words.js';
import { renderParts, type Scene } from '../transcript/parts.js';
import { type ReceiptLine, type UndoControls, undoPrefix } from '../transcript/receipt.js';
import type { RunHost } from '../transcript/run-status.js';

// The lazy code of Undo: the buttons on a receipt, and an undo's own place in the conversation.

const styles = css`
  .receipt li > p { flex: 1; min-width: 0; }
  .undo-one { flex: none; align-self: start; min-height: 24px; margin-block: -2px; padding-inline: 4px; font-weight: 550; color: var(--_accent-text); }
  .undo-one:hover { text-decoration: underline; }
  .undo-all { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; margin-top: 2px; padding-top: 10px; border-top: 1px solid var(--_line); }
  .undo-all p { flex-basis: 100%; }
  .undo-all .button { gap: 6px; max-width: 100%; }
  .undo-all svg { margin: 0; color: inherit; }
  .undo-message { display: flex; align-items: center; gap: 6px; }
  :dir(rtl).icon-undo { scale: -1 1; }
  @media (pointer: coarse) { .undo-one { min-height: 40px; margin-block: -10px; } .receipt li:has(.undo-one) { margin-block: 8px; } }
`;

export interface UndoHost extends RunHost {
  /** Whether the receipt asks the visitor to confirm "Undo all". */
  confirmsUndo: boolean;
}

const wordsOf = (host: RunHost) => featureWords(host.strings, 'undo', undo);

/** One change is undone at a press. All of them are undone only once the visitor has seen how many that is. */
export function undoControls(host: UndoHost): UndoControls {
  addStyles(host, styles);
  const words = wordsOf(host);
  const { run, conversation, confirmsUndo } = host;
  const { changed = [], unknown = [] } = run.receipt ?? {};
  const total = [...changed, ...unknown].filter(({ canUndo }) => canUndo).length;
  const others = changed.filter(({ canUndo }) => !canUndo).length;
  const focus = (selector: string) => host.renderRoot.querySelector<HTMLElement>(selector)?.focus();
  const start = (itemId?: string) => {
    // The pressed button is about to vanish.
    host.renderRoot.querySelector<HTMLElement>('.receipt')?.focus({ preventScroll: true });
    host.confirmsUndo = false;
    conversation.actions.undo(run.id, itemId);
  };
  const ask = async (asks: boolean) => {
    host.confirmsUndo = asks;
    await host.updateComplete;
    focus('.undo-all .button:last-child');
  };

  const onKey = (event: KeyboardEvent) => {
    if (event.key !== 'Escape') return;
    event.preventDefault();
    event.stopPropagation();
    ask(false);
  };

  const forLine = ({ id, summary, canUndo }: ReceiptLine) =>
    canUndo
      ? html`<button class="undo-one" aria-label=${words.undoOf(summary)} @click=${() => start(id)}>${words.undo}</button>`
      : nothing;
  const forAll = confirmsUndo
    ? html`<div class="undo-all" role="group" aria-labelledby="undo-question" @keydown=${onKey}>
        <p id="undo-question">${words.confirm(total)} ${others ? words.othersStay(others) : nothing}</p>
        <button class="button primary" part="button primary-button" @click=${() => start()}>${words.confirmButton(total)}</button>
        <button class="button" part="button" @click=${() => ask(false)}>${words.keep}</button>
      </div>`
    : html`<div class="undo-all"><button class="button" part="button" @click=${() => ask(true)}>${icon('undo')}${words.undoAll}</button></div>`;
  return { forLine, forAll: total > 1 ? forAll : nothing, mayBeUndone: words.mayBeUndone };
}

/** Stands for an undo's message and work. Its receipt lists every call, so only the one that stopped it has a row. */
export function renderUndoRun(host: RunHost, scene: Scene) {
  addStyles(host, styles);
  const words = wordsOf(host);
  const { parts, status } = host.run;
  const calls = parts.flatMap((part) => (part.kind === 'call' ? part.call : []));
  const done = calls.filter((call) => call.status === 'succeeded').length;
  const call = calls.find((call) => call.status === 'failed' || call.status === 'unknown');
  const row = call && { ...call, title: reword(host, call.title), summary: reword(host, call.summary ?? '') };
  return html`<p class="message undo-message" part="message">${icon('undo')}${words.undo}</p>
    ${status === 'running' && !host.waitsForSite ? html`<p class="line muted">${icon('spinner')}${words.progress(done, calls.length)}</p>` : nothing}
    ${row ? renderParts(host, [{ kind: 'call', call: row }], scene) : nothing}`;
}

function reword(host: RunHost, stored: string): string {
  return undoPrefix.test(stored) ? wordsOf(host).undoOf(stored.replace(undoPrefix, '')) : stored;
}

/** A card of an undo, in the visitor's language. */
export function rewordCard(host: RunHost, item: Pending): Pending {
  return 'summary' in item
    ? { ...item, title: reword(host, item.title), summary: reword(host, item.summary) }
    : item;
}
