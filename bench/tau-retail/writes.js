import { addressFields, itemIds, objectOf, orderId, paymentMethodId, text, userId } from './schemas.js';
import { recordIn, refuse, toCents } from './shop.js';

function orderWithStatus({ orders }, id, status) {
  const order = recordIn(orders, id, 'order');
  return order.status === status ? order : refuse(`Order ${id} is ${order.status}, not ${status}.`);
}

function update(table, id, changes) {
  table[id] = { ...table[id], ...changes };
  return table[id];
}

function methodThatCovers({ users }, order, id, amount = 0) {
  const method = recordIn(users[order.user_id].payment_methods, id, 'payment method');
  return method.source === 'gift_card' && method.balance < amount
    ? refuse(`${id} holds too little.`)
    : method;
}

/** Takes a payment, or gives a refund for a negative amount. Only a gift card has a balance to move. */
function charge(shop, { order_id, user_id }, id, amount) {
  const methods = shop.users[user_id].payment_methods;
  if (methods[id].source === 'gift_card') {
    const card = { ...methods[id], balance: toCents(methods[id].balance - amount) };
    update(shop.users, user_id, { payment_methods: { ...methods, [id]: card } });
  }
  const entry = {
    transaction_type: amount > 0 ? 'payment' : 'refund',
    amount: Math.abs(amount),
    payment_method_id: id,
  };
  update(shop.orders, order_id, { payment_history: [...shop.orders[order_id].payment_history, entry] });
}

/** Where each id stands in the order. An id that is given twice needs two such items. */
function placesOf({ items }, ids) {
  const places = [];
  for (const id of ids) {
    const place = items.findIndex(({ item_id }, index) => item_id === id && !places.includes(index));
    places.push(place < 0 ? refuse(`The order has too few of item ${id}.`) : place);
  }
  return places;
}

/** What the order would hold after a swap, and how much more it would cost. Refuses a swap that cannot be. */
function quoteSwap(shop, order, { item_ids, new_item_ids, payment_method_id }) {
  if (item_ids.length !== new_item_ids.length) refuse('Each item needs exactly one new item.');
  const items = [...order.items];
  let difference = 0;
  for (const [index, place] of placesOf(order, item_ids).entries()) {
    const { variants } = shop.products[items[place].product_id];
    const { available, ...variant } = recordIn(variants, new_item_ids[index], 'such variant as');
    if (!available) refuse(`Item ${variant.item_id} is out of stock.`);
    difference = toCents(difference + variant.price - items[place].price);
    items[place] = { ...items[place], ...variant };
  }
  methodThatCovers(shop, order, payment_method_id, difference);
  return { items, difference };
}

const swapSchema = objectOf({
  order_id: orderId,
  item_ids: itemIds('The items to give up. Repeat an id for each copy'),
  new_item_ids: itemIds('In the same order: another variant of the same product for each'),
  payment_method_id: paymentMethodId,
});

/** The tools with an effect. Each `run` takes a shop and the arguments, and refuses before it changes anything. */
export const writes = [
  {
    name: 'cancel_pending_order',
    description:
      'Cancel a pending order and refund it: a gift card at once, anything else in 5 to 7 business days. Gives the order.',
    inputSchema: objectOf({
      order_id: orderId,
      reason: { type: 'string', enum: ['no longer needed', 'ordered by mistake'] },
    }),
    run(shop, { order_id, reason }) {
      const order = orderWithStatus(shop, order_id, 'pending');
      for (const { transaction_type, payment_method_id, amount } of order.payment_history)
        charge(shop, order, payment_method_id, transaction_type === 'payment' ? -amount : amount);
      return update(shop.orders, order_id, { status: 'cancelled', cancel_reason: reason });
    },
  },
  {
    name: 'modify_pending_order_address',
    description: 'Ship a pending order to another address. Gives the order.',
    inputSchema: objectOf({ order_id: orderId, ...addressFields }),
    run(shop, { order_id, ...address }) {
      // The gold calls also move orders whose items they have just changed.
      const { status } = recordIn(shop.orders, order_id, 'order');
      if (!status.startsWith('pending')) refuse(`Order ${order_id} is ${status}, not pending.`);
      return update(shop.orders, order_id, { address });
    },
  },
  {
    name: 'modify_pending_order_payment',
    description:
      'Pay for a pending order by another method, and refund the first. A gift card must cover the total. Gives the order.',
    inputSchema: objectOf({ order_id: orderId, payment_method_id: paymentMethodId }),
    run(shop, { order_id, payment_method_id }) {
      const order = orderWithStatus(shop, order_id, 'pending');
      const [paid, ...later] = order.payment_history;
      if (later.length) refuse('The payment has been changed before.');
      if (paid.payment_method_id === payment_method_id) refuse('The order is already paid that way.');
      methodThatCovers(shop, order, payment_method_id, paid.amount);
      charge(shop, order, payment_method_id, paid.amount);
      charge(shop, order, paid.payment_method_id, -paid.amount);
      return shop.orders[order_id];
    },
  },
  {
    name: 'modify_pending_order_items',
    description:
      'Swap items of a pending order for other variants, and settle the difference. After this the order cannot be cancelled, nor its items or payment changed. Gives the order.',
    inputSchema: swapSchema,
    run(shop, swap) {
      const order = orderWithStatus(shop, swap.order_id, 'pending');
      const { items, difference } = quoteSwap(shop, order, swap);
      charge(shop, order, swap.payment_method_id, difference);
      return update(shop.orders, swap.order_id, { items, status: 'pending (items modified)' });
    },
  },
  {
    name: 'exchange_delivered_order_items',
    description:
      'Ask to exchange items of a delivered order for other variants. An order gets one exchange or return, so list every item. Gives the order.',
    inputSchema: swapSchema,
    run(shop, swap) {
      const { order_id, ...asked } = swap;
      const { difference } = quoteSwap(shop, orderWithStatus(shop, order_id, 'delivered'), swap);
      return update(shop.orders, order_id, {
        status: 'exchange requested',
        exchange: { ...asked, difference },
      });
    },
  },
  {
    name: 'return_delivered_order_items',
    description:
      'Ask to return items of a delivered order. The refund goes to the method that paid, or to a gift card. Gives the order.',
    inputSchema: objectOf({
      order_id: orderId,
      item_ids: itemIds('The items to send back. Repeat an id for each copy'),
      payment_method_id: paymentMethodId,
    }),
    run(shop, { order_id, ...asked }) {
      const order = orderWithStatus(shop, order_id, 'delivered');
      const { id, source } = methodThatCovers(shop, order, asked.payment_method_id);
      if (source !== 'gift_card' && id !== order.payment_history[0].payment_method_id)
        refuse('A refund goes to the method that paid, or to a gift card.');
      placesOf(order, asked.item_ids);
      return update(shop.orders, order_id, { status: 'return requested', return: asked });
    },
  },
  {
    name: 'modify_user_address',
    description: "Change a customer's default address. Gives their profile.",
    inputSchema: objectOf({ user_id: userId, ...addressFields }),
    run({ users }, { user_id, ...address }) {
      recordIn(users, user_id, 'customer');
      return update(users, user_id, { address });
    },
  },
  {
    name: 'transfer_to_human_agents',
    description: 'Hand the customer to a person, only when no other tool can do what they need.',
    inputSchema: objectOf({ summary: text('What the customer needs') }),
    run: () => 'Transferred.',
  },
];
