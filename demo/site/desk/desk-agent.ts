import { type AgentOptions, defineTool } from 'agent-chat';
import { lastRefundDay, openItems, totalOf, whyClosed } from '../../desk/rules.js';
import { t } from '../../language.js';
import { dayName, exactMoney } from '../format.js';
import { listOf, text } from '../tools/schemas.js';
import type { DeskClient } from './desk-client.js';
import { requestRefund } from './request-refund.js';
import { supervisorApprover } from './supervisor-approver.js';

export { createDeskClient } from './desk-client.js';
export { deskStarters } from './starters.js';

const instructions =
  'You are the refund desk of a furniture shop. For a refund, exchange or complaint, call requestRefund once: ' +
  'it decides, not you. Then tell the customer its outcome, briefly and kindly. Promise nothing else.';

/** The desk's agent, but for its model. It needs no DOM, so a Node script can pass it to `createAgent`. */
export async function deskOptions(desk: DeskClient): Promise<AgentOptions> {
  const { customerId, customerName, orders } = await desk.statement();
  return {
    name: 'refund-desk',
    // Sign-in keeps customers apart. This only brings along the chats that were stored under their id.
    user: customerId,
    instructions,
    // Enough to turn "my lamp" into an order id without a call.
    context: {
      customer: customerName,
      orders: Object.fromEntries(
        orders.map(({ id, items }) => [id, items.map(({ name }) => name).join(', ')]),
      ),
    },
    tools: [listOrders(desk), requestRefund(desk)],
    approver: supervisorApprover(desk),
    factCheck: true,
  };
}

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
