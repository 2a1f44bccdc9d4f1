import type { RenderedCall, Renderers } from 'agent-chat/widget';
import { shortMonthName } from '../format.js';

type Trend = RenderedCall<{ rows: { month: string; revenue: number }[] }, Record<string, string>>;

/** Results that the panel shows beside the answer. */
export const resultViews: Renderers = {
  salesTrend: ({ result: { rows }, args }: Trend) => ({
    type: 'line',
    title: 'Revenue by month',
    labels: rows.map(({ month }) => shortMonthName(month)),
    series: [
      {
        name: [args.region, args.rep, args.product].filter(Boolean).join(', ') || 'All sales',
        values: rows.map(({ revenue }) => revenue),
      },
    ],
    format: { style: 'currency', currency: 'USD', maximumFractionDigits: 0 },
  }),
};
