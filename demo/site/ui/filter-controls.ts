import { html } from 'lit';
import { live } from 'lit/directives/live.js';
import { t } from '../../language.js';
import { membersOf, selectOrders } from '../analytics/totals.js';
import type { DashboardView } from '../dashboard-view.js';
import { regions, statuses } from '../data/catalog.js';
import type { SalesStore } from '../data/sales-store.js';
import { defaultFilters, type Filters, filteredOrders, periodNames } from '../filters.js';
import { count } from '../format.js';
import { labelOf, nameOf } from '../names.js';

type Choice = readonly [value: string, name: string];

/** One control for each filter but the status. */
export function filterControls(view: DashboardView) {
  const filters = view.filters();

  const change = (name: keyof Filters) => (event: Event) => {
    const next: Filters = { ...filters, [name]: (event.target as HTMLInputElement).value || undefined };
    // A rep of another region would match nothing.
    if (!membersOf('rep', next.region).some((rep) => rep.name === next.rep)) next.rep = undefined;
    view.setFilters(view.page, next);
  };

  const select = (name: keyof Filters, choices: readonly Choice[]) => html`
    <div class="field ${filters[name] === defaultFilters[view.page][name] ? '' : 'active'}">
      <label for="filter-${name}">${labelOf(name)}</label>
      <select id="filter-${name}" @change=${change(name)}>
        ${choices.map(
          ([value, text]) =>
            html`<option value=${value} .selected=${live(value === (filters[name] ?? ''))}>${text}</option>`,
        )}
      </select>
    </div>`;

  const anyOf = (all: string, values: readonly string[]): Choice[] => [
    ['', all],
    ...values.map((value): Choice => [value, nameOf(value)]),
  ];
  const team = membersOf('rep', filters.region).map((rep) => rep.name);

  return {
    period: select('period', Object.entries(periodNames)),
    region: select('region', anyOf(t('All regions', '所有区域'), regions)),
    rep: select('rep', anyOf(t('All reps', '所有销售代表'), team.sort())),
    search: html`
      <div class="field search">
        <label for="filter-search">${t('Search', '搜索')}</label>
        <input id="filter-search" type="search" placeholder=${t('Order, customer or product', '订单号、客户或产品')} maxlength="80"
          .value=${live(filters.search ?? '')} @input=${change('search')} />
      </div>`,
  };
}

/** The status filter, with how many orders each choice would leave. */
export function statusChoices(store: SalesStore, view: DashboardView) {
  const filters = view.filters();
  const orders = filteredOrders(store, { ...filters, status: undefined });
  return html`
    <fieldset class="status-choices" aria-label=${labelOf('status')}>
      ${[undefined, ...statuses].map(
        (status) => html`
          <label>
            <input type="radio" name="status" .checked=${live(status === filters.status)}
              @change=${() => view.setFilters(view.page, { ...filters, status })} />
            ${status ? labelOf(status) : t('All', '全部')} <span>${count(selectOrders(orders, { status }).length)}</span>
          </label>`,
      )}
    </fieldset>`;
}
