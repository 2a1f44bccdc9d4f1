import { defineTool } from 'agent-chat';
import { t } from '../../language.js';
import { type BreakdownRow, breakdown, byMonth } from '../analytics/breakdown.js';
import { groupings } from '../analytics/totals.js';
import type { SalesStore } from '../data/sales-store.js';
import { checkedRange, unlessAll } from './arguments.js';
import { day, dollars, input, listOf, number, numberOrNull, oneOf, period, region, text } from './schemas.js';

/** The lowest key comes first, and a row with nothing to compare comes last. */
const sortKeys = {
  best: (row) => -row.revenueCents,
  weakest: (row) => row.revenueCents,
  fellMost: (row) => row.changePercent ?? Number.MAX_VALUE,
  grewMost: (row) => -(row.changePercent ?? -Number.MAX_VALUE),
  mostRefunds: (row) => -row.refundPercent,
} satisfies Record<string, (row: BreakdownRow) => number>;

export const rankSales = (store: SalesStore) =>
  defineTool({
    name: 'rankSales',
    title: t('Rank sales', '销售排名'),
    description: 'Revenue by region, rep, product, customer or month, with the change on the period before.',
    effect: 'read',
    inputSchema: input({
      groupBy: oneOf([...groupings, 'customer', 'month']),
      // A schema's `default` is filled in even when dates are given, and would cut them short.
      period: { ...period, description: 'Default: lastMonth' },
      sort: oneOf(Object.keys(sortKeys) as (keyof typeof sortKeys)[]),
      region,
      from: day,
      to: day,
    }),
    outputSchema: listOf({
      name: text,
      region: text,
      rep: text,
      product: text,
      customer: text,
      revenue: number,
      orders: number,
      units: number,
      changePercent: numberOrNull,
      refundPercent: number,
      from: text,
      to: text,
      comparedWith: text,
    }),
    execute({ groupBy = 'region', sort, ...args }) {
      const scope = { region: unlessAll(args.region), ...checkedRange(store, args, 'lastMonth') };
      const rows = groupBy === 'month' ? byMonth(store, scope) : breakdown(store, groupBy, scope);
      if (sort) rows.sort((a, b) => sortKeys[sort](a) - sortKeys[sort](b));
      return rows.map((row) => ({
        name: row.name,
        [groupBy]: row.name,
        ...(row.region && { region: row.region }),
        revenue: dollars(row.revenueCents),
        orders: row.orders,
        units: row.units,
        changePercent: row.changePercent,
        refundPercent: row.refundPercent,
        from: row.from,
        to: row.to,
        ...(row.comparedWith && { comparedWith: `${row.comparedWith.from} to ${row.comparedWith.to}` }),
      }));
    },
  });
