import { costOf } from '../../../shared/usage.js';
import type { ModelSettings } from '../../api/options.js';
import type { StreamingReply } from '../../api/session-state.js';
import type { Settings } from '../../api/settings.js';
import { AgentError, faultOf, messageOf } from '../../base/errors.js';
import { backoff, gaveUp, until, within } from '../../base/waiting.js';
import { planRunner } from '../../features/plans/plan-kind.js';
import { isOutage, refinementProblem, waitForSubAgent } from '../../features/sub-agents/start-sub-agent.js';
import type { EventOf, RunDraft } from '../../format/events.js';
import type { WireCall } from '../../model/assemble-calls.js';
import { assembleReply, type Reply } from '../../model/assemble-reply.js';
import type { Words } from '../../model/assemble-text.js';
import type { Model, ModelRequest } from '../../model/model.js';
import { ModelError } from '../../model/model-error.js';
import { createPlan, revisePlan } from '../../tools/registry.js';
import { isSettled } from '../decide/schedule.js';
import type { Run, Thread } from '../fold/conversation.js';
import { fixedTaskOf } from '../fold/queries.js';
import { currentPage, pageIsReady } from '../loop/page.js';
import { isOnline, onOnline, sleepUntil } from '../loop/retry.js';
import type { RunContext } from '../loop/runtime.js';
import { contextAtSend, readPageContext } from './page-context.js';
import { buildPrompt, historyTokensOf, type PromptSource } from './prompt/build-prompt.js';
import { namesOfShortened } from './prompt/request.js';
import { estimateTokens } from './prompt/shorten.js';
import { repetitionNotes } from './prompt/status-note.js';
import { readCalls } from './read-calls.js';
import { toolsOf } from './thread-tools.js';

type Spending = Pick<EventOf<'model-replied'>, 'tokens' | 'cachedInputTokens' | 'cost'>;

/** Asks the model for a thread's next reply, and records the reply or the error. */
export function callModel(context: RunContext, threadId: string): Promise<unknown> {
  const wanted = new AbortController();
  const abort = (): void => wanted.abort();
  let hasAsked = false;
  const unsubscribe = context.log.changes.subscribe(() => {
    const isAsking = context.run().threads.get(threadId)?.asking !== undefined;
    // A child thread can be closed while the run goes on, and the visitor can give up on a silent model.
    if (!isOpen(context.run(), threadId) || (hasAsked && !isAsking)) abort();
    hasAsked ||= isAsking;
  });
  context.signal.addEventListener('abort', abort);
  if (context.signal.aborted) abort();
  return ask(context, threadId, wanted.signal).finally(() => {
    unsubscribe();
    context.signal.removeEventListener('abort', abort);
  });
}

function isOpen({ calls }: Run, threadId: string): boolean {
  const call = calls.get(threadId);
  return !call || !isSettled(call);
}

/** `signal` aborts once the reply is no longer wanted. */
async function ask(context: RunContext, threadId: string, signal: AbortSignal): Promise<unknown> {
  const isWanted = (run: Run): boolean => isOpen(run, threadId) && !signal.aborted;
  const threadNow = (): Thread => context.run().threads.get(threadId) as Thread;

  // Wait for the backoff, the page, its tools and its context.
  await waitToRetry({ log: context.log, signal }, threadNow());
  await pageIsReady(context);
  await context.tools.ready();
  const { agent } = threadNow();
  const subAgent = agent && (await waitForSubAgent(context, agent.address));
  if (signal.aborted) return;
  if (agent && !subAgent) {
    const error = { code: 'tool_unavailable', message: `${agent.title} is not available on this page.` };
    return context.commit({ type: 'call-closed', call: threadId, status: 'failed', error }, isWanted);
  }
  const settings = context.settings();
  const pageContext = subAgent ? null : await readPageContext(settings, signal);
  await contextAtSend(context.log, context.run().id);
  if (signal.aborted) return;

  // Build the request, and record that it starts.
  const [conversation, run, thread] = [context.log.state, context.run(), threadNow()];
  const tools = toolsOf(run, thread, context);
  const role = fixedTaskOf(run.calls.get(threadId))?.role ?? (thread.depth ? 'executor' : 'planner');
  const { model, alias, sampling } = modelFor(settings, settings.roles?.[role], subAgent);
  const page = currentPage(context.tools);
  const source = {
    conversation,
    run,
    thread,
    tools,
    settings,
    pageContext,
    subAgent,
    alias,
    page,
    now: Date.now(),
  };
  const { note, offered, ...prompt } = await buildPrompt(source);
  const tokens = estimateTokens(prompt);
  const shortenedFiles = thread.depth ? undefined : namesOfShortened(run, historyTokensOf(settings, thread));
  const started = {
    type: 'model-started',
    thread: threadId,
    tokens,
    page,
    shortenedFiles,
    note,
    offered,
  } as const;
  // Child threads race each other for the last model call.
  const mayStart = (run: Run): boolean =>
    run.usage.modelCalls < settings.limits.modelCalls && !run.navigation && isWanted(run);
  if (!(await context.commit(started, mayStart))) return;

  // Stream the reply, and record it or the error.
  const streamed = await stream(context, model, { model: alias, ...prompt, ...sampling }, source, signal);
  if (streamed.type === 'given-up') return;
  if (streamed.type === 'failed')
    return context.commit(await failureEvents(context, source, streamed.cause, streamed.text), isWanted);
  const { reply } = streamed;
  const spent = spending(reply, tokens, alias, settings);
  if (reply.fault)
    return context.commit(await failureEvents(context, source, reply.fault, reply.text, spent), isWanted);
  const problem =
    thread.depth && !reply.calls.length && (await refinementProblem(context, threadId, reply.text));
  const replied = (run: Run): RunDraft => ({
    type: 'model-replied',
    thread: threadId,
    text: reply.text,
    reasoning: reply.reasoning || undefined,
    ...spent,
    alias,
    model: reply.model,
    outputTokens: reply.outputTokens,
    finish: reply.finish,
    wire: Object.values(reply.wire).some((part) => part !== undefined) ? reply.wire : undefined,
    calls: readCalls(reply, run, {
      prompt,
      tools: [...toolsOf(run, thread, context), ...tools],
      planOnly: settings.planning === 'always' && !thread.depth,
    }),
  });
  const rejected: RunDraft[] = problem ? [{ type: 'reply-rejected', thread: threadId, problem }] : [];
  return context.commit((run) => [replied(run), ...rejected], isWanted);
}

