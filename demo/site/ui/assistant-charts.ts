import { html } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { t } from '../../language.js';
import { type ChartSpec, chartData } from '../analytics/chart-data.js';
import { chartKey, type DashboardView } from '../dashboard-view.js';
import type { SalesStore } from '../data/sales-store.js';
import { salesChart } from './sales-chart.js';

/** Where the charts that the assistant draws appear. */
export function assistantCharts(store: SalesStore, view: DashboardView) {
  const charts = view.charts();

  const card = (spec: ChartSpec) => {
    const data = chartData(store, spec);
    const remove = ({ detail: clicks }: MouseEvent) => {
      // The second click of a double click lands on the chart that has taken this one's place.
      if (clicks > 1) return;
      view.removeChart(spec);
      // The button is gone, and focus would otherwise fall back to the top of the page.
      document.getElementById('assistant-charts-heading')?.focus();
    };
    return html`
      <article class="card">
        <header>
          <div><h3>${data.title}</h3><p class="caption">${data.period}</p></div>
          <button class="icon-button" type="button" aria-label="${t('Remove', '移除')} ${data.title}" @click=${remove}>
            <svg viewBox="0 0 14 14" aria-hidden="true"><path d="m3 3 8 8m0-8-8 8" /></svg>
          </button>
        </header>
        ${salesChart(data)}
      </article>`;
  };

  return html`
    <section class="assistant-charts ${charts.length ? '' : 'empty'}"
      aria-labelledby="assistant-charts-heading">
      <h2 id="assistant-charts-heading" tabindex="-1">${t('From the assistant', '来自助手')}</h2>
      ${
        charts.length
          ? html`<div class="columns">${repeat(charts, chartKey, card)}</div>`
          : html`<p>${t('Ask for a line, bar or pie chart and it will be pinned here.', '让助手画折线图、柱状图或饼图，图表会固定在这里。')}</p>`
      }
    </section>`;
}
