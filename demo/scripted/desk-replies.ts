import { sam } from '../accounts.js';
import { t } from '../language.js';
import { deskStarters } from '../site/desk/starters.js';
import { itemsPrompt, type Kind, kindPrompt } from '../site/desk/step-prompts.js';
import { namesOf } from '../site/names.js';

/** One fixed call, and fixed wording around whatever it really returned. */
export interface CallReply {
  call: { name: string; args: object };
  answer(result: never): string;
}

interface Outcome {
  /** Of a refusal, which has nothing else. */
  reason?: string;
  orderId: string;
  items: string[];
  reference: string;
  /** Of a refund. */
  amount?: string;
  supervisorNote?: string;
}

interface OrderRow {
  orderId: string;
  refundable?: string;
  until?: string;
  notRefundable?: string;
}

function requests() {
  const starters = { ...deskStarters(), ...deskStarters(sam.id) };
  const asking = (name: string, orderId: string, kind: Kind = 'full', items: string[] = []) => ({
    request: starters[name] as string,
    orderId,
    kind,
    items,
  });
  return [
    asking('small', 'TG-1001'),
    asking('large', 'TG-1002'),
    asking('partial', 'TG-1006', 'partial', ['Cable Tray']),
    asking('exchange', 'TG-1006', 'exchange', ['Footrest']),
    asking('late', 'TG-1003'),
    asking('sofa', 'TG-2001'),
    asking('room', 'TG-2002'),
  ];
}

function wordOutcome({ reason, amount, items, orderId, reference, supervisorNote }: Outcome): string {
  if (reason) return t('I’m sorry, I can’t do that. ', '抱歉，无法办理。') + reason;
  const what = t(`the ${items.join(' and ')} in order ${orderId}`, `订单 ${orderId} 中的${namesOf(items)}`);
  return [
    amount
      ? t(`I’ve refunded **${amount}** for ${what}.`, `已为${what}退款 **${amount}**。`)
      : t(`I’ve asked support to exchange ${what}.`, `已请客服更换${what}。`),
    t(`Your reference is ${reference}.`, `你的编号是 ${reference}。`),
    supervisorNote ? t('The supervisor adds: ', '主管留言：') + supervisorNote : [],
  ]
    .flat()
    .join(t(' ', ''));
}

function wordOrders(rows: OrderRow[]): string {
  const open = rows.filter((row) => row.refundable);
  const table = [
    t('These can still be refunded:\n', '这些订单还能退款：\n'),
    t('| Order | Until | Amount |', '| 订单 | 截止日期 | 金额 |'),
    '|---|---|--:|',
    ...open.map(({ orderId, until, refundable }) => `| ${orderId} | ${until} | ${refundable} |`),
  ];
  const none = t('None of your orders can be refunded now.', '你目前没有可退款的订单。');
  const closed = rows.flatMap(({ notRefundable }) => (notRefundable ? `- ${notRefundable}` : []));
  return `${open.length ? table.join('\n') : none}\n\n${closed.join('\n')}`;
}

export const deskReplies = () =>
  new Map<string, CallReply>([
    ...requests().map(({ request, orderId }): [string, CallReply] => [
      request,
      { call: { name: 'requestRefund', args: { orderId, request } }, answer: wordOutcome },
    ]),
    [deskStarters().orders as string, { call: { name: 'listOrders', args: {} }, answer: wordOrders }],
  ]);

/** The reply to one of the workflow's model steps, if that is what `prompt` is. */
export function deskStepReply(prompt: string): string | undefined {
  const known = requests().find(({ request }) => prompt.includes(JSON.stringify(request)));
  if (!known) return undefined;
  if (prompt.includes(kindPrompt(known.request))) return known.kind;
  const [itemsQuestion = ''] = itemsPrompt('', [], known.kind).split('\n');
  return prompt.includes(itemsQuestion) ? JSON.stringify({ items: known.items }) : undefined;
}
