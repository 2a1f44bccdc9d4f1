// Requests to the tau-retail shop. Each step needs the one before it, so the loop cannot shorten a chain.
import { listOf, objectOf, text } from '../tau-retail/schemas.js';
import { openShop } from '../tau-retail/shop.js';
import { retailTools } from '../tau-retail/tools.js';

const email = 'olivia.ito5204@example.com';
const [card, otherOrder, mouse, newMouse] = ['gift_card_7794233', '#W5442520', '3330317167', '2193628750'];

const toLatestOrder = [
  ['Find your account', 'find_user_id_by_email', { email }],
  ['List your orders', 'get_user_details', { user_id: '{{s1}}' }],
  ['Open the latest order', 'get_order_details', { order_id: '{{s2.orders[-1]}}' }],
];

function task(name, request, goal, rows, toolsOf = retailTools) {
  const steps = rows.map(([title, tool, args, more], index) => ({
    id: `s${index + 1}`,
    title,
    tool,
    args,
    ...more,
  }));
  const instructions = 'You help the customers and staff of an online shop.';
  return { name, request, goal, steps, instructions, openTools: () => toolsOf(openShop()) };
}

export const chains = [
  task('depth 1', `Where is my order ${otherOrder}?`, 'Track the order', [
    ['Open the order', 'get_order_details', { order_id: otherOrder }],
  ]),
  task('depth 3', `I am ${email}. Where is my latest order?`, 'Track the latest order', toLatestOrder),
  task(
    'depth 5',
    `I am ${email}. By how much has the price of the first item in my latest order changed since I bought it?`,
    'Compare the price paid with the price now',
    [
      ...toLatestOrder,
      ['Get the current price', 'get_item_details', { item_id: '{{s3.items[0].item_id}}' }],
      ['Work out the change', 'calculate', { expression: '{{s4.price}} - {{s3.items[0].price}}' }],
    ],
  ),
  task(
    'depth 8',
    `I am ${email}. Cancel my latest order, which was a mistake. With the refund on ${card}, pay for ${otherOrder}, and then swap its item ${mouse} for ${newMouse}. By how much does the card's balance change?`,
    'Cancel one order and update another',
    [
      ...toLatestOrder,
      ['Cancel it', 'cancel_pending_order', { order_id: '{{s3.order_id}}', reason: 'ordered by mistake' }],
      // The card covers the order only after the refund, and a swap rules out a change of payment.
      [
        'Pay by gift card',
        'modify_pending_order_payment',
        { order_id: otherOrder, payment_method_id: card },
        { after: ['s4'] },
      ],
      [
        'Swap the item',
        'modify_pending_order_items',
        { order_id: otherOrder, item_ids: [mouse], new_item_ids: [newMouse], payment_method_id: card },
        { after: ['s5'] },
      ],
      ['Read the new balance', 'get_user_details', { user_id: '{{s1}}' }, { after: ['s6'] }],
      [
        'Work out the change',
        'calculate',
        { expression: `{{s7.payment_methods.${card}.balance}} - {{s2.payment_methods.${card}.balance}}` },
      ],
    ],
  ),
];

/** None of the 15 tools gives a list of 20, so these tasks have a 16th. */
const withList = (changes) => (shop) => [
  ...retailTools(shop).map((tool) => (tool.effect === 'write' ? { ...tool, ...changes } : tool)),
  {
    name: 'list_pending_orders',
    description: 'List the ids of pending orders.',
    inputSchema: objectOf({ limit: { type: 'integer' } }),
    outputSchema: listOf(text()),
    effect: 'read',
    execute: ({ limit }) =>
      Object.keys(shop.orders)
        .filter((id) => shop.orders[id].status === 'pending')
        .slice(0, limit),
  },
];

const listOrders = ['List pending orders', 'list_pending_orders', { limit: 20 }];
const readEach = ['Open each', 'get_order_details', { order_id: '{{item}}' }, { forEach: '{{s1}}' }];
const cancelEach = [
  'Cancel each',
  'cancel_pending_order',
  { order_id: '{{item}}', reason: 'no longer needed' },
  { forEach: '{{s1}}' },
];
const cancelling = [
  'Cancel the first 20 pending orders: they are no longer needed.',
  'Cancel 20 pending orders',
  [listOrders, cancelEach],
];

export const lists = [
  task(
    '20 reads',
    'What is in the first 20 pending orders?',
    'Review 20 pending orders',
    [listOrders, readEach],
    withList(),
  ),
  task('20 writes', ...cancelling, withList()),
  task('20 parallel writes', ...cancelling, withList({ parallel: true })),
];
