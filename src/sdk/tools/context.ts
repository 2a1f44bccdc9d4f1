import type { Json } from '../base/json.js';

/** Made by `context.navigate`. Return it from `execute`. */
export interface Navigation {
  readonly url: string;
  readonly result: unknown;
}

/** Made by `context.ask`. Return it from `execute`. */
export interface ToolQuestion {
  readonly question: string;
  readonly choices: string[];
}

/** Where a result came from. */
export interface Source {
  /** What the visitor sees. */
  title: string;
  /** Where the title links to. */
  url?: string;
  /** The passage that was used. */
  excerpt?: string;
}

/** Who an agent acts for. Add what your tools need, such as a token. */
export interface Identity {
  user?: string;
  tenant?: string;
  [detail: string]: unknown;
}

/** Where an agent's requests go, and the headers that they carry. */
export interface Connection {
  /** The proxy or any OpenAI-compatible base URL, or a function that gives it. Required unless `model` is an object. */
  endpoint?: string | (() => string | undefined);
  /**
   * Extra request headers, or a function that gives them. It is called before each request, and once more with
   * `refresh: true` after a 401.
   */
  headers?:
    | Record<string, string>
    | ((request: { refresh: boolean }) => Record<string, string> | Promise<Record<string, string>>);
}

/** The second argument of a tool's `execute`, `reconcile` and `cancel`. */
export interface ToolContext {
  /** Aborts on Stop and on timeout. */
  signal: AbortSignal;
  /** A key for your backend, the same for every attempt at this call. It survives reloads. */
  idempotencyKey: string;
  /** The session that the call belongs to. */
  sessionId: string;
  /** The run that the call belongs to. */
  runId: string;
  /** The agent's current `identity` setting. */
  identity?: Identity;
  /** The agent's current `endpoint` and `headers`, which the SDK's `callEndpoint` takes to post to your proxy. */
  connection: Connection;
  /** Return this to record `result` and open `url`, where the run continues. */
  navigate(url: string, result?: unknown): Navigation;
  /** Return this to ask the visitor. Once they answer, `execute` is called again with the same key. */
  ask(question: string, choices?: readonly string[]): ToolQuestion;
  /** The visitor's answers to this call's questions so far, in order. */
  answers: readonly string[];
  /** Tells the visitor how a long call is going. */
  progress(text: string): void;
  /** Names a source of the result. The run lists it in `sources` if the call succeeds. */
  cite(source: Source): void;
  /** This tool's own key-value notes in this session. They are stored with it, so keep secrets out. */
  memory: {
    get(key: string): Json | undefined;
    /** Resolves once it is stored. `undefined` removes the entry. */
    set(key: string, value: Json | undefined): Promise<void>;
  };
}
