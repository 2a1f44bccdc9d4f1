import { defineTool } from 'agent-chat';
import { selectOrders } from '../analytics/totals.js';
import { completeMonths, trendPoint } from '../analytics/trend.js';
import { type DateRange, monthRange } from '../data/calendar.js';
import type { SalesStore } from '../data/sales-store.js';
import { periodRange } from '../filters.js';
import { money } from '../format.js';
import { checkedNames } from './arguments.js';
import { input, listOf, record, region, text, upTo } from './schemas.js';

export const salesTrend = (store: SalesStore) =>
  defineTool({
    name: 'salesTrend',
    title: 'Work out the trend',
    description:
      'Monthly revenue with month-on-month and year-on-year change, overall or of one region, rep or product. Not for charts or forecasts.',
    effect: 'read',
    inputSchema: input({ months: upTo(18), region, rep: text, product: text }),
    outputSchema: record({ rows: listOf({ month: text, revenue: text }) }),
    execute({ months = 6, ...names }) {
      const orders = selectOrders(store.orders(), checkedNames(names));
      const figures = (range: DateRange) => {
        const { revenueCents, refunds: _, ...rest } = trendPoint(orders, range);
        return { revenue: money(revenueCents), ...rest };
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
