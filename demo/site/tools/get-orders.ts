import { defineTool } from 'agent-chat';
import { t } from '../../language.js';
import { selectOrders } from '../analytics/totals.js';
import { statuses } from '../data/catalog.js';
import type { SalesStore } from '../data/sales-store.js';
import { checkedNames, checkedRange, unlessAll } from './arguments.js';
import { allOr, day, dollars, input, listOf, number, period, region, text } from './schemas.js';

export const getOrders = (store: SalesStore) =>
  defineTool({
    name: 'getOrders',
    title: t('Find orders', '查找订单'),
    description: 'Every order that matches, newest first.',
    effect: 'read',
    inputSchema: input({
      period,
      customer: text,
      product: text,
      rep: text,
      region,
      status: allOr(statuses),
      from: day,
      to: day,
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
    execute(args) {
      const scope = {
        ...checkedNames(args),
        ...checkedRange(store, args, 'all'),
        status: unlessAll(args.status),
      };
      return selectOrders(store.orders(), scope)
        .reverse()
        .map(({ amountCents, ...order }) => ({ ...order, amount: dollars(amountCents) }));
    },
  });
