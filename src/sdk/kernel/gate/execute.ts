import type { Settings } from '../../api/settings.js';
import { type Fault, isToolError, messageOf } from '../../base/errors.js';
import { encodeJson } from '../../base/json.js';
import { backoff, gaveUp, within } from '../../base/waiting.js';
import { isInBackground } from '../../features/sub-agents/queries.js';
import type { CallResult } from '../../format/events.js';
import type { ToolContext, ToolQuestion } from '../../tools/context.js';
import { isSettled } from '../decide/schedule.js';
import type { Call } from '../fold/call.js';
import { notes } from '../fold/notes.js';
import { isNavigation } from '../loop/navigate.js';
import type { RunContext } from '../loop/runtime.js';
import { ownCopy } from '../view/own-copy.js';
import { isTransientError } from './check-circuit.js';
import type { Start } from './decide-call.js';
import { finishResult, GatewayTimeout, originOfReply, UnclearOutcome } from './finish-result.js';
import { attemptReports, isQuestion, toolContext } from './tool-context.js';
import type { ValidCall } from './validate-call.js';

type Outcome = CallResult & { navigate?: string };

/**
 * Makes one attempt whose start is committed. Its outcome is recorded even if another tab drives the run by then.
 * Unless `isFresh`, the commit waited for the session server, and the call goes through the gate again.
 */
export async function execute(
  context: RunContext,
  valid: ValidCall,
  { event, isInProgress }: Start,
  isFresh: boolean,
): Promise<void> {
  const { key, attempt } = event;
  const { log } = context;
  const { call, tool, args } = valid;
  const { limits, recovery } = context.settings();
  const { timeoutMs = limits.toolTimeoutMs, retries = 0 } = tool.definition;
  const runId = context.run().id;
  const where = { call: call.id, attempt };
  const reports = attemptReports(context, runId, call.id);
  const record = (outcome: Outcome, retryAt?: number): Promise<unknown> =>
    context.commitOutcome({ type: 'call-ended', ...where, ...outcome, retryAt, sources: reports.sources() });

  // The tab may have been frozen, or the append slow, since the gate confirmed the user. So confirm again.
  const notStarted = { status: isInProgress ? 'unknown' : 'skipped', error: notes.notStarted } as const;
  const isUser = await context.confirmUser(context.signal);
  if (!isUser || !isFresh || log.deleted || isSettled(context.run().calls.get(call.id) as Call))
    return void (await record(notStarted, log.now()));

  // Losing the run to another tab does not abort the tool: a real outcome is worth more than an unknown one.
  const running = new AbortController();
  let isDropped = false;
  const abortIfUnwanted = (): void => {
    // A run that fails does not wait for a read in the background. It stays open, and Retry makes it again.
    isDropped ||=
      context.run().status === 'failed' &&
      tool.effect === 'read' &&
      isInBackground(context.run(), call.thread);
    if (log.deleted || isDropped || isSettled(context.run().calls.get(call.id) as Call)) running.abort();
  };
  const unsubscribe = log.changes.subscribe(abortIfUnwanted);
  // Listeners get a copy of the arguments, which the state shares.
  const details = structuredClone({
    sessionId: log.id,
    runId,
    callId: call.id,
    tool: call.tool,
    args,
    attempt,
  });
  context.emit('tool-start', details);
  const startedAt = log.now();
  const given = {
    ...toolContext(context, runId, { ...call, key }, running.signal, true),
    ...reports.forTool,
  };
  const work = invoke(context, valid, given);
  const returned = await within(work, { timeoutMs, signal: running.signal });
  const durationMs = Math.max(0, log.now() - startedAt);
  unsubscribe();
  reports.close();
  if (returned !== gaveUp && isQuestion(returned)) {
    await context.commitOutcome({ type: 'call-paused', ...where, title: tool.title, ...returned });
    return context.emit('tool-end', { ...details, status: 'waiting', durationMs, resultBytes: 0 });
  }

  if (returned === gaveUp && isDropped)
    return context.emit('tool-end', {
      ...details,
      status: 'failed',
      error: notes.cutShort,
      durationMs,
      resultBytes: 0,
    });

  let outcome: Outcome;
  if (returned !== gaveUp) outcome = returned;
  else {
    const timedOut = {
      code: 'tool_timeout',
      message: `${tool.name} did not finish within ${timeoutMs / 1000} s.`,
    };
    outcome = {
      status: tool.effect === 'write' ? 'unknown' : 'failed',
      error: running.signal.aborted ? (context.run().calls.get(call.id)?.error ?? notes.cutShort) : timedOut,
    };
    running.abort();
  }
  const { status, wholeResult: result = outcome.result, error } = outcome;
  // Counted first, so that `tool-end` comes before the events of whatever the record lets start.
  const resultBytes = result === undefined ? 0 : (await encodeJson(result)).length;
  const mayRetry = status === 'failed' && isTransientError(error) && call.retries < retries;
  // The call stays open, and the gate asks `reconcile` whether it happened.
  const mayRecover = status === 'unknown' && error?.code === 'tool_threw' && !!tool.definition.reconcile;
  await record(
    outcome,
    mayRetry || mayRecover ? log.now() + backoff(recovery.backoffMs, call.retries) : undefined,
  );
  // A tool that was given up on may still finish. Its outcome is recorded then, unless it is still unknown.
  if (returned === gaveUp)
    work.then(
      (late) => isQuestion(late) || /^tool_(threw|timeout)$/.test(late.error?.code ?? '') || record(late),
    );

  context.emit('tool-end', {
    ...details,
    status,
    get result() {
      return ownCopy(result);
    },
    error: ownCopy(error),
    durationMs,
    resultBytes,
  });
}

/** Never rejects: a failure is an outcome. */
async function invoke(
  { tab, settings }: RunContext,
  { tool, input }: ValidCall,
  context: ToolContext,
): Promise<Outcome | ToolQuestion> {
  try {
    const returned = await tool.definition.execute?.(input, context);
    if (isQuestion(returned)) return returned;
    if (!isNavigation(returned)) return await finishResult(tool, returned);
    return { ...(await finishResult(tool, returned.result)), navigate: returned.url };
  } catch (error) {
    const message = messageOf(error);
    const origin = tool.definition.origin ?? originOfReply(error);
    const fault = (code: string): Fault => ({ code, message, ...(origin && { fields: { origin } }) });
    const refusal = refusalIn(error, tool.name, settings());
    if (refusal) return { status: 'failed', error: fault(refusal) };
    // If the page does go, this is never recorded, and the next page recovers the call properly.
    await tab.waitIfLeaving(context.signal);
    const code = error instanceof GatewayTimeout ? 'tool_timeout' : 'tool_threw';
    return { status: tool.effect === 'write' ? 'unknown' : 'failed', error: fault(code) };
  }
}

/** The code for an error that promises that nothing happened: a `ToolError`, or one that the site owner classifies so. */
function refusalIn(error: unknown, tool: string, { classifyError }: Settings): string | undefined {
  if (isToolError(error)) return error.retryable ? 'tool_busy' : 'tool_error';
  if (error instanceof UnclearOutcome) return undefined;
  try {
    const kind = classifyError?.(error, { tool });
    if (kind === 'refused' || kind === 'retryable') return kind === 'refused' ? 'tool_error' : 'tool_busy';
    if (kind) throw new Error(`it returned ${kind}. Return "refused", "retryable" or nothing.`);
  } catch (cause) {
    console.error(`agent-chat: classifyError failed: ${messageOf(cause)}`);
  }
  return undefined;
}
