// The refund policy. The page applies it to explain itself, and the backend applies it again before it pays.
import { addDays } from '../site/data/calendar.js';
import { dayName, exactMoney } from '../site/format.js';
import type { Claim, Item, Order } from './records.js';

export const windowDays = 7;
/** The most that one order is refunded, in total, without a supervisor. */
export const supervisorAboveCents = 100_000;

export interface Refusal {
  refused:
    | 'not_yours'
    | 'not_delivered'
    | 'window_closed'
    | 'already_refunded'
    | 'under_review'
    | 'unknown_item';
  /** In words for the customer. */
  message: string;
}

export interface Quote extends Claim {
  needsSupervisor: boolean;
}

interface Asking {
  customerId: string;
  today: string;
}

export const totalOf = (items: readonly Item[]) => items.reduce((sum, item) => sum + item.priceCents, 0);
export const refundedOf = (order: Order) => totalOf(order.items.filter((item) => item.refunded));
export const lastRefundDay = (deliveredOn: string) => addDays(deliveredOn, windowDays);

/** Another customer's order and one that does not exist get the same answer, so that ids cannot be probed. */
export function ownOrder(orders: readonly Order[], orderId: string, customerId: string): Order | Refusal {
  const order = orders.find(({ id }) => id === orderId.trim().toUpperCase());
  if (order?.customerId === customerId) return order;
  return { refused: 'not_yours', message: 'There is no order with that number on your account.' };
}

/** Why nothing in this order can be refunded or exchanged today, if so. */
export function whyClosed({ id, items, deliveredOn, review }: Order, today: string): Refusal | undefined {
  if (items.every((item) => item.refunded)) {
    return { refused: 'already_refunded', message: `${id} has already been refunded.` };
  }
  if (!deliveredOn || deliveredOn > today) {
    return { refused: 'not_delivered', message: `${id} has not been delivered yet.` };
  }
  if (review?.status === 'waiting') {
    return { refused: 'under_review', message: `A refund for ${id} is already with a supervisor.` };
  }
  const lastDay = lastRefundDay(deliveredOn);
  if (today <= lastDay) return undefined;
  return {
    refused: 'window_closed',
    message: `The ${windowDays}-day window for ${id} closed on ${dayName(lastDay)}.`,
  };
}

/** Prices the named items or, with no `items`, all that has not been refunded yet. */
export function quoteRefund(
  orders: readonly Order[],
  { orderId, items: names }: { orderId: string; items?: readonly string[] },
  { customerId, today }: Asking,
): Quote | Refusal {
  const order = ownOrder(orders, orderId, customerId);
  if ('refused' in order) return order;
  const closed = whyClosed(order, today);
  if (closed) return closed;

  const items = order.items.filter((item) => (names ? names.includes(item.name) : !item.refunded));
  if (names && (items.length === 0 || items.length < new Set(names).size)) {
    const choices = order.items.filter((item) => !item.refunded).map(priced);
    const message = `Please say which items of ${order.id} you mean: ${choices.join(', ')}.`;
    return { refused: 'unknown_item', message };
  }
  const repeated = items.find((item) => item.refunded);
  if (repeated) {
    const message = `The ${repeated.name} from ${order.id} has already been refunded.`;
    return { refused: 'already_refunded', message };
  }

  const amountCents = totalOf(items);
  // Earlier refunds count, and an order stays with the supervisor once it has been there. So neither the
  // limit nor a rejection can be got round by asking for one item at a time.
  const needsSupervisor = refundedOf(order) + amountCents > supervisorAboveCents || Boolean(order.review);
  return { orderId: order.id, items: items.map((item) => item.name), amountCents, needsSupervisor };
}

/** An exchange has the same conditions as a refund. A complaint needs only the order to be the customer's. */
export function admitCase(
  orders: readonly Order[],
  { orderId, kind }: { orderId: string; kind: 'exchange' | 'complaint' },
  { customerId, today }: Asking,
): { orderId: string } | Refusal {
  const order = ownOrder(orders, orderId, customerId);
  if ('refused' in order) return order;
  return (kind === 'exchange' && whyClosed(order, today)) || { orderId: order.id };
}

/** "$79.25 for order TG-1001 (Desk Lamp)" */
export const claimName = ({ orderId, items, amountCents }: Claim) =>
  `${exactMoney(amountCents)} for order ${orderId} (${items.join(', ')})`;

const priced = ({ name, priceCents }: Item) => `${name} (${exactMoney(priceCents)})`;
