import type { DashboardView } from './dashboard-view.js';
import type { SalesStore } from './data/sales-store.js';
import { defaultFilters } from './filters.js';

export const instructions = `You are the analyst in a sales dashboard. Amounts are in dollars. Quote only figures from tools, briefly. Decline forecasts; offer the past trend.
Use every condition in the request, and add none. Revenue by region, rep or product comes from rankSales:
// Rank the products
const rows = await rankSales({ groupBy: 'product', period: 'lastMonth' });
Anything else about orders, units or a customer comes from getOrders. It has no argument for amount, so filter its list:
// Find the orders
const orders = await getOrders({ period: 'all', region, status: 'all' });
// Keep those that match
const wanted = orders.filter((order) => order.units > minUnits);
To chart: await drawChart({ type, groupBy }). To show or open orders: await setFilters({ period, status }).`;

export const starters = {
  regions:
    'Which regions fell the most last month, who are the weakest reps there, and chart the six-month trend',
  anomalies: 'Was anything unusual in last month’s sales?',
  sum: 'Add up the West orders over $1,500 from last month',
  condition: 'If a region’s revenue fell more than 15% last month, chart its trend',
  bulk: 'Refund last month’s delivered South orders under $450',
  refunds: 'Refund the orders that arrived damaged',
  filters: 'Filter the orders page to refunded West orders from the last 90 days',
} as const;

/** What the model is told before each of its turns. Default filters are left out, as it would apply them to any question. */
export function pageContext(store: SalesStore, view: DashboardView) {
  const filters = view.filters();
  const isDefault = JSON.stringify(filters) === JSON.stringify(defaultFilters[view.page]);
  return { dataSince: store.firstDay, ...(!isDefault && { filtersOnScreen: filters }) };
}
