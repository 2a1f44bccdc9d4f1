import { html, nothing } from 'lit';
import { type BreakdownRow, breakdown } from '../analytics/breakdown.js';
import { chartData } from '../analytics/chart-data.js';
import { comparableRange, type Grouping, totalsOf } from '../analytics/totals.js';
import type { DashboardView } from '../dashboard-view.js';
import type { SalesStore } from '../data/sales-store.js';
import { periodRange } from '../filters.js';
import { capitalize, money, rangeName } from '../format.js';
import { assistantCharts } from './assistant-charts.js';
import { filterControls } from './filter-controls.js';
import { changeLabel, keyFigures } from './key-figures.js';
import { salesChart } from './sales-chart.js';

const repsListed = 9;

export const overviewPage = (store: SalesStore, view: DashboardView) => () => {
  const { period, region } = view.filters();
  const range = periodRange(store, period);
  const previous = comparableRange(store, range);
  const scope = { region, ...range };
  const orders = store.orders();
  const controls = filterControls(view);
  const trend = chartData(store, { type: 'bar', groupBy: 'month', metric: 'revenue', months: 12, region });
  const within = region ?? 'All regions';
  const topReps = breakdown(store, 'rep', scope).slice(0, repsListed);

  return html`
    <div class="page-heading">
      <div>
        <h1>Sales overview</h1>
        <span class="badge">Generated data</span>
        <p class="caption">
          ${rangeName(range)}${previous ? `, compared with ${rangeName(previous)}` : nothing}
        </p>
      </div>
      <div class="filters">${controls.period}${controls.region}</div>
    </div>
    ${keyFigures(totalsOf(orders, scope), previous && totalsOf(orders, { region, ...previous }))}
    ${assistantCharts(store, view)}
    <div class="columns">
      ${card('Monthly revenue', `${within}, last 12 full months`, salesChart(trend))}
      ${card('Regions', rangeName(range), ranking('region', breakdown(store, 'region', range)))}
      ${card('Top reps', `${within} · Sample data, not real people`, ranking('rep', topReps))}
      ${card('Products', within, ranking('product', breakdown(store, 'product', scope)))}
    </div>`;
};

const card = (title: string, caption: string, content: unknown) => html`
  <section class="card" aria-label=${title}>
    <header><div><h2>${title}</h2><p class="caption">${caption}</p></div></header>
    ${content}
  </section>`;

function ranking(grouping: Grouping, rows: BreakdownRow[]) {
  const most = rows[0]?.revenueCents || 1;
  const detail = (row: BreakdownRow) =>
    grouping === 'rep'
      ? html`<td>${row.region}</td>`
      : html`<td class="share" aria-hidden="true"><meter value=${row.revenueCents / most}></meter></td>`;
  return html`
    <table class="${grouping}s">
      <thead>
        <tr>
          <th scope="col">${capitalize(grouping)}</th>
          ${grouping === 'rep' ? html`<th scope="col">Region</th>` : html`<th aria-hidden="true"></th>`}
          <th scope="col" class="number">Revenue</th>
          <th scope="col" class="number">Change</th>
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (row) => html`
            <tr>
              <th scope="row">${row.name}</th>
              ${detail(row)}
              <td class="number">${money(row.revenueCents)}</td>
              <td class="number">${changeLabel(row.changePercent)}</td>
            </tr>`,
        )}
      </tbody>
    </table>`;
}
