import type { ResolvedOptions } from '../api/settings.js';
import { AgentError, missingEndpoint } from '../base/errors.js';
import { backoff, Listeners, until, within } from '../base/waiting.js';
import { askIdentity, type Caller, lastAnswerKey } from './ask-identity.js';
import { readItem, writeItem } from './web-storage.js';

const freshMs = 1000;
const unverified: Caller = { history: 'browser' };

interface Request {
  number: number;
  answer: Promise<Caller>;
}

/** Asks the endpoint who is signed in, and puts the answers in order. */
export class SignIn {
  #latest?: Request;
  #answered?: Request;
  /** When the last answer came, by both clocks: the monotonic one may stand still while a device sleeps. */
  #answeredAt?: [monotonic: number, wall: number];
  /** The last id, or `signed-out`. */
  #lastAnswer?: string;
  /** `present`, or `absent` with the endpoint that turned out to have no identity route. */
  #route?: string;

  constructor(
    private readonly name: string,
    private readonly settings: () => ResolvedOptions,
    /** Called with each answer, before `ask` resolves. No caller means that nobody is signed in. */
    private readonly onAnswer: (caller?: Caller) => void,
  ) {}

  /** False where the page's `user` alone says whose sessions these are. */
  get asksEndpoint(): boolean {
    const { identity, model, roles } = this.settings();
    // A server has verified each of its callers itself, and reaches the proxy under one key for them all.
    if (identity && !('location' in globalThis)) return false;
    const endpoint = this.#endpoint();
    if (endpoint) return this.#route !== `absent ${endpoint}`;
    // The page may not have given its endpoint yet.
    return typeof (roles?.planner?.model ?? model) !== 'object' && this.#knownRoute() === 'present';
  }

  get hasSignedOut(): boolean {
    return this.#lastAnswer === 'signed-out';
  }

  /** Asks now. Rejects with `unauthorized` if nobody is signed in, and with another code if there is no answer. */
  ask(): Promise<Caller> {
    if (!this.asksEndpoint) {
      this.onAnswer(unverified);
      return Promise.resolve(unverified);
    }
    this.expire();
    const endpoint = this.#endpoint();
    const asking = endpoint
      ? askIdentity(this.settings(), this.#knownRoute() === 'present')
      : Promise.reject(new AgentError('missing_endpoint', missingEndpoint));
    const settle = (caller?: Caller, error?: unknown): Caller | Promise<Caller> => {
      // If a later request was answered first, this answer may be for an earlier cookie.
      if (this.#answered && this.#answered.number > request.number) return this.#answered.answer;
      this.#answered = request;
      return this.#settle(endpoint, caller, error);
    };
    const request: Request = {
      number: (this.#latest?.number ?? 0) + 1,
      answer: asking.then(settle, (error) => settle(undefined, error)),
    };
    this.#latest = request;
    return request.answer;
  }

  /** `ask`, unless a request is under way or was answered within the last second. */
  recent(): Promise<Caller> {
    const [monotonic, wall] = this.#answeredAt ?? [Number.NaN, 0];
    const isFresh = performance.now() - monotonic < freshMs && Date.now() - wall < freshMs;
    return this.#latest && (isFresh || this.#latest !== this.#answered) ? this.#latest.answer : this.ask();
  }

  /** Call it when the credentials may have changed. */
  expire(): void {
    this.#answeredAt = undefined;
  }

  #settle(endpoint: string | undefined, caller?: Caller, error?: unknown): Caller {
    if (caller) {
      this.#route = caller.id ? 'present' : `absent ${endpoint}`;
      writeItem('localStorage', `route:${this.name}`, this.#route);
      this.#tellOtherTabs(caller.id);
      this.#answeredAt = [performance.now(), Date.now()];
    } else if (Object(error).code === 'unauthorized') {
      this.#tellOtherTabs('signed-out');
      this.onAnswer();
      throw error;
    }
    // An endpoint that is known to verify nobody need not be reached.
    if (!caller && this.#knownRoute() !== `absent ${endpoint}`) throw error;
    this.onAnswer(caller ?? unverified);
    return caller ?? unverified;
  }

  /** Makes other tabs ask for themselves. Only a change is stored, or tabs would set each other off for ever. */
  #tellOtherTabs(answer?: string): void {
    if (answer !== this.#lastAnswer) writeItem('localStorage', lastAnswerKey(this.name), answer);
    this.#lastAnswer = answer;
  }

  #knownRoute(): string | undefined {
    return this.#route ?? readItem('localStorage', `route:${this.name}`);
  }

  #endpoint(): string | undefined {
    const { endpoint } = this.settings();
    try {
      return typeof endpoint === 'function' ? endpoint() : endpoint;
    } catch {
      return undefined;
    }
  }
}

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
