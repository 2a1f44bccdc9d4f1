// A small back office that keeps its state, for scripts to read and change.

export const now = Date.parse('2026-03-18T10:30:00Z');

const daysAgo = (days) => new Date(now - days * 86_400_000 - (days % 7) * 3_600_000).toISOString();
const cycle = (values, index) => values[index % values.length];
const rows = (count, prefix, make) =>
  Array.from({ length: count }, (_, index) => ({ id: `${prefix}${index + 1}`, ...make(index) }));

function tables() {
  const names = 'Ada Okafor,Bo Lind,Chen Wei,Dara Núñez,Eli Stone,Fay Lowe,Gus Ågren,Hana Sato'.split(',');
  const customers = rows(names.length, 'c', (n) => ({
    name: names[n],
    email:
      n === 6
        ? ' Bo@Example.org'
        : `${names[n].split(' ')[0].toLowerCase()}@example.${cycle(['com', 'org'], n)}`,
    phone: n % 3 ? `(555) 010-01${n}0` : null,
    region: cycle(['West', 'Nordic', 'East'], n),
    tier: cycle(['gold', 'bronze', 'gold', 'silver', 'bronze'], n),
    tags: cycle([['trial'], [], ['vip', 'trial'], ['newsletter']], n),
    createdAt: daysAgo(300 - n * 23),
  }));
  const goods = 'garden hose,Desk lamp,steel pan,Rake,oak shelf,Tea pot,seed tray'.split(',');
  const products = rows(goods.length, 'p', (n) => ({
    name: goods[n],
    category: cycle(['Garden', 'Office', 'Kitchen'], n),
    price: 12.5 + ((n * 37) % 90),
    cost: 8 + ((n * 11) % 30),
    stock: [42, 3, 55, 0, 9, 18, 0][n],
    reorderLevel: 5 + n * 2,
    active: true,
  }));
  const orders = rows(16, 'o', (n) => {
    const items = Array.from({ length: 1 + (n % 3) }, (_, line) => ({
      productId: `p${1 + ((n + line * 2) % 6)}`,
      quantity: 1 + ((n * 3 + line) % 5),
    }));
    const priceOf = (item) => products.find(({ id }) => id === item.productId).price * item.quantity;
    return {
      customerId: `c${1 + ((n * n + (n >> 1)) % 7)}`,
      status: cycle(['paid', 'pending', 'shipped', 'cancelled', 'shipped'], n),
      total: items.reduce((sum, item) => sum + priceOf(item), n % 4 ? 0 : 4.95),
      createdAt: daysAgo((n * n * 5 + n) % 97),
      items,
    };
  });
  const invoices = rows(8, 'i', (n) => ({
    orderId: orders[n].id,
    customerId: orders[n].customerId,
    amount: orders[n].total,
    dueDate: daysAgo(n * 15 - 20).slice(0, 10),
    paid: n % 3 === 2,
  }));
  const tickets = rows(9, 't', (n) => ({
    customerId: `c${1 + (n % 4)}`,
    subject: cycle(['Where is order o3?', 'Wrong item in o12', 'Invoice, "urgent"', 'Change my address'], n),
    status: n % 4 === 3 ? 'closed' : 'open',
    priority: cycle(['normal', 'low', 'high'], n),
    assignee: cycle(['Ben', null, 'Ana', 'Ben', 'Cho'], n),
    createdAt: daysAgo(80 - n * 9),
  }));
  return { customers, products, orders, invoices, tickets };
}

/** `reads` and `writes` are synchronous, take and give JSON, and throw before they change anything. */
export function backOffice() {
  const { customers, products, orders, invoices, tickets } = tables();
  let serial = 100;
  const list = (table) => (filter) =>
    table.filter((row) => Object.entries(filter).every(([key, value]) => row[key] === value));
  function find(table, id) {
    const row = table.find((row) => row.id === id);
    if (!row) throw new Error(`There is no ${id}.`);
    return row;
  }
  const get =
    (table) =>
    ({ id }) =>
      find(table, id);
  const update = (table) => (changes) => Object.assign(find(table, changes.id), changes);
  const add = (table, prefix, row) => table[table.push({ id: `${prefix}${++serial}`, ...row }) - 1];

  const reads = {
    listCustomers: list(customers),
    getCustomer: get(customers),
    listProducts: list(products),
    getProduct: get(products),
    listOrders: list(orders),
    getOrder: get(orders),
    listInvoices: list(invoices),
    listTickets: ({ page = 1 }) => ({
      tickets: tickets.slice(page * 4 - 4, page * 4),
      nextPage: page * 4 < tickets.length ? page + 1 : null,
    }),
  };
  const writes = {
    updateCustomer: update(customers),
    updateProduct: update(products),
    updateInvoice: update(invoices),
    updateTicket: update(tickets),
    updateOrder(changes) {
      if (find(orders, changes.id).status === 'shipped') throw new Error(`${changes.id} has been shipped.`);
      return update(orders)(changes);
    },
    refundOrder({ id, amount }) {
      const order = find(orders, id);
      if (['pending', 'refunded'].includes(order.status) || id === 'o9')
        throw new Error(`${id} cannot be refunded.`);
      order.status = 'refunded';
      return { refundId: `r${++serial}`, amount };
    },
    createInvoice: (invoice) =>
      add(invoices, 'i', { customerId: find(orders, invoice.orderId).customerId, paid: false, ...invoice }),
    createPurchaseOrder: ({ productId }) => ({ id: `${find(products, productId).id}-${++serial}` }),
    createTicket: (ticket) =>
      add(tickets, 't', {
        status: 'open',
        priority: 'normal',
        assignee: null,
        createdAt: daysAgo(0),
        ...ticket,
      }),
    sendEmail({ to }) {
      if (to.startsWith('fay@')) throw new Error('The mailbox is full.');
      return { messageId: `m${++serial}` };
    },
  };

  /** Every write that was attempted, failed or not. */
  const log = [];
  const copy = (value) => JSON.parse(JSON.stringify(value));
  const overJson = (functions, record) =>
    Object.fromEntries(
      Object.entries(functions).map(([name, run]) => [
        name,
        (args = {}) => {
          record?.push([name, copy(args)]);
          return copy(run(copy(args)));
        },
      ]),
    );
  return { reads: overJson(reads), writes: overJson(writes, log), log };
}

/** The schema of what each read gives, taken from the first row of each table. */
export function outputSchemas() {
  const schemaOf = (value) => {
    if (Array.isArray(value)) return { type: 'array', items: schemaOf(value[0]) };
    if (value === null || typeof value !== 'object') return { type: ['string', 'number', 'boolean', 'null'] };
    const properties = Object.entries(value).map(([key, field]) => [key, schemaOf(field)]);
    return { type: 'object', properties: Object.fromEntries(properties) };
  };
  const ids = { getCustomer: { id: 'c1' }, getProduct: { id: 'p1' }, getOrder: { id: 'o1' } };
  const { reads } = backOffice();
  return Object.fromEntries(Object.entries(reads).map(([name, read]) => [name, schemaOf(read(ids[name]))]));
}
