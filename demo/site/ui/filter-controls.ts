import { html } from 'lit';
import { live } from 'lit/directives/live.js';
import { membersOf, selectOrders } from '../analytics/totals.js';
import type { DashboardView } from '../dashboard-view.js';
import { regions, statuses } from '../data/catalog.js';
import type { SalesStore } from '../data/sales-store.js';
import { defaultFilters, type Filters, filteredOrders, periodNames } from '../filters.js';
import { capitalize, count } from '../format.js';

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
      <label for="filter-${name}">${capitalize(name)}</label>
      <select id="filter-${name}" @change=${change(name)}>
        ${choices.map(
          ([value, text]) =>
            html`<option value=${value} .selected=${live(value === (filters[name] ?? ''))}>${text}</option>`,
        )}
      </select>
    </div>`;

  const anyOf = (all: string, values: readonly string[]): Choice[] => [
    ['', all],
    ...values.map((value): Choice => [value, value]),
  ];
  const team = membersOf('rep', filters.region).map((rep) => rep.name);

  return {
    period: select('period', Object.entries(periodNames)),
    region: select('region', anyOf('All regions', regions)),
    rep: select('rep', anyOf('All reps', team.sort())),
    search: html`
      <div class="field search">
        <label for="filter-search">Search</label>
        <input id="filter-search" type="search" placeholder="Order, customer or product" maxlength="80"
          .value=${live(filters.search ?? '')} @input=${change('search')} />
      </div>`,
  };
}

/** The status filter, with how many orders each choice would leave. */
export function statusChoices(store: SalesStore, view: DashboardView) {
  const filters = view.filters();
  const orders = filteredOrders(store, { ...filters, status: undefined });
  return html`
    <fieldset class="status-choices" aria-label="Status">
      ${[undefined, ...statuses].map(
        (status) => html`
          <label>
            <input type="radio" name="status" .checked=${live(status === filters.status)}
              @change=${() => view.setFilters(view.page, { ...filters, status })} />
            ${capitalize(status ?? 'all')} <span>${count(selectOrders(orders, { status }).length)}</span>
          </label>`,
      )}
    </fieldset>`;
}
