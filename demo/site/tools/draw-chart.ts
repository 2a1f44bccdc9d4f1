import { defineTool, ToolError } from 'agent-chat';
import { t } from '../../language.js';
import { chartData, chartGroupings, chartMetrics, chartTypes } from '../analytics/chart-data.js';
import type { DashboardView } from '../dashboard-view.js';
import type { SalesStore } from '../data/sales-store.js';
import { pageAddresses } from '../filters.js';
import { unlessAll } from './arguments.js';
import { input, oneOf, record, region, text, upTo } from './schemas.js';

export const drawChart = (store: SalesStore, view: DashboardView) =>
  defineTool({
    name: 'drawChart',
    title: t('Draw a chart', '绘制图表'),
    description: 'Draw a chart of the last full months; line for trends. It returns no figures.',
    // It changes only what is on show, so it needs no approval and has no place on the receipt.
    effect: 'read',
    inputSchema: input({
      type: oneOf(chartTypes),
      groupBy: oneOf(chartGroupings),
      metric: oneOf(chartMetrics),
      months: upTo(18),
      region,
    }),
    outputSchema: record({ title: text, period: text }),
    execute({ type = 'line', groupBy = 'region', metric = 'revenue', months = 6, region }, context) {
      if (type === 'line' && months === 1) {
        throw new ToolError('A line needs at least 2 months. Use a bar or a pie for one month.');
      }
      const spec = { type, groupBy, metric, months, region: unlessAll(region) };
      const { title, period } = chartData(store, spec);
      view.addChart(spec);

      const result = { title, period };
      return view.page === 'overview' ? result : context.navigate(pageAddresses.overview, result);
    },
  });
