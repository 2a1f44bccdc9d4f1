import type { AgentOptions } from 'agent-chat';
import type { DeskClient } from './desk-client.js';
import { listOrders } from './list-orders.js';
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
