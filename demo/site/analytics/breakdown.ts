import {
  addMonths,
  calendarMonths,
  type DateRange,
  monthNumber,
  monthRange,
  overlap,
  type Span,
} from '../data/calendar.js';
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

export interface BreakdownRow extends Totals, DateRange {
  name: string;
  region?: Region;
  comparedWith?: DateRange;
  /** Of revenue, against `comparedWith`. */
  changePercent: number | null;
  refundPercent: number;
}

/** Totals for each region, rep, product or customer, the highest revenue first. */
export function breakdown(store: SalesStore, grouping: Grouping, scope: Scope & Span): BreakdownRow[] {
  const figuresOf = figuresWithin(store, scope);
  return membersOf(grouping, scope.region)
    .map((member) => ({ ...member, ...figuresOf({ [grouping]: member.name }) }))
    .sort((a, b) => b.revenueCents - a.revenueCents);
}

/** Totals for each month, oldest first. A month that the range cuts is named by its days. */
export function byMonth(store: SalesStore, scope: Scope & Span): BreakdownRow[] {
  return Array.from({ length: monthNumber(scope.to) - monthNumber(scope.from) + 1 }, (_, index) => {
    const month = addMonths(scope.from, index);
    const whole = monthRange(month);
    const { from, to } = overlap(whole, scope);
    const name = from === whole.from && to === whole.to ? month : `${from} to ${to}`;
    return {
      name,
      ...figuresWithin(store, { ...scope, from, to, months: calendarMonths({ from, to }) })({}),
    };
  });
}

function figuresWithin(store: SalesStore, scope: Scope & Span) {
  const previous = comparableRange(store, scope);
  const now = selectOrders(store.orders(), scope);
  const before = previous ? selectOrders(store.orders(), { ...scope, ...previous }) : [];
  return (only: Scope) => {
    const totals = totalsOf(now, only);
    return {
      ...totals,
      from: scope.from,
      to: scope.to,
      comparedWith: previous,
      changePercent: changePercent(totals.revenueCents, totalsOf(before, only).revenueCents),
      refundPercent: percent(totals.refunds, totals.orders),
    };
  };
}
