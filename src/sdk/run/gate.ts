import type { Fault } from '../errors.js';
import type { Call, Conversation, Run } from '../state/conversation.js';
import { findTwin, outcomeFromTwin } from '../state/earlier-calls.js';
import type { CallResult, RunDraft } from '../state/events.js';
import { waitsForOtherWrite } from '../state/sub-agents.js';
import { isOfOrigin } from '../tools/registry.js';
import { sleep } from '../waiting.js';
import { clear, question } from './approvals.js';
import { type CheckedCall, checkWhenRegistered } from './check-call.js';
import { checkCircuit } from './check-circuit.js';
import { execute } from './execute.js';
import { reconcile } from './reconcile.js';
import type { RunContext } from './runtime.js';
import { cannotStart, subAgentStarted } from './sub-agents.js';

/**
 * The one gate: validate, look at earlier attempts, apply the rules, get approval, commit "started",
 * execute. Nothing else runs a tool. Each pass ends in one event; a call that waits for a person passes
 * again afterwards.
 */
export async function passGate(context: RunContext, callId: string): Promise<unknown> {
  const { signal } = context;
  const call = context.run().calls.get(callId) as Call;
  const isStillDue = ({ calls, navigation }: Run): boolean =>
    calls.get(callId)?.status === 'pending' && !navigation;

  if (call.retryAt) await sleep(call.retryAt - Date.now(), signal);
  const checked = await checkWhenRegistered(context, call);
  if (signal.aborted) return;
  if ('code' in checked) return context.commit(refusal(call, checked), isStillDue);

  const twin = findTwin(context.log.state, context.run(), checked);
  const event = await judge(context, checked, twin);
  const stillHolds = (run: Run, conversation: Conversation): boolean =>
    isStillDue(run) && findTwin(conversation, run, checked)?.status === twin?.status;
  if (event.type !== 'call-started') return context.commit(event, stillHolds);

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
  const doubted = call.cleared ? undefined : [call, twin].find((candidate) => candidate?.doubt);
  const binding = { call: call.id, args, key: doubted?.key ?? call.key };
  const close = (outcome: CallResult, key = binding.key): RunDraft => ({
    type: 'call-closed',
    ...binding,
    key,
    ...outcome,
  });

  const known = outcomeFromTwin(context.run(), twin);
  // A repeat takes the key of the write that it stands for.
  if (known) return close(known, twin?.status === 'succeeded' ? twin.key : undefined);

  const isLooping = call.restarts > recovery.restarts;
  if (doubted) {
    const found = isOfOrigin(tool, doubted) ? await reconcile(context, checked, binding.key) : 'unknown';
    if (typeof found === 'object') return close(found);
    // "Not done" proves nothing while the earlier attempt may still be on its way.
    const isSafe =
      found === 'in-progress' || (found === 'not-done' && doubted.doubt === 'over' && !isLooping);
    if (!isSafe) return question(context, 'unknown-outcome', [{ checked, cautions: [] }], binding.key);
  } else if (isLooping && !call.cleared) {
    const message = `${call.tool} was interrupted ${call.restarts} times, and was not started again.`;
    return refusal(call, { code: 'too_many_restarts', message });
  }

  const obstacle = tool.definition.subAgent && cannotStart(context, call, tool);
  if (obstacle) return refusal(call, obstacle);

  const [resting] = checkCircuit(context, tool);
  if (resting) return refusal(call, { code: resting.code, message: `Not run: ${resting.message}` });

  const clearance = await clear(context, checked, 'now');
  if ('code' in clearance) return refusal(call, clearance);
  if (clearance.lacks) return question(context, clearance.lacks, [clearance], binding.key);
  const cautions = clearance.cautions.length ? clearance.cautions : undefined;
  if (tool.definition.subAgent) return subAgentStarted(checked, cautions);
  const { workflow, origin } = tool.definition;
  return workflow
    ? { type: 'workflow-started', call: call.id, args, cautions }
    : { type: 'call-started', ...binding, origin, attempt: call.attempt + 1, effect: tool.effect, cautions };
}
