import type { AgentEvents, ApprovalRequest, Approver } from 'agent-chat';
import type { ReviewRequest } from '../../desk/records.js';
import { type DeskClient, DeskRefusal } from './desk-client.js';

/** Puts the workflow's approval step in the supervisor's queue, and reads the decision from there. */
export const supervisorApprover = (desk: DeskClient): Approver => ({
  intervalMs: 1500,

  send: ({ id, items }: ApprovalRequest) =>
    desk.openReview({ ...(items[0]?.args as unknown as Omit<ReviewRequest, 'id'>), id }).catch((error) => {
      // Sending it again would get the same refusal. `check` finds no request, and ends the wait.
      if (!(error instanceof DeskRefusal)) throw error;
    }),

  async check({ id }) {
    const review = await desk.findReview(id);
    if (review?.status === 'waiting') return undefined;
    if (!review || review.status === 'withdrawn') {
      return { approved: false, reason: 'The request is not in the supervisor’s queue. Please ask again.' };
    }
    return { approved: review.status !== 'rejected', reason: review.reason };
  },
});

/** For `run-end`: takes a request that the customer withdrew or stopped off the supervisor's page. */
export const withdrawLeftovers =
  (desk: DeskClient) =>
  async ({ id, status }: AgentEvents['run-end']) => {
    // A run that failed or met a limit can be carried on, and then needs its approval.
    if (status === 'failed' || status === 'limited') return;
    // If this is lost, the request stays in the queue, and approving it there pays nothing.
    await desk.withdraw(id).catch(() => {});
  };
