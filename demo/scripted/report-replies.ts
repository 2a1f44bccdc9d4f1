import { t } from '../language.js';
import { briefs, reportRequest } from '../report/briefs.js';
import { count, signedPercent } from '../site/format.js';
import { nameOf } from '../site/names.js';
import type { CallReply } from './desk-replies.js';
import type { Reply } from './replies.js';

const list = (items: string[]) => t(new Intl.ListFormat('en').format(items), items.join('、'));

interface Findings {
  crm: string;
  inventory: string;
  sales: string;
  policy?: { title: string; text: string };
  carrier: { onTimeRate: string };
  review: { text: string };
}

const report = (): Reply => ({
  plan: {
    goal: reportRequest(),
    script: `const [crm, inventory, sales, policies, carrier] = await Promise.all([
  // ${t('Find the top customers', '找出主要客户')}
  crmAgent({ task: '${t('Who were the top customers?', '主要客户有哪些？')}' }),
  // ${t('Find what runs low', '找出库存偏低的产品')}
  inventoryAgent({ task: '${t('Which products run low?', '哪些产品库存偏低？')}' }),
  // ${t('Total the week’s sales', '汇总本周销售')}
  salesAgent({ task: '${t('What was the revenue?', '收入是多少？')}' }),
  // ${t('Read the reporting policy', '查阅报告政策')}
  searchPolicies({ query: '${t('weekly report', '周报')}', limit: 1 }),
  // ${t('Get the carrier’s figure', '获取承运商数据')}
  onTimeDelivery({}),
]);
// ${t('Have compliance review it', '提交合规审核')}
const review = await complianceAgent({ task: ['${t('Review this draft:', '请审核这份草稿：')}', sales, crm, inventory].join(' ') });
return { crm, inventory, sales, policy: policies.results[0], carrier, review };`,
  },
  answer({ crm, inventory, sales, policy, carrier, review }: Findings) {
    const lines = [
      t(`- **Sales.** ${sales}`, `- **销售**：${sales}`),
      t(`- **Customers.** ${crm}`, `- **客户**：${crm}`),
      t(`- **Stock.** ${inventory}`, `- **库存**：${inventory}`),
      t(
        `- **Delivery.** ${carrier.onTimeRate} of parcels came on time.`,
        `- **配送**：${carrier.onTimeRate} 的包裹准时送达。`,
      ),
      t(`- **Compliance.** ${review.text}`, `- **合规**：${review.text}`),
    ];
    const [rule] = policy?.text.split(/\. |。/) ?? [];
    const cited = policy ? t(`From the ${policy.title}: “${rule}.”`, `依据${policy.title}：“${rule}。”`) : [];
    return [t('## This week', '## 本周'), lines.join('\n'), cited].flat().join('\n\n');
  },
});

export const reportReplies = () => new Map([[reportRequest(), report()]]);

/** The one call and the answer of the sub-agent or remote agent that has these instructions. */
export function specialistReply(system: string, task: string): CallReply | undefined {
  const replies: [string, CallReply][] = [
    [
      briefs.crm,
      {
        call: { name: 'topCustomers', args: {} },
        answer: ({ rows }: { rows: { name: string; revenue: string }[] }) =>
          t('The top customers were ', '主要客户是 ') +
          list(rows.map(({ name, revenue }) => `${name} (${revenue})`)) +
          t('.', '。'),
      },
    ],
    [
      briefs.inventory,
      {
        call: { name: 'lowStock', args: {} },
        answer: ({ rows }: { rows: { name: string; onHand: number }[] }) =>
          rows.length
            ? t(
                `Running low: ${list(rows.map(({ name, onHand }) => `${name} (${onHand} left)`))}.`,
                `偏低的有${list(rows.map(({ name, onHand }) => `${nameOf(name)}（剩 ${onHand} 件）`))}。`,
              )
            : t('Nothing runs low.', '没有库存偏低的产品。'),
      },
    ],
    [
      briefs.sales,
      {
        call: { name: 'weekRevenue', args: {} },
        answer: (week: { revenue: string; orders: number; changePercent: number | null }) =>
          t(
            `Revenue was ${week.revenue} from ${count(week.orders)} orders, ${signedPercent(week.changePercent ?? 0)} on the week before.`,
            `收入 ${week.revenue}，来自 ${count(week.orders)} 个订单，较前一周 ${signedPercent(week.changePercent ?? 0)}。`,
          ),
      },
    ],
    [
      briefs.compliance,
      {
        call: { name: 'screenDraft', args: { draft: task } },
        answer: ({ verdict, customersNamed }: { verdict: string; customersNamed: string[] }) =>
          t(
            `Reviewed: ${verdict}, as it names ${customersNamed.length} customers.`,
            `草稿提及 ${customersNamed.length} 位客户，${customersNamed.length ? '仅限内部使用' : '可以分享'}。`,
          ),
      },
    ],
  ];
  return replies.find(([brief]) => system.includes(brief))?.[1];
}
