import { briefs, reportRequest } from '../report/briefs.js';
import { count, signedPercent } from '../site/format.js';
import type { DeskReply } from './desk-replies.js';
import type { Reply } from './replies.js';

const list = (items: string[]) => new Intl.ListFormat('en').format(items);
const ask = (id: string, title: string, tool: string, task: string) => ({ id, title, tool, args: { task } });

const report: Reply = {
  plan: {
    goal: 'Make this week’s report',
    steps: [
      ask('s1', 'Find the top customers', 'crmAgent', 'Who were the top customers?'),
      ask('s2', 'Find what runs low', 'inventoryAgent', 'Which products run low?'),
      ask('s3', 'Total the week’s sales', 'salesAgent', 'What was the revenue?'),
      {
        id: 's4',
        title: 'Read the reporting policy',
        tool: 'searchPolicies',
        args: { query: 'weekly report', limit: 1 },
      },
      { id: 's5', title: 'Get the carrier’s figure', tool: 'onTimeDelivery', args: {} },
      ask('s6', 'Have compliance review it', 'complianceAgent', 'Review this draft: {{s3}} {{s1}} {{s2}}'),
    ],
  },
  answer(
    crm: string,
    inventory: string,
    sales: string,
    { results: [policy] }: { results: { title: string; text: string }[] },
    carrier: { onTimeRate: string },
    review: { text: string },
  ) {
    const lines = [
      `- **Sales.** ${sales}`,
      `- **Customers.** ${crm}`,
      `- **Stock.** ${inventory}`,
      `- **Delivery.** ${carrier.onTimeRate} of parcels came on time.`,
      `- **Compliance.** ${review.text}`,
    ];
    const cited = policy ? `\n\nFrom the ${policy.title}: “${policy.text.split('. ')[0]}.”` : '';
    return `## This week\n\n${lines.join('\n')}${cited}`;
  },
};

export const reportReplies = new Map([[reportRequest, report]]);

/** The one call and the answer of the sub-agent or remote agent that has these instructions. */
export function specialistReply(system: string, task: string): DeskReply | undefined {
  const replies: [string, DeskReply][] = [
    [
      briefs.crm,
      {
        call: { name: 'topCustomers', args: {} },
        answer: ({ rows }: { rows: { name: string; revenue: string }[] }) =>
          `The top customers were ${list(rows.map(({ name, revenue }) => `${name} (${revenue})`))}.`,
      },
    ],
    [
      briefs.inventory,
      {
        call: { name: 'lowStock', args: {} },
        answer: ({ rows }: { rows: { name: string; onHand: number }[] }) =>
          rows.length
            ? `Running low: ${list(rows.map(({ name, onHand }) => `${name} (${onHand} left)`))}.`
            : 'Nothing runs low.',
      },
    ],
    [
      briefs.sales,
      {
        call: { name: 'weekRevenue', args: {} },
        answer: (week: { revenue: string; orders: number; changePercent: number | null }) =>
          `Revenue was ${week.revenue} from ${count(week.orders)} orders, ${signedPercent(week.changePercent ?? 0)} on the week before.`,
      },
    ],
    [
      briefs.compliance,
      {
        call: { name: 'screenDraft', args: { draft: task } },
        answer: ({ verdict, customersNamed }: { verdict: string; customersNamed: string[] }) =>
          `Reviewed: ${verdict}, as it names ${customersNamed.length} customers.`,
      },
    ],
  ];
  return replies.find(([brief]) => system.includes(brief))?.[1];
}
