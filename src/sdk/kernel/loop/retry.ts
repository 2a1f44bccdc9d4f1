import { isToolError } from '../../base/errors.js';
import { backoff, type Subscribe, sleep, until } from '../../base/waiting.js';
import { askOwner } from '../gate/validate-call.js';
import type { RunContext } from './runtime.js';

const retries = 3;

export const isOnline = (): boolean => globalThis.navigator?.onLine !== false;

export const onOnline: Subscribe = (listener) => {
  globalThis.addEventListener?.('online', listener);
  return () => globalThis.removeEventListener?.('online', listener);
};

/** A `ToolError` that is not `retryable` is final. Anything else that is thrown may be transient. */
export const isRefusal = (error: unknown): boolean => isToolError(error) && !error.retryable;

/**
 * Runs one of the site owner's functions that is safe to repeat, in the user's name. After an error it waits for the
 * network, or else tries a few times more. It rejects with the last error, or at once if the function hangs.
 */
export async function askWithRetries<T>(
  context: Pick<RunContext, 'settings' | 'signal' | 'confirmUser'>,
  work: () => T | Promise<T>,
): Promise<T> {
  const { signal } = context;
  for (let attempt = 0; ; ) {
    if (!(await context.confirmUser(signal)) || signal.aborted) throw new Error('it was given up.');
    const [outcome] = await askOwner(context, () => Promise.allSettled([(async () => work())()]));
    if (outcome.status === 'fulfilled') return outcome.value;
    if (isRefusal(outcome.reason) || (isOnline() && attempt === retries)) throw outcome.reason;
    if (isOnline()) await sleep(backoff(context.settings().recovery.backoffMs, attempt++), signal);
    else await until(isOnline, onOnline, { signal });
  }
}

/** Waits until a recorded time, but for no longer than was meant: the clock may have stepped back since. */
export function sleepUntil(
  { log, signal }: Pick<RunContext, 'log' | 'signal'>,
  at: number,
  waitMs: number,
): Promise<void> {
  return sleep(Math.min(at - log.now(), waitMs), signal);
}
