import { cannotStart, subAgentStarted } from '../../features/sub-agents/start-sub-agent.js';
import type { RunDraft } from '../../format/events.js';
import { unknownOutcomeOf } from '../fold/queries.js';
import type { RunContext } from '../loop/runtime.js';
import { asOneLine } from '../view/description.js';
import { plainSummary } from '../view/receipt.js';
import { checkApprovals, questionEvent } from './approvals.js';
import { cautions } from './cautions.js';
import { checkCircuit } from './check-circuit.js';
import { describeCall } from './describe.js';
import { type Match, outcomeFromDuplicate, reusesKey } from './duplicates.js';
import { recover } from './recover.js';
import { refusal, type ValidCall } from './validate-call.js';

/** The event that closes a call, asks a person about it, or starts it. */
export interface Verdict {
  event: RunDraft;
  /** The tool's `reconcile` says that an earlier attempt is still running, so this attempt only follows it. */
  isInProgress?: boolean;
}

export type Start = Verdict & { event: { type: 'call-started' } };

/** The gate's verdict on a valid call. It may ask the site owner's functions, but commits and executes nothing. */
export async function decideCall(context: RunContext, valid: ValidCall, match: Match): Promise<Verdict> {
  const { call, args } = valid;
  const { duplicate, caution } = match;
  // The attempt whose outcome is unknown, if there is one: this call's own last attempt, or its duplicate.
  const unresolved = call.isRetryApproved ? undefined : [call, duplicate].find(unknownOutcomeOf);

  // A duplicate that succeeded, was declined or waits for approval settles this call too.
  const known = outcomeFromDuplicate(context.run(), valid, duplicate);
  if (known) {
    const { key } = duplicate?.status === 'succeeded' ? duplicate : (unresolved ?? call);
    return { event: { type: 'call-closed', call: call.id, args, key, ...known } };
  }

  // A write that may have happened runs again only if the tool or the visitor says that it is safe.
  if (unresolved) {
    const recovery = await recover(context, valid, unresolved);
    if (recovery.status === 'decided') return { event: recovery.event };
    const isInProgress = recovery.status === 'in-progress';
    const event = await startIfAllowed(context, valid, { key: unresolved.key, caution, isInProgress });
    const isNotDone = !isInProgress && event.type === 'call-closed';
    return { event: isNotDone ? { ...event, isNotDone } : event, isInProgress };
  }

  if (!call.isRetryApproved && call.restarts > context.settings().recovery.restarts) {
    const message = `${call.tool} was interrupted ${call.restarts} times, and was not started again.`;
    return { event: refusal(call, { code: 'too_many_restarts', message }) };
  }
  const { key } = duplicate && reusesKey(valid) ? duplicate : call;
  return { event: await startIfAllowed(context, valid, { key, caution }) };
}

/** Starts a call under the idempotency key `key`, unless a rule refuses it or it lacks an approval. */
async function startIfAllowed(
  context: RunContext,
  valid: ValidCall,
  { key, caution, isInProgress }: { key: string; caution?: string; isInProgress?: boolean },
): Promise<RunDraft> {
  const { call, tool, args } = valid;
  const { workflow, subAgent, origin, cancel, describe, undo, actsOnPage } = tool.definition;
  const obstacle = subAgent && cannotStart(context, call, tool);
  if (obstacle) return refusal(call, obstacle);
  const [openCircuit] = checkCircuit(context, tool);
  if (openCircuit)
    return refusal(call, { code: openCircuit.code, message: `Not run: ${openCircuit.message}` });

  const status = await checkApprovals(context, valid, 'now', caution);
  if (status.isRefused) return refusal(call, status.error);
  if (status.needs) return questionEvent(context, status.needs, [status], key);

  // An approval is of what its card said. If `describe` now says something else, the person is asked again.
  // A call that has begun is exempt, because its own work may be what changed the description.
  const [approval] = call.approvals;
  const hasBegun = isInProgress || call.isPaused;
  const described =
    !hasBegun && (call.writes || approval)
      ? (status.described ?? (await describeCall(context, valid)))
      : undefined;
  const summary = hasBegun ? call.words?.summary : described && asOneLine(described);
  const wouldShow = described ?? { summary: plainSummary(tool.title, valid) };
  if (approval && !hasBegun && describe && asOneLine(wouldShow) !== call.shownAs) {
    const item = { valid, cautions: [cautions.outdated, ...status.cautions], described: wouldShow };
    return questionEvent(context, approval, [item], key);
  }

  const shown = status.cautions.length ? status.cautions : undefined;
  if (subAgent) return subAgentStarted(valid, shown);
  if (workflow) return { type: 'workflow-started', call: call.id, args, cautions: shown };
  return {
    type: 'call-started',
    ...{ call: call.id, args, key, origin, attempt: call.attempt + 1, effect: tool.effect, cautions: shown },
    ...(call.writes && { title: tool.title, summary, done: described?.done }),
    ...(undo && call.writes && { canUndo: true }),
    ...(actsOnPage && { actsOnPage }),
    ...(cancel && { isCancellable: true }),
  };
}
