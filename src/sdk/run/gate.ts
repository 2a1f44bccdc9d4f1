import type { Fault } from '../errors.js';
import { hasLostTurn } from '../features/plans/plan-moves.js';
import type { Call, ToolCall } from '../state/call.js';
import type { Conversation, Run } from '../state/conversation.js';
import { findTwin, outcomeFromTwin, reusesKey } from '../state/earlier-calls.js';
import type { CallResult, RunDraft } from '../state/events.js';
import { notes } from '../state/notes.js';
import { doubtOf } from '../state/queries.js';
import { waitsForOtherWrite } from '../state/sub-agents.js';
import { isOfOrigin } from '../tools/registry.js';
import { sleep } from '../waiting.js';
import { clear, question } from './approvals.js';
import type { CheckedCall } from './check-call.js';
import { checkCircuit } from './check-circuit.js';
import { execute } from './execute.js';
import { reconcile } from './reconcile.js';
import type { RunContext } from './runtime.js';
import { cannotStart, subAgentStarted } from './sub-agents.js';
import { checkWhenRegistered } from './wait-for-tool.js';

/**
 * The one gate: validate, look at earlier attempts, apply the rules, get approval, commit "started",
 * execute. Nothing else runs a tool. Each pass ends in one event; a call that waits for a person passes
 * again afterwards.
 */
export async function passGate(context: RunContext, callId: string): Promise<unknown> {
  const { signal } = context;
  const first = context.run();
  const call = first.calls.get(callId) as ToolCall;
  const isStillDue = (run: Run): boolean =>
    run.calls.get(callId)?.status === 'pending' && !run.navigation && !hasLostTurn(run, first, call);
  // A read that was only made ahead troubles nobody. If the script reaches it, it is made again in its turn.
  const turnDown = (event: RunDraft): RunDraft =>
    call.isAhead && !call.attempt
      ? { type: 'call-closed', call: callId, status: 'skipped', error: notes.notNeeded }
      : event;

  if (call.retryAt) await sleep(call.retryAt - Date.now(), signal);
  const checked = await checkWhenRegistered(context, call);
  if (signal.aborted) return;
  if ('code' in checked) return context.commit(turnDown(refusal(call, checked)), isStillDue);

  const twin = findTwin(context.log.state, context.run(), checked);
  const event = await judge(context, checked, twin);
  const stillHolds = (run: Run, conversation: Conversation): boolean => {
    const now = isStillDue(run) ? findTwin(conversation, run, checked) : null;
    return now !== null && now?.id === twin?.id && now?.status === twin?.status;
  };
  if (event.type !== 'call-started') return context.commit(turnDown(event), stillHolds);

  // Held from before the start until the outcome, so that "its page is gone" is never said of a live write.
  const release = await context.tab.hold();
  try {
    const { limits } = context.settings();
    const mayStart = (run: Run, all: Conversation): boolean =>
      stillHolds(run, all) && run.usage.toolCalls < limits.toolCalls && !waitsForOtherWrite(run, call);
    if (await context.commit(event, mayStart)) await execute(context, checked, event);
  } finally {
    release();
  }
}

export function refusal({ id }: Call, error: Fault): RunDraft {
  return { type: 'call-closed', call: id, status: 'failed', error };
}

/** Decides between closing the call, asking a person, and starting it. */
async function judge(context: RunContext, checked: CheckedCall, twin: Call | undefined): Promise<RunDraft> {
  const { call, tool, args } = checked;
  const { recovery } = context.settings();
  const doubted = call.cleared ? undefined : [call, twin].find(doubtOf);
  const binding = {
    call: call.id,
    args,
    key: (doubted ?? (reusesKey(checked) ? twin : undefined) ?? call).key,
  };
  const close = (outcome: CallResult, key = binding.key): RunDraft => ({
    type: 'call-closed',
    ...binding,
    key,
    ...outcome,
  });

  const known = outcomeFromTwin(context.run(), checked, twin);
  // A repeat takes the key of the write that it stands for.
  if (known) return close(known, twin?.status === 'succeeded' ? twin.key : (doubted ?? call).key);

  const isLooping = call.restarts > recovery.restarts;
  if (doubted) {
    const found = isOfOrigin(tool, doubted) ? await reconcile(context, checked, binding.key) : 'unknown';
    if (typeof found === 'object') return close(found);
    // "Not done" proves nothing while the earlier attempt may still be on its way.
    const isSafe =
      found === 'in-progress' || (found === 'not-done' && doubtOf(doubted) === 'over' && !isLooping);
    if (!isSafe) return question(context, 'unknown-outcome', [{ checked, cautions: [] }], binding.key);
  } else if (isLooping && !call.cleared) {
    const message = `${call.tool} was interrupted ${call.restarts} times, and was not started again.`;
    return refusal(call, { code: 'too_many_restarts', message });
  }

  const obstacle = tool.definition.subAgent && cannotStart(context, call, tool);
  if (obstacle) return refusal(call, obstacle);

  const [resting] = checkCircuit(context, tool);
  if (resting) return refusal(call, { code: resting.code, message: `Not run: ${resting.message}` });

  const clearance = await clear(context, checked, 'now', twin);
  if ('code' in clearance) return refusal(call, clearance);
  if (clearance.lacks) return question(context, clearance.lacks, [clearance], binding.key);
  const cautions = clearance.cautions.length ? clearance.cautions : undefined;
  if (tool.definition.subAgent) return subAgentStarted(checked, cautions);
  const { workflow, origin } = tool.definition;
  return workflow
    ? { type: 'workflow-started', call: call.id, args, cautions }
    : { type: 'call-started', ...binding, origin, attempt: call.attempt + 1, effect: tool.effect, cautions };
}
