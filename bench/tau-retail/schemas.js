export const text = (description) => ({ type: 'string', description });
export const listOf = (items, description) => ({ type: 'array', items, description });
export const objectOf = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });

const string = { type: 'string' };
const number = { type: 'number' };
const strings = (...keys) => Object.fromEntries(keys.map((key) => [key, string]));
const keyed = (description) => ({ type: 'object', description });

export const orderId = text('With its leading "#", as in "#W1234567"');
export const userId = text('As in "ada_park_1234"');
export const paymentMethodId = text('One of the customer\'s own, as in "gift_card_1234567"');
export const itemIds = (description) => listOf(string, description);

export const addressFields = {
  address1: text('Number and street'),
  address2: text('Suite or flat, or "" for none'),
  city: string,
  state: text('Two letters'),
  country: string,
  zip: string,
};

const address = objectOf(strings(...Object.keys(addressFields)));

export const user = objectOf({
  user_id: string,
  name: objectOf(strings('first_name', 'last_name')),
  address,
  email: string,
  payment_methods: keyed('by id: source, and balance for a gift card'),
  orders: listOf(string),
});

export const order = objectOf({
  ...strings('order_id', 'user_id', 'status'),
  address,
  items: listOf(objectOf({ ...strings('name', 'product_id', 'item_id'), price: number, options: keyed() })),
  fulfillments: listOf(objectOf({ tracking_id: listOf(string), item_ids: listOf(string) })),
  payment_history: listOf(objectOf({ ...strings('transaction_type', 'payment_method_id'), amount: number })),
});

export const item = objectOf({
  item_id: string,
  options: keyed(),
  available: { type: 'boolean' },
  price: number,
});

export const product = objectOf({ ...strings('name', 'product_id'), variants: keyed('items, by item id') });
