import { messageOf } from '../errors.js';
import type { Json } from '../json.js';
import { randomId } from '../random-id.js';
import type { Call, Conversation, Run } from '../state/conversation.js';
import { findTwin, lastOfFailures } from '../state/earlier-calls.js';
import type { CallResult, RunDraft } from '../state/events.js';
import { notes } from '../state/notes.js';
import { describeIssues } from '../tools/json-schema.js';
import { prepareArguments } from '../tools/prepare-arguments.js';
import type { RegisteredTool } from '../tools/registry.js';
import { gaveUp, sleep, until, within } from '../waiting.js';
import { execute } from './execute.js';
import { reconcile } from './reconcile.js';
import type { RunContext } from './runtime.js';

/** A call whose arguments have been validated. */
export interface CheckedCall {
  call: Call;
  tool: RegisteredTool;
  /** What is shown, approved, matched and stored. */
  args: Json;
  /** What the tool is given: `args` after the schema's own transforms. */
  input: unknown;
}

/**
 * The one gate: validate, look at earlier attempts, get approval, commit "started", execute. Nothing
 * else runs a tool. Each pass ends in one event; a call that waits for a person passes again afterwards.
 */
export async function passGate(context: RunContext, callId: string): Promise<unknown> {
  const { tools, signal } = context;
  const { limits, recovery } = context.settings();
  const call = context.run().calls.get(callId) as Call;
  const isStillDue = ({ calls, navigation }: Run): boolean =>
    calls.get(callId)?.status === 'pending' && !navigation;

  if (call.retryAt) await sleep(call.retryAt - Date.now(), signal);
  await until(() => !!tools.runnable(call.tool), tools.changes.subscribe, {
    timeoutMs: recovery.toolWaitMs,
    signal,
  });
  if (signal.aborted) return;

  const checked = await check(context, call);
  if ('type' in checked) return context.commit(checked, isStillDue);

  const { tool, args } = checked;
  const twinIn = (run: Run, conversation: Conversation): Call | undefined =>
    call.attempt || call.cleared
      ? undefined
      : findTwin(conversation, run, call, args, tool.effect === 'write', tool.definition.repeatable);
  const twin = twinIn(context.run(), context.log.state);
  const event = await judge(context, checked, twin);
  const stillHolds = (run: Run, conversation: Conversation): boolean =>
    isStillDue(run) && twinIn(run, conversation)?.status === twin?.status;
  if (event.type !== 'call-started') return context.commit(event, stillHolds);

  // Held from before the start until the outcome, so that "its page is gone" is never said of a live write.
  const release = await context.tab.hold();
  try {
    const started = await context.commit(
      event,
      (run, all) => stillHolds(run, all) && run.usage.toolCalls < limits.toolCalls,
    );
    if (started) await execute(context, checked, event);
  } finally {
    release();
  }
}

function refusal(call: Call, code: string, message: string): RunDraft {
  return { type: 'call-closed', call: call.id, status: 'failed', error: { code, message } };
}

async function check(context: RunContext, call: Call): Promise<CheckedCall | RunDraft> {
  const tool = context.tools.runnable(call.tool);
  if (!tool) {
    const page = context.tools.get(call.tool)?.definition.page;
    return refusal(
      call,
      'tool_unavailable',
      `${call.tool} is not available on this page${page ? `; it is on ${page}` : ''}.`,
    );
  }
  if (tool.effect !== 'read' && !call.writes) {
    return refusal(
      call,
      'tool_changed',
      `${call.tool} was planned as a read, but is registered with effect "${tool.effect}".`,
    );
  }
  const args = prepareArguments(call.args, tool.input.json);
  try {
    // The tool gets a copy, so that nothing it does to its arguments can reach the record.
    const { value, issues } = await askOwner(context, () => tool.input.check(structuredClone(args)));
    if (!issues.length) return { call, tool, args, input: value };
    return refusal(
      call,
      'invalid_arguments',
      `Invalid arguments for ${call.tool}: ${describeIssues(issues)}.`,
    );
  } catch (error) {
    return refusal(
      call,
      'invalid_arguments',
      `The arguments for ${call.tool} could not be checked: ${messageOf(error)}`,
    );
  }
}

/** Decides between closing the call, asking a person, and starting it. */
async function judge(context: RunContext, checked: CheckedCall, twin: Call | undefined): Promise<RunDraft> {
  const { call, tool, args, input } = checked;
  const { recovery } = context.settings();
  const doubted = call.cleared ? undefined : [call, twin].find((candidate) => candidate?.doubt);
  const binding = { call: call.id, args, key: doubted?.key ?? call.key };
  const close = (outcome: CallResult): RunDraft => ({ type: 'call-closed', ...binding, ...outcome });
  const ask = (kind: 'approval' | 'unknown-outcome'): RunDraft =>
    ({ type: 'question-asked', ...binding, kind, id: randomId(), title: tool.title }) as const;

  if (twin?.status === 'succeeded')
    return close({ status: 'succeeded', result: twin.result, warning: notes.alreadyDone });
  if (twin?.status === 'denied') return close({ status: 'denied', error: twin.error });
  if (twin?.error?.code === notes.skippedByUser.code && context.run().calls.has(twin.id)) {
    return close({ status: 'skipped', error: twin.error });
  }

  const isLooping = call.restarts > recovery.restarts;
  if (doubted) {
    const found = await reconcile(context, checked, binding.key);
    if (typeof found === 'object') return close(found);
    // "Not done" proves nothing while the earlier attempt may still be on its way.
    if (found === 'unknown' || doubted.doubt !== 'over' || isLooping) return ask('unknown-outcome');
  } else if (isLooping && !call.cleared) {
    return refusal(
      call,
      'too_many_restarts',
      `${call.tool} was interrupted ${call.restarts} times, and was not started again.`,
    );
  }

  const failedAt = lastOfFailures(context.log.state, call.tool, recovery.circuitFailures) ?? -Infinity;
  if (Date.now() - failedAt < recovery.circuitRestMs) {
    return refusal(
      call,
      'circuit_open',
      `Not run: ${call.tool} has failed ${recovery.circuitFailures} times in a row. Try it again later.`,
    );
  }

  const { definition } = tool;
  try {
    const needsApproval = (): unknown =>
      typeof definition.needsApproval === 'function'
        ? definition.needsApproval(input)
        : definition.needsApproval;
    if (!call.approved && (await askOwner(context, needsApproval))) return ask('approval');
  } catch (error) {
    return refusal(
      call,
      'approval_check_failed',
      `Not run: needsApproval of ${call.tool} failed: ${messageOf(error)}`,
    );
  }
  return { type: 'call-started', ...binding, attempt: call.attempt + 1, effect: tool.effect };
}

/** Runs one of the owner's functions, which must not be able to hang the run. */
async function askOwner<T>({ settings, signal }: RunContext, work: () => T | Promise<T>): Promise<T> {
  const value = await within(work(), { timeoutMs: settings().limits.toolTimeoutMs, signal });
  if (value === gaveUp) throw new Error('it did not answer in time.');
  return value;
}
