import { starters } from '../site/assistant.js';
import { count, monthName, rangeName, signedPercent } from '../site/format.js';

/** A fixed plan, and fixed wording around whatever its steps really returned. */
export interface Reply {
  plan: { goal: string; steps: object[] };
  /** Gets each step's result, in the plan's order. */
  answer(...results: never[]): string;
}

interface Ranking {
  from: string;
  rows: { name: string; region: string; revenue: string; changePercent: number | null }[];
}

interface Scan {
  month: string;
  rows: { kind: string; name: string; region?: string; severity: string; finding: string; impact: string }[];
}

const change = ({ changePercent }: Ranking['rows'][number]) =>
  changePercent === null ? 'n/a' : signedPercent(changePercent);

const plural = (number: number, noun: string) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

const regions: Reply = {
  plan: {
    goal: 'Explain last month’s regional drops',
    steps: [
      { id: 's1', title: 'Rank regions by change', tool: 'rankSales', args: { sort: 'fellMost', limit: 2 } },
      {
        id: 's2',
        title: 'Find the weakest reps in each',
        tool: 'rankSales',
        forEach: '{{s1.rows}}',
        args: { groupBy: 'rep', sort: 'weakest', region: '{{item.region}}', limit: 2 },
      },
      { id: 's3', title: 'Check for anomalies', tool: 'scanAnomalies', args: {} },
      {
        id: 's4',
        title: 'Chart the six-month trends',
        tool: 'drawChart',
        forEach: '{{s1.rows}}',
        args: { type: 'line', groupBy: 'month', region: '{{item.region}}', months: 6 },
      },
    ],
  },
  answer(ranking: Ranking, teams: Ranking[], scan: Scan) {
    const fallen = ranking.rows.filter((row) => (row.changePercent ?? 0) < 0);
    const month = monthName(ranking.from);
    const [worst, next] = fallen;
    if (!worst) return `No region fell in ${month}. The two slowest are charted on the dashboard.`;
    const weakest = teams.slice(0, fallen.length).flatMap((team) => team.rows);
    const elsewhere = scan.rows.find((row) => row.region !== worst.region);
    return [
      `**${worst.name} fell the most** in ${month}: ${change(worst)}, to ${worst.revenue}. ` +
        (next ? `${next.name} was next, at ${change(next)}.` : 'No other region fell.'),
      [
        '| Weakest reps | Region | Revenue | Change |',
        '|---|---|--:|--:|',
        ...weakest.map((rep) => `| ${rep.name} | ${rep.region} | ${rep.revenue} | ${change(rep)} |`),
      ].join('\n'),
      `The trends are on the dashboard.${elsewhere ? ` Also worth a look: ${elsewhere.finding}` : ''}`,
    ].join('\n\n');
  },
};

const anomalies: Reply = {
  plan: {
    goal: 'Check last month’s sales',
    steps: [
      { id: 's1', title: 'Scan for anomalies', tool: 'scanAnomalies', args: {} },
      {
        id: 's2',
        title: 'Chart revenue by product',
        tool: 'drawChart',
        args: { type: 'bar', groupBy: 'product', months: 1 },
      },
    ],
  },
  answer({ month, rows }: Scan) {
    if (rows.length === 0) return `Nothing stood out in ${monthName(month)}.`;
    return [
      `${plural(rows.length, 'thing')} stood out in ${monthName(month)}, the costliest first:`,
      rows
        .map(
          (row, index) =>
            `${index + 1}. ${row.finding.replace(row.name, `**${row.name}**`)} Impact: ${row.impact} (${row.severity}).`,
        )
        .join('\n'),
      'Impact is revenue missed or refunded. The amounts overlap, so do not add them up.',
    ].join('\n\n');
  },
};

const refunds: Reply = {
  plan: {
    goal: 'Settle the damage reports',
    steps: [
      { id: 's1', title: 'Find damaged orders', tool: 'queryOrders', args: { status: 'damaged' } },
      {
        id: 's2',
        title: 'Refund each order',
        tool: 'refundOrder',
        forEach: '{{s1.rows}}',
        args: { id: '{{item.id}}', amount: '{{item.amount}}' },
      },
    ],
  },
  answer(_: unknown, receipts: { id: string; customer: string; refunded: string }[]) {
    if (receipts.length === 0) return 'No damaged orders are waiting for a refund.';
    return [
      `Refunded ${plural(receipts.length, 'order')} in full:\n`,
      '| Order | Customer | Refunded |',
      '|---|---|--:|',
      ...receipts.map(({ id, customer, refunded }) => `| ${id} | ${customer} | ${refunded} |`),
    ].join('\n');
  },
};

const filters: Reply = {
  plan: {
    goal: 'Show refunded orders in the West',
    steps: [
      {
        id: 's1',
        title: 'Filter the orders page',
        tool: 'setFilters',
        args: { page: 'orders', period: 'last90Days', region: 'West', status: 'refunded' },
      },
    ],
  },
  answer: (shown: { from: string; to: string; matchingOrders: number }) =>
    `The table now shows **${plural(shown.matchingOrders, 'refunded order')}** in the West, ` +
    `placed ${rangeName(shown)}.`,
};

export const replies = new Map<string, Reply>([
  [starters.regions, regions],
  [starters.anomalies, anomalies],
  [starters.refunds, refunds],
  [starters.filters, filters],
]);
