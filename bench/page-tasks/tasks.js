// Twenty requests over the apps in test/full/ui-libraries. No prompt may be tuned on them.
//
// A task starts at the front page of its `library`. `change` makes the data what it should be afterwards, `answer`
// lists what the reply must match, and `path` is where the visitor must end up.

const find = (rows, key) => rows.find(({ id, name }) => id === key || name === key);
const set = (rows, key, values) => Object.assign(find(rows, key), values);
const setAll = (rows, isWanted, values) => rows.filter(isWanted).map((row) => Object.assign(row, values));
const remove = (rows, key) => rows.splice(rows.indexOf(find(rows, key)), 1);

const mui = {
  'pending-total': {
    kind: 'question',
    request: 'How much are Nimbus Air’s pending orders worth altogether?',
    answer: [/\b38,?638\b/],
  },
  'new-order': {
    kind: 'form',
    request:
      'Put in an order for Maple Transit: 12 label printers, express and insured, to arrive on 18 March 2027.',
    change: ({ orders }) =>
      orders.push({
        id: 1047,
        customer: 'Maple Transit',
        product: 'Label printer',
        quantity: 12,
        total: 1680,
        delivery: '2027-03-18',
        status: 'Pending',
        shipping: 'Express',
        insured: true,
        notes: '',
      }),
  },
  'edit-order': {
    kind: 'edit',
    request:
      'Alder Foods want 25 pallet jacks instead of 19, and sent as freight. Please update their order.',
    change: ({ orders }) => set(orders, 1028, { quantity: 25, total: 10_500, shipping: 'Freight' }),
  },
  'ship-orders': {
    kind: 'bulk',
    request: 'Everything that was pending for Juniper Schools went out today. Mark it as shipped.',
    change: ({ orders }) =>
      setAll(orders, ({ customer, status }) => customer === 'Juniper Schools' && status === 'Pending', {
        status: 'Shipped',
      }),
  },
  'delete-order': {
    kind: 'edit',
    request: 'Delete the cancelled order from Granite Works.',
    change: ({ orders }) => remove(orders, 1021),
  },
  'hold-customer': {
    kind: 'edit',
    request: 'Put the customer with the highest credit limit on hold.',
    change: ({ customers }) => set(customers, 'Lumen Studios', { onHold: true }),
  },
  settings: {
    kind: 'form',
    request:
      'We now ship by rail and no longer by post. Also allow discounts of up to 25%, and email customers when their order ships.',
    change: ({ settings }) =>
      set(settings, 'sales', { carriers: ['Courier', 'Rail'], largestDiscount: 25, emailsOnShipping: true }),
  },
};

const antd = {
  'out-of-stock': {
    kind: 'question',
    request: 'Which products are out of stock?',
    answer: [/oak tray/i, /oak floor lamp/i, /steel stool/i, /bamboo bowl/i, /bamboo cabinet/i],
  },
  'lead-time': {
    kind: 'question',
    request: 'What is the lead time of whoever supplies the Bamboo desk?',
    answer: [/\b51\b/],
  },
  'new-product': {
    kind: 'form',
    request:
      'Add a Walnut sideboard to Furniture, from Larch Joinery, at $349.90 with 8 in stock. It goes in aisle South 2, is available from 5 April 2027, and should be tagged New and Fragile and listed in the shop.',
    change: ({ products }) =>
      products.push({
        id: 37,
        name: 'Walnut sideboard',
        category: 'Furniture',
        supplier: 'Larch Joinery',
        price: 349.9,
        stock: 8,
        tags: ['New', 'Fragile'],
        aisle: 'South 2',
        availableFrom: '2027-04-05',
        taxRate: 'Standard',
        listed: true,
      }),
  },
  'edit-product': {
    kind: 'edit',
    request: 'Drop the Steel crate to $199, tag it as clearance and put it on the reduced tax rate.',
    change: ({ products }) =>
      set(products, 'Steel crate', { price: 199, tags: ['Clearance'], taxRate: 'Reduced' }),
  },
  'unlist-products': {
    kind: 'bulk',
    request:
      'Take all the kitchen products from Arbor Mills or Brightline Electric off the shop, but don’t delete them.',
    change: ({ products }) =>
      setAll(
        products,
        ({ category, supplier }) => category === 'Kitchen' && /^(Arbor|Brightline)/.test(supplier),
        { listed: false },
      ),
  },
  'delete-product': {
    kind: 'edit',
    request: 'Delete the cheapest bamboo product.',
    change: ({ products }) => remove(products, 'Bamboo basket'),
  },
  alerts: {
    kind: 'form',
    request: 'Set the low stock alert to 35, and send it by SMS as well as email.',
    change: ({ settings }) => set(settings, 'stock', { lowStock: 35, channels: ['Email', 'SMS'] }),
  },
};

const webawesome = {
  'vendor-case': {
    kind: 'question',
    request: 'What case number did the vendor give us for Delta Freight’s failed backup?',
    answer: [/\b29751\b/],
  },
  'open-ticket': {
    kind: 'navigation',
    request: 'Take me to the urgent ticket that is still waiting and is due soonest.',
    path: '/webawesome/tickets/534',
  },
  'new-ticket': {
    kind: 'form',
    request:
      'Log an urgent ticket for Harbour Clinics with the subject “Badge reader is dead”, due on 12 February 2027. Label it Hardware and Security, estimate 3 hours and make it billable. No description needed.',
    change: ({ tickets }) =>
      tickets.push({
        id: 539,
        subject: 'Badge reader is dead',
        company: 'Harbour Clinics',
        priority: 'Urgent',
        status: 'Open',
        due: '2027-02-12',
        labels: ['Hardware', 'Security'],
        hours: 3,
        description: '',
        billable: true,
        history: [],
      }),
  },
  'close-tickets': {
    kind: 'bulk',
    request: 'The VPN is fixed. Close all the low-priority tickets about it.',
    change: ({ tickets }) =>
      setAll(tickets, ({ subject, priority }) => subject.startsWith('VPN') && priority === 'Low', {
        status: 'Closed',
      }),
  },
  'delete-ticket': {
    kind: 'edit',
    request: 'Ticket 529 is a duplicate. Delete it.',
    change: ({ tickets }) => remove(tickets, 529),
  },
  settings: {
    kind: 'form',
    request:
      'Have waiting tickets close after 14 days, stop sending the survey, and change the reply address to desk@example.com.',
    change: ({ settings }) =>
      set(settings, 'desk', { closeAfterDays: 14, sendsSurvey: false, replyAddress: 'desk@example.com' }),
  },
};

export const tasks = Object.entries({ mui, antd, webawesome }).flatMap(([library, group]) =>
  Object.entries(group).map(([name, task]) => ({ name: `${library}-${name}`, library, ...task })),
);
