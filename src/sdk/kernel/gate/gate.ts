import { until } from '../../base/waiting.js';
import { hasLostTurn } from '../../features/plans/plan-moves.js';
import { queueWith } from '../../features/plans/steps.js';
import { waitsForOtherWrite } from '../../features/sub-agents/queries.js';
import type { RunDraft } from '../../format/events.js';
import type { Call, ToolCall } from '../fold/call.js';
import type { Conversation, Run } from '../fold/conversation.js';
import { notes } from '../fold/notes.js';
import { callsOf } from '../fold/queries.js';
import { owedCancels } from '../fold/remote-work.js';
import { waitForData } from '../loop/page.js';
import { sleepUntil } from '../loop/retry.js';
import type { RunContext } from '../loop/runtime.js';
import { decideCall, type Start } from './decide-call.js';
import { describeWrites, withDescriptions } from './describe.js';
import { findDuplicate, isSameMatch } from './duplicates.js';
import { execute } from './execute.js';
import { recoverInvalidCall } from './recover.js';
import {
  inputOf,
  refusal,
  type ValidCall,
  validateWhenRegistered,
  withArgumentsOf,
} from './validate-call.js';

/** A condition that a commit tests against the very state that it appends to. */
type Guard = (run: Run, conversation: Conversation) => boolean;

/**
 * The gate, which is the only code that runs a tool. Each pass through it commits one verdict: the call is closed,
 * a person is asked about it, or it starts. After a person has answered, the call goes through again from the top.
 *
 * The journal can change at every `await`, here or in another tab. So a verdict is committed only if what it was
 * based on is still true. If not, nothing is stored, and the loop decides again.
 */
export async function passGate(context: RunContext, callId: string): Promise<unknown> {
  const atEntry = context.run();
  const call = atEntry.calls.get(callId) as ToolCall;
  // What was checked before a wait for the session server may no longer be true after it.
  const { reconnections } = context.log.retries;
  const isFresh = (): boolean => context.log.retries.reconnections === reconnections;
  const isStillDue = (run: Run): boolean =>
    isFresh() &&
    run.calls.get(callId)?.status === 'pending' &&
    !run.navigation &&
    !hasLostTurn(run, atEntry, call);
  const eventsFor = startDescribing(context, call);
  if (call.retry) await sleepUntil(context, call.retry.at, call.retry.waitMs);
  await waitForData(context);

  // 1. Validate the arguments, and confirm that the run's user is still the one signed in.
  // A route that brings the tool late has only then begun to load its data.
  const validation = await validateWhenRegistered(context, call, () => waitForData(context));
  if (!(await context.confirmUser(context.signal)) || context.signal.aborted) return;
  if (!validation.isValid) {
    const { error } = validation;
    const event = call.unknownOutcome ? await recoverInvalidCall(context, call, error) : refusal(call, error);
    return context.commit(await eventsFor(event), isStillDue);
  }

  // 2. Look for the same call earlier in the session.
  await waitForCancels(context, validation);
  const match = findDuplicate(context, validation, context.log.state);
  const valid = await withArgumentsOf(context, validation, match.duplicate);
  const stillHolds: Guard = (run, conversation) =>
    isStillDue(run) && isSameMatch(match, findDuplicate(context, validation, conversation));

  // 3. Decide, by earlier attempts, the site's rules and the approvals that the call has.
  const verdict = await decideCall(context, valid, match);
  const events = await eventsFor(verdict.event);
  if (verdict.event.type !== 'call-started') return context.commit(events, stillHolds);

  // 4. Commit "started", and only then run the tool.
  return commitAndExecute(context, valid, verdict as Start, events, stillHolds, isFresh);
}

/** A cancel that is still to be delivered may settle an earlier attempt, and must not hit the next one. */
async function waitForCancels(
  { log, settings, signal }: RunContext,
  { tool, isSameTool }: ValidCall,
): Promise<void> {
  if (!tool.definition.cancel) return;
  const areDelivered = (): boolean =>
    !owedCancels(log.state).some(({ id, run }) => callsOf(run, { calls: [id] }).some(isSameTool));
  await until(areDelivered, log.changes.subscribe, { timeoutMs: settings().recovery.toolWaitMs, signal });
}

async function commitAndExecute(
  context: RunContext,
  valid: ValidCall,
  start: Start,
  events: RunDraft[],
  stillHolds: Guard,
  isFresh: () => boolean,
): Promise<void> {
  const { call, tool, args } = valid;
  // `describe` and `needsApproval` were given `valid.input` and may have changed it, so `execute` gets a fresh one.
  const wasShared = tool.definition.describe || typeof tool.definition.needsApproval === 'function';
  const input = wasShared ? await inputOf(tool, { ...call, args }) : valid.input;
  // The lock is held until the outcome is stored, so that no other tab takes this one for closed in mid-write.
  const release = await context.tab.hold();
  try {
    const { limits } = context.settings();
    const mayStart: Guard = (run, conversation) =>
      stillHolds(run, conversation) &&
      run.usage.toolCalls < limits.toolCalls &&
      !waitsForOtherWrite(run, call);
    if (await context.commit(events, mayStart)) await execute(context, { ...valid, input }, start, isFresh());
  } finally {
    release();
  }
}

/**
 * The receipt names every write that was asked for, even one that never runs. So all the writes of a model's reply
 * are described when its first call comes to the gate. (A script's writes were described with their batch.)
 * Returns the function that turns this call's verdict into the events to commit.
 */
function startDescribing(context: RunContext, call: Call): (verdict: RunDraft) => Promise<RunDraft[]> {
  const run = context.run();
  const reply = call.plan || call.parent ? undefined : queueWith(run, call);
  // A read does not wait for the descriptions, so that reads start in order.
  if (!call.writes && reply?.calls[0] === call.id)
    describeWrites(context, callsOf(run, reply))
      .then((events) => events.length > 0 && context.commit(events))
      .catch(() => {});

  return async (verdict) => {
    // A read that a script made ahead of need never fails or asks. If the script reaches it, it is made again.
    if (call.isAhead && !call.attempt && verdict.type !== 'call-started')
      return [{ type: 'call-closed', call: call.id, status: 'skipped', error: notes.notNeeded }];
    return withDescriptions(
      context,
      verdict,
      reply && call.writes && !call.words ? callsOf(run, reply) : [call],
    );
  };
}
