import { until, within } from '../base/waiting.js';
import type { SessionLog } from '../journal/session-log.js';
import { owedCancels } from '../kernel/fold/remote-work.js';
import { followCancels } from '../kernel/loop/attend-session.js';
import type { AgentRuntime } from '../kernel/loop/runtime.js';
import { abandonEvents } from './user-actions.js';

/** Sends tools and approvers the cancels that are owed by sessions which are not open, or are about to be deleted. */
export class BackgroundCancels {
  readonly #lifetime = new AbortController();
  readonly #deliveries = new Map<string, AbortController>();

  constructor(private readonly agent: AgentRuntime) {}

  /** Keeps sending a session's cancels until they are acknowledged, or until `stop`. */
  start(log: SessionLog): void {
    if (this.#lifetime.signal.aborted) return;
    const delivery = new AbortController();
    this.#deliveries.set(log.id, delivery);
    this.#deliver(log, delivery);
  }

  /** Called when the session is deleted, or is opened and so sends its own. */
  stop(id: string): void {
    this.#deliveries.get(id)?.abort();
    this.#deliveries.delete(id);
  }

  /** Stops a session's runs before it is deleted. Resolves to whether all of its cancels were acknowledged in time. */
  async endRuns(log: SessionLog, timeoutMs: number): Promise<boolean> {
    this.stop(log.id);
    const delivery = new AbortController();
    const stopped = log.commitFact((state) => abandonEvents(state, this.agent));
    const delivered = stopped.then(() => this.#deliver(log, delivery));
    const result = await within(delivered, { timeoutMs, signal: this.#lifetime.signal });
    delivery.abort();
    return result === true;
  }

  close(): void {
    this.#lifetime.abort();
    for (const id of this.#deliveries.keys()) this.stop(id);
  }

  async #deliver(log: SessionLog, delivery: AbortController): Promise<boolean> {
    const { signal } = delivery;
    followCancels({ ...this.agent, log, signal });
    const isDelivered = await until(() => !owedCancels(log.state).length, log.changes.subscribe, { signal });
    delivery.abort();
    return isDelivered;
  }
}
