import type { Fault } from '../base/errors.js';
import type { Json } from '../base/json.js';
import type { Finding } from '../features/rules/rule.js';
import type { SessionInfo } from '../journal/journal.js';
import type { Tool, ToolInfo } from '../tools/definition.js';
import type { Attachment } from './attachments.js';
import type { AgentSettings } from './options.js';
import type {
  Answer,
  CallOutcome,
  PlanState,
  Rating,
  RunResult,
  SessionState,
  WorkStatus,
} from './session-state.js';

/**
 * The assistant of whoever is signed in: its tools, its settings and their sessions. Made by `createAgent`.
 * What opens or lists sessions first asks the proxy who that is, and rejects if it cannot tell.
 */
export interface Agent {
  /** Names the present user's sessions, as a `Journal` gets it. Absent while nobody is verified. */
  readonly scope: string | undefined;
  /** Adds a tool, which hides any of the same name until the returned function removes it. Throws if invalid. */
  registerTool(tool: Tool): () => void;
  /** The tools that can run here and now. `tools-change` fires when they may have changed. */
  tools(): ToolInfo[];
  /** Replaces the given settings from the next model or tool call on. Nothing is reset. */
  configure(settings: AgentSettings): void;
  /** Opens the latest session, or the one with this id. A run that was cut short carries on. */
  session(id?: string): Promise<Session>;
  /** Starts a separate conversation. With an `id` of your own, a second call opens the same one. */
  newSession(options?: { id?: string }): Promise<Session>;
  /** This user's sessions, the latest first. */
  sessions(): Promise<SessionInfo[]>;
  /** Renames a session without opening it, so a run that was cut short there stays as it is. */
  renameSession(id: string, title: string): Promise<void>;
  /** What `session.export` gives, without opening the session, so nothing is resumed or written. */
  exportSession(id: string): Promise<SessionExport>;
  /** Stops the session's runs and deletes it, in every tab. Rejects with `cancel_pending` while outside work cannot be cancelled. */
  deleteSession(id: string): Promise<void>;
  /** Opens what `session.export` gave as a new session. An unfinished run waits to be resumed or discarded. */
  importSession(data: SessionExport | string): Promise<Session>;
  /** On a site with sign-in, the sessions that were stored with no user. They may be anyone's, so they have no titles. */
  unclaimedSessions(): Promise<Pick<SessionInfo, 'id' | 'updatedAt'>[]>;
  /** Moves one of those to this user, and opens it as `importSession` would. */
  claimSession(id: string): Promise<Session>;
  /**
   * Stops this user's runs and deletes all their sessions and drafts, in every tab. It works after `close`. With nobody
   * signed in any more, it does so for the user who was here last.
   */
  signOut(): Promise<void>;
  /** Opens a page of the site with the `navigate` setting, or else by loading it. Throws for another origin. */
  navigate(url: string): void;
  /** Lets go of every session, as closing the page would. Unfinished runs stay in the journal. */
  close(): void;
  /** Listens for an event, in the tab that drives the run. Returns a function that stops listening. */
  on<Type extends keyof AgentEvents>(type: Type, listener: (event: AgentEvents[Type]) => void): () => void;
}

