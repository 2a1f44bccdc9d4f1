import { addMonths, type DateRange, monthOf, shiftMonths } from '../data/calendar.js';
import type { Order } from '../data/catalog.js';
import type { SalesStore } from '../data/sales-store.js';
import { changePercent, totalsOf } from './totals.js';

/** Up to `count` months that have ended, oldest first. The current month would read as a collapse. */
export function completeMonths(store: SalesStore, count: number): string[] {
  return Array.from({ length: count }, (_, index) => addMonths(store.today, index - count)).filter(
    (month) => month >= monthOf(store.firstDay),
  );
}

/** Totals for a month or the start of one, against the same days a month and a year earlier. */
export function trendPoint(orders: readonly Order[], range: DateRange) {
  const totals = totalsOf(orders, range);
  const against = (months: number) =>
    changePercent(totals.revenueCents, totalsOf(orders, shiftMonths(range, -months)).revenueCents);
  return { ...totals, monthOnMonthPercent: against(1), yearOnYearPercent: against(12) };
}
