import { html, nothing } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { actionStyles } from '../../controls/action-button.js';
import { tableStyles } from '../../controls/content.styles.js';
import { isolate } from '../../controls/direction.js';
import { icon } from '../../controls/icon.js';
import { showHidden } from '../../controls/show-hidden.js';
import { sortStyles } from '../../controls/sort-rows.js';
import { addStyles } from '../../lazy.js';
import { button, type Card, note } from '../card.js';
import { countTools, type Item, isFinal, onlyCounts, titleOf, toolsOf } from '../card-titles.js';
import { renderCautions, wordCaution } from '../cautions.js';
import { batchStyles } from './batch.styles.js';
import { Edits } from './edits.js';
import { wordsOf } from './fields.js';
import { BatchTable } from './table.js';
import { ItemView } from './values.js';

/** An approval as a table, or as one call with its changes and fields. `end` gives what stands under either. */
export function renderReview(card: Card, end: () => unknown) {
  for (const styles of [actionStyles, tableStyles, sortStyles, batchStyles]) addStyles(card, styles);
  const review = card.review instanceof Review ? card.review : new Review(card);
  card.review = review;
  return review.render(end);
}

const mostEditsListed = 3;

/** What a card needs for its calls to be read, unticked and corrected before they are approved. */
class Review {
  readonly #edits: Edits;
  readonly #table?: BatchTable;
  /** What the last press did, or why it did nothing. It goes at the next edit. */
  #message?: { words: string; edits: unknown[] };
  #isApproving = false;

