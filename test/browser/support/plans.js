/** Five steps over the shop's tools, which feed each other, with a loop and an approval. */
export const refundPlan = {
  goal: 'Refund Ada’s damaged lamp',
  script: `// Find the customer
const customer = await findCustomer({ email: 'ada@example.com' });
// List her orders
const { orders } = await listOrders({ customerId: customer.id });
// Check stock for each
for (const order of orders) await checkStock({ orderId: order.id });
// Refund the lamp
const refund = await refundOrder({ orderId: orders[0].id, amount: orders[0].total });
// Tell the team
await notifyTeam({ text: 'Refunded ' + refund.refunded });`,
};

/** `refundPlan` cut down to its first steps. */
export const refundPlanUpTo = (steps) => ({
  ...refundPlan,
  script: refundPlan.script.split('\n', 2 * steps).join('\n'),
});

/** A scripted reply that makes a plan of these lines. */
export const plan = (goal, ...lines) => ({ plan: { goal, script: lines.join('\n') } });

/** The backend's counts after one whole run of `refundPlan`. */
export const refundCounts = { findCustomer: 1, listOrders: 1, checkStock: 2, refundOrder: 1, notifyTeam: 1 };

/** A scripted reply that calls one tool directly. */
export const call = (name, args = {}) => ({ calls: [{ name, args }] });

export const refund = (orderId = 'A-1041', amount = 49) => call('refundOrder', { orderId, amount });

/** A scripted reply that asks the visitor. */
export const ask = (question, choices) => call('ask_user', { question, choices });