type Streamed =
  { type: 'whole'; reply: Reply } | { type: 'failed'; cause: unknown; text: string } | { type: 'given-up' };

/** Sends the request, and shows the visitor the run's own reply as it comes. Streamed text is never journalled. */
async function stream(
  context: RunContext,
  model: Model,
  request: ModelRequest,
  { run, thread, tools }: PromptSource,
  signal: AbortSignal,
): Promise<Streamed> {
  let text = '';
  let plan: StreamingReply['plan'];
  let loadingPlans: Promise<unknown> | undefined;
  const show = (words: Words, calls: WireCall[]): Promise<unknown> | undefined => {
    signal.throwIfAborted();
    const wasShown = !!text;
    text = words.text;
    if (thread.depth) return undefined;
    const planCall = calls.findLast(({ name }) => name === createPlan || name === revisePlan);
    plan = planCall && planRunner.loaded?.previewPlan(planCall, tools, plan);
    if (text || wasShown || words.reasoning || plan)
      context.live.publish({ runId: run.id, ...words, ...(plan && { plan }) });
    if (!planCall || planRunner.loaded) return undefined;
    // The plan cannot start without this code, so waiting for it here loses no time, and its steps are shown.
    loadingPlans ??= planRunner.load().catch(() => {});
    return loadingPlans;
  };
  try {
    const assembling = assembleReply(
      model.stream(request, signal, { sessionId: context.log.id, runId: run.id }),
      request,
      show,
      blockTool(request, thread),
    );
    const reply = await within(assembling, { signal });
    return reply === gaveUp ? { type: 'given-up' } : { type: 'whole', reply };
  } catch (cause) {
    // A reload cuts the stream, and must not use up a retry or fail the run.
    await context.tab.waitIfLeaving(signal);
    return { type: 'failed', cause, text };
  }
}

async function failureEvents(
  { log }: RunContext,
  source: PromptSource,
  cause: unknown,
  textSoFar: string,
  spent?: Spending,
): Promise<RunDraft[]> {
  const thread = source.thread.id;
  const error =
    cause instanceof AgentError ? faultOf(cause) : { code: 'model_error', message: messageOf(cause) };
  // The words before a call that was never made would claim work that was not done. A loop is no answer.
  const text = error.code === 'malformed_tool_call' || error.code === 'repetitive_reply' ? '' : textSoFar;
  const again = await retryOf(cause, source, log.now());
  const failed: RunDraft = { type: 'model-failed', thread, error, text, ...spent, ...again };
  // An outage fails the run, which Retry takes up inside the sub-agent. Any other error is for its caller to handle.
  const endsSubAgent = source.subAgent && !again.retry && !isOutage(cause, error);
  return endsSubAgent ? [failed, { type: 'call-closed', call: thread, status: 'failed', error }] : [failed];
}

