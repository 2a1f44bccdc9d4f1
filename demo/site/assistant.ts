import type { DashboardView } from './dashboard-view.js';
import type { SalesStore } from './data/sales-store.js';

export const instructions =
  'You are the analyst in a sales dashboard. Quote only figures from tools, and briefly say what they mean. ' +
  'Point out anomalies unasked. Decline forecasts; offer the past trend.';

export const starters = {
  regions:
    'Which regions fell the most last month, who are the weakest reps there, and chart the six-month trend',
  anomalies: 'Was anything unusual in last month’s sales?',
  refunds: 'Refund the orders that arrived damaged',
  filters: 'Show refunded West orders from the last 90 days',
} as const;

/** What the model is told about the screen before each of its turns. */
export const pageContext = (store: SalesStore, view: DashboardView) => ({
  page: view.page,
  filters: view.filters(),
  dataFrom: store.firstDay,
});
