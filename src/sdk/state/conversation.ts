import type { Attachment } from '../attachments.js';
import type { Fault } from '../errors.js';
import type { Json } from '../json.js';
import type { Status } from '../plan/schedule.js';
import type { CheckedStep } from '../plan/schema.js';
import type { Source } from '../tools/context.js';
import type { Effect } from '../tools/definition.js';
import type { EventOf, NewCall, PageRecord } from './events.js';
import type { Rating, RunResult, Usage } from './session-state.js';

/** The fold of a session's journal. It is never stored, and `view.ts` makes the public state from it. */
export interface Conversation {
  title?: string;
  createdAt: number;
  updatedAt: number;
  runs: Run[];
  /** Those of `runs` that have not ended, so that deciding need not look through a long history. */
  unfinished: Run[];
  /** The run that last started or ended. Only it can be retried or continued. */
  latest?: string;
  damagedRecords: number;
  /** What tools have kept in `context.memory`, by `memoryKey`. */
  memory?: ReadonlyMap<string, Json>;
}

export interface Run {
  id: string;
  input: string;
  attachments?: Attachment[];
  /** All that the run is for, if another agent asked for it. It joins `calls` when the run starts. */
  externalCall?: NewCall;
  /** The run whose place it took, and the positions of all the runs that left the conversation for it. */
  replaces?: { id: string; from: number; to: number };
  isReplaced?: boolean;
  rating?: Rating;
  status: 'queued' | 'running' | 'parked' | RunResult['status'];
  text: string;
  reason?: string;
  error?: Fault;
  /** The tab whose decisions count. Appends name their position, so no other can slip one in. */
  driver: string;
  pause?: Pick<EventOf<'run-paused'>, 'id' | 'reason'>;
  page: PageRecord;
  navigation?: { url: string; started: boolean };
  /** Part of its record is lost, so it must not be carried on. */
  damaged?: boolean;
  createdAt: number;
  updatedAt: number;
  /** The moment up to which `usage.durationMs` is counted. */
  countedTo: number;
  /** What counts against the limits. */
  usage: Usage;
  /** What was spent, and how many calls were made, before the last Continue. */
  earlier: { usage: Usage; calls: number };
  unverifiedFigures?: RunResult['unverifiedFigures'];
  /** The tools that the visitor approved for the rest of the conversation, by `trustKey`. */
  trusted: readonly string[];
  /** The run's own thread has the run's id; a child run's has the id of its call. */
  threads: Map<string, Thread>;
  calls: Map<string, Call>;
  /** The ids of the calls that were running at the last start of one. Read it through `runningCalls`. */
  started: readonly string[];
  steps: Step[];
}

/** One exchange with the model: the run itself, or a child run. */
export interface Thread {
  id: string;
  depth: number;
  /** The ids of the threads from the run's own down to this one. */
  lineage: readonly string[];
  /** The sub-agent that it is, or that it carries out a step for. */
  agent?: Pick<EventOf<'sub-agent-started'>, 'title' | 'own' | 'output' | 'timeoutMs' | 'maxReplies'> & {
    call: string;
    address: string;
  };
  /** Working time, its children's included. */
  workedMs: number;
  turns: readonly Turn[];
  /** Set while a model call is under way, to the tokens provisionally counted for it. */
  asking?: number;
  failure?: Pick<EventOf<'model-failed'>, 'error' | 'retry'>;
  /** Failed model calls since the last reply. */
  failures: number;
  /** The codes of those among them that change the next prompt. */
  mended: readonly string[];
  /** Set once a prompt has been too long for the model. */
  historyTokens?: number;
  /** Its latest plan. The id is that of the call that created it. */
  plan?: { id: string; goal: string };
  rounds: number;
  /** Invalid plans or outputs since the last valid one. */
  repairs: number;
  /** Its last plan could not be mended, so it should try another approach. */
  mustPlanAfresh?: boolean;
}

export interface Turn extends Pick<EventOf<'model-replied'>, 'alias' | 'wire'> {
  text: string;
  reasoning?: string;
  calls: string[];
  /** Why the reply was sent back to the model. */
  problem?: string;
  /** The background calls whose outcomes went back with it. */
  reported?: readonly string[];
}

export type Question = EventOf<'question-asked'> & { isSent?: boolean };

export interface Call extends Omit<NewCall, 'kind'> {
  kind: NewCall['kind'] | 'workflow' | 'sub-agent';
  /** Where the registry has its tool. */
  address: string;
  /** Once it has been asked about or started: its tool's origin, which is empty for the page's own. */
  origin?: string;
  /** The call of the nearest sub-agent that it was made in. */
  madeIn?: string;
  /** For a sub-agent in the background: the id that its caller knows it by. */
  background?: string;
  /** Set while that id stands as the call's result, by whether its caller has heard the outcome since. */
  report?: 'owed' | 'given';
  /** For a `control` call: the call whose outcome it gives. */
  about?: string;
  /** The workflow that it is a step of. */
  parent?: string;
  thread: string;
  /** The model reply that asked for it, directly or through a plan. */
  reply: string;
  /** Its arguments as the model wrote them. */
  asked: Json;
  status: Status;
  attempt: number;
  key: string;
  effect?: Effect;
  question?: Question;
  /** The approvals that it has, for its present arguments. */
  approvals: readonly Question['kind'][];
  cautions?: readonly string[];
  /** For a plan: what its check found. */
  check?: Omit<EventOf<'plan-checked'>, 'type' | 'run' | 'call' | 'at'>;
  /** It began before an import, so only a file says that it passed the rules and was approved. */
  isImported?: boolean;
  /** It has begun, and stopped to ask the visitor. */
  isPaused?: boolean;
  /** What it asked the visitor, and their answers. */
  dialogue?: readonly { question: string; answer?: string }[];
  progress?: string;
  sources?: readonly Source[];
  /** A person said to run it again despite the doubt. Good for one attempt. */
  cleared?: boolean;
  /** Set on a write that may have happened, by whether the attempt is known to be over. */
  doubt?: 'over' | 'may-be-running';
  restarts: number;
  retries: number;
  retryAt?: number;
  /** Its success arrived after it had been given up on. */
  late?: boolean;
  result?: Json;
  warning?: Fault;
  startedAt?: number;
  endedAt?: number;
}

export interface Step extends CheckedStep {
  plan: string;
  goal: string;
  /** The `create_plan` or `revise_plan` call that brought it. */
  call: string;
  status: Status;
  calls: string[];
  isPrepared?: boolean;
  isScreened?: boolean;
  /** It was refused before its turn, which blocks the writes before it too. */
  isRefusedAhead?: boolean;
  abandoned?: boolean;
  error?: Fault;
  startedAt?: number;
  endedAt?: number;
}

export const emptyConversation: Conversation = {
  createdAt: 0,
  updatedAt: 0,
  runs: [],
  unfinished: [],
  damagedRecords: 0,
};

/** An address alone will not do: it may pass to a tool of another origin. */
export const trustKey = (address: string, origin = ''): string => `${address} ${origin}`;

/** No tool's name has a space. */
export const memoryKey = (tool: string, key: string): string => `${tool} ${key}`;
