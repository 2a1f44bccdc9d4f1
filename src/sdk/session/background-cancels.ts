import { within } from '../base/waiting.js';
import type { SessionLog } from '../journal/session-log.js';
import type { AgentRuntime } from '../kernel/loop/runtime.js';
import { deliverOwedCancels, endOpenWork } from './end-open-work.js';

/** Sees to what a user's sessions have under way outside the page, when nobody has them open or they are about to go. */
export class OwedWork {
  readonly #lifetime = new AbortController();
  readonly #delivering = new Map<string, AbortController>();

  constructor(private readonly agent: AgentRuntime) {}

  /** Goes on delivering a session's cancels, until `release`. */
  deliver(log: SessionLog): void {
    if (this.#lifetime.signal.aborted) return;
    const delivering = new AbortController();
    this.#delivering.set(log.id, delivering);
    deliverOwedCancels(this.agent, log, delivering.signal);
  }

  /** For a session that is opened, and so sees to its own, or deleted. */
  release(id: string): void {
    this.#delivering.get(id)?.abort();
    this.#delivering.delete(id);
  }

  /** Stops a session's runs. Gives whether all of its cancels were acknowledged in time. */
  async end(log: SessionLog, timeoutMs: number): Promise<boolean> {
    this.release(log.id);
    const ending = new AbortController();
    const isOver = await within(endOpenWork(this.agent, log, ending.signal), {
      timeoutMs,
      signal: this.#lifetime.signal,
    });
    ending.abort();
    return isOver === true;
  }

  close(): void {
    this.#lifetime.abort();
    for (const id of this.#delivering.keys()) this.release(id);
  }
}
