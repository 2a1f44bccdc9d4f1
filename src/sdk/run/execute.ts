import { isToolError, messageOf } from '../errors.js';
import { encodeJson } from '../json.js';
import type { Call } from '../state/call.js';
import { isPassingFault } from '../state/earlier-calls.js';
import type { CallResult, EventOf } from '../state/events.js';
import { notes } from '../state/notes.js';
import { isSettled } from '../state/schedule.js';
import { isInBackground } from '../state/sub-agents.js';
import type { ToolContext, ToolQuestion } from '../tools/context.js';
import { backoff, gaveUp, within } from '../waiting.js';
import type { CheckedCall } from './check-call.js';
import { isNavigation } from './navigate.js';
import { readResult } from './read-result.js';
import type { RunContext } from './runtime.js';
import { attemptReports, isQuestion, toolContext } from './tool-context.js';

type Outcome = CallResult & { navigate?: string };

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
  const where = { call: call.id, attempt };
  const reports = attemptReports(context, runId, call.id);
  const record = (outcome: Outcome, retryAt?: number): Promise<unknown> =>
    context.commitOutcome({ type: 'call-ended', ...where, ...outcome, retryAt, sources: reports.sources() });

  // Losing the run to another tab does not abort the tool: a real outcome is worth more than an unknown one.
  const wanted = new AbortController();
  let isDropped = false;
  const abortIfUnwanted = (): void => {
    // A run that fails does not wait for a read in the background. It stays open, and Retry makes it again.
    isDropped ||=
      context.run().status === 'failed' &&
      tool.effect === 'read' &&
      isInBackground(context.run(), call.thread);
    if (log.deleted || isDropped || isSettled(context.run().calls.get(call.id) as Call)) wanted.abort();
  };
  const unsubscribe = log.changes.subscribe(abortIfUnwanted);
  // Listeners get a copy of the arguments, which the state shares.
  const details = structuredClone({
    sessionId: log.id,
    runId,
    callId: call.id,
    tool: tool.name,
    args,
    attempt,
  });
  context.emit('tool-start', details);
  const startedAt = Date.now();
  const given = { ...toolContext(context, runId, { ...call, key }, wanted.signal), ...reports.forTool };
  const work = invoke(context, checked, given);
  // The append that started the call may also have closed it, if its sub-agent's time ran out just then.
  abortIfUnwanted();
  const first = await within(work, { timeoutMs, signal: wanted.signal });
  const durationMs = Date.now() - startedAt;
  unsubscribe();
  reports.close();
  if (first !== gaveUp && isQuestion(first)) {
    await context.commitOutcome({ type: 'call-paused', ...where, title: tool.title, ...first });
    return context.emit('tool-end', { ...details, status: 'waiting', durationMs, resultBytes: 0 });
  }

  if (first === gaveUp && isDropped)
    return context.emit('tool-end', {
      ...details,
      status: 'failed',
      error: notes.cutShort,
      durationMs,
      resultBytes: 0,
    });

  let outcome: Outcome;
  if (first !== gaveUp) outcome = first;
  else {
    const timedOut = {
      code: 'tool_timeout',
      message: `${tool.name} did not finish within ${timeoutMs / 1000} s.`,
    };
    outcome = {
      status: tool.effect === 'write' ? 'unknown' : 'failed',
      error: wanted.signal.aborted ? (context.run().calls.get(call.id)?.error ?? notes.cutShort) : timedOut,
    };
    wanted.abort();
  }
  const { status, result, error } = outcome;
  // Counted first, so that `tool-end` comes before the events of whatever the record lets start.
  const resultBytes = result === undefined ? 0 : (await encodeJson(result)).length;
  const isPassing = outcome.status === 'failed' && isPassingFault(outcome.error);
  await record(
    outcome,
    isPassing && call.retries < retries ? Date.now() + backoff(recovery.backoffMs, call.retries) : undefined,
  );
  if (first === gaveUp)
    work.then((late) => isQuestion(late) || late.error?.code === 'tool_threw' || record(late));

  context.emit('tool-end', { ...details, status, result, error, durationMs, resultBytes });
}

/** Never rejects: a failure is an outcome. */
async function invoke(
  { tab }: RunContext,
  { tool, input }: CheckedCall,
  context: ToolContext,
): Promise<Outcome | ToolQuestion> {
  try {
    const returned = await tool.definition.execute?.(input, context);
    if (isQuestion(returned)) return returned;
    if (!isNavigation(returned)) return await readResult(tool, returned);
    return { ...(await readResult(tool, returned.result)), navigate: returned.url };
  } catch (error) {
    const message = messageOf(error);
    if (isToolError(error))
      return { status: 'failed', error: { code: error.retryable ? 'tool_busy' : 'tool_error', message } };
    // If the page does go, this is never recorded, and the next page recovers the call properly.
    await tab.waitIfLeaving(context.signal);
    return { status: tool.effect === 'write' ? 'unknown' : 'failed', error: { code: 'tool_threw', message } };
  }
}
