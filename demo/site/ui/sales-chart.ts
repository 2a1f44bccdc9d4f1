import { html, nothing, render } from 'lit';
import type { ChartData } from '../analytics/chart-data.js';
import { count, money } from '../format.js';
import { labelOf } from '../names.js';
import { colorOf } from './palette.js';

const darkMode = matchMedia('(prefers-color-scheme: dark)');

/** A chart, and the same figures as a table for screen readers. Chart.js loads on first use. */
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
    const { drawPlot } = await import('./draw-plot.js');
    const canvas = this.querySelector('canvas');
    this.#erase();
    if (canvas && this.#data && this.isConnected) this.#plot = drawPlot(canvas, this.#data);
  };

  #erase() {
    this.#plot?.destroy();
    this.#plot = undefined;
  }
}

customElements.define('sales-chart', SalesChart);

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
