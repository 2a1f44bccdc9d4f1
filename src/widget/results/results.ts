// A raw result is shown by `<agent-chat-value>`.
import '../plan/plans-and-cards.js';
import { css, html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { CallState } from '../../sdk/index.js';
import { baseStyles } from '../controls/base.styles.js';
import { directionOf } from '../controls/direction.js';
import { showHidden } from '../controls/show-hidden.js';
import { labelOf } from '../controls/value.js';
import { WidgetElement } from '../controls/widget-element.js';
import { defineElements } from '../element/define-elements.js';
import { ChartElement, figureStyles, renderFigure } from './chart.js';
import { chartFault, tableFault } from './check-view.js';
import { DataElement } from './data.js';
import { TableElement } from './paged-table.js';
import type { ChartView, Renderer, ResultView } from './renderer.js';
import type { Returned, Shown } from './show-results.js';
import { isRecord } from './table-data.js';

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

/** Asks the site owner's renderer how to show one result, and shows it. Its children are shown if the renderer shows nothing. */
class ResultElement extends WidgetElement {
  static override styles = [baseStyles, figureStyles, resultStyles];

  @property({ attribute: false }) call!: CallState;
  @property({ attribute: false }) renderer!: Renderer;
  /** `null` once the renderer has shown nothing. */
  @state() private view?: ResultView | typeof rawResult | null;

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
      const { id: callId, args, result } = structuredClone(call);
      if (renderer !== 'table')
        view = checked(await renderer({ callId, args, result, locale: asked.locale }));
    } catch (error) {
      console.error(
        `<agent-chat>: the renderer of "${call.tool}" failed, so its result is shown as it is.`,
        error,
      );
    }
    if (this.#asked === asked) this.view = view || null;
  }

  protected override render() {
    const { view, call } = this;
    if (!view) return view === null ? html`<slot></slot>` : nothing;
    if (view === rawResult) {
      return html`<agent-chat-data .value=${call.result} .heading=${call.title}></agent-chat-data>`;
    }
    if (typeof view === 'string') return html`<p part="result" dir=${directionOf(view)}>${view}</p>`;
    if (view instanceof Node) return html`<div part="result" data-owners>${view}</div>`;
    if (view.type !== 'table') return html`<agent-chat-chart .chart=${view}></agent-chat-chart>`;
    return renderFigure(view.title, html`<agent-chat-table .table=${view}></agent-chat-table>`);
  }
}

/** Whether a result, or a list under one of its keys, has all of these rows and their fields, in the same order. */
function holdsRows(result: unknown, rows: unknown): boolean {
  if (!Array.isArray(rows) || !rows.length) return false;
  const isSame = (one: unknown, other: unknown) =>
    one === other || JSON.stringify(one) === JSON.stringify(other);
  const holds = (whole: unknown, row: unknown) =>
    isRecord(whole) && isRecord(row) && Object.keys(row).every((key) => isSame(row[key], whole[key]));
  return (isRecord(result) ? Object.values(result) : [result]).some(
    (list) =>
      Array.isArray(list) &&
      list.length === rows.length &&
      rows.every((row, index) => holds(list[index], row)),
  );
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
  @property({ attribute: false }) returned: readonly Returned[] = [];
  @state() private count = batch;

  protected override render() {
    const rest = this.shown.length - this.count;
    const showMore = () => {
      this.count += batch;
      if (rest <= batch) this.keepFocus();
    };
    const shown = this.shown.slice(0, this.count);
    // Rows that a renderer or an earlier script has shown are not shown again.
    const fresh = this.returned.filter(
      ({ value }, index, all) => !all.slice(0, index).some((earlier) => holdsRows(earlier.value, value)),
    );
    const coverOf = fresh.map(({ value }) => shown.find(({ call }) => holdsRows(call.result, value)));
    const renderReturned = (cover?: Shown) =>
      repeat(
        fresh.filter((_, index) => coverOf[index] === cover),
        ({ id }) => id,
        ({ key, title, value, kind }) =>
          html`<agent-chat-data .value=${value} .heading=${key ? labelOf(key) : showHidden(title)} .kind=${kind}></agent-chat-data>`,
      );
    return html`${repeat(
      shown,
      ({ call }) => call.id,
      (item) =>
        html`<agent-chat-result .call=${item.call} .renderer=${item.renderer}>${renderReturned(item)}</agent-chat-result>`,
    )}
    ${rest > 0 ? html`<button class="button" part="button" @click=${showMore}>${this.strings.showMore(rest)}</button>` : nothing}
    ${renderReturned()}`;
  }
}

defineElements({
  'agent-chat-table': TableElement,
  'agent-chat-chart': ChartElement,
  'agent-chat-data': DataElement,
  'agent-chat-result': ResultElement,
  'agent-chat-results': ResultsElement,
});
