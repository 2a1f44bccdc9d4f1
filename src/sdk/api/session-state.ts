import type { Fault } from '../base/errors.js';
import type { Json, JsonObject } from '../base/json.js';
import type { Source } from '../tools/context.js';
import type { Change } from '../tools/definition.js';
import type { Attachment } from './attachments.js';
import type { TaskInput } from './saved-task.js';

/** Everything there is to show of a conversation. A run that did not change keeps its identity. */
export interface SessionState {
  id: string;
  /** The name it was given, or the start of its first message. */
  title: string;
  /** One for each message of the visitor, oldest first. Those that `edit` or `regenerate` replaced are left out. */
  runs: readonly RunState[];
  /** The run that `resume` and `continue` act on. After an outside approval, it may not be the last. */
  currentRunId?: string;
  /** Every wait for a person. Answer with `session.respond`. */
  pending: readonly Pending[];
  /** The model's reply so far, while it streams. */
  streaming?: StreamingReply;
  /** What the visitor has reported, oldest first. Absent until they do. */
  reports?: readonly SessionReport[];
  /** Set if the session is kept on a session server. */
  synced?: boolean;
  /** Set while another device drives the run whose turn it is. Its reply comes whole, with no `streaming`. */
  drivenElsewhere?: boolean;
  /** Set while something is wrong with storage. */
  notice?: Fault;
}

/** A reply that is still being written. It is never stored. */
export interface StreamingReply {
  runId: string;
  text: string;
  reasoning: string;
  /** The plan or revision that the model is writing, as far as it has come. It has not been checked. */
  plan?: { goal: string; steps: readonly { title: string }[] };
}

/** How a run ended. */
export interface RunResult {
  id: string;
  status: 'completed' | 'limited' | 'stopped' | 'failed';
  /** The answer; at a limit, a summary composed in code; otherwise what had streamed so far. */
  text: string;
  /** A stable code, for every status but `completed`. */
  reason?: string;
  /** The cause in words, for `failed`. */
  error?: Fault;
  usage: Usage;
  /** With `factCheck`: the figures in `text` that could not be traced to a source. */
  unverifiedFigures?: readonly Figure[];
  /** Set once a run that wrote anything, or tried to, has ended or paused. */
  receipt?: Receipt;
}

/** What a run changed. Code makes it from the stored calls, and an outcome that arrives late updates it. */
export interface Receipt {
  changed: readonly ReceiptItem[];
  notChanged: readonly ReceiptItem[];
  unknown: readonly ReceiptItem[];
}

/** One write. */
export interface ReceiptItem {
  /** The id of its call, or of its step if the script never got that far. */
  id: string;
  tool: string;
  /** The tool's title. */
  title: string;
  /** The tool's `describe`, or else its title and arguments. */
  summary: string;
  /** `done-earlier`: another run made this write, so this one did not. `unknown` may be said of its undo. */
  outcome: 'done' | 'done-earlier' | 'undone' | 'failed' | 'denied' | 'not-run' | 'unknown';
  error?: Fault;
  /** It acted on the page, as a press does. What the page then changed is not known. */
  actsOnPage?: boolean;
  /** `session.undo` can reverse it now. */
  canUndo?: boolean;
}

/** A figure as it is written, and where: `text.slice(start, end)`. */
export interface Figure {
  text: string;
  start: number;
  end: number;
}

/** What a run has spent, its child threads included. */
export interface Usage {
  modelCalls: number;
  toolCalls: number;
  tokens: number;
  /** The part of `tokens` that the provider read from its prompt cache, if there was any. */
  cachedInputTokens?: number;
  /** Working time, as `runTimeoutMs` counts it. */
  durationMs: number;
  /** Set where `prices` has the models that were used. */
  cost?: { amount: number; currency: string };
}

/** One message and everything that followed from it. The status `waiting` means that it waits for a person. */
export interface RunState extends Omit<RunResult, 'status'> {
  status: RunResult['status'] | 'queued' | 'running' | 'waiting';
  /** The visitor's message. */
  input: string;
  /** Set on a run made by `callTool`. It is not the visitor's, and its `input` is empty. */
  externalCall?: { tool: string; title: string };
  /** Set on a run made by `runTask`. Its `input` is the task's name, its one part the plan, and it has no `text`. */
  task?: { id?: string; inputs: readonly TaskInput[] };
  /** Set on a run made by `undo`: the id of the run whose writes it reverses. Its `input` is empty. */
  undoes?: string;
  /** The files that came with it. */
  attachments?: readonly Attachment[];
  /** Set on a run made by `edit` or `regenerate`: the id of the run whose place it took. */
  replaces?: string;
  /** What the runs that it replaced changed, or may have. Replacing a run undoes nothing. */
  earlierWrites?: readonly CallState[];
  rating?: Rating;
  /** What the visitor wrote with `rating`. */
  ratingComment?: string;
  /** What its tools cited, each once. */
  sources?: readonly Source[];
  createdAt: number;
  /** When it last made progress, or ended. */
  updatedAt: number;
  /** What happened on the way to `text`, in order. */
  parts: readonly RunPart[];
  /** For a run that ended at a limit: the part of `text` that a model wrote. Code composed the rest, in English. */
  modelText?: string;
  /** Set while `text` is a draft under review by the critic or the fact check. */
  checking?: boolean;
  /** Set while a request to the model is under way. `session.resume()` gives up on it and asks again. */
  awaitsModel?: boolean;
  /** The names of the attached files that were too long for the model to read whole. */
  shortenedFiles?: readonly string[];
  /** Set while a model call waits to be tried again: at `at`, or when the network is back. */
  retry?: { attempt: number; error: Fault; at?: number };
}

