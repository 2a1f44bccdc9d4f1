import { html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';
import { directionOf, isolate } from '../../controls/direction.js';
import { icon } from '../../controls/icon.js';
import { showHidden } from '../../controls/show-hidden.js';
import { renderSortHeader, type Sort, sortRows } from '../../controls/sort-rows.js';
import { WideView } from '../../controls/wide-view.js';
import type { Card } from '../card.js';
import { type Item, isDefaultSummary, isFinal, toolsOf } from '../card-titles.js';
import { renderOrigin } from '../cautions.js';
import { argumentOf, type Edits } from './edits.js';
import { wordsOf } from './fields.js';
import { type Entry, entriesOf, ItemView, isDetail } from './values.js';

/** A longer batch shows only its first rows at first, so that its heading and its buttons are in view together. */
const longestUnfolded = 4;
/** Pages keep the cost of a keystroke, and the way to the buttons by keyboard, the same for any size of batch. */
const rowsPerPage = 50;
/** The values that get a column each. Any others share the last one. */
const mostColumns = 6;

type Filter = 'unticked' | 'corrected' | 'cautioned' | 'invalid';

/** The column of summaries. Every other is known by its label. */
const summaries = 0;

/** A batch's rows. Searching, sorting and paging choose what is shown, and never what is approved. */
export class BatchTable {
  readonly wide: WideView;
  #query = '';
  #filter?: Filter;
  #sort?: Sort<string | typeof summaries>;
  #isUnfolded = false;
  #page = 0;
  /** The positions of the rows that match, in order. An edit leaves this alone, so no row moves from under the visitor. */
  #found: number[];
  #showsDetails = false;
  readonly #columns: string[];
  /** The labels of the values that are never folded away, if any others are. */
  readonly #mainLabels?: Set<string>;
  readonly #searchTexts = new WeakMap<Item, string>();

  constructor(
    private readonly card: Card,
    private readonly edits: Edits,
    private readonly say: (words: string) => void,
  ) {
    const { items } = edits.pending;
    this.wide = new WideView(card);
    this.#found = [...items.keys()];
    const entries = items.flatMap(entriesOf);
    const rank = ({ change }: Entry) => (change ? 0 : 1);
    const labels = entries.sort((one, other) => rank(one) - rank(other)).map(({ label }) => label);
    this.#columns = [...new Set(labels)].slice(0, mostColumns);
    const main = items.flatMap((item) => entriesOf(item).filter((entry) => !isDetail(item, entry)));
    if (items.length > longestUnfolded && main.length < entries.length)
      this.#mainLabels = new Set(main.map(({ label }) => label));
  }

  /** Whether a page of rows is shown in the conversation. */
  get isUnfolded() {
    return this.#isUnfolded && !this.wide.isOpen;
  }

  /** Shows only the rows of one kind, or all of them again. */
  filter(filter?: Filter) {
    this.#filter = filter;
    this.#query = '';
    this.#find();
  }

  #at = (position: number) => this.edits.pending.items[position] as Item;

  get #kinds(): Record<Filter, (item: Item) => boolean> {
    const { isTicked, isCorrected, isInvalid } = this.edits;
    return {
      unticked: (item) => !isTicked(item),
      corrected: isCorrected,
      cautioned: (item) => isTicked(item) && Boolean(this.edits.current(item).cautions?.length),
      invalid: isInvalid,
    };
  }

  #find() {
    const { edits, card } = this;
    const terms = fold(this.#query).split(/\s+/).filter(Boolean);
    const isOfKind = this.#filter && this.#kinds[this.#filter];
    const found = edits.pending.items.flatMap((item, position) =>
      isOfKind?.(item) !== false && terms.every((term) => this.#searchTextOf(item).includes(term))
        ? position
        : [],
    );
    const sort = this.#sort;
    const cellOf = (position: number) => {
      const item = edits.current(this.#at(position));
      if (sort?.column === summaries) return item.summary;
      const { change, name } = entriesOf(item).find(({ label }) => label === sort?.column) ?? {};
      return name === undefined ? change?.to : argumentOf(item, name);
    };
    this.#found = sort ? sortRows(found, cellOf, sort.direction, card.setup.locale) : found;
    this.#page = 0;
    card.requestUpdate();
  }

  #searchTextOf(proposed: Item): string {
    const item = this.edits.current(proposed);
    const { summary, title, origin, changes, args } = item;
    const text = this.#searchTexts.get(item) ?? fold(textOf([summary, title, origin, changes, args]));
    this.#searchTexts.set(item, text);
    return text;
  }

  get #isNarrowed() {
    return Boolean(this.#filter || this.#query.trim());
  }

  get #isPaged() {
    return this.#isUnfolded || this.wide.isOpen;
  }

  /** The first row of each tool is shown from the start, so that no tool is approved unseen. */
  get #shown(): number[] {
    const found = this.#found;
    if (this.#isPaged) return found.slice(this.#page * rowsPerPage, (this.#page + 1) * rowsPerPage);
    if (found.length <= longestUnfolded) return found;
    const tools = toolsOf(found.map(this.#at));
    const first = Math.max(longestUnfolded - tools.length, 1);
    return found.filter((_, index) => index < first || tools.some((tool) => tool.first === index));
  }

  renderToolbar() {
    const words = wordsOf(this.card);
    const { items } = this.edits.pending;
    const onInput = ({ target }: Event) => {
      this.#query = (target as HTMLInputElement).value;
      this.#find();
    };
    const toggleDetails = () => {
      this.#showsDetails = !this.#showsDetails;
      this.card.requestUpdate();
    };
    const details = html`<button class="more" aria-expanded=${this.#showsDetails} @click=${toggleDetails}>${words.columns.args}${icon('chevron')}</button>`;
    const found = this.#found.length;
    return html`<div class="toolbar">
        ${
          items.length > longestUnfolded
            ? html`<input
                class="field" part="field" type="search" aria-label=${words.search} placeholder=${words.search}
                dir=${this.#query ? directionOf(this.#query) : nothing} .value=${live(this.#query)} @input=${onInput}
              />`
            : nothing
        }
        ${this.#mainLabels && !this.wide.isOpen ? details : nothing}
        ${this.wide.renderButton()}
      </div>
      <p class="muted status" role="status">${this.#isNarrowed ? (found ? words.matches(found, items.length) : words.noMatches) : nothing}</p>`;
  }

  renderTable() {
    const { card, edits } = this;
    const words = wordsOf(card);
    const { items, kind } = edits.pending;
    const canTick = kind === 'approval';
    const hasNotes = items.some(({ editable, cautions }) => cautions || (canTick && editable));
    const showsDetails = this.#showsDetails || this.wide.isOpen;
    const views = this.#shown.map((position) => ({
      position,
      view: new ItemView(card, edits, this.#at(position), position, showsDetails),
    }));
    const only = showsDetails ? undefined : this.#mainLabels;
    // The owner's own view of a row stands for some of its columns.
    const isUsed = (column: string) =>
      !views.some(({ view }) => view.node) ||
      views.some(({ view }) => view.entries.some(({ label }) => label === column));
    const columns = this.#columns.filter((label) => only?.has(label) !== false && isUsed(label));
    const isExtra = ({ label }: Entry) => only?.has(label) !== false && !columns.includes(label);
    const hasExtras = views.some(({ view }) => view.entries.some(isExtra));
    const tools = toolsOf(items);
    const marksUndo = items.some(({ canUndo }) => canUndo);

    const cell = (view: ItemView, entries: Entry[], look = '') => {
      const isMain = entries.some(
        ({ change, name = '' }) => change || (canTick && view.item.editable?.[name]),
      );
      const entry = (shown: Entry) =>
        html`<div class="entry"><span class="label" aria-hidden=${look ? nothing : 'true'}>${isolate(shown.label)}</span>${view.renderEntry(shown)}</div>`;
      return html`<td class="${look} ${isMain ? 'main' : entries.length ? '' : 'blank'}">${repeat(entries, ({ name }, index) => name ?? index, entry)}</td>`;
    };
    const row = ({ position, view }: (typeof views)[number]) => {
      const { item, current, entries } = view;
      const title = tools.find((tool) => tool.items.has(item))?.title ?? item.title;
      const isPlain = !view.node && (isDefaultSummary(item.title, current) || current.summary === item.title);
      const isTicked = edits.isTicked(item);
      return html`<tr class=${!isTicked ? 'unticked' : edits.isCorrected(item) ? 'corrected' : nothing}>
        ${canTick ? html`<td class="tick">${this.#renderTick(showHidden(item.summary), [item])}</td>` : nothing}
        <td class="position">${position + 1}</td>
        <th scope="row">
          ${tools.length > 1 || isPlain ? html`<p class="tool">${isolate(showHidden(title))}</p>` : nothing}
          ${tools.length > 1 ? renderOrigin(item.origin, card.strings) : nothing}
          ${isPlain || view.node ? view.renderNode() : html`<p class="summary">${isolate(showHidden(current.summary))}</p>`}
          ${marksUndo && isFinal(item) ? html`<p class="final">${words.rowNoUndo}</p>` : nothing}
          </th>
        ${columns.map((column) =>
          cell(
            view,
            entries.filter(({ label }) => label === column),
          ),
        )}
        ${hasExtras ? cell(view, entries.filter(isExtra), 'extras') : nothing}
        ${hasNotes ? html`<td class="notes ${edits.isCorrected(item) || item.cautions ? '' : 'blank'}">${view.renderNotes()}</td>` : nothing}
      </tr>`;
    };
    const onSort = (sort?: Sort<string | typeof summaries>) => {
      this.#sort = sort;
      this.#find();
    };
    const header = (column: string | typeof summaries, label: string) =>
      renderSortHeader({ label: isolate(label), column, sort: this.#sort, onSort });
    const tickAll = this.#renderTick(
      this.#isNarrowed ? words.tickMatches : words.tickAll,
      this.#found.map(this.#at),
    );
    return html`<div class="table ${canTick ? 'ticks' : ''}" role="group" aria-label=${words.table} tabindex="-1"><table aria-label=${words.table}>
      <thead><tr>
        ${canTick ? html`<td class="tick">${tickAll}</td>` : nothing}
        <th scope="col" class="position">${words.columns.position}</th>
        ${header(summaries, words.columns.summary)}
        ${columns.map((label) => header(label, label))}
        ${hasExtras ? html`<th scope="col" class="extras">${words.columns.args}</th>` : nothing}
        ${hasNotes ? html`<th scope="col" class="notes"><span class="unseen">${words.columns.notes}</span></th>` : nothing}
      </tr></thead>
      <tbody>${repeat(views, ({ position }) => position, row)}</tbody>
    </table></div>`;
  }

  #renderTick(label: string, items: Item[]) {
    const { edits, card } = this;
    const ticked = items.filter(edits.isTicked).length;
    const isAll = ticked > 0 && ticked === items.length;
    const onChange = () => {
      const { alsoTicked, alsoUnticked } = wordsOf(card);
      const others = edits.tick(items, !isAll);
      this.say(others ? (isAll ? alsoUnticked : alsoTicked)(others) : '');
    };
    return html`<label><input
      type="checkbox" aria-label=${label} ?disabled=${!items.length} .checked=${live(isAll)} .indeterminate=${live(ticked > 0 && !isAll)} @change=${onChange}
    /></label>`;
  }

  /** The row under the table, which unfolds it and turns its pages. */
  renderPager() {
    const { card } = this;
    const { strings } = card;
    const words = wordsOf(card);
    const total = this.#found.length;
    const rest = total - this.#shown.length;
    const first = this.#page * rowsPerPage;
    const last = Math.min(first + rowsPerPage, total);
    const show = async (page: number, isUnfolded = this.#isUnfolded) => {
      if (page < 0 || (page > 0 && page * rowsPerPage >= total)) return;
      const isTurned = isUnfolded === this.#isUnfolded;
      this.#page = page;
      this.#isUnfolded = isUnfolded;
      card.requestUpdate();
      await card.updateComplete;
      if (isTurned) card.renderRoot.querySelector('.table')?.scrollTo({ top: 0 });
      if (isTurned || !isUnfolded)
        card.renderRoot.querySelector(isTurned ? 'thead' : 'footer')?.scrollIntoView({ block: 'nearest' });
    };
    const toggle = html`<button class="more" aria-expanded=${this.#isUnfolded} @click=${() => show(0, !this.#isUnfolded)}>${this.#isUnfolded ? strings.showFewer : strings.showRest(rest)}${icon('chevron')}</button>`;
    const turn = (name: string, label: string, by: number, isEnd: boolean) =>
      html`<button class="action turn ${name}" aria-label=${label} title=${label} aria-disabled=${isEnd || nothing} @click=${() => show(this.#page + by)}>${icon('chevron')}</button>`;
    const pages = html`<div class="pages">
      ${turn('previous', words.previousPage, -1, !first)}
      <span role="status">${words.page(first + 1, last, total)}</span>
      ${turn('next', words.nextPage, 1, last === total)}
    </div>`;
    const hasToggle = !this.wide.isOpen && (this.#isUnfolded || rest > 0);
    const hasPages = this.#isPaged && total > rowsPerPage;
    return hasToggle || hasPages
      ? html`<div class="pager">${hasToggle ? toggle : nothing}${hasPages ? pages : nothing}</div>`
      : nothing;
  }

  /** How many rows are unticked, corrected, cautioned and invalid. Each count is a button that shows those rows. */
  renderFilters() {
    const { filters } = wordsOf(this.card);
    const buttons = (Object.entries(this.#kinds) as [Filter, (item: Item) => boolean][]).map(
      ([kind, isOfKind]) => {
        const { length } = this.edits.pending.items.filter(isOfKind);
        const isOn = this.#filter === kind;
        return length || isOn
          ? html`<button class=${kind} aria-pressed=${isOn} @click=${() => this.#toggleFilter(kind, length)}>${filters[kind](length)}</button>`
          : nothing;
      },
    );
    return buttons.some((button) => button !== nothing)
      ? html`<div class="filters">${buttons}</div>`
      : nothing;
  }

  #toggleFilter(kind: Filter, rows: number) {
    // With no such rows left, the button is about to go.
    if (!rows) this.card.renderRoot.querySelector<HTMLElement>('.table')?.focus({ preventScroll: true });
    this.filter(this.#filter === kind ? undefined : kind);
  }
}

/** Case and accents make no difference to a search. */
const fold = (text: string) =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\u064b-\u065f]/g, '')
    .toLowerCase();

const textOf = (value: unknown): string =>
  typeof value === 'object' && value ? Object.values(value).map(textOf).join(' ') : `${value ?? ''}`;
