import { defineTool } from 'agent-chat';
import { type BreakdownRow, breakdown } from '../analytics/breakdown.js';
import { changePercent, comparableRange, groupings, totalsOf } from '../analytics/totals.js';
import type { SalesStore } from '../data/sales-store.js';
import { periodRange } from '../filters.js';
import { checkedRange } from './arguments.js';
import {
  day,
  dollars,
  input,
  listOf,
  number,
  numberOrNull,
  oneOf,
  record,
  region,
  text,
  upTo,
} from './schemas.js';

/** The lowest key comes first, and a row with nothing to compare comes last. */
const sortKeys = {
  best: (row) => -row.revenueCents,
  weakest: (row) => row.revenueCents,
  fellMost: (row) => row.changePercent ?? Number.MAX_VALUE,
  grewMost: (row) => -(row.changePercent ?? -Number.MAX_VALUE),
  mostRefunds: (row) => -row.refundPercent,
} satisfies Record<string, (row: BreakdownRow) => number>;

const figures = { revenue: number, orders: number, changePercent: numberOrNull };

export const rankSales = (store: SalesStore) =>
  defineTool({
    name: 'rankSales',
    title: 'Rank sales',
    description:
      'Revenue in total and by region, rep or product, best first, with the change on the period before. Default: last month.',
    effect: 'read',
    inputSchema: input({
      groupBy: oneOf(groupings),
      sort: oneOf(Object.keys(sortKeys) as (keyof typeof sortKeys)[]),
      region,
      from: day,
      to: day,
      limit: upTo(16),
    }),
    outputSchema: record({
      from: text,
      to: text,
      total: record(figures),
      rows: listOf({ name: text, region: text, ...figures, refundPercent: number }),
    }),
    execute({ groupBy = 'region', sort = 'best', limit, region, ...dates }) {
      const range = checkedRange(store, dates, periodRange(store, 'lastMonth'));
      const previous = comparableRange(store, range);
      const now = totalsOf(store.orders(), { region, ...range });
      const before = previous && totalsOf(store.orders(), { region, ...previous });
      const key = sortKeys[sort];
      return {
        ...range,
        comparedWith: previous ?? null,
        total: {
          revenue: dollars(now.revenueCents),
          orders: now.orders,
          changePercent: changePercent(now.revenueCents, before?.revenueCents),
        },
        rows: breakdown(store, groupBy, { region, ...range })
          .sort((a, b) => key(a) - key(b))
          .slice(0, limit)
          .map((row) => ({
            name: row.name,
            ...(row.region && { region: row.region }),
            revenue: dollars(row.revenueCents),
            orders: row.orders,
            changePercent: row.changePercent,
            refundPercent: row.refundPercent,
          })),
      };
    },
  });
