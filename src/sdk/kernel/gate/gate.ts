import type { Fault } from '../../base/errors.js';
import { isSameJson } from '../../base/json.js';
import { until } from '../../base/waiting.js';
import { hasLostTurn } from '../../features/plans/plan-moves.js';
import { queueWith } from '../../features/plans/steps.js';
import { waitsForOtherWrite } from '../../features/sub-agents/queries.js';
import { cannotStart, subAgentStarted } from '../../features/sub-agents/start-sub-agent.js';
import type { RunDraft } from '../../format/events.js';
import { recordReader } from '../../journal/session-log.js';
import type { Call, ToolCall } from '../fold/call.js';
import type { Conversation, Run } from '../fold/conversation.js';
import { notes } from '../fold/notes.js';
import { callsOf, findRun, unknownOutcomeOf } from '../fold/queries.js';
import { owedCancels } from '../fold/remote-work.js';
import { waitForData } from '../loop/page.js';
import { sleepUntil } from '../loop/retry.js';
import type { RunContext } from '../loop/runtime.js';
import { plainSummary } from '../view/receipt.js';
import { checkApprovals, questionEvent } from './approvals.js';
import { cautions as reasons } from './cautions.js';
import { checkCircuit } from './check-circuit.js';
import { describeCall, withWords, wordsFor } from './describe.js';
import { type Earlier, findEarlier, outcomeFromDuplicate, reusesKey } from './duplicates.js';
import { execute } from './execute.js';
import { inputOf } from './reconcile.js';
import { recover, recoverUnusable } from './recover.js';
import { type ValidCall, validateCall } from './validate-call.js';
import { checkWhenRegistered } from './wait-for-tool.js';

/**
 * The one gate: validate, look at earlier attempts, apply the rules, get approval, commit "started",
 * execute. Nothing else runs a tool. Each pass ends in one event; a call that waits for a person passes
 * again afterwards.
 */
export async function passGate(context: RunContext, callId: string): Promise<unknown> {
  const { signal, log } = context;
  const first = context.run();
  const call = first.calls.get(callId) as ToolCall;
  const isStillDue = (run: Run): boolean =>
    run.calls.get(callId)?.status === 'pending' && !run.navigation && !hasLostTurn(run, first, call);
  // A reply's writes get their words together. A script's batch had them when it was screened.
  const queue = call.plan || call.parent ? undefined : queueWith(first, call);
  const eventsFor = async (event: RunDraft): Promise<RunDraft[]> => {
    // A read that was only made ahead troubles nobody. If the script reaches it, it is made again in its turn.
    if (call.isAhead && !call.attempt && event.type !== 'call-started')
      return [{ type: 'call-closed', call: callId, status: 'skipped', error: notes.notNeeded }];
    return withWords(context, event, queue && call.writes && !call.words ? callsOf(first, queue) : [call]);
  };

  // A read that fails keeps the writes after it from the gate. It does not wait for their words, so reads start in order.
  if (!call.writes && queue?.calls[0] === callId)
    wordsFor(context, callsOf(first, queue))
      .then((events) => events.length > 0 && context.commit(events))
      .catch(() => {});

  if (call.retry) await sleepUntil(context, call.retry.at, call.retry.waitMs);
  await waitForData(context);
  // An outcome may have to be appended after another tab's records, when a deploy has removed the code that reads them.
  if (call.writes) await recordReader.load();
  const valid = await checkWhenRegistered(context, call);
  if (!(await context.confirmUser(signal)) || signal.aborted) return;
  if ('code' in valid) {
    const event = call.unknownOutcome ? await recoverUnusable(context, call, valid) : refusal(call, valid);
    return context.commit(await eventsFor(event), isStillDue);
  }

  await waitForCancel(context, valid);
  const earlier = earlierOf(context, valid, log.state);
  const checked = await withArgumentsOf(context, valid, earlier.duplicate);
  const { event, isUnderWay = false } = await judge(context, checked, earlier);
  const events = await eventsFor(event);
  const stillHolds = (run: Run, conversation: Conversation): boolean => {
    if (!isStillDue(run)) return false;
    const { duplicate, caution } = earlierOf(context, valid, conversation);
    return (
      duplicate?.id === earlier.duplicate?.id &&
      duplicate?.status === earlier.duplicate?.status &&
      caution === earlier.caution
    );
  };
  if (event.type !== 'call-started') return context.commit(events, stillHolds);

  // The owner's other functions have had `checked.input`, and may have changed it.
  const { describe, needsApproval } = checked.tool.definition;
  const isShared = describe || typeof needsApproval === 'function';
  const input = isShared ? await inputOf(checked.tool, { ...call, args: checked.args }) : checked.input;
  // Held from before the start until the outcome, so that "its page is gone" is never said of a live write.
  const release = await context.tab.hold();
  try {
    const { limits } = context.settings();
    const mayStart = (run: Run, all: Conversation): boolean =>
      stillHolds(run, all) && run.usage.toolCalls < limits.toolCalls && !waitsForOtherWrite(run, call);
    if (await context.commit(events, mayStart))
      await execute(context, { ...checked, input }, event, isUnderWay);
  } finally {
    release();
  }
}

