/** Calls a listener on some change, until the returned function is called. */
export type Subscribe = (listener: () => void) => () => void;

/** A longer delay overflows `setTimeout` and fires at once. */
const longestTimerMs = 2 ** 31 - 1;

interface Bounds {
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Calls `giveUp` on timeout or on a later abort, until the returned function is called. */
function watchBounds({ timeoutMs = Infinity, signal }: Bounds, giveUp: () => void): () => void {
  const timer = timeoutMs > longestTimerMs ? undefined : setTimeout(giveUp, Math.max(0, timeoutMs));
  signal?.addEventListener('abort', giveUp);
  return () => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', giveUp);
  };
}

/** Resolves to true once `isMet`, or to false when a bound is reached first. Never rejects. */
export function until(isMet: () => boolean, subscribe: Subscribe, bounds: Bounds = {}): Promise<boolean> {
  if (isMet()) return Promise.resolve(true);
  if (bounds.signal?.aborted) return Promise.resolve(false);
  return new Promise((resolve) => {
    const finish = (met: boolean): void => {
      release();
      unsubscribe();
      resolve(met);
    };
    const unsubscribe = subscribe(() => isMet() && finish(true));
    const release = watchBounds(bounds, () => finish(false));
  });
}

export const gaveUp = Symbol('gave up');

/** What `work` gives, or `gaveUp` when a bound is reached first. The work itself goes on. */
export function within<T>(work: T | Promise<T>, bounds: Bounds): Promise<T | typeof gaveUp> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => {
      release();
      resolve(gaveUp);
    };
    const release = watchBounds(bounds, giveUp);
    Promise.resolve(work).then(resolve, reject).then(release);
    if (bounds.signal?.aborted) giveUp();
  });
}

/** Settles as `work` does, or rejects with the signal's reason as soon as it aborts. */
export async function unlessAborted<T>(work: T | Promise<T>, signal: AbortSignal): Promise<T> {
  const result = await within(work, { signal });
  if (result === gaveUp) throw signal.reason;
  return result;
}

/** Resolves after the time, or as soon as the signal aborts. */
export async function sleep(timeoutMs: number, signal?: AbortSignal): Promise<void> {
  await within(new Promise(() => {}), { timeoutMs, signal });
}

/** Like `sleep`, but rejects with the signal's reason if it aborts. */
export async function pause(timeoutMs: number, signal?: AbortSignal): Promise<void> {
  await sleep(timeoutMs, signal);
  signal?.throwIfAborted();
}

/** Lets the page paint and take input. A message, unlike a timer, is not slowed in a background tab. */
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

const sliceMs = 8;

/** Runs a generator in short tasks, pausing at its yields. After any pause, the caller also resumes in a new task. */
export async function inSlices<T>(work: Generator<void, T>): Promise<T> {
  let hasPaused = false;
  let deadline = performance.now() + sliceMs;
  for (;;) {
    const step = work.next();
    if (step.done) return hasPaused ? nextTask().then(() => step.value) : step.value;
    if (performance.now() < deadline) continue;
    await nextTask();
    hasPaused = true;
    deadline = performance.now() + sliceMs;
  }
}

/** Doubles with each attempt, with jitter so that many visitors do not come back together. */
export function backoff(firstMs: number, attempt: number): number {
  return Math.round(Math.min(firstMs * 2 ** attempt, 30_000) * (0.75 + Math.random() / 2));
}

/** A listener that throws is reported, and disturbs neither the sender nor the other listeners. */
export class Listeners<T> {
  readonly #entries = new Set<{ listener: (value: T) => void }>();

  readonly subscribe = (listener: (value: T) => void): (() => void) => {
    const entry = { listener };
    this.#entries.add(entry);
    return () => void this.#entries.delete(entry);
  };

  emit(value: T): void {
    for (const entry of [...this.#entries]) {
      try {
        if (this.#entries.has(entry)) entry.listener(value);
      } catch (error) {
        console.error('agent-chat: a listener threw.', error);
      }
    }
  }
}
