// The refund policy. The page applies it to explain itself, and the backend applies it again before it pays.
import { t } from '../language.js';
import { addDays } from '../site/data/calendar.js';
import { dayName, exactMoney } from '../site/format.js';
import { nameOf, namesOf } from '../site/names.js';
import type { CaseRequest, Claim, Item, Order, Statement } from './records.js';

export const windowDays = 7;
/** The most that one order is refunded, in total, without a supervisor. */
export const supervisorAboveCents = 100_000;

export interface Refusal {
  refused:
    | 'not_yours'
    | 'not_delivered'
    | 'window_closed'
    | 'already_refunded'
    | 'already_exchanged'
    | 'under_review'
    | 'awaits_payment'
    | 'unknown_item'
    | 'other_amount';
  /** In words for the customer. */
  message: string;
}

export interface Quote extends Claim {
  needsSupervisor: boolean;
}

/** One customer's orders, and the date. */
type Standing = Pick<Statement, 'orders' | 'today'>;

/** With no `items`, it is about all that has been neither refunded nor exchanged. */
interface Asked {
  orderId: string;
  items?: readonly string[];
}

export const totalOf = (items: readonly Item[]) => items.reduce((sum, item) => sum + item.priceCents, 0);
export const refundedOf = ({ items }: Order) => totalOf(items.filter((item) => item.settled === 'refunded'));
export const openItems = ({ items }: Order) => items.filter((item) => !item.settled);
export const lastRefundDay = (deliveredOn: string) => addDays(deliveredOn, windowDays);
export const sameItems = (one: readonly string[], other: readonly string[]) =>
  one.every((name) => other.includes(name)) && other.every((name) => one.includes(name));

const refuse = (refused: Refusal['refused'], english: string, chinese: string): Refusal => ({
  refused,
  message: t(english, chinese),
});

/** Another customer's order and one that does not exist get the same answer, so that ids cannot be probed. */
export const ownOrder = (orders: readonly Order[], orderId: string): Order | Refusal =>
  orders.find(({ id }) => id === orderId.trim().toUpperCase()) ??
  refuse('not_yours', 'There is no order with that number on your account.', '你的账户下没有这个订单号。');

/** Why nothing new in this order can be refunded or exchanged today, if so. */
export function whyClosed(order: Order, today: string): Refusal | undefined {
  const { id, items, deliveredOn, review } = order;
  if (items.every((item) => item.settled === 'refunded')) {
    return refuse('already_refunded', `${id} has already been refunded.`, `${id} 已经退款。`);
  }
  if (openItems(order).length === 0)
    return whySettled(order, items.find((item) => item.settled === 'exchanged') as Item);
  if (!deliveredOn || deliveredOn > today) {
    return refuse('not_delivered', `${id} has not been delivered yet.`, `${id} 尚未送达。`);
  }
  if (review?.status === 'waiting') {
    return refuse(
      'under_review',
      `A refund for ${id} is already with a supervisor.`,
      `${id} 的退款已在等待主管审批。`,
    );
  }
  if (review?.status === 'approved') {
    const claim = claimName({ ...review, orderId: id });
    return refuse(
      'awaits_payment',
      `A refund of ${claim} is approved and not yet paid. Ask for that one first.`,
      `${claim} 的退款已获批准，尚未支付。请先申请这笔退款。`,
    );
  }
  const lastDay = lastRefundDay(deliveredOn);
  if (today <= lastDay) return undefined;
  return refuse(
    'window_closed',
    `The ${windowDays}-day window for ${id} closed on ${dayName(lastDay)}.`,
    `${id} 的 ${windowDays} 天期限已于 ${dayName(lastDay)}截止。`,
  );
}

function whySettled({ id }: Order, { name, settled }: Item): Refusal {
  return settled === 'refunded'
    ? refuse(
        'already_refunded',
        `The ${name} from ${id} has already been refunded.`,
        `${id} 中的${nameOf(name)}已经退款。`,
      )
    : refuse(
        'already_exchanged',
        `The ${name} from ${id} is already being exchanged.`,
        `${id} 中的${nameOf(name)}已在换货中。`,
      );
}

export const whichItems = (order: Order) =>
  refuse(
    'unknown_item',
    `Please say which items of ${order.id} you mean: ${priceList(order)}.`,
    `请说明你指的是 ${order.id} 中的哪些商品：${priceList(order)}。`,
  );

export const wholeItemsOnly = (order: Order) =>
  refuse(
    'other_amount',
    `Items are refunded whole, at the price that you paid. ${order.id} has: ${priceList(order)}.`,
    `商品只能按实付价格整件退款。${order.id} 中有：${priceList(order)}。`,
  );

function pickItems(order: Order, names: Asked['items']): Item[] | Refusal {
  if (!names) return openItems(order);
  const items = order.items.filter((item) => names.includes(item.name));
  if (items.length === 0 || items.length < new Set(names).size) return whichItems(order);
  const settled = items.find((item) => item.settled);
  return settled ? whySettled(order, settled) : items;
}

export function quoteRefund({ orders, today }: Standing, asked: Asked): Quote | Refusal {
  const order = ownOrder(orders, asked.orderId);
  if ('refused' in order) return order;
  const closed = whyClosed(order, today);
  const items = pickItems(order, asked.items);
  if ('refused' in items) return closed ?? items;
  const claim = { orderId: order.id, items: items.map((item) => item.name), amountCents: totalOf(items) };

  // An approval stands until it is paid, whichever chat asks, and however late.
  const { review } = order;
  if (review?.status === 'approved' && sameItems(review.items, claim.items))
    return { ...claim, needsSupervisor: false };
  // Earlier refunds count, and an order stays with the supervisor once it has been there. So neither the
  // limit nor a rejection can be got round by asking for one item at a time.
  const needsSupervisor = refundedOf(order) + claim.amountCents > supervisorAboveCents || Boolean(review);
  return closed ?? { ...claim, needsSupervisor };
}

/** An exchange has the same conditions as a refund. A complaint needs only the order to be the customer's. */
export function admitCase(
  { orders, today }: Standing,
  { kind, ...asked }: Asked & Pick<CaseRequest, 'kind'>,
): Omit<CaseRequest, 'request'> | Refusal {
  const order = ownOrder(orders, asked.orderId);
  if ('refused' in order) return order;
  const items = kind === 'complaint' ? [] : (whyClosed(order, today) ?? pickItems(order, asked.items));
  return 'refused' in items ? items : { orderId: order.id, kind, items: items.map((item) => item.name) };
}

/** "$79.25 for order TG-1001 (Desk Lamp)" */
export const claimName = ({ orderId, items, amountCents }: Claim) =>
  t(
    `${exactMoney(amountCents)} for order ${orderId} (${namesOf(items)})`,
    `订单 ${orderId}（${namesOf(items)}）${exactMoney(amountCents)}`,
  );

const priceList = (order: Order) =>
  namesOf(openItems(order).map(({ name, priceCents }) => `${nameOf(name)} (${exactMoney(priceCents)})`));
