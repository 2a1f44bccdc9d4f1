import { backoff, until } from '../../base/waiting.js';
import type { EventOf } from '../../format/events.js';
import { ModelError } from '../../model/model-error.js';
import type { Thread } from '../fold/conversation.js';
import { isOnline, onOnline, sleepUntil } from '../loop/retry.js';
import type { RunContext } from '../loop/runtime.js';
import { buildPrompt, type PromptSource } from './prompt/build-prompt.js';
import { estimateTokens } from './prompt/shorten.js';
import { repetitionNotes } from './prompt/status-note.js';

type Retry = Pick<EventOf<'model-failed'>, 'retry' | 'historyTokens'>;

/** A provider that asks for a longer wait than this gets an error with Retry, and not a silent panel. */
const longestRetryAfterMs = 60_000;
const leastHistoryTokens = 500;

/** Whether, when and how a failed model call is made again. */
export async function retryOf(cause: unknown, source: PromptSource, now: number): Promise<Retry> {
  if (!(cause instanceof ModelError)) return {};
  const { thread, settings } = source;
  const repairs = thread.repairCodes.filter((code) => code === cause.code).length;
  if (cause.code === 'malformed_tool_call') return repairs < settings.limits.repairs ? { retry: now } : {};
  if (cause.code === 'repetitive_reply')
    return repairs < Math.min(settings.limits.repairs, repetitionNotes.length) ? { retry: now } : {};
  // If the code for summaries cannot be loaded, the model's own error is still recorded, and Retry tries both again.
  if (cause.needsShorterPrompt) return repairs ? {} : withLessHistory(source, now).catch(() => ({}));
  if (!cause.passing) return {};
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

export async function waitToRetry(
  context: Pick<RunContext, 'log' | 'signal'>,
  { failure }: Thread,
): Promise<void> {
  if (typeof failure?.retry === 'number')
    await sleepUntil(context, failure.retry, failure.retry - failure.at);
  if (failure?.retry === 'online') await until(isOnline, onOnline, { signal: context.signal });
}
