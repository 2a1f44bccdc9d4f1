import * as z from 'zod/mini';
import { t } from '../language.js';
import { selectOrders } from './analytics/totals.js';
import { addDays, addMonths, monthNumber, monthOf, monthRange, type Span } from './data/calendar.js';
import { type Order, regions, statuses } from './data/catalog.js';
import type { SalesStore } from './data/sales-store.js';
import { chineseName } from './names.js';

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
  thisMonth: t('This month', '本月'),
  lastMonth: t('Last month', '上月'),
  last30Days: t('Last 30 days', '最近 30 天'),
  last90Days: t('Last 90 days', '最近 90 天'),
  thisQuarter: t('This quarter', '本季度'),
  thisYear: t('This year', '今年'),
  all: t('All 18 months', '全部 18 个月'),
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

export function periodRange({ today, firstDay }: SalesStore, period: Period): Span {
  const spans: Record<Period, Omit<Span, 'to'>> = {
    thisMonth: { from: `${monthOf(today)}-01`, months: 1 },
    lastMonth: { ...monthRange(addMonths(today, -1)), months: 1 },
    last30Days: { from: addDays(today, -29) },
    last90Days: { from: addDays(today, -89) },
    thisQuarter: { from: `${addMonths(today, -(monthNumber(today) % 3))}-01`, months: 3 },
    thisYear: { from: `${today.slice(0, 4)}-01-01`, months: 12 },
    all: { from: firstDay },
  };
  return { to: today, ...spans[period] };
}

/** Oldest first. */
export function filteredOrders(store: SalesStore, { period, search, ...scope }: Filters): Order[] {
  const orders = selectOrders(store.orders(), { ...scope, ...periodRange(store, period) });
  const sought = search?.trim().toLowerCase();
  if (!sought) return orders;
  return orders.filter(({ id, customer, product }) =>
    `${id} ${customer} ${product} ${chineseName(product)}`.toLowerCase().includes(sought),
  );
}
