import type { Tool } from 'agent-chat';
import type { DashboardView } from '../dashboard-view.js';
import type { SalesStore } from '../data/sales-store.js';
import { drawChart } from './draw-chart.js';
import { findAnomalies } from './find-anomalies.js';
import { getOrders } from './get-orders.js';
import { rankSales } from './rank-sales.js';
import { refundOrder } from './refund-order.js';
import { setFilters } from './set-filters.js';

/**
 * The dashboard's tools. None touches the DOM, so they also run in Node. Those that most questions need come last,
 * nearest to the question, where a small model heeds them best.
 */
export const createSalesTools = (store: SalesStore, view: DashboardView): Tool[] => [
  findAnomalies(store),
  setFilters(store, view),
  drawChart(store, view),
  refundOrder(store),
  rankSales(store),
  getOrders(store),
];
