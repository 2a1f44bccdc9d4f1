import { defineTool } from 'agent-chat';
import { selectOrders } from '../analytics/totals.js';
import { completeMonths, trendPoint } from '../analytics/trend.js';
import { type DateRange, monthRange } from '../data/calendar.js';
import type { SalesStore } from '../data/sales-store.js';
import { periodRange } from '../filters.js';
import { checkedNames } from './arguments.js';
import { dollars, input, listOf, number, numberOrNull, record, region, text, upTo } from './schemas.js';

export const salesTrend = (store: SalesStore) =>
  defineTool({
    name: 'salesTrend',
    title: 'Work out the trend',
    description: 'Revenue of each of the last full months, oldest first.',
    effect: 'read',
    inputSchema: input({ months: upTo(18), region, rep: text, product: text }),
    outputSchema: record({
      rows: listOf({
        month: text,
        revenue: number,
        orders: number,
        monthOnMonthPercent: numberOrNull,
        yearOnYearPercent: numberOrNull,
      }),
      thisMonthSoFar: record({ revenue: number, orders: number }),
    }),
    execute({ months = 6, ...names }) {
      const orders = selectOrders(store.orders(), checkedNames(names));
      const figures = (range: DateRange) => {
        const { revenueCents, refunds: _, ...rest } = trendPoint(orders, range);
        return { revenue: dollars(revenueCents), ...rest };
      };
      return {
        rows: completeMonths(store, months).map((month) => ({ month, ...figures(monthRange(month)) })),
        thisMonthSoFar: {
          to: store.today,
          ...figures(periodRange(store, 'thisMonth')),
          note: 'Compared with the same days of the earlier month.',
        },
      };
    },
  });
