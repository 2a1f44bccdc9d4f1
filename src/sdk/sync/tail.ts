import { type TailEvent, tailKeepAliveMs } from '../../shared/session-protocol.js';
import { backoff, Listeners, sleep, until } from '../base/waiting.js';
import { onOnline } from '../kernel/loop/retry.js';
import type { Tab } from '../presence/tab.js';

/** Each request may keep a sign-in alive that should lapse, so a page that is left alone for this long opens no tail. */
const idleAfterMs = 15 * 60_000;
/** After this many tails that never opened, something may be holding streams back, and the page polls instead. */
const failuresToPoll = 3;
const signsOfUse = ['pointerdown', 'pointermove', 'keydown', 'agent-activity'];

/**
 * Hears what a user's other devices do. Over HTTP/1.1 a browser has six connections to a site, so only one tab holds
 * the tail: the last to open one. It passes the news to the others, which take over if it falls silent.
 */
export class Tail {
  readonly events = new Listeners<TailEvent>();

  readonly #wakes = new Listeners<void>();
  #activeAt = performance.now();
  /** Until when another tab is taken to hold the tail. */
  #heldUntil = 0;
  #own?: { rank: string; isOpen?: boolean; request: AbortController };
  #failures = 0;

  constructor(
    private readonly tab: Tab,
    private readonly open: (signal: AbortSignal) => AsyncIterable<TailEvent>,
  ) {
    const options = { signal: tab.closed, capture: true, passive: true };
    for (const type of signsOfUse) globalThis.addEventListener?.(type, () => this.#keepAwake(), options);
    // The tab that holds the tail may be frozen by now.
    const takeOver = (): void => {
      if (globalThis.document?.hidden) return;
      this.#heldUntil = 0;
      this.#keepAwake();
      this.#wakes.emit();
    };
    globalThis.addEventListener?.('visibilitychange', takeOver, options);
    tab.changes.subscribe(() => (tab.isPresent ? this.#wakes.emit() : this.#own?.request.abort()));
    tab.messages.subscribe((message) => {
      if (message.type !== 'tail') return;
      const { rank, event } = message;
      this.#heldUntil = rank ? performance.now() + 2.5 * tailKeepAliveMs : 0;
      if (rank && this.#own && rank > this.#own.rank) this.#own.request.abort();
      if (event) this.#deliver(event);
      this.#wakes.emit();
    });
    this.#run();
  }

  #keepAwake(): void {
    const wasAwake = this.#isAwake();
    this.#activeAt = performance.now();
    if (!wasAwake) this.#wakes.emit();
  }

  /** Resolves once an answer from another device could be heard, or it is plain that none ever will be. */
  whenListening(signal: AbortSignal): Promise<boolean> {
    const isListening = (): boolean =>
      this.#isAwake() && (this.#own?.isOpen || this.#heldForMs() > 0 || this.#failures >= failuresToPoll);
    return until(isListening, this.#wakes.subscribe, { signal });
  }

  /** Waits before another try at a request. The connection's return cuts that short. */
  async waitToRetry(attempt: number): Promise<void> {
    const retry = new AbortController();
    const now = (): void => retry.abort();
    const cleanups = [onOnline(now), this.tab.changes.subscribe(now), this.events.subscribe(now)];
    // At first it is well under the silence after which another device takes a run over.
    const timeoutMs = Math.min(backoff(250, attempt), backoff(attempt < 20 ? 2500 : 15_000, 0));
    if (!this.tab.closed.aborted) await sleep(timeoutMs, retry.signal);
    for (const cleanup of cleanups) cleanup();
  }

  async #run(): Promise<void> {
    const { tab } = this;
    const signal = tab.closed;
    const isWanted = (): boolean => tab.isPresent && this.#isAwake();
    while ((await until(isWanted, this.#wakes.subscribe, { signal })) && !signal.aborted) {
      const timeoutMs = this.#heldForMs();
      if (timeoutMs) await until(() => !this.#heldForMs(), this.#wakes.subscribe, { timeoutMs, signal });
      else await this.#listen();
    }
  }

  /** Holds one tail for as long as it lasts. */
  async #listen(): Promise<void> {
    const { tab } = this;
    const own = { rank: `${Date.now()} ${tab.id}`, isOpen: false, request: new AbortController() };
    const share = (event?: TailEvent): void => tab.post({ type: 'tail', rank: own.rank, event });
    const keepAlive = setInterval(() => own.isOpen && share(), tailKeepAliveMs);
    this.#own = own;
    try {
      for await (const event of this.open(own.request.signal)) {
        own.isOpen = true;
        this.#failures = 0;
        share(event);
        this.#deliver(event);
        this.#wakes.emit();
      }
    } catch {
      // The requests that matter meet the same fault, and report it.
    }
    const wasReplaced = own.request.signal.aborted && tab.isPresent;
    clearInterval(keepAlive);
    own.request.abort();
    this.#own = undefined;
    if (wasReplaced) return;
    if (own.isOpen) tab.post({ type: 'tail' });
    else if (++this.#failures >= failuresToPoll && tab.isPresent) this.#deliver({ type: 'ready' });
    this.#wakes.emit();
    await this.waitToRetry(this.#failures);
  }

  #deliver(event: TailEvent): void {
    if (event.type === 'appended') this.#keepAwake();
    this.events.emit(event);
  }

  #isAwake(): boolean {
    return !globalThis.document || performance.now() - this.#activeAt < idleAfterMs;
  }

  #heldForMs(): number {
    return Math.max(0, this.#heldUntil - performance.now());
  }
}
