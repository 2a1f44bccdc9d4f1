import { unlessAborted } from './unless-aborted.js';

/** Waits, or rejects with the signal's reason as soon as that aborts. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const over = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  return signal ? unlessAborted(over, signal).finally(() => clearTimeout(timer)) : over;
}
