import * as z from 'zod/mini';
import { selectOrders } from './analytics/totals.js';
import { addDays, addMonths, type DateRange, monthNumber, monthOf, monthRange } from './data/calendar.js';
import { type Order, regions, statuses } from './data/catalog.js';
import type { SalesStore } from './data/sales-store.js';

export const pages = ['overview', 'orders'] as const;
export type Page = (typeof pages)[number];
export const pageAddresses: Record<Page, string> = { overview: '/', orders: '/orders' };

export const periods = [
  'thisMonth',
  'lastMonth',
  'last30Days',
  'last90Days',
  'thisQuarter',
  'thisYear',
  'all',
] as const;
export type Period = (typeof periods)[number];

export const periodNames: Record<Period, string> = {
  thisMonth: 'This month',
  lastMonth: 'Last month',
  last30Days: 'Last 30 days',
  last90Days: 'Last 90 days',
  thisQuarter: 'This quarter',
  thisYear: 'This year',
  all: 'All 18 months',
};

/** The overview has only `period` and `region`. */
export const filtersSchema = z.object({
  period: z.enum(periods),
  region: z.optional(z.enum(regions)),
  rep: z.optional(z.string()),
  status: z.optional(z.enum(statuses)),
  search: z.optional(z.string()),
});
export type Filters = z.infer<typeof filtersSchema>;

export const defaultFilters: Record<Page, Filters> = {
  overview: { period: 'lastMonth' },
  orders: { period: 'last30Days' },
};

export function periodRange({ today, firstDay }: SalesStore, period: Period): DateRange {
  if (period === 'lastMonth') return monthRange(addMonths(today, -1));
  const starts = {
    thisMonth: `${monthOf(today)}-01`,
    last30Days: addDays(today, -29),
    last90Days: addDays(today, -89),
    thisQuarter: `${addMonths(today, -(monthNumber(today) % 3))}-01`,
    thisYear: `${today.slice(0, 4)}-01-01`,
    all: firstDay,
  };
  return { from: starts[period], to: today };
}

/** Oldest first. */
export function filteredOrders(store: SalesStore, { period, search, ...scope }: Filters): Order[] {
  const orders = selectOrders(store.orders(), { ...scope, ...periodRange(store, period) });
  const sought = search?.trim().toLowerCase();
  if (!sought) return orders;
  return orders.filter(({ id, customer, product }) =>
    `${id} ${customer} ${product}`.toLowerCase().includes(sought),
  );
}