/** One conversation. Every tab that opens it sees the same state. */
export interface Session {
  readonly id: string;
  /** After deletion it is empty, with the notice `session_deleted`; after a change of user, with `user_changed`. */
  readonly state: SessionState;
  /** Calls the listener after each change of `state`. Returns a function that unsubscribes. */
  subscribe(listener: (state: SessionState) => void): () => void;
  /**
   * Starts a run, or queues it behind the current one, and resolves however it ends. A run that is
   * waiting for the visitor is ended first, with its open calls closed as not run.
   */
  send(text: string, options?: SendOptions): Promise<RunResult>;
  /**
   * Sends `text` in place of a run's message, with the same attachments unless others are given. That run
   * and those after it are stopped and leave the conversation. What they wrote is not undone: the model
   * is told of it, the same write is not run again, and another call of its tool asks the visitor first.
   */
  edit(runId: string, text: string, options?: SendOptions): Promise<RunResult>;
  /**
   * `edit` with the message as it was. With `repeatWrites`, a write that was already made is put to the visitor
   * again, and is not answered from the record.
   */
  regenerate(runId: string, options?: { repeatWrites?: boolean }): Promise<RunResult>;
  /**
   * Runs one tool for another agent, through the same gate but with no model. It is a run of its own, which
   * waits its turn and leaves the visitor's cards alone. Rejects only if the call cannot be taken at all.
   */
  callTool(name: string, args?: object, options?: CallOptions): Promise<CallOutcome>;
  /** Records what the visitor thinks of a run, or with no rating takes that back, and fires `feedback`. */
  rate(runId: string, rating?: Rating): Promise<void>;
  /**
   * Stops the current run and those queued behind it; with none, those that wait for an outside approver.
   * With `runId`, stops that run alone.
   */
  stop(options?: { runId?: string }): Promise<void>;
  /**
   * Carries on the latest run if it failed or is paused, repeating no finished call, or asks again a model that
   * has not answered. Resolves when the current run ends, or to `undefined` if there is none.
   */
  resume(): Promise<RunResult | undefined>;
  /** Lets the latest run go on, with a fresh allowance, if it ended at a limit or its answer was cut. */
  continue(): Promise<RunResult | undefined>;
  /** Answers an item of `state.pending`. Resolves to false if it is no longer pending. */
  respond(id: string, answer: Answer): Promise<boolean>;
  /** `respond(id, 'approve')`. */
  approve(id: string): Promise<boolean>;
  /** Refuses an approval or a plan. The model reads `reason`. */
  deny(id: string, reason?: string): Promise<boolean>;
  /** Sets the title, of 1 to 200 characters. */
  rename(title: string): Promise<void>;
  /** The whole journal, tool arguments and results included, for `importSession` or the inspector. */
  export(): Promise<SessionExport>;
}

/** Options of `send` and `edit`. */
export interface SendOptions {
  /** Files for the model to read, within `attachmentLimits`. With any, the text may be empty. */
  attachments?: readonly Attachment[];
  /**
   * An id of your own for the run, which makes `send` safe to repeat: if the session has that run, it is
   * awaited and nothing is sent. Idempotency keys derive from it, so it must be unique across sessions.
   */
  runId?: string;
}

/** Options of `callTool`. */
export interface CallOptions {
  /** Stops this call's run, and no other. */
  signal?: AbortSignal;
}

/** A whole session as JSON data. */
export interface SessionExport {
  type: 'agent-chat-session';
  records: Json[];
}

interface RunEvent {
  sessionId: string;
  runId: string;
}

interface ToolEvent extends RunEvent {
  callId: string;
  tool: string;
  args: Json;
  attempt: number;
}

/** What `agent.on` gives its listener, by type of event. */
export interface AgentEvents {
  /** Fires again when a run is retried or continued. */
  'run-start': RunEvent & { input: string };
  /** When a plan is accepted or revised, and when a step or one of its calls changes status. */
  'plan-update': RunEvent & { plan: PlanState };
  /** After each check of a plan or a revision. */
  'plan-check': RunEvent & {
    /** `mended`: it passed once code had put it right. */
    outcome: 'passed' | 'mended' | 'rejected';
    /** How many rejected plans came straight before it. */
    repairs: number;
    findings: readonly Finding[];
    steps: number;
    durationMs: number;
    /**
     * Over this session. `passRate` is the share of first drafts that were accepted, and `repairRate` the
     * share of the others that the model went on to mend.
     */
    totals: { checks: number; passRate: number; repairRate?: number; failureCodes: Record<string, number> };
  };
  /** Before each attempt at a call. */
  'tool-start': ToolEvent;
  /** After each attempt. `waiting` means that the tool has asked the visitor. */
  'tool-end': ToolEvent & {
    status: WorkStatus;
    durationMs: number;
    result?: Json;
    /** The size of the result as UTF-8 JSON. */
    resultBytes: number;
    error?: Fault;
  };
  /** In the tab where a tool was registered or removed. */
  'tools-change': Record<string, never>;
  /** Someone else has signed in, or the user has signed out. Their sessions are closed: call `agent.session` again. */
  'user-change': Record<string, never>;
  /** Another tab has changed which sessions wait for a person. `agent.sessions()` gives the `activity` of each. */
  'sessions-change': Record<string, never>;
  /** However the run ends. */
  'run-end': RunResult & { sessionId: string };
  /** In the tab where the visitor rated a run. `rating` is absent if they took it back. */
  feedback: RunEvent & { rating?: Rating; input: string; text: string };
}
