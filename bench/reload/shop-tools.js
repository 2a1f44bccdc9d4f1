// The tools of the scripted conversation. A page can import this file as it is.

const orderId = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };
const orderOf = (id) => ({ id, item: 'Brass desk lamp', total: 64.5, status: 'delivered', city: 'Leeds' });

export const tools = [
  {
    name: 'getOrder',
    description: 'Look up one order.',
    inputSchema: orderId,
    effect: 'read',
    execute: ({ id }) => orderOf(id),
  },
  {
    name: 'listRelatedOrders',
    description: 'List the orders that were sent with this one.',
    inputSchema: orderId,
    effect: 'read',
    execute: ({ id }) => [orderOf(`${id}a`), orderOf(`${id}b`)],
  },
  {
    name: 'refundOrder',
    description: 'Refund one order in full.',
    inputSchema: orderId,
    needsApproval: true,
    execute: ({ id }) => ({ id, refunded: 64.5 }),
  },
];
