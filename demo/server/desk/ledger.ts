import { isDeepStrictEqual } from 'node:util';
import type * as Desk from '../../desk/records.js';
import { admitCase, claimName, quoteRefund, type Refusal, refundedOf } from '../../desk/rules.js';
import { exactMoney } from '../../site/format.js';
import { DeskError } from './desk-error.js';
import { sampleCustomer as customer, sampleOrders } from './sample-orders.js';

/** The most reviews, and the most cases, that are kept. Refunds are bounded by the items on order. */
export const mostRecords = 100;

/** The desk's records, in memory. Every method is synchronous, so nothing comes between a check and its write. */
export function createLedger(today: () => string) {
  const stored = sampleOrders(today());
  const reviews = new Map<string, Desk.Review>();
  const refunds = new Map<string, Desk.Refund>();
  const cases = new Map<string, Desk.Case>();
  const messages = new Map<string, Desk.Message>();

  const orders = (): Desk.Order[] =>
    stored.map((order) => {
      const latest = [...reviews.values()].findLast(
        ({ orderId, status }) => orderId === order.id && status !== 'withdrawn',
      );
      if (!latest) return order;
      const { status, amountCents, reason } = latest;
      return { ...order, review: { status, amountCents, reason } };
    });

  const orderOf = ({ orderId }: Desk.Claim) => stored.find(({ id }) => id === orderId) as Desk.Order;

  function price(claim: Desk.Claim, day: string) {
    const quote = allowed(quoteRefund(orders(), claim, { customerId: customer.id, today: day }));
    if (quote.amountCents === claim.amountCents) return quote;
    const message = `Those items come to ${exactMoney(quote.amountCents)}, not ${exactMoney(claim.amountCents)}.`;
    throw new DeskError(409, 'wrong_amount', message);
  }

  return {
    account: (): Desk.Account => ({
      today: today(),
      customer,
      orders: orders().filter((order) => order.customerId === customer.id),
      messages: [...messages.values()],
    }),

    queue: (): Desk.Queue => ({
      reviews: [...reviews.values()],
      refunds: [...refunds.values()],
      cases: [...cases.values()],
    }),

    findRefund: (key: string) => refunds.get(key),
    findReview: (id: string) => reviews.get(id),

    refund(key: string, claim: Desk.Claim): Desk.Refund {
      const earlier = refunds.get(key);
      if (earlier) return replay(earlier, sameClaim(earlier, claim));

      const approval = [...reviews.values()].find(
        (review) => review.status === 'approved' && sameClaim(review, claim),
      );
      // A request that was in time stays so, however long the supervisor takes.
      const { needsSupervisor, ...priced } = price(claim, approval?.requestedOn ?? today());
      if (needsSupervisor && !approval) {
        throw new DeskError(403, 'approval_required', `A supervisor has not approved ${claimName(priced)}.`);
      }

      const refund = { id: `RF-${501 + refunds.size}`, ...priced };
      for (const item of orderOf(priced).items) item.refunded ||= priced.items.includes(item.name);
      if (approval) approval.status = 'paid';
      refunds.set(key, refund);
      return refund;
    },

    notify(refundId: string): Desk.Message {
      const refund = [...refunds.values()].find(({ id }) => id === refundId);
      if (!refund) throw new DeskError(404, 'not_found', 'There is no such refund.');
      const text = `We have refunded ${claimName(refund)} to your original payment method.`;
      const message = messages.get(refundId) ?? { refundId, sentOn: today(), text };
      messages.set(refundId, message);
      return message;
    },

    openReview(request: Desk.ReviewRequest): Desk.Review {
      const earlier = reviews.get(request.id);
      if (earlier) return replay(earlier, sameClaim(earlier, request));
      checkRoom(reviews);
      const { needsSupervisor, ...priced } = price(request, today());
      if (!needsSupervisor) throw new DeskError(409, 'no_review_needed', 'That refund needs no supervisor.');

      const order = orderOf(priced);
      const review: Desk.Review = {
        ...request,
        ...priced,
        status: 'waiting',
        customerName: customer.name,
        requestedOn: today(),
        deliveredOn: order.deliveredOn as string,
        earlierCents: refundedOf(order),
      };
      reviews.set(review.id, review);
      return review;
    },

    /** A decision is final. Sending the same one again changes nothing. */
    decide(id: string, { approved, reason }: Desk.Decision): Desk.Review {
      const review = reviews.get(id);
      if (!review) throw new DeskError(404, 'not_found', 'There is no such request.');
      const status = approved ? 'approved' : 'rejected';
      if (review.status === 'waiting') return Object.assign(review, { status, reason });
      if (review.status === status || (approved && review.status === 'paid')) return review;
      throw new DeskError(409, 'already_decided', `That request has already been ${review.status}.`);
    },

    /** Closes what a run has left open, so that no approval outlives the run that asked for it. */
    withdraw(runId: string) {
      for (const review of reviews.values()) {
        const open = review.status === 'waiting' || review.status === 'approved';
        if (open && review.runId === runId) review.status = 'withdrawn';
      }
    },

    openCase(key: string, request: Desk.CaseRequest): Desk.Case {
      const earlier = cases.get(key);
      if (earlier) return replay(earlier, isDeepStrictEqual(earlier, { ...request, id: earlier.id }));
      checkRoom(cases);
      const admitted = allowed(admitCase(orders(), request, { customerId: customer.id, today: today() }));
      const opened = { ...request, ...admitted, id: `CS-${301 + cases.size}` };
      cases.set(key, opened);
      return opened;
    },
  };
}

const sameClaim = (one: Desk.Claim, other: Desk.Claim) =>
  one.orderId === other.orderId &&
  one.amountCents === other.amountCents &&
  isDeepStrictEqual(new Set(one.items), new Set(other.items));

function allowed<Value extends object>(verdict: Value | Refusal): Value {
  if (!('refused' in verdict)) return verdict;
  throw new DeskError(verdict.refused === 'not_yours' ? 404 : 409, verdict.refused, verdict.message);
}

function replay<Record>(earlier: Record, same: boolean): Record {
  if (same) return earlier;
  throw new DeskError(422, 'key_reused', 'That key was used for a different request.');
}

function checkRoom(records: ReadonlyMap<string, unknown>) {
  if (records.size < mostRecords) return;
  throw new DeskError(429, 'desk_full', 'The desk holds too many requests. Reset the sample data.');
}
