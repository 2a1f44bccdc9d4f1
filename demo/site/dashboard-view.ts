import * as z from 'zod/mini';
import { type ChartSpec, chartSpec } from './analytics/chart-data.js';
import { type KeyValueStorage, memoryStorage, savedValue } from './data/saved-value.js';
import { defaultFilters, type Filters, filtersSchema, type Page, pages } from './filters.js';

/** What the visitor has arranged on screen. The controls and the tools change it the same way. */
export interface DashboardView {
  readonly page: Page;
  filters(page?: Page): Filters;
  setFilters(page: Page, filters: Filters): void;
  /** The assistant's charts, the newest last. */
  charts(): ChartSpec[];
  /** A chart that is already there moves to the end. */
  addChart(chart: ChartSpec): void;
  removeChart(chart: ChartSpec): void;
  reset(): void;
}

type ViewChange = 'filters' | 'chart-added' | 'chart-removed';

export const chartKey = ({ type, groupBy, metric, months, region }: ChartSpec) =>
  [type, groupBy, metric, months, region].join();

export function createDashboardView({
  page = 'overview',
  storage = memoryStorage(),
  onChange,
}: {
  page?: Page;
  storage?: KeyValueStorage;
  onChange?: (change: ViewChange) => void;
} = {}): DashboardView {
  const filtersOf = (name: Page) =>
    savedValue(storage, `filters.${name}`, filtersSchema, defaultFilters[name]);
  const charts = savedValue(storage, 'charts', z.array(chartSpec), []);
  const without = (chart: ChartSpec) => charts.read().filter((other) => chartKey(other) !== chartKey(chart));

  return {
    page,
    filters: (name = page) => filtersOf(name).read(),
    setFilters(name, filters) {
      filtersOf(name).write(filters);
      onChange?.('filters');
    },
    charts: charts.read,
    addChart(chart) {
      charts.write([...without(chart), chart]);
      onChange?.('chart-added');
    },
    removeChart(chart) {
      charts.write(without(chart));
      onChange?.('chart-removed');
    },
    reset() {
      for (const name of pages) filtersOf(name).write(defaultFilters[name]);
      charts.write([]);
      onChange?.('filters');
    },
  };
}
