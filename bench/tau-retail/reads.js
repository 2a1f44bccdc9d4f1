import { item, objectOf, order, orderId, product, text, user, userId } from './schemas.js';
import { recordIn, refuse, toCents } from './shop.js';

const isSame = (a, b) => a.toLowerCase() === b.toLowerCase();
const idOfUser = ({ users }, matches) =>
  Object.values(users).find(matches)?.user_id ?? refuse('No customer matches.');

/** The gold calls only add and subtract. */
function sumOf(expression) {
  const compact = expression.replaceAll(' ', '');
  const terms = compact.match(/[+-]?\d+(\.\d+)?/g) ?? [];
  if (!terms.length || terms.join('') !== compact)
    refuse('Only amounts joined by + and - can be worked out.');
  return toCents(terms.reduce((sum, term) => sum + Number(term), 0));
}

/** The tools that leave the database alone. Each `run` takes a shop and the arguments. */
export const reads = [
  {
    name: 'find_user_id_by_email',
    description: "Find a customer's user id from their email address.",
    inputSchema: objectOf({ email: text() }),
    outputSchema: text(),
    run: (shop, { email }) => idOfUser(shop, (user) => isSame(user.email, email)),
  },
  {
    name: 'find_user_id_by_name_zip',
    description: "Find a customer's user id from their name and zip code, when they give no email address.",
    inputSchema: objectOf({ first_name: text(), last_name: text(), zip: text() }),
    outputSchema: text(),
    run: (shop, { first_name, last_name, zip }) =>
      idOfUser(
        shop,
        ({ name, address }) =>
          address.zip === zip && isSame(name.first_name, first_name) && isSame(name.last_name, last_name),
      ),
  },
  {
    name: 'get_user_details',
    description: "Look up a customer's profile, payment methods and order ids.",
    inputSchema: objectOf({ user_id: userId }),
    outputSchema: user,
    run: ({ users }, { user_id }) => recordIn(users, user_id, 'customer'),
  },
  {
    name: 'get_order_details',
    description: "Look up an order's status, items, address, shipments and payments.",
    inputSchema: objectOf({ order_id: orderId }),
    outputSchema: order,
    run: ({ orders }, { order_id }) => recordIn(orders, order_id, 'order'),
  },
  {
    name: 'get_product_details',
    description: 'Look up a type of product, with the options, price and availability of each variant.',
    inputSchema: objectOf({ product_id: text('A product id, which is not an item id') }),
    outputSchema: product,
    run: ({ products }, { product_id }) => recordIn(products, product_id, 'product'),
  },
  {
    name: 'get_item_details',
    description: 'Look up the options, price and availability of one variant.',
    inputSchema: objectOf({ item_id: text('An item id, which is not a product id') }),
    outputSchema: item,
    run: ({ products }, { item_id }) =>
      Object.values(products).find(({ variants }) => Object.hasOwn(variants, item_id))?.variants[item_id] ??
      refuse(`There is no item ${item_id}.`),
  },
  {
    name: 'calculate',
    description: 'Add and subtract amounts, to the cent.',
    inputSchema: objectOf({ expression: text('As in "12.5 + 3 - 0.99"') }),
    outputSchema: { type: 'number' },
    run: (_, { expression }) => sumOf(expression),
  },
];
