import { defineTool, ToolError } from 'agent-chat';
import { chartData, chartGroupings, chartMetrics, chartTypes } from '../analytics/chart-data.js';
import type { DashboardView } from '../dashboard-view.js';
import type { SalesStore } from '../data/sales-store.js';
import { pageAddresses } from '../filters.js';
import { count, money } from '../format.js';
import { input, oneOf, record, region, text, upTo } from './schemas.js';

/** A chart with more series than this is drawn in full, but its figures are not read back. */
const mostSeriesQuoted = 4;

export const drawChart = (store: SalesStore, view: DashboardView) =>
  defineTool({
    name: 'drawChart',
    title: 'Draw a chart',
    description: 'Chart the last full months on the dashboard; line for trends. Not for looking up figures.',
    effect: 'idempotent',
    inputSchema: input({
      type: oneOf(chartTypes),
      groupBy: oneOf(chartGroupings),
      metric: oneOf(chartMetrics),
      months: upTo(18),
      region,
    }),
    outputSchema: record({ title: text }),
    execute({ type = 'line', groupBy = 'region', metric = 'revenue', months = 6, region }, context) {
      if (type === 'line' && months === 1) {
        throw new ToolError('A line needs at least 2 months. Use a bar or a pie for one month.');
      }
      const spec = { type, groupBy, metric, months, region };
      const { title, period, labels, series } = chartData(store, spec);
      view.addChart(spec);

      const format = metric === 'revenue' ? money : count;
      const values = Object.fromEntries(series.map(({ name, values }) => [name, values.map(format)]));
      const result = { title, period, ...(series.length <= mostSeriesQuoted && { labels, values }) };
      return view.page === 'overview' ? result : context.navigate(pageAddresses.overview, result);
    },
  });
