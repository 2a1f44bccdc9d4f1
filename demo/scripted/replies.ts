import { starters } from '../site/assistant.js';
import type { DateRange } from '../site/data/calendar.js';
import { count, exactMoney, money, monthName, rangeName, signedPercent } from '../site/format.js';

/** A fixed script, and fixed wording around whatever it really returned. */
export interface Reply {
  plan: { goal: string; script: string };
  answer(result: never): string;
}

interface Ranked {
  name: string;
  region: string;
  revenue: number;
  changePercent: number | null;
}

interface Scan {
  month: string;
  rows: { name: string; region?: string; severity: string; finding: string; impact: number }[];
}

interface Receipt {
  id: string;
  customer: string;
  refunded: number;
}

const rounded = (dollars: number) => money(dollars * 100);
const exact = (dollars: number) => exactMoney(dollars * 100);
const change = ({ changePercent }: Ranked) => (changePercent === null ? 'n/a' : signedPercent(changePercent));
const plural = (number: number, noun: string) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

const regions: Reply = {
  plan: {
    goal: 'Explain last month’s regional drops',
    script: `// Rank regions by change
const ranking = await rankSales({ sort: 'fellMost' });
const fallen = ranking.filter((row) => row.changePercent < 0).slice(0, 2);
const weakest = [];
for (const { region } of fallen) {
  // Find the weakest reps in each
  const team = await rankSales({ groupBy: 'rep', sort: 'weakest', region });
  weakest.push(...team.slice(0, 2));
}
// Check for anomalies
const scan = await findAnomalies({});
// Chart the six-month trends
for (const { region } of fallen) await drawChart({ type: 'line', groupBy: 'month', region, months: 6 });
return { fallen, weakest, scan };`,
  },
  answer({ fallen: [worst, next], weakest, scan }: { fallen: Ranked[]; weakest: Ranked[]; scan: Scan }) {
    const month = monthName(scan.month);
    if (!worst) return `No region fell in ${month}.`;
    const elsewhere = scan.rows.find((row) => row.region !== worst.region);
    return [
      `**${worst.name} fell the most** in ${month}: ${change(worst)}, to ${rounded(worst.revenue)}. ` +
        (next ? `${next.name} was next, at ${change(next)}.` : 'No other region fell.'),
      [
        '| Weakest reps | Region | Revenue | Change |',
        '|---|---|--:|--:|',
        ...weakest.map((rep) => `| ${rep.name} | ${rep.region} | ${rounded(rep.revenue)} | ${change(rep)} |`),
      ].join('\n'),
      `The trends are on the dashboard.${elsewhere ? ` Also worth a look: ${elsewhere.finding}` : ''}`,
    ].join('\n\n');
  },
};

const anomalies: Reply = {
  plan: {
    goal: 'Check last month’s sales',
    script: `// Scan for anomalies
const scan = await findAnomalies({});
// Chart revenue by product
await drawChart({ type: 'bar', groupBy: 'product', months: 1 });
return scan;`,
  },
  answer({ month, rows }: Scan) {
    if (rows.length === 0) return `Nothing stood out in ${monthName(month)}.`;
    return [
      `${plural(rows.length, 'thing')} stood out in ${monthName(month)}, the costliest first:`,
      rows
        .map(
          (row, index) =>
            `${index + 1}. ${row.finding.replace(row.name, `**${row.name}**`)} Impact: ${rounded(row.impact)} (${row.severity}).`,
        )
        .join('\n'),
      'Impact is revenue missed or refunded. The amounts overlap, so do not add them up.',
    ].join('\n\n');
  },
};

const sum: Reply = {
  plan: {
    goal: 'Add up the West’s large orders',
    script: `const threshold = 1500;
// Find last month’s West orders
const rows = await getOrders({ region: 'West', ...calendar.lastMonth });
const large = rows.filter((order) => order.amount > threshold);
return { all: rows.length, large: large.length, total: large.reduce((sum, order) => sum + order.amount, 0) };`,
  },
  answer: ({ all, large, total }: { all: number; large: number; total: number }) =>
    `They add up to **${exact(total)}**, from ${count(large)} of the West’s ${plural(all, 'order')}, ` +
    'counting any that were refunded.',
};

const condition: Reply = {
  plan: {
    goal: 'Chart any region that fell sharply',
    script: `const threshold = -15;
// Compare each region with the month before
const rows = await rankSales({ sort: 'fellMost' });
const fallen = rows.filter((row) => row.changePercent < threshold);
// Chart each that fell that far
for (const { region } of fallen) await drawChart({ type: 'line', groupBy: 'month', region });
return fallen;`,
  },
  answer(fallen: Ranked[]) {
    if (fallen.length === 0) return 'No region fell that far, so I drew no chart.';
    const lines = fallen.map((row) => `- **${row.name}**: ${change(row)}, to ${rounded(row.revenue)}`);
    return `I charted each region that fell that far:\n\n${lines.join('\n')}`;
  },
};

const bulk: Reply = {
  plan: {
    goal: 'Refund the South’s small orders',
    script: `const threshold = 450;
// Find last month’s delivered South orders
const rows = await getOrders({ region: 'South', status: 'delivered', ...calendar.lastMonth });
const small = rows.filter((order) => order.amount < threshold);
// Refund each small one
for (const order of small) await refundOrder({ id: order.id });
return { orders: small.length, total: small.reduce((sum, order) => sum + order.amount, 0) };`,
  },
  answer: ({ orders, total }: { orders: number; total: number }) =>
    orders
      ? `Refunded ${plural(orders, 'order')}, **${exact(total)}** in all.`
      : 'No such order is left to refund.',
};

const refunds: Reply = {
  plan: {
    goal: 'Settle the damage reports',
    script: `// Find damaged orders
const rows = await getOrders({ status: 'damaged' });
const receipts = [];
// Refund each order
for (const order of rows) receipts.push(await refundOrder({ id: order.id }));
return receipts;`,
  },
  answer(receipts: Receipt[]) {
    if (receipts.length === 0) return 'No damaged orders are waiting for a refund.';
    return [
      `Refunded ${plural(receipts.length, 'order')} in full:\n`,
      '| Order | Customer | Refunded |',
      '|---|---|--:|',
      ...receipts.map(({ id, customer, refunded }) => `| ${id} | ${customer} | ${exact(refunded)} |`),
    ].join('\n');
  },
};

const filters: Reply = {
  plan: {
    goal: 'Show refunded orders in the West',
    script: `// Filter the orders page
return await setFilters({ page: 'orders', period: 'last90Days', region: 'West', status: 'refunded' });`,
  },
  answer: (shown: DateRange & { matchingOrders: number }) =>
    `The table now shows **${plural(shown.matchingOrders, 'refunded order')}** in the West, ` +
    `placed ${rangeName(shown)}.`,
};

const byStarter: Record<keyof typeof starters, Reply> = {
  regions,
  anomalies,
  sum,
  condition,
  bulk,
  refunds,
  filters,
};

export const replies = new Map<string, Reply>(
  Object.entries(starters).map(([name, prompt]) => [prompt, byStarter[name as keyof typeof starters]]),
);
