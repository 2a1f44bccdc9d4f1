import { AgentError, messageOf } from '../errors.js';
import type { ApprovalRequest } from '../options.js';
import type { Conversation, Question } from '../state/conversation.js';
import type { Draft } from '../state/events.js';
import { pendingOf } from '../state/pending.js';
import { findRun, openQuestions } from '../state/queries.js';
import { sleep, until } from '../waiting.js';
import { askOwner } from './check-call.js';
import type { RunContext, SessionRuntime } from './runtime.js';

function requestOf({ log }: SessionRuntime, id: string): ApprovalRequest | undefined {
  const pending = pendingOf(log.state).find((item) => item.id === id);
  if (pending?.kind !== 'outside-approval') return undefined;
  const { runId, tool, subAgent, summary, items } = pending;
  return structuredClone({
    id,
    sessionId: log.id,
    runId,
    tool,
    ...(subAgent && { subAgent }),
    summary,
    items: items.map(({ args, summary }) => ({ args, summary })),
  });
}

/** Hands a request to the owner's approver. If that fails so does the run, and Retry sends it again. */
export async function deliverApproval(context: RunContext, id: string): Promise<unknown> {
  const request = requestOf(context, id);
  const { approver } = context.settings();
  try {
    if (!approver) throw new Error('no approver is set.');
    if (request) await askOwner(context, () => approver.send(request));
  } catch (error) {
    throw new AgentError(
      'approver_failed',
      `The request for approval could not be sent: ${messageOf(error)}`,
    );
  }
  return context.commit({ type: 'approval-sent', id });
}

function awaited({ unfinished }: Conversation): Question[] {
  const live = unfinished.filter((run) => !run.pause);
  return live.flatMap(openQuestions).filter(({ isSent }) => isSent);
}

/** Asks the approver for its decisions until `signal` aborts. Every open tab does, as no tab drives a parked run. */
export async function followApprovals(runtime: SessionRuntime, signal: AbortSignal): Promise<void> {
  const { log, settings } = runtime;
  signal.addEventListener('abort', reportWithdrawals(runtime));
  while (
    !signal.aborted &&
    (await until(() => awaited(log.state).length > 0, log.changes.subscribe, { signal }))
  ) {
    const { approver } = settings();
    const follow = async ({ id, run, expiresAt = Infinity }: Question): Promise<void> => {
      const request = requestOf(runtime, id);
      const decision = await askOwner({ settings, signal }, () => request && approver?.check(request)).catch(
        () => undefined,
      );
      const given = typeof decision?.approved === 'boolean' && (decision.approved ? 'approve' : 'deny');
      const choice = Date.now() >= expiresAt ? 'expire' : given;
      if (!choice || signal.aborted) return;
      const answer: Draft = {
        type: 'answered',
        run,
        id,
        choice,
        reason: decision?.reason ? messageOf(decision.reason) : undefined,
      };
      await log.commit((state) => (awaited(state).some((open) => open.id === id) ? [answer] : []));
    };
    // A failure of storage shows as the session's notice, and the decision is fetched again.
    await Promise.allSettled(awaited(log.state).map(follow));
    if (awaited(log.state).length) await sleep(approver?.intervalMs ?? 3000, signal);
  }
}

/** Tells the approver of each request that ends without its decision. Returns a function that stops. */
function reportWithdrawals(runtime: SessionRuntime): () => void {
  const { log, settings } = runtime;
  const known = new Map<Question, ApprovalRequest>();
  const review = (): void => {
    for (const [question, request] of known) {
      const call = findRun(log.state, question.run)?.calls.get(question.call);
      if (call?.question?.id === question.id) continue;
      known.delete(question);
      const wasDecided =
        call?.approvals.includes(question.kind) || call?.error?.code === 'denied_by_approver';
      // Nothing rests on it: a decision that comes later is never fetched.
      if (!wasDecided)
        Promise.resolve()
          .then(() => settings().approver?.cancel?.(request))
          .catch(() => {});
    }
    for (const question of awaited(log.state)) {
      const request =
        ![...known.keys()].some(({ id }) => id === question.id) && requestOf(runtime, question.id);
      if (request) known.set(question, request);
    }
  };
  review();
  return log.changes.subscribe(review);
}
