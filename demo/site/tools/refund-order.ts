import { defineTool, ToolError } from 'agent-chat';
import * as z from 'zod/mini';
import type { Order } from '../data/catalog.js';
import type { SalesStore } from '../data/sales-store.js';
import { exactMoney } from '../format.js';
import { dollars, number, record, text } from './schemas.js';

const receipt = ({ id, customer, amountCents }: Order) => ({
  id,
  customer,
  refunded: dollars(amountCents),
});

export function refundOrder(store: SalesStore) {
  const find = (id: string) => store.orders().find((order) => order.id === id.trim().toUpperCase());

  return defineTool({
    name: 'refundOrder',
    title: 'Refund order',
    description: 'Refund one delivered or damaged order in full.',
    effect: 'write',
    needsApproval: true,
    // `amount` is checked against the order, so that a request for a part never refunds the whole.
    inputSchema: z.strictObject({ id: z.string(), amount: z.optional(z.number()) }),
    outputSchema: record({ id: text, customer: text, refunded: number }),

    describe({ id }) {
      const order = find(id);
      if (!order) return `Refund order ${id}`;
      return `Refund ${exactMoney(order.amountCents)} for order ${order.id}`;
    },

    execute({ id, amount }, { idempotencyKey }) {
      const order = find(id);
      if (!order) throw new ToolError(`There is no order "${id}". Find its id with getOrders.`);
      if (store.refundKey(order.id) === idempotencyKey) return receipt(order);
      if (order.status === 'refunded') throw new ToolError(`${order.id} has already been refunded.`);
      if (order.status !== 'delivered' && order.status !== 'damaged') {
        throw new ToolError(
          `${order.id} has not been delivered yet (${order.status}), so it cannot be refunded.`,
        );
      }
      if (amount !== undefined && Math.round(amount * 100) !== order.amountCents) {
        throw new ToolError(
          `${order.id} is for ${exactMoney(order.amountCents)}, not ${exactMoney(amount * 100)}. Refunds are in full.`,
        );
      }
      try {
        store.recordRefund(order.id, idempotencyKey);
      } catch (cause) {
        throw new ToolError('This browser could not save the refund, so it was not made.', { cause });
      }
      return receipt(order);
    },

    reconcile({ id }, { idempotencyKey }) {
      const order = find(id);
      return order && store.refundKey(order.id) === idempotencyKey
        ? { status: 'done', result: receipt(order) }
        : { status: 'not-done' };
    },
  });
}
