import type { Fault } from '../../base/errors.js';
import { randomId } from '../../base/random-id.js';
import type { CallResult, RunDraft } from '../../format/events.js';
import { isOfOrigin, type RegisteredTool } from '../../tools/registry.js';
import type { Call, ToolCall } from '../fold/call.js';
import { notes } from '../fold/notes.js';
import { unknownOutcomeOf } from '../fold/queries.js';
import { askWithRetries } from '../loop/retry.js';
import type { RunContext } from '../loop/runtime.js';
import { summaryOf } from '../view/receipt.js';
import { questionEvent } from './approvals.js';
import { finishResult } from './finish-result.js';
import { toolContext } from './tool-context.js';
import { inputOf, type ValidCall } from './validate-call.js';

/** Either the event that closes the call or asks the visitor, or why another attempt is safe. */
type Recovery = { status: 'decided'; event: RunDraft } | { status: 'not-done' | 'in-progress' };

/** Finds out what became of `unresolved`, an attempt with an unknown outcome: the call's own last one, or its duplicate. */
export async function recover(context: RunContext, valid: ValidCall, unresolved: Call): Promise<Recovery> {
  const decided = (event: RunDraft): Recovery => ({ status: 'decided', event });
  const { call, tool, args } = valid;
  const { key } = unresolved;
  const { restarts } = context.settings().recovery;
  const closed = { type: 'call-closed', call: call.id, args, key } as const;
  const found = isOfOrigin(tool, unresolved)
    ? await reconcile(context, context.run().id, { ...call, args, key }, tool)
    : 'unknown';
  if (typeof found === 'object') return decided({ ...closed, ...found });

  // This attempt threw, and was not interrupted. So the model is told of the error, and the visitor is not asked.
  const { error } = call;
  if (error?.code === 'tool_threw') {
    if (found !== 'unknown' && call.retries <= restarts) return { status: found };
    if (found === 'not-done') return decided({ ...closed, status: 'failed', error, isNotDone: true });
    return decided({ ...closed, status: 'unknown', error });
  }
  // "Not done" proves nothing while the earlier attempt may still be on its way to the server.
  const isNotDone =
    found === 'not-done' && unknownOutcomeOf(unresolved) === 'over' && call.restarts <= restarts;
  if (isNotDone || found === 'in-progress') return { status: found };
  // The page may have moved on, so a call on it is told as it was when it started.
  const described = tool.definition.actsOnPage ? { summary: summaryOf(unresolved) } : undefined;
  return decided(await questionEvent(context, 'unknown-outcome', [{ valid, cautions: [], described }], key));
}

/**
 * Recovers a call that cannot run again, because a deploy has removed its tool or changed its schema. The unknown
 * outcome is settled before the model is told, or the model could make the same write another way.
 */
export async function recoverInvalidCall(
  context: RunContext,
  call: ToolCall,
  error: Fault,
): Promise<RunDraft> {
  const { id, args, key, origin } = call;
  const tool = context.tools.runnable(call.address);
  const mayAsk = tool && isOfOrigin(tool, call) && !call.isRetryApproved;
  const found = mayAsk ? await reconcile(context, context.run().id, call, tool) : 'unknown';
  if (typeof found === 'object') return { type: 'call-closed', call: id, ...found };
  if (call.isRetryApproved || (found === 'not-done' && call.unknownOutcome === 'over'))
    return { type: 'call-closed', call: id, status: 'failed', error, isNotDone: true };
  const words = { title: call.words?.title ?? call.tool, summary: summaryOf(call) };
  return {
    type: 'question-asked',
    kind: 'unknown-outcome',
    id: randomId(),
    call: id,
    args,
    key,
    origin,
    ...words,
  };
}

type Reconciled = CallResult | 'not-done' | 'in-progress' | 'unknown';

/** Asks the tool whether the write under a call's key happened. Anything but a clear answer is "unknown". */
export async function reconcile(
  context: Pick<RunContext, 'log' | 'settings' | 'signal' | 'confirmUser'>,
  run: string,
  call: ToolCall,
  tool: RegisteredTool,
): Promise<Reconciled> {
  const { definition } = tool;
  if (!definition.reconcile) return 'unknown';
  const asking = new AbortController();
  const settings = context.settings();
  const limits = { ...settings.limits, toolTimeoutMs: definition.timeoutMs ?? settings.limits.toolTimeoutMs };
  try {
    const found = await askWithRetries({ ...context, settings: () => ({ ...settings, limits }) }, async () =>
      definition.reconcile?.(await inputOf(tool, call), toolContext(context, run, call, asking.signal)),
    );
    if (found?.status === 'not-done' || found?.status === 'in-progress') return found.status;
    if (found?.status !== 'done') return 'unknown';
    return found.result === undefined
      ? { status: 'succeeded', warning: call.attempt ? notes.reconciled : notes.alreadyDone }
      : await finishResult(tool, found.result);
  } catch {
    return 'unknown';
  } finally {
    asking.abort();
  }
}
