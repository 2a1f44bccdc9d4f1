// The checks that a schema cannot make. Each refusal says what would have worked.
import { ToolError } from 'agent-chat';
import { type DateRange, isDay, monthOf } from '../data/calendar.js';
import { customers, products, type Region, reps } from '../data/catalog.js';
import type { SalesStore } from '../data/sales-store.js';

const accounts = customers.map((name) => ({ name }));

/** Cuts the range to the days that have data. Alone, `from` runs to today and `to` from its month's start. */
export function checkedRange(store: SalesStore, given: Partial<DateRange>, otherwise: DateRange): DateRange {
  if (given.from === undefined && given.to === undefined) return otherwise;
  for (const value of [given.from, given.to]) {
    if (value !== undefined && !isDay(value)) {
      throw new ToolError(`"${value}" is not a date. Use YYYY-MM-DD, such as ${store.today}.`);
    }
  }
  const { firstDay, today } = store;
  const { to = today, from = `${monthOf(to)}-01` } = given;
  if (from > today || to < firstDay) {
    throw new ToolError(`There is no data for those dates. It runs from ${firstDay} to ${today}.`);
  }
  if (from > to) throw new ToolError(`"from" (${from}) is after "to" (${to}). Swap them.`);
  const range = { from, to };
  if (from < firstDay) range.from = firstDay;
  if (to > today) range.to = today;
  return range;
}

/** Puts the catalog's spelling in place of a rep's, product's or customer's name, or a part that only one has. */
export function checkedNames(given: { region?: Region; rep?: string; product?: string; customer?: string }) {
  const { region } = given;
  const rep = given.rep ? named(reps, given.rep, 'rep') : undefined;
  if (rep && region && rep.region !== region) {
    throw new ToolError(`${rep.name} works in ${rep.region}, not ${region}. Leave out the region.`);
  }
  const product = given.product ? named(products, given.product, 'product') : undefined;
  const customer = given.customer ? named(accounts, given.customer, 'customer') : undefined;
  return { region, rep: rep?.name, product: product?.name, customer: customer?.name };
}

function named<Item extends { name: string }>(items: readonly Item[], name: string, noun: string): Item {
  const sought = name.trim().toLowerCase();
  const matches = items.filter((item) => {
    const known = item.name.toLowerCase();
    return known.includes(sought) || `${known}s` === sought;
  });
  const [match] = matches;
  if (match && matches.length === 1) return match;
  const choices = (match ? matches : items).map((item) => item.name).join(', ');
  throw new ToolError(
    `${match ? 'More than one' : 'No'} ${noun} matches "${name}". Choose from: ${choices}.`,
  );
}
