import { defineTool, ToolError } from 'agent-chat';
import * as z from 'zod/mini';
import { t } from '../../language.js';
import type { DashboardView } from '../dashboard-view.js';
import { regions, statuses } from '../data/catalog.js';
import type { SalesStore } from '../data/sales-store.js';
import { defaultFilters, filteredOrders, pageAddresses, pages, periodRange, periods } from '../filters.js';
import { checkedNames, unlessAll } from './arguments.js';
import { number, record } from './schemas.js';

export const setFilters = (store: SalesStore, view: DashboardView) =>
  defineTool({
    name: 'setFilters',
    title: t('Change the filters', '更改筛选'),
    description: 'Open a page and replace its on-screen filters. Not for answering questions.',
    // As with a chart, no data changes.
    effect: 'read',
    inputSchema: z.strictObject({
      page: z.optional(z.enum(pages)),
      period: z.optional(z.enum(periods)),
      region: z.optional(z.enum(['all', ...regions])),
      status: z.optional(z.enum(['all', ...statuses])),
      rep: z.optional(z.string()),
    }),
    outputSchema: record({ matchingOrders: number }),
    execute(args, context) {
      const status = unlessAll(args.status);
      const { region, rep } = checkedNames(args);
      const needsOrdersPage = Boolean(status || rep);
      const page = args.page ?? (needsOrdersPage ? 'orders' : view.page);
      if (needsOrdersPage && page !== 'orders') {
        throw new ToolError('Only the orders page filters by status or rep. Set page to "orders".');
      }
      view.setFilters(page, { period: args.period ?? defaultFilters[page].period, region, rep, status });

      const filters = view.filters(page);
      const matchingOrders = filteredOrders(store, filters).length;
      const { from, to } = periodRange(store, filters.period);
      const result = { page, filters, from, to, matchingOrders };
      return page === view.page ? result : context.navigate(pageAddresses[page], result);
    },
  });
