import type { Fault } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import type { EventOf, JsonStep, NewCall, ScriptStep, Task } from '../../format/events.js';
import type { Source } from '../../tools/context.js';
import type { Effect } from '../../tools/definition.js';
import type { Outcome, Status } from '../decide/schedule.js';
import type { Question } from './conversation.js';

/** One thing that a model, a script or a workflow asked for. */
export type Call = ToolCall | PlanCall | WorkflowCall | SubAgentCall | TaskCall | BuiltInCall;

interface CallBase extends Omit<NewCall, 'kind' | 'task' | 'summary'> {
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
  key: string;
  question?: Question;
  /** The approvals that it has, for its present arguments. */
  approvals: readonly Question['kind'][];
  /** The summary on the last card about it. */
  shownAs?: string;
  /** The owner's title for its tool, and the latest that `describe` said of it. */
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
export interface ToolCall extends CallBase {
  kind: 'tool';
  /** What a workflow's approval step asks. */
  summary?: string;
  effect?: Effect;
  /** It has begun, and stopped to ask the visitor. */
  isPaused?: boolean;
  /** What it asked the visitor, and their answers. */
  dialogue?: readonly { question: string; answer?: string }[];
  progress?: string;
  sources?: readonly Source[];
  /** A person said to run it again despite the doubt. Good for one attempt. */
  isRetryApproved?: boolean;
  /** Set on a write that may have happened, by whether the attempt is known to be over. */
  unknownOutcome?: 'over' | 'may-be-running';
  /** Set on an `idempotent` call of which an attempt ended with no word on its effect. */
  wasCutShort?: boolean;
  restarts: number;
  retries: number;
  /** When its next attempt is due, and how long the whole wait is. */
  retry?: { at: number; waitMs: number };
  /** Its `describe` has changed since its last attempt, so it needs its approvals again. */
  isOutdated?: boolean;
  /** Its success arrived after it had been given up on. */
  late?: boolean;
}

/** A `create_plan` or `revise_plan` call. */
export interface PlanCall extends CallBase {
  kind: 'plan';
  /** What its check found. */
  check?: Omit<EventOf<'plan-checked'>, 'type' | 'run' | 'call' | 'at'>;
  accepted?: Plan;
}

export interface WorkflowCall extends CallBase {
  kind: 'workflow';
  /** The calls of its steps so far. */
  steps: readonly string[];
}

/** Its thread has the call's id. */
export interface SubAgentCall extends CallBase {
  kind: 'sub-agent';
  /** In the background: the id that its caller knows it by. */
  background?: string;
  /** Set while that id stands as the call's result, by whether its caller has heard the outcome since. */
  report?: 'owed' | 'given';
}

/** A child run, whose thread has the call's id. With no `task` it is a script's `askModel`. */
export interface TaskCall extends CallBase {
  kind: 'task';
  task?: Task;
}

/** A question for the visitor, a `read_more`, or the control of a sub-agent in the background. */
export interface BuiltInCall extends CallBase {
  kind: 'question' | 'read' | 'control';
  /** For `control`: the call whose outcome it gives. */
  about?: string;
}

/** Calls that are scheduled together: those of one reply, or one batch of a script. */
export interface Queue {
  calls: readonly string[];
  /** All the calls before this index are settled. */
  from: number;
  /** The first of those that did not succeed. */
  failed?: string;
}

/** A plan or a revision that passed its checks. */
export interface Plan {
  /** The id of the call that created the plan, which its revisions share. */
  id: string;
  goal: string;
  /** Absent in format 1. */
  script?: EventOf<'script-accepted'>['script'];
  steps: readonly Step[];
  /** The calls of the scripts that this one carries on from, whose writes it must not repeat. */
  earlier: readonly string[];
  /** Its thread has accepted another since. */
  isReplaced?: boolean;
  /** Every call that it has made. */
  calls: readonly string[];
  /** The ids of the steps that have a call. */
  reached: readonly string[];
  batch: Queue;
  readsInLoop?: boolean;
  isBatchChecked?: boolean;
  /** A write of the batch did not succeed, or a read of it opened another page, so no more of it starts. */
  isHalted?: boolean;
  overLimit?: EventOf<'batch-refused'>['limit'];
}

export type Step = Omit<ScriptStep & JsonStep, OnlyInOne> &
  Partial<Pick<ScriptStep & JsonStep, OnlyInOne>> & {
    /** Set if the visitor removed it, and on a format-1 step that is over. Otherwise its calls say how it fared. */
    outcome?: { status: Outcome; error?: Fault };
  };

type OnlyInOne = Exclude<keyof ScriptStep | keyof JsonStep, keyof ScriptStep & keyof JsonStep>;
