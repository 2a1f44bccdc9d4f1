import { type DateRange, daysBefore, monthsEarlier, type Span } from '../data/calendar.js';
import { customers, type Order, products, type Region, regions, reps, type Status } from '../data/catalog.js';
import type { SalesStore } from '../data/sales-store.js';

/** Which orders count. Whatever is left out does not narrow. */
export interface Scope extends Partial<DateRange> {
  region?: Region;
  rep?: string;
  product?: string;
  customer?: string;
  status?: Status;
}

export const groupings = ['region', 'rep', 'product'] as const;
export type Grouping = (typeof groupings)[number] | 'customer';

export interface Totals {
  /** Net of refunds. */
  revenueCents: number;
  /** Refunded ones included. */
  orders: number;
  refunds: number;
  /** Net of refunds. */
  units: number;
}

export function selectOrders(orders: readonly Order[], scope: Scope) {
  const { from, to, region, rep, product, customer, status } = scope;
  return orders.filter(
    (order) =>
      (!from || order.date >= from) &&
      (!to || order.date <= to) &&
      (!region || order.region === region) &&
      (!rep || order.rep === rep) &&
      (!product || order.product === product) &&
      (!customer || order.customer === customer) &&
      (!status || order.status === status),
  );
}

export function totalsOf(orders: readonly Order[], scope: Scope = {}): Totals {
  const totals = { revenueCents: 0, orders: 0, refunds: 0, units: 0 };
  for (const order of selectOrders(orders, scope)) {
    totals.orders += 1;
    if (order.status === 'refunded') totals.refunds += 1;
    else {
      totals.revenueCents += order.amountCents;
      totals.units += order.units;
    }
  }
  return totals;
}

/** To one decimal place. */
export const percent = (part: number, whole: number) =>
  whole ? Math.round((part / whole) * 1000) / 10 || 0 : 0;

/** Null where there is nothing to compare with. */
export const changePercent = (now: number, before: number | undefined) =>
  before ? percent(now - before, before) : null;

/** Every member of a grouping, so that one with no orders is still counted. */
export function membersOf(grouping: Grouping, within?: Region): { name: string; region?: Region }[] {
  if (grouping === 'product') return products.map(({ name }) => ({ name }));
  if (grouping === 'customer') return customers.map((name) => ({ name }));
  const members = grouping === 'rep' ? reps : regions.map((region) => ({ name: region, region }));
  return members
    .filter(({ region }) => !within || region === within)
    .map(({ name, region }) => ({ name, region }));
}

/** The range to compare with, unless the data covers only part of it. */
export function comparableRange(store: SalesStore, span: Span): DateRange | undefined {
  const previous = span.months ? monthsEarlier(span, span.months) : daysBefore(span);
  return previous.from >= store.firstDay ? previous : undefined;
}
