import type { RenderedCall, Renderers } from 'agent-chat/widget';
import { t } from '../../language.js';
import { nameOf } from '../names.js';
import { unlessAll } from '../tools/arguments.js';

type Ranking = RenderedCall<{ name: string; revenue: number }[], { groupBy?: string; region?: string }>;

/** Results that the panel shows beside the answer. */
export const resultViews: Renderers = {
  rankSales({ result: rows, args }: Ranking) {
    if (args.groupBy !== 'month' || rows.length < 2) return undefined;
    const months = rows.toSorted((a, b) => a.name.localeCompare(b.name));
    return {
      type: 'line',
      title: t('Revenue by month', '各月份收入'),
      labels: months.map(({ name }) => name),
      series: [
        {
          name: nameOf(unlessAll(args.region) ?? t('All sales', '全部销售')),
          values: months.map(({ revenue }) => revenue),
        },
      ],
      format: { style: 'currency', currency: 'USD', maximumFractionDigits: 0 },
    };
  },
};
