import type { RenderedCall, Renderers } from 'agent-chat/widget';
import { shortMonthName } from '../format.js';

type Trend = RenderedCall<{ rows: { month: string; revenue: string }[] }, Record<string, string>>;

/** The model reads amounts as it should quote them, such as "$1,235". A chart needs the number. */
const dollarsOf = (amount: string) => Number(amount.replace(/[$,]/g, ''));

/** Results that the panel shows beside the answer. */
export const resultViews: Renderers = {
  salesTrend: ({ result: { rows }, args }: Trend) => ({
    type: 'line',
    title: 'Revenue by month',
    labels: rows.map(({ month }) => shortMonthName(month)),
    series: [
      {
        name: [args.region, args.rep, args.product].filter(Boolean).join(', ') || 'All sales',
        values: rows.map(({ revenue }) => dollarsOf(revenue)),
      },
    ],
    format: { style: 'currency', currency: 'USD', maximumFractionDigits: 0 },
  }),
};
