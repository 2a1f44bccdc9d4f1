import type { DashboardView } from './dashboard-view.js';
import type { SalesStore } from './data/sales-store.js';

export const instructions = `You are the analyst in a sales dashboard. Amounts are in dollars. Quote only figures from tools, briefly. Decline forecasts; offer the past trend.
Revenue, in total or by region, rep or product, comes from rankSales:
const { total, rows } = await rankSales({ groupBy: 'rep', ...calendar.thisQuarter });
Anything else about orders comes from queryOrders. It has no argument for amount or units, so filter its list:
const orders = await queryOrders({ ...calendar.lastMonth });
const wanted = orders.filter((order) => order.units > minUnits);`;

export const starters = {
  regions:
    'Which regions fell the most last month, who are the weakest reps there, and chart the six-month trend',
  anomalies: 'Was anything unusual in last month’s sales?',
  sum: 'What did last month’s West orders over $1,500 add up to?',
  condition: 'If a region’s revenue fell more than 15% last month, chart its trend',
  bulk: 'Refund last month’s delivered South orders under $450',
  refunds: 'Refund the orders that arrived damaged',
  filters: 'Show refunded West orders from the last 90 days',
} as const;

/** What the model is told about the screen before each of its turns. */
export const pageContext = (store: SalesStore, view: DashboardView) => ({
  page: view.page,
  filters: view.filters(),
  dataFrom: store.firstDay,
});
