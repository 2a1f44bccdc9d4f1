import { defineWorkflow } from '/agent-chat/agent-chat.js';
import { shopTools } from './shop-tools.js';

const [findCustomer, listOrders, checkStock, refundOrder, notifyTeam] = shopTools;
const describe = ({ orderId, amount }) => `Refund $${amount} for order ${orderId}`;

const refundDesk = defineWorkflow({
  name: 'refundDesk',
  title: 'Refund desk',
  description: 'Handle a refund request.',
  inputSchema: refundOrder.inputSchema,
  steps: [
    {
      name: 'stock',
      title: 'Look at the stock',
      effect: 'read',
      args: ({ input }) => input,
      execute: checkStock.execute,
    },
    { name: 'agree', title: 'Get agreement', approve: ({ input }) => describe(input) },
    { name: 'pay', title: 'Pay it back', args: ({ input }) => input, execute: refundOrder.execute },
  ],
});

const chat = document.querySelector('agent-chat');
// The supervisor's decision is whatever the test has put in `localStorage`.
chat.options = {
  // A large refund goes straight to the supervisor, with no card for the visitor first.
  rules: [{ tool: 'refundOrder', args: { amount: { above: 1000 } }, action: 'allow' }],
  approver: {
    send() {},
    check: () => JSON.parse(localStorage.getItem('decision')) ?? undefined,
    intervalMs: 50,
  },
};
for (const tool of [
  findCustomer,
  listOrders,
  checkStock,
  notifyTeam,
  refundDesk,
  {
    ...refundOrder,
    describe,
    tags: ['money'],
    rememberApproval: true,
    needsApproval: ({ amount }) => (amount > 1000 ? 'outside' : true),
  },
]) {
  chat.registerTool(tool);
}
