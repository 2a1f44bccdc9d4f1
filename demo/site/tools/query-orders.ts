import { defineTool } from 'agent-chat';
import { selectOrders } from '../analytics/totals.js';
import { statuses } from '../data/catalog.js';
import type { SalesStore } from '../data/sales-store.js';
import { periodRange } from '../filters.js';
import { checkedNames, checkedRange } from './arguments.js';
import { day, dollars, input, listOf, number, oneOf, region, text } from './schemas.js';

export const queryOrders = (store: SalesStore) =>
  defineTool({
    name: 'queryOrders',
    title: 'Find orders',
    description: 'Every order that matches. Default: all dates, no limit.',
    effect: 'read',
    inputSchema: input({
      status: oneOf(statuses),
      region,
      rep: text,
      product: text,
      customer: text,
      from: day,
      to: day,
      sort: oneOf(['newest', 'largest']),
      limit: { type: 'integer', minimum: 1 },
    }),
    outputSchema: listOf({
      id: text,
      date: text,
      customer: text,
      region: text,
      rep: text,
      product: text,
      units: number,
      amount: number,
      status: text,
    }),
    execute({ status, sort, limit, ...args }) {
      const range = checkedRange(store, args, periodRange(store, 'all'));
      const orders = selectOrders(store.orders(), { ...checkedNames(args), ...range, status }).reverse();
      if (sort === 'largest') orders.sort((a, b) => b.amountCents - a.amountCents);
      return orders
        .slice(0, limit)
        .map(({ amountCents, ...order }) => ({ ...order, amount: dollars(amountCents) }));
    },
  });
