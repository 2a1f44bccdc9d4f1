import * as z from 'zod/mini';
import { t } from '../../language.js';
import { addMonths, monthOf, monthRange } from '../data/calendar.js';
import { regions } from '../data/catalog.js';
import type { SalesStore } from '../data/sales-store.js';
import { monthName, shortMonthName } from '../format.js';
import { labelOf, nameOf } from '../names.js';
import { groupings, membersOf, type Scope, selectOrders, totalsOf } from './totals.js';

export const chartTypes = ['line', 'bar', 'pie'] as const;
export const chartGroupings = ['month', ...groupings] as const;
export const chartMetrics = ['revenue', 'orders'] as const;

/** A chart is saved as its question, not its figures, so it stays true after a refund. */
export const chartSpec = z.object({
  type: z.enum(chartTypes),
  groupBy: z.enum(chartGroupings),
  metric: z.enum(chartMetrics),
  months: z.int().check(z.gte(1), z.lte(18)),
  region: z.optional(z.enum(regions)),
});
export type ChartSpec = z.infer<typeof chartSpec>;

export interface ChartData {
  type: ChartSpec['type'];
  metric: ChartSpec['metric'];
  title: string;
  period: string;
  /** What the labels are. */
  axis: ChartSpec['groupBy'];
  labels: string[];
  /** Revenue is in cents. */
  series: { name: string; values: number[] }[];
}

/** A line follows each group month by month. A bar or a pie compares the groups' totals. */
export function chartData(store: SalesStore, spec: ChartSpec): ChartData {
  const { type, groupBy, metric, region } = spec;
  const months = completeMonths(store, spec.months);
  const first = months[0] ?? monthOf(store.firstDay);
  const last = months.at(-1) ?? first;
  const orders = selectOrders(store.orders(), {
    region,
    from: monthRange(first).from,
    to: monthRange(last).to,
  });
  const measure = (scope: Scope) => totalsOf(orders, scope)[metric === 'revenue' ? 'revenueCents' : 'orders'];
  const groups =
    groupBy === 'month'
      ? [{ name: labelOf(region ?? metric), scope: {} }]
      : membersOf(groupBy, region).map(({ name }) => ({ name: nameOf(name), scope: { [groupBy]: name } }));
  const heading = {
    type,
    metric,
    title: t(
      `${labelOf(metric)} by ${groupBy}${region ? `, ${region}` : ''}`,
      `${nameOf(region ?? '')}各${nameOf(groupBy)}${nameOf(metric)}`,
    ),
    period: first === last ? monthName(first) : `${monthName(first)} ${t('to', '至')} ${monthName(last)}`,
  };

  if (type === 'line' || groupBy === 'month') {
    const series = groups.map(({ name, scope }) => ({
      name,
      values: months.map((month) => measure({ ...scope, ...monthRange(month) })),
    }));
    return { ...heading, axis: 'month', labels: months.map(shortMonthName), series };
  }
  const totals = groups
    .map(({ name, scope }) => ({ name, value: measure(scope) }))
    .sort((a, b) => b.value - a.value);
  return {
    ...heading,
    axis: groupBy,
    labels: totals.map(({ name }) => name),
    series: [{ name: labelOf(metric), values: totals.map(({ value }) => value) }],
  };
}

/** Up to `count` months that have ended, oldest first. The current month would read as a collapse. */
function completeMonths(store: SalesStore, count: number): string[] {
  return Array.from({ length: count }, (_, index) => addMonths(store.today, index - count)).filter(
    (month) => month >= monthOf(store.firstDay),
  );
}
