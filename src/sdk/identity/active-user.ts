import { backoff, Listeners, until, within } from '../base/waiting.js';
import type { Caller } from './ask-identity.js';
import type { SignIn } from './sign-in.js';

const firstRetryMs = 500;
const longestRetryMs = 10_000;

/** A signed-in user, from the endpoint's first answer that names them until one that names someone else or nobody. */
export class ActiveUser {
  hasLeft = false;
  /** Fires when `hasLeft` or `isUnverified` changes. */
  readonly changes = new Listeners<void>();

  readonly #answers = new Listeners<void>();
  #answerCount = 0;
  #waiting = 0;
  #lastCheck = Promise.resolve(true);

  constructor(
    public caller: Caller,
    private readonly signIn: SignIn,
    /** Aborts when the agent is closed. */
    private readonly closed: AbortSignal,
  ) {}

  /** False on a site with no sign-in, where the sessions belong to the browser. */
  get hasSignIn(): boolean {
    return this.caller.history !== 'browser';
  }

  /** Whether work is waiting because the endpoint cannot say who is signed in. */
  get isUnverified(): boolean {
    return this.#waiting > 0;
  }

  /** Called with each answer of the endpoint: the same caller again, or none if they have left. */
  update(caller: Caller | undefined): void {
    this.hasLeft = !caller;
    if (caller) this.caller = { now: this.caller.now, ...caller };
    this.#answerCount++;
    this.#answers.emit();
    if (this.hasLeft) this.changes.emit();
  }

  /** The engine's `confirmUser`. It takes an answer of the last second, and otherwise retries until it has one. */
  async confirm(signal: AbortSignal): Promise<boolean> {
    const isOver = (): boolean => this.hasLeft || signal.aborted || this.closed.aborted;
    if (!this.signIn.asksEndpoint && !this.hasSignIn) return !isOver();
    let failures = 0;
    while (!isOver()) {
      const answersBefore = this.#answerCount;
      const answered = this.signIn.recent().then(Boolean, () => false);
      if ((await within(answered, { signal })) || isOver()) break;
      if (!failures) this.#countWaiting(1);
      const timeoutMs = Math.min(backoff(firstRetryMs, failures++), longestRetryMs);
      await until(() => this.#answerCount > answersBefore, this.#answers.subscribe, { timeoutMs, signal });
    }
    if (failures) this.#countWaiting(-1);
    return !isOver();
  }

  /** Asks once, and gives false only if the caller is known to have left. Checks resolve in the order that they began. */
  check(): Promise<boolean> {
    const asked = this.hasLeft || this.closed.aborted || this.signIn.ask();
    this.#lastCheck = Promise.allSettled([this.#lastCheck, asked]).then(() => !this.hasLeft);
    return this.#lastCheck;
  }

  /** Asks now, and retries until there is an answer. */
  async verify(): Promise<boolean> {
    return (await this.check()) && this.confirm(this.closed);
  }

  /** Asks nothing, but waits for the checks under way, so that Stop cannot overtake the message before it. */
  afterChecks(): Promise<boolean> {
    return this.#lastCheck;
  }

  #countWaiting(change: number): void {
    this.#waiting += change;
    this.changes.emit();
  }
}
