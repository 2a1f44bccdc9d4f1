// A raw result is shown by `<agent-chat-value>`.
import '../plan/plans-and-cards.js';
import { css, html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { CallState } from '../../sdk/index.js';
import { baseStyles } from '../controls/base.styles.js';
import { tableStyles } from '../controls/content.styles.js';
import { directionOf, isolate } from '../controls/direction.js';
import { showHidden } from '../controls/show-hidden.js';
import { holdsFigures } from '../controls/value.js';
import { WidgetElement } from '../controls/widget-element.js';
import { defineElements } from '../element/define-elements.js';
import { ChartElement, figureStyles } from './chart.js';
import { chartFault, tableFault } from './check-view.js';
import type { ChartView, Renderer, ResultView, TableView } from './renderer.js';
import type { Shown } from './show-results.js';

const firstRows = 12;
const moreRows = 200;

const pagedTableStyles = css`
  :host(:focus) { outline: 0; }
  th, .right { white-space: nowrap; }
  thead td { background: var(--_surface); border: 0; }
  td:not(.right) bdi { display: block; width: max-content; max-width: 18em; }
  button { margin-top: 6px; min-height: 24px; color: var(--_accent-text); font-weight: 550; }
`;

/** Rows of text under named columns, a page at a time. */
class TableElement extends WidgetElement {
  static override styles = [baseStyles, tableStyles, pagedTableStyles];

  @property({ attribute: false }) table!: TableView;
  @state() private count = firstRows;

  protected override render() {
    const { title, columns } = this.table;
    const rows = this.table.rows.slice(0, this.count);
    const rest = this.table.rows.length - rows.length;
    const align = columns.map((_, index) =>
      holdsFigures(rows.map((row) => row[index])) ? 'right' : nothing,
    );
    const showMore = () => {
      this.count += moreRows;
      if (rest <= moreRows) this.keepFocus();
    };
    const heading = (name: string, index: number) =>
      name === '' ? html`<td></td>` : html`<th scope="col" class=${align[index]}>${name}</th>`;
    return html`<div class="table" tabindex="0"><table aria-label=${title ?? nothing}>
        <thead><tr>${columns.map(heading)}</tr></thead>
        <tbody>${rows.map((row) => html`<tr>${row.map((cell, index) => html`<td class=${align[index]}>${isolate(showHidden(`${cell ?? ''}`))}</td>`)}</tr>`)}</tbody>
      </table></div>
      ${rest ? html`<button @click=${showMore}>${this.strings.showMore(rest)}</button>` : nothing}`;
  }
}

const resultStyles = css`
  :host { display: contents; }
  p { white-space: pre-wrap; }
`;

/** Stands for the raw result: what `'table'` asks for, and what is left when a renderer fails. */
const rawResult = Symbol('raw result');

/** A pie cannot show two series or a negative value, and has only so many colours. */
const fitsPie = ({ labels, series }: ChartView) =>
  labels.length <= 12 && series.length <= 1 && !series[0]?.values.some((value) => Number(value) < 0);

/** Throws if a renderer's view cannot be drawn. A pie that cannot show its data becomes a bar chart. */
function checked(view: ResultView): ResultView {
  if (!view || typeof view === 'string' || view instanceof Node) return view;
  const fault = view.type === 'table' ? tableFault(view) : chartFault(view);
  if (fault) throw new TypeError(fault);
  // Throws now for a format that would otherwise throw in the middle of drawing.
  if (view.type !== 'table') new Intl.NumberFormat('en', view.format);
  return view.type === 'pie' && !fitsPie(view) ? { ...view, type: 'bar' } : view;
}

/** Asks the site owner's renderer how to show one result, and shows it. */
class ResultElement extends WidgetElement {
  static override styles = [baseStyles, figureStyles, resultStyles];

  @property({ attribute: false }) call!: CallState;
  @property({ attribute: false }) renderer!: Renderer;
  @state() private view?: ResultView | typeof rawResult;

  #asked: { renderer?: Renderer; locale?: string } = {};

  /** A call's outcome never changes, so only a new renderer or language is reason to ask again. */
  protected override willUpdate() {
    if (this.#asked.renderer !== this.renderer || this.#asked.locale !== this.setup.locale) this.#ask();
  }

  async #ask() {
    const { renderer, call } = this;
    const asked = { renderer, locale: this.setup.locale };
    this.#asked = asked;
    let view: ResultView | typeof rawResult = rawResult;
    try {
      // A copy, since sorting the rows in place would change what the model reads.
      const { args, result } = structuredClone(call);
      if (renderer !== 'table') view = checked(await renderer({ args, result, locale: asked.locale }));
    } catch (error) {
      console.error(
        `<agent-chat>: the renderer of "${call.tool}" failed, so its result is shown as it is.`,
        error,
      );
    }
    if (this.#asked === asked) this.view = view;
  }

  protected override render() {
    const { view, call } = this;
    const figure = (title: string | undefined, content: unknown) =>
      html`<figure part="result">${title ? html`<figcaption dir=${directionOf(title)}>${title}</figcaption>` : nothing}${content}</figure>`;
    if (!view) return nothing;
    if (view === rawResult) {
      return figure(call.title, html`<agent-chat-value .value=${call.result}></agent-chat-value>`);
    }
    if (typeof view === 'string') return html`<p part="result" dir=${directionOf(view)}>${view}</p>`;
    if (view instanceof Node) return html`<div part="result">${view}</div>`;
    if (view.type !== 'table') return html`<agent-chat-chart .chart=${view}></agent-chat-chart>`;
    return figure(view.title, html`<agent-chat-table .table=${view}></agent-chat-table>`);
  }
}

const batch = 8;

const styles = css`
  :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; }
  :host(:focus) { outline: 0; }
  .button { justify-self: start; }
`;

/** A run's shown results, a few at a time: a step in a loop may have a thousand. */
class ResultsElement extends WidgetElement {
  static override styles = [baseStyles, styles];

  @property({ attribute: false }) shown: readonly Shown[] = [];
  @state() private count = batch;

  protected override render() {
    const rest = this.shown.length - this.count;
    const showMore = () => {
      this.count += batch;
      if (rest <= batch) this.keepFocus();
    };
    return html`${repeat(
      this.shown.slice(0, this.count),
      ({ call }) => call.id,
      ({ call, renderer }) =>
        html`<agent-chat-result .call=${call} .renderer=${renderer}></agent-chat-result>`,
    )}
    ${rest > 0 ? html`<button class="button" part="button" @click=${showMore}>${this.strings.showMore(rest)}</button>` : nothing}`;
  }
}

defineElements({
  'agent-chat-table': TableElement,
  'agent-chat-chart': ChartElement,
  'agent-chat-result': ResultElement,
  'agent-chat-results': ResultsElement,
});
