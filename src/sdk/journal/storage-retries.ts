import { AgentError } from '../base/errors.js';
import { backoff, Listeners, sleep } from '../base/waiting.js';
import type { ServerLink } from './journal.js';

const retries = 3;

export const isFull = (cause: unknown): boolean => Object(cause).name === 'QuotaExceededError';

/**
 * Repeats one session's requests to storage, which are made one at a time. A request to a server that is out of reach
 * may yet arrive, so it is repeated until it has an answer, and the others wait for it.
 */
export class StorageRetries {
  /** Why the server is out of reach, while a request waits for it. */
  outage?: unknown;
  /** How many outages have ended with an answer. */
  reconnections = 0;
  /** Fires when one does, before `outage` is cleared and anything more is appended. */
  readonly reconnects = new Listeners<void>();
  /** Fires when `outage` changes. */
  readonly changes = new Listeners<void>();

  constructor(private readonly server?: ServerLink) {}

  /** Any other error that may be transient is retried a few times, unless storage `wasFailing` already. */
  async run<T>(
    work: (isRetry: boolean) => Promise<T>,
    { wasFailing, mayWait }: { wasFailing: boolean; mayWait(): boolean },
  ): Promise<T> {
    try {
      for (let attempt = 0; ; attempt++) {
        try {
          const result = await work(attempt > 0);
          if (this.outage) {
            this.reconnections++;
            this.reconnects.emit();
          }
          return result;
        } catch (cause) {
          const isFinal = attempt >= retries || wasFailing || isFull(cause) || cause instanceof AgentError;
          if (mayWait() && this.server?.isTemporary(cause)) {
            this.#setOutage(cause);
            await this.server.waitToRetry(attempt);
          } else if (isFinal) throw cause;
          else await sleep(backoff(100, attempt));
        }
      }
    } finally {
      this.#setOutage(undefined);
    }
  }

  /** Rejects as soon as the server is out of reach. The work itself goes on. */
  unlessOutOfReach<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const check = (): unknown => this.outage && reject(this.outage);
      work.then(resolve, reject).then(this.changes.subscribe(check));
      check();
    });
  }

  #setOutage(cause: unknown): void {
    if (Object(cause).code === Object(this.outage).code) return;
    this.outage = cause;
    this.changes.emit();
  }
}
