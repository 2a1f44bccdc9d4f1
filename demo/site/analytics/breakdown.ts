import type { DateRange } from '../data/calendar.js';
import type { Region } from '../data/catalog.js';
import type { SalesStore } from '../data/sales-store.js';
import {
  changePercent,
  comparableRange,
  type Grouping,
  membersOf,
  percent,
  type Scope,
  selectOrders,
  type Totals,
  totalsOf,
} from './totals.js';

export interface BreakdownRow extends Totals {
  name: string;
  region?: Region;
  /** Of revenue, against the previous range. */
  changePercent: number | null;
  refundPercent: number;
}

/** Totals for each region, rep or product, the highest revenue first. */
export function breakdown(store: SalesStore, grouping: Grouping, scope: Scope & DateRange): BreakdownRow[] {
  const orders = store.orders();
  const previous = comparableRange(store, scope);
  const now = selectOrders(orders, scope);
  const before = previous ? selectOrders(orders, { ...scope, ...previous }) : [];

  return membersOf(grouping, scope.region)
    .map((member) => {
      const only = { [grouping]: member.name };
      const totals = totalsOf(now, only);
      return {
        ...member,
        ...totals,
        changePercent: changePercent(totals.revenueCents, totalsOf(before, only).revenueCents),
        refundPercent: percent(totals.refunds, totals.orders),
      };
    })
    .sort((a, b) => b.revenueCents - a.revenueCents);
}
