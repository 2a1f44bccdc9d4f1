const text = { type: 'string' };

function tool(name, title, properties, settings) {
  return {
    name,
    title,
    description: `${title}.`,
    inputSchema: { type: 'object', properties, required: Object.keys(properties) },
    async execute(args, { signal, idempotencyKey }) {
      const headers = { 'idempotency-key': idempotencyKey };
      const response = await fetch(`/backend/${name}`, {
        method: 'POST',
        body: JSON.stringify(args),
        headers,
        signal,
      });
      return response.json();
    },
    ...settings,
  };
}

export const shopTools = [
  tool('findCustomer', 'Find customer', { email: text }, { effect: 'read' }),
  tool('listOrders', 'List orders', { customerId: text }, { effect: 'read' }),
  tool('checkStock', 'Check stock', { orderId: text }, { effect: 'read' }),
  tool('refundOrder', 'Refund order', { orderId: text, amount: { type: 'number' } }, { needsApproval: true }),
  tool('notifyTeam', 'Notify team', { text }, { needsApproval: false }),
];
