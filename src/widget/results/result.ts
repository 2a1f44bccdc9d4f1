import { css, html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { CallState } from '../../sdk/index.js';
import { baseStyles } from '../controls/base.styles.js';
import { directionOf } from '../controls/direction.js';
import { WidgetElement } from '../controls/widget-element.js';
import { chartFault, tableFault } from './check-view.js';
import { figureStyles } from './figure.styles.js';
import type { ChartView, Renderer, ResultView } from './renderer.js';

const styles = css`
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
export class ResultElement extends WidgetElement {
  static override styles = [baseStyles, figureStyles, styles];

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
