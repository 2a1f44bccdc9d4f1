// The checks that a schema cannot make. Each refusal says what would have worked.

import { ToolError } from 'agent-chat';
import { calendarMonths, type DateRange, isDay, monthOf, overlap, type Span } from '../data/calendar.js';
import { customers, products, type Region, reps } from '../data/catalog.js';
import type { SalesStore } from '../data/sales-store.js';
import { type Period, periodRange } from '../filters.js';
import { chineseName } from '../names.js';

const accounts = customers.map((name) => ({ name }));

/**
 * The days up to today that are in both the period and the dates. With no period, `to` alone runs from its month's
 * start. Dates that start before the data are refused, as a total of the rest would pass for the whole.
 */
export function checkedRange(
  store: SalesStore,
  given: Partial<DateRange> & { period?: Period },
  otherwise: Period,
): Span {
  const { period } = given;
  if (given.from === undefined && given.to === undefined) return periodRange(store, period ?? otherwise);
  for (const value of [given.from, given.to]) {
    if (value !== undefined && !isDay(value)) {
      throw new ToolError(`"${value}" is not a date. Use YYYY-MM-DD, such as ${store.today}.`);
    }
  }
  const { firstDay, today } = store;
  const { to = today, from = period ? firstDay : `${monthOf(to)}-01` } = given;
  if (from > today || to < firstDay) {
    throw new ToolError(`There is no data for those dates. It runs from ${firstDay} to ${today}.`);
  }
  if (from > to) throw new ToolError(`"from" (${from}) is after "to" (${to}). Swap them.`);
  const range = overlap(
    { from, to },
    period && period !== 'all' ? periodRange(store, period) : { from, to: today },
  );
  if (range.from > range.to) throw new ToolError(`Those dates are not in ${period}. Leave out the period.`);
  if (range.from < firstDay) {
    throw new ToolError(
      `The data starts on ${firstDay}, after ${from}. Ask from that day, and tell the user so.`,
    );
  }
  // A quarter that is not over is still compared as a quarter.
  return {
    ...range,
    months: calendarMonths(range.from === from && range.to === today ? { from, to } : range),
  };
}

/** `all` narrows nothing. */
export const unlessAll = <Value>(value: Value) =>
  value === 'all' ? undefined : (value as Exclude<Value, 'all'>);

/** Puts the catalog's spelling in place of a rep's, product's or customer's name, or a part that only one has. */
export function checkedNames(given: {
  region?: Region | 'all';
  rep?: string;
  product?: string;
  customer?: string;
}) {
  const region = unlessAll(given.region);
  const rep = named(reps, given.rep, 'rep');
  if (rep && region && rep.region !== region) {
    throw new ToolError(`${rep.name} works in ${rep.region}, not ${region}. Leave out the region.`);
  }
  const product = named(products, given.product, 'product');
  const customer = named(accounts, given.customer, 'customer');
  return { region, rep: rep?.name, product: product?.name, customer: customer?.name };
}

function named<Item extends { name: string }>(
  items: readonly Item[],
  name: string | undefined,
  noun: string,
): Item | undefined {
  const sought = unlessAll(name?.trim().toLowerCase());
  if (!sought) return undefined;
  const matches = items.filter((item) => {
    const known = item.name.toLowerCase();
    return known.includes(sought) || `${known}s` === sought || chineseName(item.name).includes(sought);
  });
  const [match] = matches;
  if (match && matches.length === 1) return match;
  const choices = (match ? matches : items).map((item) => item.name).join(', ');
  throw new ToolError(
    `${match ? 'More than one' : 'No'} ${noun} matches "${name}". Choose from: ${choices}.`,
  );
}