/** What the visitor thought of an answer. */
export type Rating = 'up' | 'down';

/** A visitor's request that the site look at their conversation. */
export interface SessionReport {
  createdAt: number;
  /** The last run at that time. */
  runId?: string;
  comment?: string;
}

/** One thing that happened in a run. A `text` part is a remark before the answer. */
export type RunPart =
  /** `cut`: it is an answer that ended at the output cap, and was continued. */
  | { kind: 'text'; text: string; cut?: boolean }
  | { kind: 'reasoning'; text: string }
  | { kind: 'call'; call: CallState }
  | { kind: 'plan'; plan: PlanState }
  | { kind: 'question'; question: string; answer?: string }
  | { kind: 'critique'; passed: boolean; feedback: string };

/** `waiting` is for a person. `skipped` did not run. `unknown` is a write that may have happened. */
export type WorkStatus =
  'pending' | 'waiting' | 'running' | 'succeeded' | 'failed' | 'denied' | 'skipped' | 'unknown';

/** One call of a tool, a sub-agent, `askModel` or a workflow, or one of a workflow's steps. */
export interface CallState {
  id: string;
  /** Absent for `askModel`, for `askUser`, and for a workflow's model and human steps. */
  tool?: string;
  title: string;
  /** For a write: the tool's `describe`, or else its title and arguments. */
  summary?: string;
  /** For `askModel`, `{ instruction }`, with any `data`, `schema` and `tools`. */
  args: Json;
  status: WorkStatus;
  /** How many times it has been started. */
  attempts: number;
  result?: Json;
  error?: Fault;
  /** Something to know about a success: its result was not JSON, or it had been done already. */
  warning?: Fault;
  /** Warnings from rules and checks, given before it ran. */
  cautions: readonly string[];
  startedAt?: number;
  durationMs?: number;
  /** While it runs: what it last gave to `context.progress`. */
  progress?: string;
  /** Set once the call has started a sub-agent. `title` is the sub-agent's. */
  subAgent?: { title: string; background: boolean };
  /** What its child thread did, a workflow's steps so far, or what a tool asked the visitor. */
  parts?: readonly RunPart[];
}

/** A plan that passed its checks, with its revisions. */
export interface PlanState {
  id: string;
  goal: string;
  /** The first script, and then each revision. */
  scripts: readonly ScriptState[];
  /** In running order. Steps that a revision replaced stay, marked `abandoned`. */
  steps: readonly StepState[];
  /** Steps that succeeded, out of `total`. Neither counts steps that were abandoned or not needed. */
  done: number;
  total: number;
}

/** One script of a plan, and its outcome. */
export interface ScriptState {
  /** Absent for a plan that was stored as JSON steps. */
  source?: string;
  status: WorkStatus;
  /** What it returned. */
  result?: Json;
  /** The visitor unticked or corrected one of its writes. `result` does not know of that, and may be untrue. */
  altered?: boolean;
  /** The lists of three or more objects in `result`, which is one or has them under keys. The panel shows these. */
  tables?: readonly { key?: string; rows: readonly Json[] }[];
  error?: Fault;
}

/** A place in a script that calls a tool, `askModel` or `askUser`, with the calls made there. */
export interface StepState {
  /** `s1`, `s2` and so on, through all of a plan's scripts. */
  id: string;
  /** The comment above it, or else its tool's title. */
  title: string;
  /** Absent for `askModel` and `askUser`. */
  tool?: string;
  /** For `askModel`: its task, or an empty text if the script works that out. */
  instruction?: string;
  /** Those that the script gives as literals. Each call has all of its own. */
  args?: Json;
  /** Its line in the script, from 1. */
  line?: number;
  /** The index of its script in `scripts`. */
  revision: number;
  /** It is in a loop, so it may have any number of calls. */
  forEach: boolean;
  /** The script does not use its result, so a plan review can leave it out. */
  removable: boolean;
  abandoned: boolean;
  /** Warnings from rules and checks about it or its calls. */
  cautions: readonly string[];
  /** A branch that was not taken is `skipped`, with the error code `not_needed`. */
  status: WorkStatus;
  /** Empty until the script reaches it. */
  calls: readonly CallState[];
  /** Its call's result, or a list of them if it is in a loop. */
  result?: Json;
  error?: Fault;
  startedAt?: number;
  durationMs?: number;
}

