import type { Fault } from '../../base/errors.js';
import { randomId } from '../../base/random-id.js';
import type { RunDraft } from '../../format/events.js';
import { isOfOrigin } from '../../tools/registry.js';
import type { Call, ToolCall } from '../fold/call.js';
import { unknownOutcomeOf } from '../fold/queries.js';
import type { RunContext } from '../loop/runtime.js';
import { summaryOf } from '../view/receipt.js';
import { questionEvent } from './approvals.js';
import { reconcile } from './reconcile.js';
import type { ValidCall } from './validate-call.js';

/**
 * Settles the unknown outcome of `doubted`, which is the call's own last attempt or its twin. Gives the event that
 * closes the call or asks the visitor, or else why it is safe to run.
 */
export async function recover(
  context: RunContext,
  checked: ValidCall,
  unresolved: Call,
): Promise<RunDraft | 'not-done' | 'in-progress'> {
  const { call, tool, args } = checked;
  const { key } = unresolved;
  const { restarts } = context.settings().recovery;
  const closed = { type: 'call-closed', call: call.id, args, key } as const;
  const found = isOfOrigin(tool, unresolved)
    ? await reconcile(context, context.run().id, { ...call, args, key }, tool)
    : 'unknown';
  if (typeof found === 'object') return { ...closed, ...found };

  // Nobody was away when this attempt threw, so the model can be told, and the visitor need not be asked.
  const { error } = call;
  if (error?.code === 'tool_threw') {
    if (found !== 'unknown' && call.retries <= restarts) return found;
    return found === 'not-done'
      ? { ...closed, status: 'failed', error, isNotDone: true }
      : { ...closed, status: 'unknown', error };
  }
  if (found === 'in-progress') return found;
  // "Not done" proves nothing while the earlier attempt may still be on its way.
  if (found === 'not-done' && unknownOutcomeOf(unresolved) === 'over' && call.restarts <= restarts)
    return found;
  return questionEvent(context, 'unknown-outcome', [{ checked, cautions: [] }], key);
}

/**
 * The same for a call that cannot run again, since a deploy has removed its tool or changed its arguments. It is
 * settled before the model hears of it, and can make it another way.
 */
export async function recoverUnusable(context: RunContext, call: ToolCall, error: Fault): Promise<RunDraft> {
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
