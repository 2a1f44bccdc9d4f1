import type { Json } from '../base/json.js';
import type { Check, Rule } from '../features/rules/rule.js';
import type { Journal } from '../journal/journal.js';
import type { Model } from '../model/model.js';
import type { Connection, Identity } from '../tools/context.js';
import type { Tool } from '../tools/definition.js';
import type { Limits } from './limits.js';

/** Which model answers, and how. What is left out is not sent. */
export interface ModelSettings {
  /** One of the proxy's aliases (default: `default`), or a model object such as a scripted one. */
  model?: string | Model;
  temperature?: number;
  maxOutputTokens?: number;
}

/** The bounded waits of recovery, and how often it tries. */
export interface Recovery {
  /** A run left for longer than this asks before it carries on. Default: 10 minutes. */
  oldAfterMs: number;
  /** How long to wait for a page to register a tool. Default: 5 s. */
  toolWaitMs: number;
  /** How long a run's tab has to come back before another takes over. Default: 3 s; thrice that if frozen. */
  takeoverMs: number;
  /** Times an interrupted call is started again unasked. Default: 3. */
  restarts: number;
  /** Extra attempts at a model call after a passing fault. Default: 3. */
  modelRetries: number;
  /** The first wait before a retry; each later one is twice as long. Default: 500 ms. */
  backoffMs: number;
  /** A model stream that is silent for this long counts as cut. Default: 60 s. */
  stallMs: number;
  /** Faults in a row after which a tool is rested. Default: 5. */
  circuitFailures: number;
  /** How long it is rested. Default: 30 s. */
  circuitRestMs: number;
}

/** What an `Approver` is asked to decide. */
export interface ApprovalRequest {
  /** The same across reloads. */
  id: string;
  sessionId: string;
  runId: string;
  tool: string;
  /** The title of the sub-agent that makes the call. */
  subAgent?: string;
  summary: string;
  /** One call, or all the calls of that tool in a batch. */
  items: readonly { args: Json; summary: string }[];
}

type ApproverAnswer = { approved: boolean; reason?: string } | Response | undefined;

/** Puts approvals to someone other than the visitor, such as a supervisor. A `ToolError` ends a request undecided. */
export interface Approver {
  /** Delivers the request. After a reload in mid-delivery it is called again, with the same `id`. */
  send(request: ApprovalRequest): unknown;
  /** Gives the decision, or `undefined` while there is none. It is asked again and again, errors or not. */
  check(request: ApprovalRequest): ApproverAnswer | Promise<ApproverAnswer>;
  /** Hears that a request is no longer wanted: withdrawn, expired, stopped or deleted. It is retried until it succeeds. */
  cancel?(request: ApprovalRequest): unknown;
  /** Default: 3 s. */
  intervalMs?: number;
}

/** Options that `agent.configure` can change at any time. */
export interface AgentSettings extends ModelSettings, Connection {
  /** Who the assistant is and how it should behave. Keep it constant, so that provider caches hit. */
  instructions?: string;
  /** What the page shows now, as text or JSON data. A function is asked at Send, and before each model call. */
  context?: string | object | (() => unknown);
  /**
   * `planner` talks to the visitor and plans, and `executor` carries out `askModel` and model steps.
   * Giving `verifier` lets a model judge the figures that the fact check cannot trace. Giving
   * `summariser` lets one word what was found when a run ends at a limit.
   */
  roles?: Partial<Record<'planner' | 'executor' | 'critic' | 'summariser' | 'verifier', ModelSettings>>;
  /** Risk rules. Replace them at any time with `configure`. */
  rules?: readonly Rule[];
  /** Who the agent acts for, as you have verified it. Tools get it as `context.identity`. It is never stored or sent. */
  identity?: Identity;
  /** The visitor's roles, for `rules` and `allowedRoles`. Your backend must check them too. */
  userRoles?: readonly string[];
  /** Your own checks, run on each plan and again just before each call. */
  checks?: readonly Check[];
  /** The visitor sees each plan before it starts, and may remove steps or ask for changes. */
  reviewPlans?: boolean;
  /** Whether the model may ask the visitor a question in mid-run. Default: true. */
  questions?: boolean;
  /** An approval that is not answered in this time counts as refused. Default: no expiry. */
  approvalTimeoutMs?: number;
  /** Who decides the approvals that are marked `outside`. */
  approver?: Approver;
  /** A separate model call judges the answer of a run that used tools. A fail drives another round. */
  critic?: boolean;
  /** Traces the answer's figures to their sources, and lists the rest in the run's `unverifiedFigures`. */
  factCheck?: boolean;
  /** For `usage.cost`: the price of a million tokens, by model alias. The two for the cache default to `input`. */
  prices?: {
    currency: string;
    models: Readonly<
      Record<string, { input: number; output: number; cachedInput?: number; cacheWrite?: number }>
    >;
  };
  /** Default: `auto`, in which the model chooses between direct calls and a plan. */
  planning?: 'auto' | 'always' | 'never';
  /** Roughly how many tokens of conversation a request may carry. Default: 32,000. */
  historyTokens?: number;
  /** The zone of "today". Default: the device's. */
  timeZone?: string;
  /** Bounds on each run. Those left out have their defaults. */
  limits?: Partial<Limits>;
  /** Waits and retries. Those left out have their defaults. */
  recovery?: Partial<Recovery>;
  /**
   * Hands `context.navigate` to a single-page router, in place of a page load. The run waits for a promise, and
   * else until the address or the tools change.
   */
  navigate?: (url: string) => unknown;
  /** The origins, besides the page's own, that a tool may navigate to. */
  navigateOrigins?: readonly string[];
  /** Whether the page has loaded its data. Tools and the model wait until it gives or resolves to anything but false. */
  pageReady?: () => unknown;
}

/** The settings, and what is fixed when the agent is made. */
export interface AgentOptions extends AgentSettings {
  /** The first tools. `registerTool` adds more. */
  tools?: readonly Tool[];
  /** With `tenant` and `user`, says whose sessions these are. Default: `default`. */
  name?: string;
  tenant?: string | number;
  user?: string | number;
  /** Default: IndexedDB, or memory where there is none. */
  journal?: Journal;
  /** Sessions untouched for longer are deleted when the agent first reads its list. Default: keep all. */
  retentionDays?: number;
}
