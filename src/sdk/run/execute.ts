import { isToolError, messageOf } from '../errors.js';
import { isSettled } from '../plan/schedule.js';
import type { Call } from '../state/conversation.js';
import { isPassingFault } from '../state/earlier-calls.js';
import type { CallResult, EventOf } from '../state/events.js';
import { notes } from '../state/notes.js';
import type { ToolContext } from '../tools/definition.js';
import { backoff, gaveUp, sleep, within } from '../waiting.js';
import type { CheckedCall } from './check-call.js';
import { isNavigation, requestNavigation } from './navigate.js';
import { readResult } from './read-result.js';
import type { RunContext } from './runtime.js';

type Outcome = CallResult & { navigate?: string };

/** An error this soon after the page began to leave is probably the browser cancelling a request. */
const leavingMs = 3000;

export function toolContext(
  { log, run }: RunContext,
  idempotencyKey: string,
  signal: AbortSignal,
): ToolContext {
  return { signal, idempotencyKey, sessionId: log.id, runId: run().id, navigate: requestNavigation };
}

/** Makes one attempt whose start is committed, and records what comes of it, whoever drives by then. */
export async function execute(
  context: RunContext,
  checked: CheckedCall,
  { key, attempt }: Pick<EventOf<'call-started'>, 'key' | 'attempt'>,
): Promise<void> {
  const { log } = context;
  const { call, tool, args } = checked;
  const { limits, recovery } = context.settings();
  const { timeoutMs = limits.toolTimeoutMs, retries = 0 } = tool.definition;
  const runId = context.run().id;
  const record = (outcome: Outcome, retryAt?: number): Promise<unknown> =>
    log.commitFact(() => [{ type: 'call-ended', run: runId, call: call.id, attempt, ...outcome, retryAt }]);

  // Losing the run to another tab does not abort the tool: a real outcome is worth more than an unknown one.
  const wanted = new AbortController();
  const unsubscribe = log.changes.subscribe(() => {
    if (log.deleted || isSettled(context.run().calls.get(call.id) as Call)) wanted.abort();
  });
  const details = { sessionId: log.id, runId, callId: call.id, tool: tool.name, args, attempt };
  context.emit('tool-start', details);
  const startedAt = Date.now();
  const work = invoke(context, checked, toolContext(context, key, wanted.signal));
  const first = await within(work, { timeoutMs, signal: wanted.signal });
  const durationMs = Date.now() - startedAt;
  unsubscribe();

  let outcome: Outcome;
  if (first !== gaveUp) outcome = first;
  else {
    const timedOut = {
      code: 'tool_timeout',
      message: `${tool.name} did not finish within ${timeoutMs / 1000} s.`,
    };
    outcome = {
      status: tool.effect === 'write' ? 'unknown' : 'failed',
      error: wanted.signal.aborted ? notes.cutShort : timedOut,
    };
    wanted.abort();
  }
  const isPassing = outcome.status === 'failed' && isPassingFault(outcome.error);
  await record(
    outcome,
    isPassing && call.retries < retries ? Date.now() + backoff(recovery.backoffMs, call.retries) : undefined,
  );
  if (first === gaveUp) work.then((late) => late.error?.code === 'tool_threw' || record(late));

  const { status, result, error } = outcome;
  const resultBytes = new TextEncoder().encode(JSON.stringify(result) ?? '').length;
  context.emit('tool-end', { ...details, status, result, error, durationMs, resultBytes });
}

/** Never rejects: a failure is an outcome. */
async function invoke(
  { tab }: RunContext,
  { tool, input }: CheckedCall,
  context: ToolContext,
): Promise<Outcome> {
  try {
    const returned = await tool.definition.execute?.(input, context);
    if (!isNavigation(returned)) return await readResult(tool, returned);
    return { ...(await readResult(tool, returned.result)), navigate: returned.url };
  } catch (error) {
    const message = messageOf(error);
    if (isToolError(error))
      return { status: 'failed', error: { code: error.retryable ? 'tool_busy' : 'tool_error', message } };
    // If the page does go, this is never recorded, and the next page recovers the call properly.
    if (Date.now() - tab.leavingAt < leavingMs) await sleep(leavingMs, context.signal);
    return { status: tool.effect === 'write' ? 'unknown' : 'failed', error: { code: 'tool_threw', message } };
  }
}
