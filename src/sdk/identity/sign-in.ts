import type { Settings } from '../api/settings.js';
import { AgentError } from '../base/errors.js';
import { missingEndpoint } from '../model/post-to-endpoint.js';
import { askIdentity, type Caller } from './ask-identity.js';
import { readItem, writeItem } from './web-storage.js';

const freshMs = 1000;
const unverified: Caller = { history: 'browser' };

/** The note of what the endpoint last said. It is never taken for who is signed in now. */
export const lastAnswerKey = (name: string): string => `identity:${name}`;

interface Request {
  number: number;
  answer: Promise<Caller>;
}

/** Keeps up with who is signed in, by asking the endpoint. */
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
    private readonly settings: () => Settings,
    /** Hears each answer before those who asked for it do. No caller means that nobody is signed in. */
    private readonly onAnswer: (caller?: Caller) => void,
  ) {}

  /** False where `user` alone says whose sessions these are. */
  get isAsked(): boolean {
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

  /** Asks now. Rejects with `unauthorized` if nobody is signed in, and with another code if that cannot be told. */
  ask(): Promise<Caller> {
    if (!this.isAsked) {
      this.onAnswer(unverified);
      return Promise.resolve(unverified);
    }
    this.expire();
    const endpoint = this.#endpoint();
    const asking = endpoint
      ? askIdentity(this.settings(), this.#knownRoute() === 'present')
      : Promise.reject(new AgentError('missing_endpoint', missingEndpoint));
    const settle = (caller?: Caller, error?: unknown): Caller | Promise<Caller> => {
      // An answer that a later one has overtaken may speak of an earlier cookie.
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
      this.#note(caller.id);
      this.#answeredAt = [performance.now(), Date.now()];
    } else if (Object(error).code === 'unauthorized') {
      this.#note('signed-out');
      this.onAnswer();
      throw error;
    }
    // An endpoint that is known to verify nobody need not be reached.
    if (!caller && this.#knownRoute() !== `absent ${endpoint}`) throw error;
    this.onAnswer(caller ?? unverified);
    return caller ?? unverified;
  }

  /** Other tabs hear of the note, and ask for themselves. Noting only news keeps them from answering each other for ever. */
  #note(answer?: string): void {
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
