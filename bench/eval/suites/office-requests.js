// Back-office requests, by what they need. Each comes with a function that makes the right changes to a copy of
// the records, or gives the right answer. In a request, {customer} and {product} are the first of their tables.
import { addDays, categories, countries } from './office-data.js';

/** Thrown where the records make a request trivial or ambiguous, so that others are drawn. */
export class PoorDraw extends Error {}

function demand(isMet, value) {
  if (!isMet) throw new PoorDraw();
  return value;
}

const several = (rows) => demand(rows.length > 1, rows);
const sum = (rows, of = (row) => row.amount) => rows.reduce((total, row) => total + of(row), 0);
const total = (rows, of) => ({ figures: [sum(several(rows), of)] });
const mean = (rows, of) => ({ figures: [sum(several(rows), of) / rows.length] });
const count = (rows) => ({ figures: [several(rows).length] });
const nameOf = (row) => row.name ?? row;
const named = (rows, all) =>
  demand(rows.length && rows.length < all.length, { names: rows.map(nameOf), among: all.map(nameOf) });
const those = (all, test) => named(several(all.filter(test)), all);
const worth = (product) => product.price * product.stock;

function top(rows, of, length = 1) {
  const sorted = rows.toSorted((a, b) => of(b) - of(a));
  return demand(
    sorted.length > length && of(sorted[length - 1]) > of(sorted[length]),
    sorted.slice(0, length),
  );
}

function change(rows, changes) {
  const before = JSON.stringify(rows);
  for (const row of rows) Object.assign(row, typeof changes === 'function' ? changes(row) : changes);
  return demand(JSON.stringify(rows) !== before, {});
}

const changeAll = (rows, changes) => change(several(rows), changes);

/** The records, with the selections that requests share. */
export function viewOf({ customers, invoices, products }, { today, thisMonth, lastMonth }) {
  const [open, paid] = ['open', 'paid'].map((status) => invoices.filter((one) => one.status === status));
  const within =
    ({ from, to }) =>
    ({ due }) =>
      due >= from && due <= to;
  const of = (customer, rows) => rows.filter(({ customerId }) => customerId === customer.id);
  const owner = (invoice) => customers.find(({ id }) => id === invoice.customerId);
  return {
    ...{ customers, invoices, products, open, paid, of, owner },
    customer: customers[0],
    product: products[0],
    overdue: open.filter(({ due }) => due < today),
    isThisMonth: within(thisMonth),
    isLastMonth: within(lastMonth),
    owes: (customer) => sum(of(customer, open)),
    from: (country, rows) => rows.filter((invoice) => owner(invoice).country === country),
    goods: (category) => products.filter((product) => product.category === category),
  };
}

// biome-ignore format: one request to a line
const tuning = {
  filter: [
    ['Which products have fewer than 10 in stock?', (v) => those(v.products, (p) => p.stock < 10)],
    ['How many open invoices are for more than 500?', (v) => count(v.open.filter((i) => i.amount > 500))],
    ['Which silver customers are in Italy?', (v) => those(v.customers, (c) => c.tier === 'silver' && c.country === 'Italy')],
  ],
  sum: [
    ['What do our open invoices add up to?', (v) => total(v.open)],
    ['What is the total of the paid invoices that were due last month?', (v) => total(v.paid.filter(v.isLastMonth))],
    ['What is our garden stock worth, at its prices?', (v) => total(v.goods('garden'), worth)],
  ],
  join: [
    ['How much does {customer} owe on open invoices?', (v) => total(v.of(v.customer, v.open))],
    ['Name the customer with the largest open invoice.', (v) => named(top(v.open, (i) => i.amount).map(v.owner), v.customers)],
    ['What is the total of paid invoices from customers in Spain?', (v) => total(v.from('Spain', v.paid))],
  ],
  condition: [
    ['If {customer} has any open invoice, put them on hold.', (v) => change([v.customer], { onHold: v.owes(v.customer) > 0 || v.customer.onHold })],
    ['If the {product} has under 30 in stock, add 25 to its stock. Otherwise cut its price by 2.', (v) => change([v.product], (p) => (p.stock < 30 ? { stock: p.stock + 25 } : { price: p.price - 2 }))],
    ['If we have more than 3 open invoices, void the smallest of them.', (v) => change(top(demand(v.open.length > 3, v.open), (i) => -i.amount), { status: 'void' })],
  ],
  'bulk write': [
    ['Raise the price of every kitchen product by 3.', (v) => changeAll(v.goods('kitchen'), (p) => ({ price: p.price + 3 }))],
    ['Void all open invoices under 250.', (v) => changeAll(v.open.filter((i) => i.amount < 250), { status: 'void' })],
    ['Move all basic customers in France up to silver.', (v) => changeAll(v.customers.filter((c) => c.tier === 'basic' && c.country === 'France'), { tier: 'silver' })],
    ['Put on hold every customer who has an open invoice above 800.', (v) => changeAll(v.open.filter((i) => i.amount > 800).map(v.owner), { onHold: true })],
  ],
};

