import { html } from 'lit';
import { t } from '../../language.js';
import { totalsOf } from '../analytics/totals.js';
import type { DashboardView } from '../dashboard-view.js';
import type { Order } from '../data/catalog.js';
import type { SalesStore } from '../data/sales-store.js';
import { defaultFilters, filteredOrders, periodRange } from '../filters.js';
import { count, dayName, exactMoney, money, rangeName } from '../format.js';
import { labelOf, nameOf } from '../names.js';
import { filterControls, statusChoices } from './filter-controls.js';

const pageSize = 10;

export function ordersPage(store: SalesStore, view: DashboardView, redraw: () => void) {
  let pageIndex = 0;
  let pagedFilters = '';

  return () => {
    const filters = view.filters();
    const orders = filteredOrders(store, filters).reverse();
    const lastIndex = Math.max(0, Math.ceil(orders.length / pageSize) - 1);
    pageIndex = JSON.stringify(filters) === pagedFilters ? Math.min(pageIndex, lastIndex) : 0;
    pagedFilters = JSON.stringify(filters);

    const start = pageIndex * pageSize;
    const shown = orders.slice(start, start + pageSize);
    const totals = totalsOf(orders);
    const { search, period, region, rep } = filterControls(view);
    const clear = () => view.setFilters('orders', defaultFilters.orders);

    // `aria-disabled`, as a button that became `disabled` under the keyboard would lose the focus.
    const turn = (name: string, to: number) => {
      const possible = to >= 0 && to <= lastIndex;
      const go = () => {
        if (possible) pageIndex = to;
        redraw();
      };
      return html`<button class="button" type="button" aria-disabled=${!possible} @click=${go}>${name}</button>`;
    };

    return html`
      <div class="page-heading">
        <div>
          <h1>${t('Orders', '订单')}</h1>
          <span class="badge">${t('Generated data', '生成的数据')}</span>
          <p class="caption">
            ${rangeName(periodRange(store, filters.period))} · ${money(totals.revenueCents)} ${t('net revenue', '净收入')}
          </p>
        </div>
      </div>
      <div class="filters" role="search">
        ${search}${period}${region}${rep}
        <button class="button" type="button" @click=${clear}>${t('Clear filters', '清除筛选')}</button>
      </div>
      <div class="card">
        ${statusChoices(store, view)}
        ${shown.length ? orderTable(shown) : html`<p class="no-orders">${t('No orders match these filters.', '没有符合这些筛选条件的订单。')}</p>`}
        <nav class="pager" aria-label=${t('Pages of orders', '订单分页')}>
          <p class="caption" role="status">
            ${shown.length ? `${count(start + 1)}–${count(start + shown.length)}` : 0} ${t('of', '/')} ${count(orders.length)}
          </p>
          ${turn(t('Previous', '上一页'), pageIndex - 1)}${turn(t('Next', '下一页'), pageIndex + 1)}
        </nav>
      </div>`;
  };
}

const orderTable = (orders: Order[]) => html`
  <div class="table-scroller">
    <table class="orders" aria-label=${t('Orders', '订单')}>
      <thead>
        <tr>
          <th scope="col">${t('Order', '订单')}</th>
          <th scope="col">${labelOf('customer')}</th>
          <th scope="col">${labelOf('product')}</th>
          <th scope="col">${labelOf('rep')}</th>
          <th scope="col">${labelOf('status')}</th>
          <th scope="col" class="number">${t('Amount', '金额')}</th>
        </tr>
      </thead>
      <tbody>${orders.map(orderRow)}</tbody>
    </table>
  </div>`;

const orderRow = (order: Order) => html`
  <tr>
    <th scope="row">${order.id} <span class="caption">${dayName(order.date)}</span></th>
    <td class="detail">${order.customer}</td>
    <td class="detail">
      ${nameOf(order.product)} <span class="caption">${order.units} × ${exactMoney(order.amountCents / order.units)}</span>
    </td>
    <td class="detail">${order.rep} <span class="caption">${nameOf(order.region)}</span></td>
    <td class="status"><span class="badge ${order.status}">${labelOf(order.status)}</span></td>
    <td class="number">${exactMoney(order.amountCents)}</td>
  </tr>`;
