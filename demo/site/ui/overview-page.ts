import { html, nothing } from 'lit';
import { t } from '../../language.js';
import { type BreakdownRow, breakdown } from '../analytics/breakdown.js';
import { chartData } from '../analytics/chart-data.js';
import { comparableRange, type Grouping, totalsOf } from '../analytics/totals.js';
import type { DashboardView } from '../dashboard-view.js';
import type { SalesStore } from '../data/sales-store.js';
import { periodRange } from '../filters.js';
import { money, rangeName } from '../format.js';
import { labelOf, nameOf } from '../names.js';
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
  const within = region ? nameOf(region) : t('All regions', '所有区域');
  const topReps = breakdown(store, 'rep', scope).slice(0, repsListed);

  return html`
    <div class="page-heading">
      <div>
        <h1>${t('Sales overview', '销售概览')}</h1>
        <span class="badge">${t('Generated data', '生成的数据')}</span>
        <p class="caption">
          ${rangeName(range)}${previous ? t(', compared with ', '，对比 ') + rangeName(previous) : nothing}
        </p>
      </div>
      <div class="filters">${controls.period}${controls.region}</div>
    </div>
    ${keyFigures(totalsOf(orders, scope), previous && totalsOf(orders, { region, ...previous }))}
    ${assistantCharts(store, view)}
    <div class="columns">
      ${card(t('Monthly revenue', '月度收入'), within + t(', last 12 full months', '，最近 12 个完整月份'), salesChart(trend))}
      ${card(t('Regions', '区域'), rangeName(range), ranking('region', breakdown(store, 'region', range)))}
      ${card(t('Top reps', '销售代表排行'), `${within} · ${t('Sample data, not real people', '示例数据，并非真人')}`, ranking('rep', topReps))}
      ${card(t('Products', '产品'), within, ranking('product', breakdown(store, 'product', scope)))}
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
      ? html`<td>${nameOf(row.region ?? '')}</td>`
      : html`<td class="share" aria-hidden="true"><meter value=${row.revenueCents / most}></meter></td>`;
  return html`
    <table class="${grouping}s">
      <thead>
        <tr>
          <th scope="col">${labelOf(grouping)}</th>
          ${grouping === 'rep' ? html`<th scope="col">${labelOf('region')}</th>` : html`<th aria-hidden="true"></th>`}
          <th scope="col" class="number">${labelOf('revenue')}</th>
          <th scope="col" class="number">${t('Change', '变化')}</th>
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (row) => html`
            <tr>
              <th scope="row">${nameOf(row.name)}</th>
              ${detail(row)}
              <td class="number">${money(row.revenueCents)}</td>
              <td class="number">${changeLabel(row.changePercent)}</td>
            </tr>`,
        )}
      </tbody>
    </table>`;
}
