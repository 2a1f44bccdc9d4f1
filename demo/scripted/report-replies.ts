import { briefs, reportRequest } from '../report/briefs.js';
import { count, signedPercent } from '../site/format.js';
import type { DeskReply } from './desk-replies.js';
import type { Reply } from './replies.js';

const list = (items: string[]) => new Intl.ListFormat('en').format(items);

interface Findings {
  crm: string;
  inventory: string;
  sales: string;
  policy?: { title: string; text: string };
  carrier: { onTimeRate: string };
  review: { text: string };
}

const report: Reply = {
  plan: {
    goal: 'Make this week’s report',
    script: `const [crm, inventory, sales, policies, carrier] = await Promise.all([
  // Find the top customers
  crmAgent({ task: 'Who were the top customers?' }),
  // Find what runs low
  inventoryAgent({ task: 'Which products run low?' }),
  // Total the week’s sales
  salesAgent({ task: 'What was the revenue?' }),
  // Read the reporting policy
  searchPolicies({ query: 'weekly report', limit: 1 }),
  // Get the carrier’s figure
  onTimeDelivery({}),
]);
// Have compliance review it
const review = await complianceAgent({ task: ['Review this draft:', sales, crm, inventory].join(' ') });
return { crm, inventory, sales, policy: policies.results[0], carrier, review };`,
  },
  answer({ crm, inventory, sales, policy, carrier, review }: Findings) {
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
