import { html, render } from 'lit';
import type { ChartData } from '../analytics/chart-data.js';
import { capitalize, count, money } from '../format.js';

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
    void this.#draw();
  }

  disconnectedCallback() {
    this.#erase();
  }

  async #draw() {
    const { drawPlot } = await import('./draw-plot.js');
    const canvas = this.querySelector('canvas');
    this.#erase();
    if (canvas && this.#data && this.isConnected) this.#plot = drawPlot(canvas, this.#data);
  }

  #erase() {
    this.#plot?.destroy();
    this.#plot = undefined;
  }
}

customElements.define('sales-chart', SalesChart);

function chartContent({ title, metric, axis, labels, series }: ChartData) {
  const format = metric === 'revenue' ? money : count;
  const crowded = (axis === 'month' ? series : labels).length > 9;
  return html`
    <div class="plot ${crowded ? 'tall' : ''}" aria-hidden="true"><canvas></canvas></div>
    <div class="visually-hidden">
      <table aria-label=${title}>
        <tr>
          <th scope="col">${capitalize(axis)}</th>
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

export const salesChart = (data: ChartData) => html`<sales-chart .data=${data}></sales-chart>`;
