import type { Journal } from './journal/journal.js';
import type { Model } from './model/model.js';
import type { Limits } from './state/limits.js';
import type { Tool } from './tools/definition.js';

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

/** Options that `agent.configure` can change at any time. */
export interface AgentSettings extends ModelSettings {
  /** The proxy, or any OpenAI-compatible base URL. A function is asked before each request. */
  endpoint?: string | (() => string | undefined);
  headers?: Record<string, string> | (() => Record<string, string> | Promise<Record<string, string>>);
  /** Who the assistant is and how it should behave. Keep it constant, so that provider caches hit. */
  instructions?: string;
  /** What the page shows now, as text or JSON data. A function is asked before each model call. */
  context?: string | object | (() => unknown);
  /** `planner` talks to the visitor and plans; `executor` carries out instruction steps. */
  roles?: { planner?: ModelSettings; executor?: ModelSettings };
  /** Default: `auto`, in which the model chooses between direct calls and a plan. */
  planning?: 'auto' | 'always' | 'never';
  /** Roughly how many tokens of conversation a request may carry. Default: 32,000. */
  historyTokens?: number;
  /** The zone of "today". Default: the device's. */
  timeZone?: string;
  limits?: Partial<Limits>;
  recovery?: Partial<Recovery>;
  /** Hands `context.navigate` to a single-page router, in place of a page load. */
  navigate?: (url: string) => unknown;
}

export interface AgentOptions extends AgentSettings {
  tools?: readonly Tool[];
  /** With `tenant` and `user`, says whose sessions these are. Default: `default`. */
  name?: string;
  tenant?: string;
  user?: string;
  /** Default: IndexedDB, or memory where there is none. */
  journal?: Journal;
  /** Sessions untouched for longer are deleted when the agent first reads its list. Default: keep all. */
  retentionDays?: number;
}