  constructor(private readonly card: Card) {
    this.#edits = new Edits(card);
    if (this.#edits.pending.items.length > 1) this.#table = new BatchTable(card, this.#edits, this.#say);
  }

  /** The card's heading, for the items as they would run. */
  get heading(): string {
    const { card } = this;
    const { pending, ticked, summary } = this.#edits;
    if (!card.isEdited) return titleOf(pending, card.strings);
    const [first] = ticked;
    if (!first) return wordsOf(card).noneTicked;
    if (!this.#table) return titleOf({ ...pending, ...this.#edits.current(first) }, card.strings);
    const isCounted = !summary || onlyCounts(pending) || onlyCounts({ items: ticked, summary });
    if (!isCounted) return showHidden(summary);
    // The owner's first summary stays, dimmed, for the moment that the next takes.
    const isAwaited = !summary && this.#edits.isStale && !onlyCounts(pending);
    return isAwaited ? titleOf(pending, card.strings) : showHidden(countTools(ticked, card.strings, '\n'));
  }

  render(end: () => unknown) {
    const { card } = this;
    const table = this.#table;
    const { pending, isStale } = this.#edits;
    const isCurrent = this.#message?.edits.every((edit, index) => edit === this.#editsNow[index]);
    // The list of earlier edits says what this caution does, and more.
    const isListed = (caution: string) =>
      pending.visitorChanges?.length &&
      wordCaution(caution, card.strings) === card.strings.cautions.afterChanges;
    const cautions = pending.cautions.filter((caution) => !isListed(caution));
    const top = [this.#renderEarlierEdits(), renderCautions(cautions, card.strings)];
    const message = html`<p class="status message" role="status">${isCurrent ? this.#message?.words : nothing}</p>`;
    card.toggleAttribute('data-stale', isStale && card.isEdited && !(table && onlyCounts(pending)));
    if (!table) return [top, pending.items.map((item) => this.#renderSingle(item)), message, end()];

    const { ticked } = this.#edits;
    const namesTools = ticked.length > 0 && toolsOf(pending.items).length > 1 && !onlyCounts(pending);
    return table.wide.render(
      this.heading.replaceAll('\n', ' · '),
      html`${namesTools ? html`<p class="muted">${isolate(showHidden(countTools(ticked, card.strings)))}</p>` : nothing}
        ${top}${table.renderToolbar()}
        <div class="rows ${table.isUnfolded ? 'unfolded' : ''}">
          ${table.renderTable()}
          <footer>${table.renderPager()}${table.renderFilters()}${message}${this.#renderUndoNote()}${end()}</footer>
        </div>`,
    );
  }

  renderApprove() {
    const words = wordsOf(this.card);
    const { ticked, isInvalid } = this.#edits;
    const counted = ticked.length ? words.approve(ticked.length) : words.approveNone;
    const label = this.#table ? counted : this.card.strings.choices.approve;
    // A blocked button can still be pressed, and then leads to what blocks it.
    return button(label, `button primary ${ticked.some(isInvalid) ? 'blocked' : ''}`, () => this.#approve());
  }

  get #editsNow() {
    return [this.card.removed, this.card.corrections];
  }

  readonly #say = (words: string) => {
    this.#message = { words, edits: this.#editsNow };
    this.card.requestUpdate();
  };

  async #approve() {
    if (this.#isApproving) return;
    this.#isApproving = true;
    try {
      if (await this.#mayApprove()) await this.#respond();
    } finally {
      this.#isApproving = false;
    }
  }

  /** What was typed a moment ago is checked first. An edit during that check calls the approval off. */
  async #mayApprove(): Promise<boolean> {
    const edits = this.#edits;
    if (edits.isStale && edits.answer.args && !(await edits.check())) return false;
    return !(await this.#showInvalid());
  }

  async #respond() {
    const { conversation } = this.card;
    const { answer, pending } = this.#edits;
    const clearRejection = () =>
      conversation.problem?.code === 'invalid_answer' && conversation.report(undefined);
    clearRejection();
    await conversation.actions.respond(pending.id, { choice: 'approve', ...answer });
    if (!conversation.session?.state.pending.some(({ id }) => id === pending.id)) return;
    // The answer was rejected. If a new check finds no field to blame, the panel says why, behind the wide view.
    await this.#edits.check();
    if (await this.#showInvalid()) clearRejection();
    else this.#table?.wide.close();
  }

  /** Brings the first field that blocks the approval into view. Resolves to whether there is one. */
  async #showInvalid(): Promise<boolean> {
    const { card } = this;
    const edits = this.#edits;
    if (!edits.ticked.some(edits.isInvalid)) return false;
    edits.leaveField();
    this.#table?.filter('invalid');
    this.#say(wordsOf(card).fixFirst);
    await card.updateComplete;
    card.renderRoot.querySelector<HTMLElement>('[aria-invalid]:enabled')?.focus();
    return true;
  }

  #renderSingle(item: Item) {
    const view = new ItemView(this.card, this.#edits, item, 0);
    if (!view.entries.length && !view.node) return nothing;
    return html`<div class="sheet single">
      ${view.renderNode()}
      <dl>${repeat(
        view.entries,
        ({ name }, index) => name ?? index,
        (entry) => html`<dt>${isolate(entry.label)}</dt><dd>${view.renderEntry(entry)}</dd>`,
      )}</dl>
      ${view.renderNotes()}
    </div>`;
  }

  #renderUndoNote() {
    const words = wordsOf(this.card);
    const { ticked, pending } = this.#edits;
    const { length } = ticked.filter(isFinal);
    if (!length) return nothing;
    return note(pending.items.some(({ canUndo }) => canUndo) ? words.someNoUndo(length) : words.noUndo);
  }

  /** The unticks and corrections on an earlier card, because of which this one asks. */
  #renderEarlierEdits() {
    const { visitorChanges = [] } = this.#edits.pending;
    if (!visitorChanges.length) return nothing;
    const words = wordsOf(this.card);
    const list = (edits: typeof visitorChanges) =>
      html`<ul>${edits.map(({ kind, summary, was }) => {
        const said =
          kind === 'removed'
            ? words.youUnticked(summary)
            : words.youCorrected(summary, was === summary ? undefined : was);
        return html`<li>${isolate(showHidden(said))}</li>`;
      })}</ul>`;
    const rest = visitorChanges.slice(mostEditsListed);
    return html`<div class="earlier">
      <p>${icon('pencil')}<span>${words.askedAgain}</span></p>
      ${list(visitorChanges.slice(0, mostEditsListed))}
      ${rest.length ? html`<details><summary>${this.card.strings.showRest(rest.length)}</summary>${list(rest)}</details>` : nothing}
    </div>`;
  }
}
