import { deskStarters as starters } from '../site/desk/starters.js';
import { itemsPrompt, kindPrompt } from '../site/desk/step-prompts.js';

/** One fixed call, and fixed wording around whatever it really returned. */
export interface DeskReply {
  call: { name: string; args: object };
  answer(result: never): string;
}

type Outcome =
  | { outcome: 'refunded'; orderId: string; items: string[]; amount: string; reference: string }
  | { outcome: 'refused'; reason: string };

interface OrderRow {
  orderId: string;
  items: string;
  refundable?: string;
  until?: string;
  notRefundable?: string;
}

const requests = [
  { request: starters.small, orderId: 'TG-1001', kind: 'full' },
  { request: starters.large, orderId: 'TG-1002', kind: 'full' },
  { request: starters.partial, orderId: 'TG-1006', kind: 'partial', items: ['Cable Tray'] },
  { request: starters.late, orderId: 'TG-1003', kind: 'full' },
];

function wordOutcome(result: Outcome): string {
  if (result.outcome === 'refused') return `I’m sorry, I can’t refund that. ${result.reason}`;
  const { amount, items, orderId, reference } = result;
  return `I’ve refunded **${amount}** for the ${items.join(' and ')} in order ${orderId}. Your reference is ${reference}.`;
}

function wordOrders(rows: OrderRow[]): string {
  const open = rows.filter((row) => row.refundable);
  const table = [
    'These can still be refunded:\n',
    '| Order | Until | Amount |',
    '|---|---|--:|',
    ...open.map(({ orderId, until, refundable }) => `| ${orderId} | ${until} | ${refundable} |`),
  ];
  const closed = rows.flatMap(({ notRefundable }) => (notRefundable ? `- ${notRefundable}` : []));
  return `${open.length ? table.join('\n') : 'None of your orders can be refunded now.'}\n\n${closed.join('\n')}`;
}

export const deskReplies = new Map<string, DeskReply>([
  ...requests.map(({ request, orderId }): [string, DeskReply] => [
    request,
    { call: { name: 'requestRefund', args: { orderId, request } }, answer: wordOutcome },
  ]),
  [starters.orders, { call: { name: 'listOrders', args: {} }, answer: wordOrders }],
]);

/** The reply to one of the workflow's model steps, if that is what `prompt` is. */
export function deskStepReply(prompt: string): string | undefined {
  const [itemsQuestion = ''] = itemsPrompt('', []).split('\n');
  const known = requests.find(({ request }) => prompt.includes(JSON.stringify(request)));
  if (!known) return undefined;
  if (prompt.includes(kindPrompt(known.request))) return known.kind;
  return prompt.includes(itemsQuestion) ? JSON.stringify({ items: known.items ?? [] }) : undefined;
}