export function refusal({ id }: Call, error: Fault): RunDraft {
  return { type: 'call-closed', call: id, status: 'failed', error };
}

export function earlierOf(
  { run, tools }: RunContext,
  checked: ValidCall,
  conversation: Conversation,
  claimed?: ReadonlySet<string>,
): Earlier {
  const { name, definition } = checked.tool;
  const mayBeSameTool = (call: Call): boolean => {
    const other = tools.runnable(call.address) ?? tools.get(call.address);
    const isLookAlike = other?.name === name && other.definition.description === definition.description;
    return !other || (isLookAlike && !checked.isSameTool(call));
  };
  return findEarlier(conversation, findRun(conversation, run().id) ?? run(), checked, {
    mayBeSameTool,
    claimed,
  });
}

/** A call that may run under its twin's key does so with the same defaults, which may have been drawn at random. */
export async function withArgumentsOf(
  context: RunContext,
  checked: ValidCall,
  duplicate?: Call,
): Promise<ValidCall> {
  const { call, tool, args } = checked;
  if (!duplicate || isSameJson(duplicate.args, args)) return checked;
  const same = await validateCall(context, { ...call, args: duplicate.args }, tool);
  return 'code' in same ? checked : { ...same, call };
}

/** A cancel that is on its way may settle an earlier attempt, and must not hit the next. */
async function waitForCancel(
  { log, settings, signal }: RunContext,
  { tool, isSameTool }: ValidCall,
): Promise<void> {
  if (!tool.definition.cancel) return;
  const isOwed = (): boolean =>
    owedCancels(log.state).some(({ id, run }) => callsOf(run, { calls: [id] }).some(isSameTool));
  await until(() => !isOwed(), log.changes.subscribe, { timeoutMs: settings().recovery.toolWaitMs, signal });
}

/** Decides between closing the call, asking a person, and starting it. */
async function judge(
  context: RunContext,
  checked: ValidCall,
  { duplicate, caution }: Earlier,
): Promise<{ event: RunDraft; isUnderWay?: boolean }> {
  const { call, args } = checked;
  const unresolved = call.isRetryApproved ? undefined : [call, duplicate].find(unknownOutcomeOf);
  const known = outcomeFromDuplicate(context.run(), checked, duplicate);
  if (known) {
    // A repeat takes the key of the write that it stands for.
    const { key } = duplicate?.status === 'succeeded' ? duplicate : (unresolved ?? call);
    return { event: { type: 'call-closed', call: call.id, args, key, ...known } };
  }
  const found = unresolved && (await recover(context, checked, unresolved));
  if (typeof found === 'object') return { event: found };
  if (!unresolved && !call.isRetryApproved && call.restarts > context.settings().recovery.restarts) {
    const message = `${call.tool} was interrupted ${call.restarts} times, and was not started again.`;
    return { event: refusal(call, { code: 'too_many_restarts', message }) };
  }

  const isUnderWay = found === 'in-progress';
  const { key } = unresolved ?? (reusesKey(checked) ? duplicate : undefined) ?? call;
  const event = await start(context, checked, { key, caution, isUnderWay });
  const isNotDone = found === 'not-done' && event.type === 'call-closed';
  return { event: isNotDone ? { ...event, isNotDone } : event, isUnderWay };
}

/** Starts a call that nothing earlier stands in the way of, if the rules and the people who must approve let it. */
async function start(
  context: RunContext,
  checked: ValidCall,
  { key, caution, isUnderWay }: { key: string; caution?: string; isUnderWay: boolean },
): Promise<RunDraft> {
  const { call, tool, args } = checked;
  const { workflow, subAgent, origin, cancel } = tool.definition;
  const obstacle = subAgent && cannotStart(context, call, tool);
  if (obstacle) return refusal(call, obstacle);
  const [resting] = checkCircuit(context, tool);
  if (resting) return refusal(call, { code: resting.code, message: `Not run: ${resting.message}` });

  const clearance = await checkApprovals(context, checked, 'now', caution);
  if ('code' in clearance) return refusal(call, clearance);
  if (clearance.lacks) return questionEvent(context, clearance.lacks, [clearance], key);

  // Work that has begun may itself have changed what `describe` says.
  const hasBegun = isUnderWay || call.isPaused;
  const wantsWords = call.writes || call.approvals.length > 0;
  const summary = hasBegun
    ? call.words?.summary
    : wantsWords
      ? await describeCall(context, checked)
      : undefined;
  const [approval] = call.approvals;
  const now = summary ?? plainSummary(tool.title, checked);
  if (approval && !hasBegun && tool.definition.describe && now !== call.shownAs) {
    const cautions = [reasons.outdated, ...clearance.cautions];
    return questionEvent(context, approval, [{ checked, cautions, summary: now }], key);
  }

  const cautions = clearance.cautions.length ? clearance.cautions : undefined;
  if (subAgent) return subAgentStarted(checked, cautions);
  if (workflow) return { type: 'workflow-started', call: call.id, args, cautions };
  return {
    type: 'call-started',
    ...{ call: call.id, args, key, origin, attempt: call.attempt + 1, effect: tool.effect, cautions },
    ...(call.writes && { title: tool.title, summary }),
    ...(cancel && { isCancellable: true }),
  };
}
