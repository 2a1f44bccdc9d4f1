/** Five steps over the shop's tools, with references, a `forEach` and an approval. */
export const refundPlan = {
  goal: 'Refund Ada’s damaged lamp',
  steps: [
    { id: 's1', title: 'Find the customer', tool: 'findCustomer', args: { email: 'ada@example.com' } },
    { id: 's2', title: 'List her orders', tool: 'listOrders', args: { customerId: '{{s1.id}}' } },
    {
      id: 's3',
      title: 'Check stock for each',
      tool: 'checkStock',
      forEach: '{{s2.orders}}',
      args: { orderId: '{{item.id}}' },
    },
    {
      id: 's4',
      title: 'Refund the lamp',
      tool: 'refundOrder',
      args: { orderId: '{{s2.orders[0].id}}', amount: '{{s2.orders[0].total}}' },
    },
    { id: 's5', title: 'Tell the team', tool: 'notifyTeam', args: { text: 'Refunded {{s4.refunded}}' } },
  ],
};

/** The backend's counts after one whole run of `refundPlan`. */
export const refundCounts = { findCustomer: 1, listOrders: 1, checkStock: 2, refundOrder: 1, notifyTeam: 1 };

/** A scripted reply that calls one tool directly. */
export const call = (name, args = {}) => ({ calls: [{ name, args }] });

export const refund = (orderId = 'A-1041', amount = 49) => call('refundOrder', { orderId, amount });

/** A scripted reply that asks the visitor. */
export const ask = (question, choices) => call('ask_user', { question, choices });