interface PendingItem {
  id: string;
  runId: string;
  /** The title of the sub-agent that it comes from. */
  subAgent?: string;
}

interface PendingCall extends PendingItem {
  callId: string;
  /** For a batch, its first item's, as are `callId`, `title` and `args`. */
  tool: string;
  /** The tool's title, never the model's name for the step. */
  title: string;
  /** Exactly what the tool gets, or got. */
  args: Json;
  /** The tool's `describe`, or else its title and arguments. For a batch, each title and its count. */
  summary: string;
  /** Its tool has `actsOnPage`, so its arguments may be references that mean nothing to a visitor. */
  actsOnPage?: boolean;
}

/** One call on an approval card. */
export interface ApprovalItem extends Omit<PendingCall, keyof PendingItem> {
  /** Set for a tool that is not the page's own. */
  origin?: string;
  /** The values before and after, if the tool's `describe` gives them. */
  changes?: readonly Change[];
  /** Those of the card's `cautions` that are about this item, and not about all of them. */
  cautions?: readonly string[];
  /** The JSON Schema of each argument that the visitor may correct, by its name. */
  editable?: Readonly<Record<string, JsonObject>>;
  /** It changes nothing, and is asked about all the same. */
  onlyReads?: boolean;
  /** Its tool has `undo`. */
  canUndo?: boolean;
  /** Set in a script's loop. Removing this item removes every item whose `iteration` starts with this one. */
  iteration?: string;
}

interface PendingApproval extends PendingCall {
  /** Every call that the answer covers: one, or a script's whole batch. */
  items: readonly ApprovalItem[];
  /** The visitor's earlier changes to this script, if they are why it is asked. `was` is a corrected call's old summary. */
  visitorChanges?: readonly { kind: 'removed' | 'corrected'; summary: string; was?: string }[];
  /** Why it is asked, and any warnings. */
  cautions: readonly string[];
  /** The summaries of the other writes that a refusal also stops. */
  alsoStops: readonly string[];
  expiresAt?: number;
}

/** A wait for a person. Answer it by giving `session.respond` its `id` and one of its `choices`. */
export type Pending =
  | (PendingApproval & { kind: 'approval'; choices: readonly ('approve' | 'approve-always' | 'deny')[] })
  /** Someone else decides. The visitor can only withdraw it, and can go on chatting meanwhile. */
  | (PendingApproval & { kind: 'outside-approval'; choices: readonly 'withdraw'[] })
  | (PendingCall & { kind: 'unknown-outcome'; choices: readonly ('happened' | 'run-again' | 'skip')[] })
  /** `choices` are suggestions. Any text answers it, and so does the next message. `from` is the title of a tool that asks. */
  | (PendingItem & { kind: 'question'; question: string; choices: readonly string[]; from?: string })
  /** `approve` may come with `remove`, and `change` needs a `reason`. */
  | (PendingItem & {
      kind: 'plan-review';
      plan: PlanState;
      choices: readonly ('approve' | 'change' | 'deny')[];
    })
  | (PendingItem & {
      kind: 'resume';
      /** `orphaned`: its tab has gone, and this page lacks the tools that it needs next. */
      reason: 'old' | 'imported' | 'orphaned';
      choices: readonly ('resume' | 'discard')[];
    });

/** One of a pending item's `choices`, or any text for a question. */
export type Answer =
  | string
  | (Alterations & {
      choice: string;
      /** The model reads it. */
      reason?: string;
    });

/** What the visitor changes in approving. */
export interface Alterations {
  /** What to leave out: the `callId`s of an approval's items, or the ids of a plan review's `removable` steps. */
  remove?: readonly string[];
  /** New values of `editable` arguments. For a card of several items, give each item's under its `callId`. */
  args?: object;
}

/** What a card would say with the visitor's corrections and removals. */
export interface AnswerCheck {
  /** The summary of the items that are left. */
  summary: string;
  /** The corrected items. One with an `error` does not fit its schema or is refused by a rule, and cannot be approved. */
  items: readonly (Pick<ApprovalItem, 'callId' | 'args' | 'summary' | 'changes'> & {
    cautions: readonly string[];
    error?: Fault;
  })[];
}

/** The outcome of `callTool`. */
export interface CallOutcome {
  runId: string;
  /** `skipped`: it was not run. `unknown`: it is a write that may have happened, or did in part. */
  status: 'succeeded' | 'failed' | 'denied' | 'skipped' | 'unknown';
  result?: Json;
  /** For every status but `succeeded`. */
  error?: Fault;
  /** `partly_done` names the writes of a workflow or a sub-agent that did not go on to succeed. */
  warning?: Fault;
}
