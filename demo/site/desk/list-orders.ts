import { defineTool } from 'agent-chat';
import { lastRefundDay, openItems, totalOf, whyClosed } from '../../desk/rules.js';
import { t } from '../../language.js';
import { dayName, exactMoney } from '../format.js';
import { listOf, text } from '../tools/schemas.js';
import type { DeskClient } from './desk-client.js';

export const listOrders = (desk: DeskClient) =>
  defineTool({
    name: 'listOrders',
    title: t('Look up your orders', '查询你的订单'),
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
      const { orders, today } = await desk.statement({ signal });
      return orders.map((order) => {
        const closed = whyClosed(order, today);
        const { id, items, deliveredOn = today, deliveryNote } = order;
        return {
          orderId: id,
          items: items.map(({ name, settled }) => (settled ? `${name} (${settled})` : name)).join(', '),
          total: exactMoney(totalOf(items)),
          ...(closed
            ? { notRefundable: closed.message }
            : {
                refundable: exactMoney(totalOf(openItems(order))),
                until: dayName(lastRefundDay(deliveredOn)),
              }),
          ...(deliveryNote && { deliveryNote }),
        };
      });
    },
  });
