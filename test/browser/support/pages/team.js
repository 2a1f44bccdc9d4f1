import { defineSubAgent } from '/agent-chat/agent-chat.js';
import { shopTools } from './shop-tools.js';

const [, listOrders, , refundOrder] = shopTools;

document.querySelector('agent-chat').registerTool(
  defineSubAgent({
    name: 'billing',
    title: 'Billing <b>desk</b>',
    description: 'Handles refunds.',
    instructions: 'You handle refunds.',
    tools: [listOrders, refundOrder],
    model: 'fast',
  }),
);
