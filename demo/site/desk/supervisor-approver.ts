import type { ApprovalRequest, Approver } from 'agent-chat';
import type { Claim, ReviewRequest } from '../../desk/records.js';
import { exactMoney } from '../format.js';
import { type DeskClient, DeskRefusal } from './desk-client.js';

/** The approval step's arguments. The customer reads them on the card, so they are in the customer's terms. */
export const approvalCard = ({ orderId, items, amountCents }: Claim, request: string) => ({
  order: orderId,
  items,
  amount: exactMoney(amountCents),
  request,
});

function reviewOf({ id, runId, items: calls }: ApprovalRequest): ReviewRequest {
  const card = calls[0]?.args as ReturnType<typeof approvalCard>;
  const { order, items, amount, request } = card;
  // The amount always has two decimals, so its digits are its cents.
  const amountCents = Number(amount.replace(/\D/g, ''));
  return { id, runId, orderId: order, items, amountCents, request };
}

/** Puts the workflow's approval step in the supervisor's queue, and reads the decision from there. */
export const supervisorApprover = (desk: DeskClient): Approver => ({
  intervalMs: 1500,

  send: (request) =>
    desk.openReview(reviewOf(request)).catch((error) => {
      // Sending it again would get the same refusal. `check` finds no request, and ends the wait.
      if (!(error instanceof DeskRefusal)) throw error;
    }),

  cancel: ({ runId }) => desk.withdraw(runId),

  async check({ id }) {
    const review = await desk.findReview(id);
    if (review?.status === 'waiting') return undefined;
    if (!review || review.status === 'withdrawn') {
      return { approved: false, reason: 'The request is not in the supervisor’s queue. Please ask again.' };
    }
    return { approved: review.status !== 'rejected', reason: review.reason };
  },
});
