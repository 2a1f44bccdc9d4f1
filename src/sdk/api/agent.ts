import type { Fault } from '../base/errors.js';
import type { Json } from '../base/json.js';
import type { Finding } from '../features/rules/rule.js';
import type { SessionInfo } from '../journal/journal.js';
import type { Tool, ToolInfo } from '../tools/definition.js';
import type { Attachment } from './attachments.js';
import type { AgentSettings } from './options.js';
import type { RunTaskOptions, SavedTask, TaskCheck } from './saved-task.js';
import type {
  Alterations,
  Answer,
  AnswerCheck,
  CallOutcome,
  PlanState,
  Rating,
  RunResult,
  SessionState,
  WorkStatus,
} from './session-state.js';

/**
 * One user's assistant, made by `createAgent`. A method that returns a promise first fetches the engine and asks
 * the proxy who is signed in. It rejects if either fails, and the next call tries again.
 */
export interface Agent {
  /** @internal The key of the current user's sessions, and of the widget's drafts. Absent while nobody is verified. */
  readonly scope: string | undefined;
  /** Adds a tool, and returns a function that removes it. It hides earlier ones of its name. Throws if invalid. */
  registerTool(tool: Tool): () => void;
  /** Lists the tools that can run on this page. `tools-change` fires when they may have changed. */
  tools(): ToolInfo[];
  /** Replaces the given settings, from the next model or tool call on. Throws on a bad one. */
  configure(settings: AgentSettings): void;
  /** Opens the latest session, or the one with this id. An interrupted run resumes. */
  session(id?: string): Promise<Session>;
  /** Starts a separate conversation. With an `id` of your own, a second call opens the same one. */
  newSession(options?: { id?: string }): Promise<Session>;
  /** Lists this user's sessions, the latest first. */
  sessions(): Promise<SessionInfo[]>;
  /** Renames a session without opening it. An interrupted run there does not resume. */
  renameSession(id: string, title: string): Promise<void>;
  /** Exports a session without opening it. Nothing is resumed or written. */
  exportSession(id: string): Promise<SessionExport>;
  /** Stops and deletes a session, in every tab. Rejects with `cancel_pending` while remote work is uncancelled. */
  deleteSession(id: string): Promise<void>;
  /** Opens an export as a new session. An unfinished run waits to be resumed or discarded. */
  importSession(data: SessionExport | string): Promise<Session>;
  /** Lists the sessions stored with no user, on a site with sign-in. They have no titles, for privacy. */
  unclaimedSessions(): Promise<Pick<SessionInfo, 'id' | 'updatedAt'>[]>;
  /** Moves an unclaimed session to this user, and opens it. An unfinished run waits, as after an import. */
  claimSession(id: string): Promise<Session>;
  /** Lists this user's saved tasks, the newest first. */
  tasks(): Promise<SavedTask[]>;
  /** Stores a task for this user, in place of any with its `id`. It fills in `id` and `tools` where they are absent. */
  saveTask(task: SavedTask): Promise<SavedTask>;
  /** Deletes a saved task. An unknown id is no error. */
  deleteTask(id: string): Promise<void>;
  /** Gives the inputs and files that a task needs today, and the tools that have changed. Nothing is run. */
  checkTask(task: SavedTask): Promise<TaskCheck>;
  /**
   * Stops this user's runs and deletes their sessions, tasks and drafts, in every tab. It works after `close`. If nobody is
   * signed in any more, it does so for the last user. Await it before leaving the page.
   */
  signOut(): Promise<void>;
  /** @internal Opens an answer's link for the widget, as a tool would. Throws for an origin that is not allowed. */
  navigate(url: string): void;
  /** Releases every session, as closing the page would. Unfinished runs stay stored. */
  close(): void;
  /** Listens for an event, and returns a function that stops listening. Run events fire in the run's own tab. */
  on<Type extends keyof AgentEvents>(type: Type, listener: (event: AgentEvents[Type]) => void): () => void;
}

