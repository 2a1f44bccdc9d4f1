import type { Tool } from 'agent-chat';
import type { DashboardView } from '../dashboard-view.js';
import type { SalesStore } from '../data/sales-store.js';
import { drawChart } from './draw-chart.js';
import { queryOrders } from './query-orders.js';
import { rankSales } from './rank-sales.js';
import { refundOrder } from './refund-order.js';
import { salesTrend } from './sales-trend.js';
import { scanAnomalies } from './scan-anomalies.js';
import { setFilters } from './set-filters.js';

/** The dashboard's tools. None touches the DOM, so they also run in Node. */
export const createSalesTools = (store: SalesStore, view: DashboardView): Tool[] => [
  rankSales(store),
  salesTrend(store),
  queryOrders(store),
  scanAnomalies(store),
  drawChart(store, view),
  setFilters(store, view),
  refundOrder(store),
];