/** What a `plan` block calls. After a plan it is a revision, so that it cannot repeat that plan's writes. */
function blockTool({ tools }: Pick<ModelRequest, 'tools'>, thread: Thread): string | undefined {
  if (!tools?.some((tool) => tool.function.name === createPlan)) return undefined;
  return thread.plan && !thread.mustPlanAfresh ? revisePlan : createPlan;
}

/** The provider's count where it gives one, and an estimate where not. */
function spending(reply: Reply, estimatedInput: number, alias: string, { prices }: Settings): Spending {
  const written = estimateTokens([reply.text, reply.reasoning, reply.calls]);
  const tokens = reply.tokens ?? estimatedInput + written;
  const output = reply.outputTokens ?? Math.min(tokens, written);
  const { cachedInputTokens, cacheWriteTokens = 0 } = reply;
  const price = prices?.models[alias];
  if (!prices || !price) return { tokens, cachedInputTokens };
  const usage = {
    input: tokens - output,
    output,
    cachedInput: cachedInputTokens ?? 0,
    cacheWrite: cacheWriteTokens,
  };
  return { tokens, cachedInputTokens, cost: { amount: costOf(usage, price), currency: prices.currency } };
}

function modelFor(
  settings: Settings,
  role: ModelSettings | undefined,
  own: ModelSettings = {},
): { model: Model; alias: string; sampling: Pick<ModelRequest, 'temperature' | 'max_tokens'> } {
  const chosen = own.model ?? role?.model ?? settings.model ?? 'default';
  const temperature = own.temperature ?? role?.temperature ?? settings.temperature;
  const cap = own.maxOutputTokens ?? role?.maxOutputTokens ?? settings.maxOutputTokens;
  return {
    model: typeof chosen === 'string' ? settings.endpointModel : chosen,
    alias: typeof chosen === 'string' ? chosen : 'default',
    sampling: {
      ...(temperature !== undefined && { temperature }),
      ...(cap !== undefined && { max_tokens: cap }),
    },
  };
}

type Retry = Pick<EventOf<'model-failed'>, 'retry' | 'historyTokens'>;

/** A provider that asks for a longer wait than this gets an error with Retry, and not a silent panel. */
const longestRetryAfterMs = 60_000;
const leastHistoryTokens = 500;

/** Whether, when and how a failed model call is made again. */
async function retryOf(cause: unknown, source: PromptSource, now: number): Promise<Retry> {
  if (!(cause instanceof ModelError)) return {};
  const { thread, settings } = source;
  const repairs = thread.repairCodes.filter((code) => code === cause.code).length;
  if (cause.code === 'malformed_tool_call') return repairs < settings.limits.repairs ? { retry: now } : {};
  if (cause.code === 'repetitive_reply')
    return repairs < Math.min(settings.limits.repairs, repetitionNotes.length) ? { retry: now } : {};
  // If the code for summaries cannot be loaded, the model's own error is still recorded, and Retry tries both again.
  if (cause.needsShorterPrompt) return repairs ? {} : withLessHistory(source, now).catch(() => ({}));
  if (!cause.isTransient) return {};
  // The browser's word that it is offline counts only after a failure: a local model needs no network.
  if (!isOnline() && /^(network|stream|headers)_/.test(cause.code)) return { retry: 'online' };
  const { modelRetries, backoffMs } = settings.recovery;
  const failures = thread.failures - thread.repairCodes.length;
  if (failures >= modelRetries || cause.retryAfterMs > longestRetryAfterMs) return {};
  // A rate limit that names no wait mostly lasts a minute, and the usual backoff would spend every retry in its first seconds.
  const steps = !cause.retryAfterMs && /rate_limit/.test(cause.code) ? 4 * failures : failures;
  return { retry: now + Math.max(cause.retryAfterMs, backoff(backoffMs, steps)) };
}

/** Halves the history that was sent, unless that leaves the request much as it was. */
async function withLessHistory(source: PromptSource, now: number): Promise<Retry> {
  const sizeOf = async (from: PromptSource): Promise<number> =>
    estimateTokens((await buildPrompt(from)).messages.slice(1));
  const sent = await sizeOf(source);
  const historyTokens = Math.max(leastHistoryTokens, Math.floor(sent / 2));
  const helps = (await sizeOf({ ...source, thread: { ...source.thread, historyTokens } })) < 0.9 * sent;
  return helps ? { retry: now, historyTokens } : {};
}

async function waitToRetry(context: Pick<RunContext, 'log' | 'signal'>, { failure }: Thread) {
  if (typeof failure?.retry === 'number')
    await sleepUntil(context, failure.retry, failure.retry - failure.at);
  if (failure?.retry === 'online') await until(isOnline, onOnline, { signal: context.signal });
}
