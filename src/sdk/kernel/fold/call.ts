import type { Fault } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import type { EventOf, NewCall } from '../../format/events.js';
import type { Source } from '../../tools/context.js';
import type { Effect } from '../../tools/definition.js';

/** One thing that a model, a script or a workflow asked for. */
export type Call = CallsByKind[keyof CallsByKind];

/** Each feature adds its own kinds here, with `declare module`. */
export interface CallsByKind {
  tool: ToolCall;
}

export type Outcome = 'succeeded' | 'failed' | 'denied' | 'skipped' | 'unknown';
export type Status = 'pending' | 'running' | Outcome;

/** A request for a person's approval or answer. `isSent` says that it has reached the outside approver. */
export type Question = EventOf<'question-asked'> & { isSent?: boolean };

/** The fields that every kind of call has. */
export interface CallOf<Kind extends string> extends Omit<NewCall, 'kind' | 'task' | 'summary'> {
  kind: Kind;
  /** Where the registry has its tool. */
  address: string;
  /** Once it has been asked about or started: its tool's origin, which is empty for the page's own. */
  origin?: string;
  /** The call of the nearest sub-agent that it was made in. */
  madeIn?: string;
  /** The workflow that it is a step of. */
  parent?: string;
  /** The call of the plan or revision that made it. */
  plan?: string;
  /** Its script has no use for it: it was never reached, or it read a page that the run was about to leave. */
  isUnused?: boolean;
  runNumber: number;
  thread: string;
  /** The model reply that asked for it, directly or through a plan. */
  reply: string;
  /** Its arguments as they were written, before defaults and repairs. */
  asked: Json;
  status: Status;
  attempt: number;
  /** The idempotency key: its own id, or that of the first call that made the same write. */
  key: string;
  question?: Question;
  /** The approvals that it has, for its present arguments. */
  approvals: readonly Question['kind'][];
  /** The summary on the last card about it. */
  shownAs?: string;
  /** The site owner's title for its tool, and the latest summary from `describe`. */
  words?: { title: string; summary?: string };
  cautions?: readonly string[];
  /** It began before an import, so only a file says that it passed the rules and was approved. */
  isImported?: boolean;
  result?: Json;
  warning?: Fault;
  startedAt?: number;
  endedAt?: number;
  /** The position of the event that settled it. */
  endedIn?: number;
}

/** A call of a registered tool. That of a workflow or a sub-agent changes its kind once it has passed the gate. */
export interface ToolCall extends CallOf<'tool'> {
  /** What a workflow's approval step asks. */
  summary?: string;
  effect?: Effect;
  /** It has begun, and stopped to ask the visitor. */
  isPaused?: boolean;
  /** What it asked the visitor, and their answers. */
  dialogue?: readonly { question: string; answer?: string }[];
  progress?: string;
  sources?: readonly Source[];
  /** A person said to run it again although its outcome is unknown. This holds for one attempt. */
  isRetryApproved?: boolean;
  /** Set on a write that may have happened, by whether the attempt is known to be over. */
  unknownOutcome?: 'over' | 'may-be-running';
  /** Set on an `idempotent` call if one of its attempts ended without telling whether it had an effect. */
  wasCutShort?: boolean;
  /** Attempts that were interrupted by a change of driver, and attempts made again after an error. */
  restarts: number;
  retries: number;
  /** When its next attempt is due, and how long the whole wait is. */
  retry?: { at: number; waitMs: number };
  /** Its `describe` has changed since its last attempt, so it needs its approvals again. */
  isOutdated?: boolean;
  /** Its success arrived after it had been given up on. */
  late?: boolean;
}

/** Calls that are scheduled together: those of one reply, or one batch of a script. */
export interface Queue {
  calls: readonly string[];
  /** All the calls before this index are settled. */
  from: number;
  /** The first of those that did not succeed. */
  failed?: string;
}
