import { ToolError } from '../../dist/sdk/index.js';
import { readDataText } from '../data-folder.js';

let published;

/**
 * A shop in its published state. Shops share the frozen records, and a write replaces one with its own
 * copy, so a shop is cheap to open and cannot leak into another.
 */
export function openShop() {
  published ??= JSON.parse(readDataText('tau-retail', 'db.json'), (_, value) => Object.freeze(value));
  return { products: published.products, users: { ...published.users }, orders: { ...published.orders } };
}

export function refuse(reason) {
  throw new ToolError(reason);
}

export const recordIn = (table, id, kind) =>
  Object.hasOwn(table, id) ? table[id] : refuse(`There is no ${kind} ${id}.`);

export const toCents = (amount) => Math.round(amount * 100) / 100;
