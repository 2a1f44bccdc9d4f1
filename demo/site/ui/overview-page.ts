import { html, nothing } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { t } from '../../language.js';
import { type BreakdownRow, breakdown } from '../analytics/breakdown.js';
import { type ChartSpec, chartData } from '../analytics/chart-data.js';
import {
  changePercent,
  comparableRange,
  type Grouping,
  percent,
  type Totals,
  totalsOf,
} from '../analytics/totals.js';
import { chartKey, type DashboardView } from '../dashboard-view.js';
import type { SalesStore } from '../data/sales-store.js';
import { periodRange } from '../filters.js';
import { count, money, rangeName, signedPercent } from '../format.js';
import { labelOf, nameOf } from '../names.js';
import { filterControls } from './filter-controls.js';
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

/** A signed change, coloured by whether it is welcome. */
function changeLabel(change: number | null, { riseIsGood = true, unit = '%' } = {}) {
  if (change === null) return html`<span class="change">${t('n/a', '无')}</span>`;
  const tone = change === 0 ? '' : change > 0 === riseIsGood ? 'good' : 'bad';
  return html`<span class="change ${tone}">${signedPercent(change).replace('%', unit)}</span>`;
}

const averageCents = ({ revenueCents, orders, refunds }: Totals) =>
  orders > refunds ? Math.round(revenueCents / (orders - refunds)) : 0;

const refundRate = ({ refunds, orders }: Totals) => percent(refunds, orders);

/** The four headline figures, each against `before` where there is one. */
function keyFigures(now: Totals, before?: Totals) {
  const figure = (name: string, format: (value: number) => string, read: (totals: Totals) => number) =>
    figureCard(name, format(read(now)), before && changeLabel(changePercent(read(now), read(before))));
  const refundChange =
    before &&
    changeLabel(refundRate(now) - refundRate(before), { riseIsGood: false, unit: t(' pts', ' 个百分点') });

  return html`
    <dl class="figures">
      ${figure(t('Net revenue', '净收入'), money, (totals) => totals.revenueCents)}
      ${figure(t('Orders', '订单数'), count, (totals) => totals.orders)}
      ${figure(t('Average order', '平均订单金额'), money, averageCents)}
      ${figureCard(t('Refund rate', '退款率'), `${refundRate(now).toFixed(1)}%`, refundChange)}
    </dl>`;
}

const figureCard = (name: string, value: string, change: unknown) => html`
  <div class="card">
    <dt>${name}</dt>
    <dd class="value">${value}</dd>
    <dd class="caption">${change ? t(html`${change} vs previous`, html`较上期 ${change}`) : t('No earlier period', '没有可比的上期')}</dd>
  </div>`;

/** Where the charts that the assistant draws appear. */
function assistantCharts(store: SalesStore, view: DashboardView) {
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
