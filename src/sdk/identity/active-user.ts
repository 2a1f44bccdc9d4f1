import { backoff, Listeners, until, within } from '../base/waiting.js';
import type { Caller } from './ask-identity.js';
import type { SignIn } from './sign-in.js';

const firstRetryMs = 500;
const longestRetryMs = 10_000;

/** One caller's stay in this agent, from the answer that names them until one that does not. */
export class Presence {
  hasLeft = false;
  /** Fires when `hasLeft` or `isAwaited` changes. */
  readonly changes = new Listeners<void>();

  readonly #answers = new Listeners<void>();
  #answerCount = 0;
  #waiting = 0;
  #looking = Promise.resolve(true);

  constructor(
    public caller: Caller,
    private readonly signIn: SignIn,
    /** Aborts when the agent is closed. */
    private readonly closed: AbortSignal,
  ) {}

  get hasSignIn(): boolean {
    return this.caller.history !== 'browser';
  }

  /** Whether work is held up because the endpoint cannot say who is signed in. */
  get isAwaited(): boolean {
    return this.#waiting > 0;
  }

  /** Called with each answer of the endpoint: the same caller again, or none if they have left. */
  hear(caller: Caller | undefined): void {
    this.hasLeft = !caller;
    if (caller) this.caller = { now: this.caller.now, ...caller };
    this.#answerCount++;
    this.#answers.emit();
    if (this.hasLeft) this.changes.emit();
  }

  /** The engine's `confirmUser`. It asks again and again until it has an answer. */
  async confirm(signal: AbortSignal): Promise<boolean> {
    const isOver = (): boolean => this.hasLeft || signal.aborted || this.closed.aborted;
    if (!this.signIn.isAsked && !this.hasSignIn) return !isOver();
    let failures = 0;
    while (!isOver()) {
      const heard = this.#answerCount;
      const answered = this.signIn.recent().then(Boolean, () => false);
      if ((await within(answered, { signal })) || isOver()) break;
      if (!failures) this.#countWaiting(1);
      const timeoutMs = Math.min(backoff(firstRetryMs, failures++), longestRetryMs);
      await until(() => this.#answerCount > heard, this.#answers.subscribe, { timeoutMs, signal });
    }
    if (failures) this.#countWaiting(-1);
    return !isOver();
  }

  /** Asks once, and gives false only if the caller is known to have left. Looks end in the order that they began. */
  look(): Promise<boolean> {
    const asked = this.hasLeft || this.closed.aborted || this.signIn.ask();
    this.#looking = Promise.allSettled([this.#looking, asked]).then(() => !this.hasLeft);
    return this.#looking;
  }

  /** Asks now, and goes on until there is an answer. */
  async insist(): Promise<boolean> {
    return (await this.look()) && this.confirm(this.closed);
  }

  /** Asks nothing, but comes after whatever has asked: Stop must not overtake the message before it. */
  settle(): Promise<boolean> {
    return this.#looking;
  }

  #countWaiting(change: number): void {
    this.#waiting += change;
    this.changes.emit();
  }
}
