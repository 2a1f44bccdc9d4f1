import type { RenderedCall, Renderers } from 'agent-chat/widget';
import { unlessAll } from '../tools/arguments.js';

type Ranking = RenderedCall<{ name: string; revenue: number }[], { groupBy?: string; region?: string }>;

/** Results that the panel shows beside the answer. */
export const resultViews: Renderers = {
  rankSales({ result: rows, args }: Ranking) {
    if (args.groupBy !== 'month' || rows.length < 2) return undefined;
    const months = rows.toSorted((a, b) => a.name.localeCompare(b.name));
    return {
      type: 'line',
      title: 'Revenue by month',
      labels: months.map(({ name }) => name),
      series: [{ name: unlessAll(args.region) ?? 'All sales', values: months.map(({ revenue }) => revenue) }],
      format: { style: 'currency', currency: 'USD', maximumFractionDigits: 0 },
    };
  },
};
