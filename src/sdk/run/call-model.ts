import { AgentError, faultOf, messageOf } from '../errors.js';
import { assembleReply, type Reply } from '../model/assemble-reply.js';

import type { Model, ModelRequest } from '../model/model.js';
import { ModelError } from '../model/model-error.js';
import type { ModelSettings } from '../options.js';
import { buildPrompt } from '../prompts/build-prompt.js';
import { estimateTokens } from '../prompts/shorten.js';
import type { Settings } from '../settings.js';
import type { Run, Thread } from '../state/conversation.js';
import type { EventOf } from '../state/events.js';
import type { StreamingReply } from '../state/session-state.js';
import { backoff, sleep, until } from '../waiting.js';
import { currentPage, pageIsReady } from './page.js';
import { readPageContext } from './page-context.js';
import { previewPlan } from './preview-plan.js';
import { readCalls } from './read-calls.js';
import type { RunContext } from './runtime.js';
import { toolsOf } from './thread-tools.js';

/** A provider that asks for a longer wait than this gets an error with Retry, and not a silent panel. */
const longestRetryAfterMs = 60_000;

/** Asks the model for a thread's next reply, and records the reply or the fault. */
export async function callModel(context: RunContext, threadId: string): Promise<unknown> {
  const { signal } = context;
  const threadNow = (): Thread => context.run().threads.get(threadId) as Thread;
  await waitToRetry(threadNow().failure?.retry, signal);
  await pageIsReady(context);
  if (signal.aborted) return;
  const settings = context.settings();
  const pageContext = await readPageContext(settings, signal);
  if (signal.aborted) return;

  const [run, thread] = [context.run(), threadNow()];
  const tools = toolsOf(run, thread, context.tools);
  const prompt = buildPrompt({
    conversation: context.log.state,
    run,
    thread,
    tools,
    settings,
    pageContext,
    now: Date.now(),
  });
  const role = run.calls.get(threadId)?.task?.role ?? (thread.depth ? 'executor' : 'planner');
  const { model, request } = requestFor(settings, settings.roles?.[role], prompt);
  const tokens = estimateTokens(prompt);
  // Child runs race each other for the last model call.
  const hasRoom = ({ usage, navigation }: Run): boolean =>
    usage.modelCalls < settings.limits.modelCalls && !navigation;
  const page = currentPage(context.tools);
  if (!(await context.commit({ type: 'model-started', thread: threadId, tokens, page }, hasRoom))) return;

  let text = '';
  let plan: StreamingReply['plan'];
  let reply: Reply;
  try {
    reply = await assembleReply(model.stream(request, signal), (words, calls) => {
      signal.throwIfAborted();
      text = words.text;
      if (thread.depth) return;
      plan = previewPlan(calls, tools, plan);
      if (text || words.reasoning || plan)
        context.live.publish({ runId: run.id, ...words, ...(plan && { plan }) });
    });
  } catch (cause) {
    const error =
      cause instanceof AgentError ? faultOf(cause) : { code: 'model_error', message: messageOf(cause) };
    return context.commit({
      type: 'model-failed',
      thread: threadId,
      error,
      text,
      retry: retryOf(cause, thread, settings),
    });
  }
  return context.commit((run) => ({
    type: 'model-replied',
    thread: threadId,
    text: reply.text,
    reasoning: reply.reasoning || undefined,
    ...spending(reply, tokens, request.model, settings),
    calls: readCalls(reply, run, {
      prompt,
      tools: [...toolsOf(run, thread, context.tools), ...tools],
      planOnly: settings.planning === 'always' && !thread.depth,
    }),
  }));
}

/** The provider's count where it gives one, and an estimate where not. */
function spending(
  reply: Reply,
  estimatedInput: number,
  alias: string,
  { prices }: Settings,
): Pick<EventOf<'model-replied'>, 'tokens' | 'cost'> {
  const written = estimateTokens([reply.text, reply.reasoning, reply.calls]);
  const tokens = reply.tokens ?? estimatedInput + written;
  const output = reply.outputTokens ?? Math.min(tokens, written);
  const price = prices?.models[alias];
  if (!prices || !price) return { tokens };
  return {
    tokens,
    cost: {
      amount: ((tokens - output) * price.input + output * price.output) / 1e6,
      currency: prices.currency,
    },
  };
}

function requestFor(
  settings: Settings,
  role: ModelSettings | undefined,
  prompt: Omit<ModelRequest, 'model'>,
): { model: Model; request: ModelRequest } {
  const chosen = role?.model ?? settings.model ?? 'default';
  const temperature = role?.temperature ?? settings.temperature;
  const cap = role?.maxOutputTokens ?? settings.maxOutputTokens;
  return {
    model: typeof chosen === 'string' ? settings.endpointModel : chosen,
    request: {
      model: typeof chosen === 'string' ? chosen : 'default',
      ...prompt,
      ...(temperature !== undefined && { temperature }),
      ...(cap !== undefined && { max_tokens: cap }),
    },
  };
}

type Retry = EventOf<'model-failed'>['retry'];

const isOnline = (): boolean => globalThis.navigator?.onLine !== false;

/** The browser's word that it is offline counts only after a failure: a local model needs no network. */
function retryOf(cause: unknown, { failures }: Thread, { recovery }: Settings): Retry {
  if (!(cause instanceof ModelError && cause.passing)) return undefined;
  if (!isOnline() && /^(network|stream)_/.test(cause.code)) return 'online';
  if (failures >= recovery.modelRetries || cause.retryAfterMs > longestRetryAfterMs) return undefined;
  return Date.now() + Math.max(cause.retryAfterMs, backoff(recovery.backoffMs, failures));
}

async function waitToRetry(retry: Retry, signal: AbortSignal): Promise<void> {
  if (typeof retry === 'number') await sleep(retry - Date.now(), signal);
  if (retry !== 'online') return;
  const onOnline = (listener: () => void): (() => void) => {
    addEventListener('online', listener);
    return () => removeEventListener('online', listener);
  };
  await until(isOnline, onOnline, { signal });
}
