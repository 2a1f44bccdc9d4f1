import { defineTool } from 'agent-chat';
import { lastRefundDay, totalOf, whyClosed } from '../../desk/rules.js';
import { dayName, exactMoney } from '../format.js';
import { listOf, text } from '../tools/schemas.js';
import type { DeskClient } from './desk-client.js';

export const listOrders = (desk: DeskClient) =>
  defineTool({
    name: 'listOrders',
    title: 'Look up your orders',
    description: 'List the customer’s orders, with totals and refund deadlines. Changes nothing.',
    effect: 'read',
    retries: 2,
    outputSchema: listOf({
      orderId: text,
      items: text,
      total: text,
      refundable: text,
      until: text,
      notRefundable: text,
      deliveryNote: text,
    }),
    async execute(_args, { signal }) {
      const { orders, today } = await desk.account({ signal });
      return orders.map((order) => {
        const closed = whyClosed(order, today);
        const { id, items, deliveredOn = today, deliveryNote } = order;
        const left = items.filter((item) => !item.refunded);
        return {
          orderId: id,
          items: items.map(({ name, refunded }) => (refunded ? `${name} (refunded)` : name)).join(', '),
          total: exactMoney(totalOf(items)),
          ...(closed
            ? { notRefundable: closed.message }
            : { refundable: exactMoney(totalOf(left)), until: dayName(lastRefundDay(deliveredOn)) }),
          ...(deliveryNote && { deliveryNote }),
        };
      });
    },
  });
