import type { Json } from '../base/json.js';
import type { Check, Rule } from '../features/rules/rule.js';
import type { Journal } from '../journal/journal.js';
import type { Model } from '../model/model.js';
import type { Connection, Identity } from '../tools/context.js';
import type { Tool } from '../tools/definition.js';
import type { Limits } from './limits.js';

/** Which model answers, and how. */
export interface ModelSettings {
  /** One of the proxy's aliases, or a model object. Default: `default`. */
  model?: string | Model;
  /** The sampling temperature. Default: the provider's. */
  temperature?: number;
  /** The longest reply. Default: the provider's. */
  maxOutputTokens?: number;
}

/** Timeouts and retries for recovering from reloads and errors. */
export interface Recovery {
  /** A run interrupted for longer asks before it resumes. Default: 10 minutes. */
  oldAfterMs: number;
  /** How long to wait for a page to register a tool. Default: 5 s. */
  toolWaitMs: number;
  /** How long other tabs wait before taking over a run, tripled for a frozen tab. Default: 3 s. */
  takeoverMs: number;
  /** Times an interrupted call is restarted without asking. Default: 3. */
  restarts: number;
  /** Retries of a model call after a transient error. Default: 3. */
  modelRetries: number;
  /** The wait before the first retry, which then doubles. Default: 500 ms. */
  backoffMs: number;
  /** The longest silence of a model's stream. Default: 60 s. */
  stallMs: number;
  /** Failures in a row that open a tool's circuit breaker. Default: 5. */
  circuitFailures: number;
  /** How long an open circuit refuses calls. Default: 30 s. */
  circuitRestMs: number;
}

/** What an `Approver` is asked to decide. */
export interface ApprovalRequest {
  /** The request's id, which stays the same across reloads. */
  id: string;
  /** The conversation that asks. */
  sessionId: string;
  /** The run that asks. */
  runId: string;
  /** The tool's name. */
  tool: string;
  /** The title of the sub-agent that makes the call. */
  subAgent?: string;
  /** What is to be approved, in words. */
  summary: string;
  /** One call, or all the calls of that tool in a batch. */
  items: readonly { args: Json; summary: string }[];
}

type ApproverAnswer = { approved: boolean; reason?: string } | Response | undefined;

/** Sends approvals to someone else, such as a supervisor. A `ToolError` ends a request undecided. */
export interface Approver {
  /** Delivers the request. After a reload in mid-delivery it is called again, with the same `id`. */
  send(request: ApprovalRequest): unknown;
  /** Returns the decision, or `undefined` while there is none. It is polled, even after errors. */
  check(request: ApprovalRequest): ApproverAnswer | Promise<ApproverAnswer>;
  /** Called when a request is withdrawn, expired, stopped or deleted. It is retried until it succeeds. */
  cancel?(request: ApprovalRequest): unknown;
  /** The time between calls of `check`. Default: 3 s. */
  intervalMs?: number;
}

// biome-ignore lint/suspicious/noExplicitAny: only the owner knows what their tools throw
type AnyError = any;

/** Options that `agent.configure` can change at any time. */
export interface AgentSettings extends ModelSettings, Connection {
  /** Who the assistant is and how it should behave. Keep it constant, so that provider caches hit. */
  instructions?: string;
  /** What the page shows now, as text, data or a function. It is read at Send and before each model call. */
  context?: string | object | (() => unknown);
  /**
   * Model settings for `planner`, `executor`, `critic`, `summariser` or `verifier`. The executor answers `askModel`
   * and model steps. A verifier judges untraced figures, and a summariser sums up at a limit.
   */
  roles?: Partial<Record<'planner' | 'executor' | 'critic' | 'summariser' | 'verifier', ModelSettings>>;
  /** Rules that allow, question or deny calls. */
  rules?: readonly Rule[];
  /** Who the agent acts for, given to tools as `context.identity`. Verify it yourself. It is never stored or sent. */
  identity?: Identity;
  /** The visitor's roles, for `rules` and `allowedRoles`. Your backend must check them too. */
  userRoles?: readonly string[];
  /** Your own checks, run on each plan and before each call. */
  checks?: readonly Check[];
  /** The visitor reviews each plan before it starts, and may remove steps or ask for changes. Default: false. */
  reviewPlans?: boolean;
  /** The model may ask the visitor questions in mid-run. Default: true. */
  questions?: boolean;
  /** Tells the model that the visitor sees each script's `tables`. Default: false, but true in the widget's own agent. */
  showsTables?: boolean;
  /** An approval unanswered for this long counts as refused. Default: no expiry. */
  approvalTimeoutMs?: number;
  /** Decides the approvals that are marked `outside`. */
  approver?: Approver;
  /** A second model call judges an answer that used tools. A rejection starts another round. Default: false. */
  critic?: boolean;
  /** Lists the answer's figures that have no source in `unverifiedFigures`. Default: false. */
  factCheck?: boolean;
  /** The price of a million tokens by model alias, for `usage.cost`. Cache prices fall back to `input`. */
  prices?: {
    currency: string;
    models: Readonly<
      Record<string, { input: number; output: number; cachedInput?: number; cacheWrite?: number }>
    >;
  };
  /** `always` refuses direct calls, and `never` offers no plans. Default: `auto`. */
  planning?: 'auto' | 'always' | 'never';
  /** Roughly how many tokens of conversation a request may carry. Default: 32,000. */
  historyTokens?: number;
  /** The time zone of "today". Default: the device's. */
  timeZone?: string;
  /** Bounds on each run. */
  limits?: Partial<Limits>;
  /** Timeouts and retries. */
  recovery?: Partial<Recovery>;
  /**
   * Your single-page router, for `context.navigate`. The run waits for the promise that it returns, or else until
   * the address or the tools change. Default: a page load.
   */
  navigate?: (url: string) => unknown;
  /** Other origins that a tool may navigate to. */
  navigateOrigins?: readonly string[];
  /** Tools and the model wait while this returns false. It may be async. */
  pageReady?: () => unknown;
  /**
   * Tells what an error that a tool threw means: `refused` if nothing happened, and `retryable` if it may also be
   * tried again. Default: a write's outcome is unknown.
   */
  classifyError?: (error: AnyError, call: { tool: string }) => 'refused' | 'retryable' | false | undefined;
}

/** The settings, and what is fixed when the agent is made. */
export interface AgentOptions extends AgentSettings {
  /** The first tools. `registerTool` adds more. */
  tools?: readonly Tool[];
  /** Keeps this agent's conversations apart from another's. Default: `default`. */
  name?: string;
  /** Keeps conversations apart by organisation. */
  tenant?: string | number;
  /** Keeps conversations apart by user. Those of users whom the proxy has verified are apart already. */
  user?: string | number;
  /** Where conversations are stored. Default: IndexedDB, or else memory. */
  journal?: Journal;
  /** The address of a session server that keeps them instead, or `true` for the `endpoint`. It is sent the `headers`. */
  sync?: string | boolean;
  /** Conversations on the device that are untouched for longer are deleted. Default: keep all. */
  retentionDays?: number;
}
