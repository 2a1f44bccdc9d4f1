import { defineTool } from 'agent-chat';
import { selectOrders } from '../analytics/totals.js';
import { statuses } from '../data/catalog.js';
import type { SalesStore } from '../data/sales-store.js';
import { periodRange } from '../filters.js';
import { exactMoney } from '../format.js';
import { checkedNames, checkedRange } from './arguments.js';
import { day, input, listOf, number, oneOf, record, region, text, upTo } from './schemas.js';

export const queryOrders = (store: SalesStore) =>
  defineTool({
    name: 'queryOrders',
    title: 'Find orders',
    description: 'List single orders. Not for totals.',
    effect: 'read',
    inputSchema: input({
      status: oneOf(statuses),
      region,
      rep: text,
      product: text,
      from: day,
      to: day,
      sort: oneOf(['newest', 'largest']),
      limit: upTo(25),
    }),
    outputSchema: record({ count: number, rows: listOf({ id: text, amount: text }) }),
    execute({ status, sort = 'newest', limit = 10, ...args }) {
      const range = checkedRange(store, args, periodRange(store, 'all'));
      const orders = selectOrders(store.orders(), { ...checkedNames(args), ...range, status }).reverse();
      if (sort === 'largest') orders.sort((a, b) => b.amountCents - a.amountCents);
      return {
        ...range,
        count: orders.length,
        rows: orders.slice(0, limit).map(({ id, date, customer, rep, product, amountCents, status }) => ({
          id,
          date,
          customer,
          rep,
          product,
          amount: exactMoney(amountCents),
          status,
        })),
      };
    },
  });
