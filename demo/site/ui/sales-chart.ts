import type { ChartView } from 'agent-chat/widget';
import { html, nothing, render } from 'lit';
import type { Look } from '#plot';
import { locale } from '../../language.js';
import type { ChartData } from '../analytics/chart-data.js';
import { cycle } from '../data/random.js';
import { count, currency, money } from '../format.js';
import { labelOf } from '../names.js';

/** Enough for the largest chart, a pie of every month. Each shows on both the light and the dark page. */
const palette = [
  '#14958a',
  '#e08a1e',
  '#4f74e0',
  '#d0478a',
  '#8a9a2b',
  '#8c62d9',
  '#b4532a',
  '#6db3ee',
  '#e5c04b',
  '#74808f',
  '#ee94b8',
  '#2c7d3a',
  '#e23d3d',
  '#bda8ea',
  '#7fd6c2',
  '#c9a27e',
  '#9b3fa8',
  '#8fd14f',
];

const colorOf = (index: number) => cycle(palette, index);

const darkMode = matchMedia('(prefers-color-scheme: dark)');

/** A chart, and the same figures as a table for screen readers. It is drawn by the widget's chart code, loaded on first use. */
class SalesChart extends HTMLElement {
  #data?: ChartData;
  #plot?: { destroy(): void };

  set data(data: ChartData) {
    if (JSON.stringify(data) === JSON.stringify(this.#data)) return;
    this.#data = data;
    render(chartContent(data), this);
    if (this.isConnected) void this.#draw();
  }

  connectedCallback() {
    darkMode.addEventListener('change', this.#draw);
    void this.#draw();
  }

  disconnectedCallback() {
    darkMode.removeEventListener('change', this.#draw);
    this.#erase();
  }

  #draw = async () => {
    const { drawPlot } = await import('#plot');
    const canvas = this.querySelector('canvas');
    this.#erase();
    if (canvas && this.#data && this.isConnected)
      this.#plot = drawPlot(canvas, viewOf(this.#data), lookOf(canvas, this.#data));
  };

  #erase() {
    this.#plot?.destroy();
    this.#plot = undefined;
  }
}

customElements.define('sales-chart', SalesChart);

function viewOf({ type, title, metric, labels, series }: ChartData): ChartView {
  if (metric !== 'revenue') return { type, title, labels, series };
  const inDollars = series.map(({ name, values }) => ({ name, values: values.map((cents) => cents / 100) }));
  return { type, title, labels, series: inDollars, format: { ...currency, maximumFractionDigits: 0 } };
}

/** The style sheet gives the canvas its colours, for the light or the dark page. */
function lookOf(canvas: HTMLCanvasElement, { axis }: ChartData): Look {
  const { color, outlineColor, backgroundColor, fontFamily } = getComputedStyle(canvas);
  const colors = { text: color, label: color, grid: outlineColor, ground: backgroundColor, hues: palette };
  return { locale: locale(), font: { family: fontFamily, size: 11 }, sideways: axis !== 'month', ...colors };
}

function chartContent({ type, title, metric, axis, labels, series }: ChartData) {
  const format = metric === 'revenue' ? money : count;
  const crowded = type !== 'pie' && (axis === 'month' ? series : labels).length > 9;
  const keys = type === 'pie' ? labels : series.map(({ name }) => name);
  return html`
    <div class="plot ${crowded ? 'tall' : ''}" aria-hidden="true"><canvas></canvas></div>
    ${keys.length > 1 || type === 'pie' ? legend(keys) : nothing}
    <div class="visually-hidden">
      <table aria-label=${title}>
        <tr>
          <th scope="col">${labelOf(axis)}</th>
          ${series.map(({ name }) => html`<th scope="col">${name}</th>`)}
        </tr>
        ${labels.map(
          (label, index) => html`
            <tr>
              <th scope="row">${label}</th>
              ${series.map(({ values }) => html`<td>${format(values[index] ?? 0)}</td>`)}
            </tr>`,
        )}
      </table>
    </div>`;
}

/** In the page and not on the canvas, so that it wraps where a canvas would cut names off. */
const legend = (names: string[]) => html`
  <ul class="legend" aria-hidden="true">
    ${names.map((name, index) => html`<li><svg viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill=${colorOf(index)} /></svg>${name}</li>`)}
  </ul>`;

export const salesChart = (data: ChartData) => html`<sales-chart .data=${data}></sales-chart>`;
