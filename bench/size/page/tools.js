const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
const order = object({ id: { type: 'string' }, total: { type: 'number' } });

window.refunded = [];

export const tools = [
  {
    name: 'listOrders',
    description: "List a customer's damaged orders.",
    inputSchema: object({ email: { type: 'string' } }),
    outputSchema: object({ orders: { type: 'array', items: order } }),
    effect: 'read',
    execute: () => ({
      orders: [
        { id: 'A-1', total: 49 },
        { id: 'A-2', total: 120 },
      ],
    }),
  },
  {
    name: 'refundOrder',
    description: 'Refund one order in full.',
    inputSchema: object({ id: { type: 'string' } }),
    needsApproval: true,
    execute: ({ id }) => ({ refunds: window.refunded.push(id) }),
  },
];