// biome-ignore format: one request to a line
const report = {
  filter: [
    ['Which products cost more than 50 and are still in stock?', (v) => those(v.products, (p) => p.price > 50 && p.stock > 0)],
    ['How many open invoices are past their due date?', (v) => count(v.overdue)],
    ['Name the gold customers who are not on hold.', (v) => those(v.customers, (c) => c.tier === 'gold' && !c.onHold)],
    ['How many paid invoices are for between 300 and 700?', (v) => count(v.paid.filter((i) => i.amount >= 300 && i.amount <= 700))],
    ['What are our three most expensive products?', (v) => named(top(v.products, (p) => p.price, 3), v.products)],
  ],
  sum: [
    ['How much have we been paid in all?', (v) => total(v.paid)],
    ['What is the total of the open invoices that fall due this month?', (v) => total(v.open.filter(v.isThisMonth))],
    ['What is the average price of a workshop product?', (v) => mean(v.goods('workshop'), (p) => p.price)],
    ['How many units do we have in stock, over all products?', (v) => total(v.products, (p) => p.stock)],
    ['Which category has the most valuable stock, at its prices?', (v) => named(top(categories, (name) => sum(v.goods(name), worth)), categories)],
  ],
  join: [
    ['How much has {customer} paid us?', (v) => total(v.of(v.customer, v.paid))],
    ['Name the customer who owes the most, over all their open invoices.', (v) => named(top(v.customers, v.owes), v.customers)],
    ['What do the open invoices of gold customers come to?', (v) => total(v.open.filter((i) => v.owner(i).tier === 'gold'))],
    ['Name the customers who have no invoices at all.', (v) => those(v.customers, (c) => !v.of(c, v.invoices).length)],
    ['Which country has the highest total of paid invoices?', (v) => named(top(countries, (name) => sum(v.from(name, v.paid))), countries)],
  ],
  condition: [
    ['If {customer} has paid more than 600 in all, make them gold. If not, make them basic.', (v) => change([v.customer], { tier: sum(several(v.of(v.customer, v.paid))) > 600 ? 'gold' : 'basic' })],
    ['If the {product} costs more than our average product, lower its price by 5. Otherwise raise it by 5.', (v) => change([v.product], (p) => ({ price: p.price + (p.price > sum(v.products, (q) => q.price) / v.products.length ? -5 : 5) }))],
    ['Put {customer} on hold, but only if their open invoices come to more than 5000. What do they come to?', (v) => demand(!v.customer.onHold && v.owes(v.customer) <= 5000, total(v.of(v.customer, v.open)))],
    ['If any garden product is out of stock, set its stock to 40.', (v) => change(v.goods('garden').filter((p) => !p.stock), { stock: 40 })],
    ['If {customer} has more than one open invoice, mark the one that is due first as paid.', (v) => change(top(v.of(v.customer, v.open), (i) => -Date.parse(i.due)), { status: 'paid' })],
  ],
  'bulk write': [
    ['Mark all of the open invoices of {customer} as paid.', (v) => changeAll(v.of(v.customer, v.open), { status: 'paid' })],
    ['Add 20 to the stock of every product that has fewer than 8.', (v) => changeAll(v.products.filter((p) => p.stock < 8), (p) => ({ stock: p.stock + 20 }))],
    ['Release all customers in Spain who are on hold.', (v) => changeAll(v.customers.filter((c) => c.onHold && c.country === 'Spain'), { onHold: false })],
    ['Give every open invoice above 750 another 14 days to its due date.', (v) => changeAll(v.open.filter((i) => i.amount > 750), (i) => ({ due: addDays(i.due, 14) }))],
    ['Make gold every customer whose paid invoices add up to more than 1000.', (v) => changeAll(v.customers.filter((c) => sum(v.of(c, v.paid)) > 1000), { tier: 'gold' })],
  ],
};

export const requests = { tuning, report };