/** One conversation. Every tab that opens it sees the same state. */
export interface Session {
  /** The session's id. */
  readonly id: string;
  /** Everything there is to show. It empties on deletion or a change of user, and `notice` says which. */
  readonly state: SessionState;
  /** Calls the listener after each change of `state`. Returns a function that unsubscribes. */
  subscribe(listener: (state: SessionState) => void): () => void;
  /**
   * Starts or queues a run, and resolves however it ends. A card that waits for approval stays, unless this run
   * proposes a change or withdraws it. A run that waits for the visitor in any other way is ended first.
   */
  send(text: string, options?: SendOptions): Promise<RunResult>;
  /**
   * Sends `text` in place of a run's message. The attachments stay unless others are given. That run and later ones
   * are stopped and leave the conversation. Their writes are not undone: the model is told of them, the same write
   * is not run again, and another call of its tool asks the visitor first.
   */
  edit(runId: string, text: string, options?: SendOptions): Promise<RunResult>;
  /**
   * Answers a run's message again, as `edit` would. With `repeatWrites`, the visitor is asked whether to repeat a
   * write that was already made; otherwise the model gets its recorded result.
   */
  regenerate(runId: string, options?: { repeatWrites?: boolean }): Promise<RunResult>;
  /**
   * Runs one tool with the usual checks and approvals, but no model. It is a run of its own, which waits its turn
   * and leaves the visitor's pending items alone. Rejects only if the call cannot be accepted.
   */
  callTool(name: string, args?: object, options?: CallOptions): Promise<CallOutcome>;
  /** Gives a run's finished plan as a task, for `agent.saveTask`. Rejects with `task_not_savable`, which says why. */
  toTask(runId: string): Promise<SavedTask>;
  /**
   * Runs a task with the usual checks and approvals, but no model. Rejects, with nothing stored or run, if its tools
   * have changed or the options do not fit.
   */
  runTask(task: SavedTask, options?: RunTaskOptions): Promise<RunResult>;
  /**
   * Reverses a finished run's writes that have `canUndo` on its receipt, latest first, or only the item `itemId`. It is
   * a run of its own with no model, which stops at the first failure. Rejects if there is nothing to undo.
   */
  undo(runId: string, itemId?: string): Promise<RunResult>;
  /**
   * Records the visitor's rating of a run, or with none removes it. Fires `feedback`. A `comment` has at most 2,000
   * characters, and no model reads it. With one, the call rejects unless it is stored.
   */
  rate(runId: string, rating?: Rating, comment?: string): Promise<void>;
  /** Marks the conversation for support, with a comment as for `rate`. Fires `report`. Rejects unless it is stored. */
  report(comment?: string): Promise<void>;
  /** Stops the current and queued runs, or only `runId`. With none, it stops those awaiting an outside approver. */
  stop(options?: { runId?: string }): Promise<void>;
  /**
   * Retries or resumes the latest run, repeating no finished call. If the model has not answered yet, it is asked
   * again. Resolves when the run ends, or to `undefined` if there is none.
   */
  resume(): Promise<RunResult | undefined>;
  /** Continues a run that reached a limit, or whose answer was cut off. Its limits start again. */
  continue(): Promise<RunResult | undefined>;
  /** Answers an item of `state.pending`. Resolves to false if it is no longer pending. */
  respond(id: string, answer: Answer): Promise<boolean>;
  /** Tries corrections and removals on an approval, and stores nothing. Gives nothing if it is no longer pending. */
  checkAnswer(id: string, answer: Alterations): Promise<AnswerCheck | undefined>;
  /** Approves a pending call or plan. */
  approve(id: string): Promise<boolean>;
  /** Refuses an approval or a plan. The model reads `reason`. */
  deny(id: string, reason?: string): Promise<boolean>;
  /** Sets the title, of 1 to 200 characters. */
  rename(title: string): Promise<void>;
  /** Gives the whole session as JSON, with tool arguments and results. `importSession` and the inspector read it. */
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

/** What `agent.on` gives its listener, for each type of event. */
export interface AgentEvents {
  /** A run started, or was retried or continued. */
  'run-start': RunEvent & { input: string };
  /** A plan was accepted or revised, or a step or call in it changed status. */
  'plan-update': RunEvent & { plan: PlanState };
  /** A plan or a revision was checked. */
  'plan-check': RunEvent & {
    /** `mended`: it passed after an automatic fix. */
    outcome: 'passed' | 'mended' | 'rejected';
    /** How many rejected plans came directly before it. */
    repairs: number;
    findings: readonly Finding[];
    steps: number;
    durationMs: number;
    /**
     * Over this session. `passRate` is the share of first drafts that were accepted, and `repairRate` the
     * share of the others that the model went on to repair.
     */
    totals: { checks: number; passRate: number; repairRate?: number; failureCodes: Record<string, number> };
  };
  /** An attempt at a tool call is starting. */
  'tool-start': ToolEvent;
  /** An attempt at a tool call ended. The status `waiting` means that the tool has asked the visitor. */
  'tool-end': ToolEvent & {
    status: WorkStatus;
    durationMs: number;
    result?: Json;
    /** The size of the result as UTF-8 JSON. */
    resultBytes: number;
    error?: Fault;
  };
  /** The writes of a batch have ended, and at least one may have changed something. Refresh your page's data now. */
  'batch-end': RunEvent & { writes: readonly { callId: string; tool: string; status: WorkStatus }[] };
  /** A tool was registered or removed. */
  'tools-change': Record<string, never>;
  /** The user signed out or changed, so call `agent.session()` again. The earlier user's sessions are closed. */
  'user-change': Record<string, never>;
  /** Another tab changed which sessions wait for a person or, with `sync`, the sessions or tasks may have changed. */
  'sessions-change': Record<string, never>;
  /** A run ended. */
  'run-end': RunResult & { sessionId: string };
  /** The visitor rated a run. `rating` is absent if they removed it. */
  feedback: RunEvent & { rating?: Rating; comment?: string; input: string; text: string };
  /** The visitor reported the conversation. */
  report: { sessionId: string; comment?: string };
}
