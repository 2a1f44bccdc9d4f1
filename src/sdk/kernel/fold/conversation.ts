import type { Attachment } from '../../api/attachments.js';
import type { Rating, RunResult, SessionReport, Usage } from '../../api/session-state.js';
import type { Fault } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import type { EventOf, NewCall, PageRecord, StatusNote } from '../../format/events.js';
import type { Calls, Question, Queue } from './call.js';

/** The fold of a session's journal. It is never stored, and `view.ts` makes the public state from it. */
export interface Conversation {
  title?: string;
  /** The format of its latest records. */
  format: number;
  /** How many events it has. Only positions give an order, since the clock can step back. */
  length: number;
  createdAt: number;
  updatedAt: number;
  runs: Run[];
  /** Those of `runs` that have not ended, so that deciding need not look through a long history. */
  unfinished: Run[];
  /** The run that last started or ended. Only it can be retried or continued. */
  latest?: string;
  damagedRecords: number;
  /** How many runs have each rating. Replaced runs count, since a visitor often regenerates an answer that they rated down. */
  ratings: Readonly<Record<Rating, number>>;
  reports: readonly SessionReport[];
  /** What tools have kept in `context.memory`, by `memoryKey`. */
  memory?: ReadonlyMap<string, Json>;
}

/** One request, from the visitor's message to the answer. */
export interface Run {
  id: string;
  /** Its place among the session's runs, from 1. */
  number: number;
  /** The positions of its first event, and of the last that changed it. */
  createdIn: number;
  updatedIn: number;
  input: string;
  /** What the page showed at Send. */
  context?: Json;
  shortenedFiles?: readonly string[];
  attachments?: Attachment[];
  /** The one call that the run consists of, if another agent asked for it. It joins `calls` when the run starts. */
  externalCall?: NewCall;
  /** Set if that call is instead the plan of a task that the visitor ran. */
  savedTask?: EventOf<'message'>['savedTask'];
  /** The run whose place it took, and the positions of all the runs that left the conversation for it. */
  replaces?: { id: string; from: number; to: number };
  repeatsWrites?: boolean;
  /** It was sent while a card waited, and does not wait for that card's run. */
  goesFirst?: boolean;
  /** The run that it undoes, and the calls that it consists of. They join `calls` when it starts. */
  undo?: { run: string; calls: NewCall[] };
  isReplaced?: boolean;
  /** It came from a file. */
  isImported?: boolean;
  rating?: Rating;
  ratingComment?: string;
  status: 'queued' | 'running' | 'parked' | RunResult['status'];
  text: string;
  modelText?: string;
  reason?: string;
  error?: Fault;
  /** The id of the tab that drives it. Every append names its position, so no other tab can slip a decision in. */
  driver: string;
  pause?: Pick<EventOf<'run-paused'>, 'id' | 'reason'>;
  page: PageRecord;
  /** The page that a call asked for, until it is open. */
  navigation?: { url: string; call: string; started?: { by: string; at: number } };
  remoteWork: readonly RemoteWork[];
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
  /** The run's own thread has the run's id; a child thread has the id of its call. */
  threads: Map<string, Thread>;
  calls: Calls;

  // The rest are indexes of `calls`, so that no decision has to look through them all.
  /** The calls that brought an accepted plan or revision. */
  plans: readonly string[];
  /** The calls of the critic, the verifier and the summariser. */
  reviews: readonly string[];
  /** The calls that the visitor unticked or corrected on a card. */
  altered: readonly string[];
  /** The calls that cited a source. */
  cited: readonly string[];
  /** Some may have been settled since. Read it through `begunCalls`. */
  begun: readonly string[];
  /** Some may have been closed since. Read it through `openQuestions`. */
  asked: readonly Question[];
  /** The calls that ended after an attempt, latest first. */
  ended?: Ended;
  /** By tool, how many calls have run or are still to. */
  tally: Map<string, number>;
}

/** Something that a run began elsewhere, and must cancel if it gives it up: a request for approval, or a call. */
export interface RemoteWork {
  /** That of the question or the call. */
  id: string;
  question?: Question;
  /** It rises with each sign that the work has arrived, since an earlier cancel may have overtaken it. */
  version: number;
  /** The version whose cancel was acknowledged. */
  cancelled?: number;
}

interface Ended {
  call: string;
  before?: Ended;
}

/** One exchange with the model: the run's own, or the child thread of a sub-agent, an `askModel` or a reviewer. */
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
  /** For a child thread: its working time, with that of its own children. */
  workedMs: number;
  turns: readonly Turn[];
  /** Set while a model call is under way, to the tokens provisionally counted for it. */
  asking?: number;
  /** The status note of a request that has had no reply. */
  note?: StatusNote;
  /** The tools that its latest request carried, if it has too many for one. */
  offered?: readonly string[];
  failure?: Pick<EventOf<'model-failed'>, 'error' | 'retry' | 'at'>;
  /** Failed model calls since the last reply. */
  failures: number;
  /** The codes of those failures that the next prompt tries to repair. */
  repairCodes: readonly string[];
  /** Set once a prompt has been too long for the model. */
  historyTokens?: number;
  /** The calls of its latest reply. */
  queue: Queue;
  /** The ids of its calls that went to the background. */
  background: readonly string[];
  /** The call that brought its latest plan or revision. */
  plan?: string;
  /** Plans and revisions that count against `limits.rounds`. */
  rounds: number;
  /** Invalid plans or outputs since the last valid one. */
  repairs: number;
  /** Its last plan could not be repaired, so it should try another approach. */
  mustPlanAfresh?: boolean;
}

/** One reply of the model. */
export interface Turn extends Pick<EventOf<'model-replied'>, 'alias' | 'wire'> {
  text: string;
  reasoning?: string;
  calls: readonly string[];
  /** The status note of the request that it answers. */
  note?: StatusNote;
  /** It ended at the output cap. */
  isCut?: boolean;
  /** Why the reply was sent back to the model. */
  problem?: string;
  /** The background calls whose outcomes went back with it. */
  reported?: readonly string[];
}

/** Lists in the state are replaced and never changed, so the thousands of empty ones can all be this. */
export const none: readonly never[] = [];

export const emptyConversation: Conversation = {
  format: 0,
  length: 0,
  createdAt: 0,
  updatedAt: 0,
  runs: [],
  unfinished: [],
  damagedRecords: 0,
  ratings: { up: 0, down: 0 },
  reports: none,
};

/** Includes the origin, because a tool's address may later pass to a tool of another origin. */
export const trustKey = (address: string, origin = ''): string => `${address} ${origin}`;

/** No tool's name has a space. */
export const memoryKey = (tool: string, key: string): string => `${tool} ${key}`;

export const noUsage: Readonly<Usage> = { modelCalls: 0, toolCalls: 0, tokens: 0, durationMs: 0 };

type Spending = Pick<Usage, 'cost' | 'cachedInputTokens'>;

/** Adds the parts of usage that are absent until a reply has them. */
export function addSpending<Sum extends Spending>(usage: Sum, { cost, cachedInputTokens }: Spending): Sum {
  if (cost) usage.cost = { amount: (usage.cost?.amount ?? 0) + cost.amount, currency: cost.currency };
  if (cachedInputTokens) usage.cachedInputTokens = cachedInputTokens + (usage.cachedInputTokens ?? 0);
  return usage;
}

export function addUsage(a: Usage, b: Usage): Usage {
  const sum: Usage = {
    modelCalls: a.modelCalls + b.modelCalls,
    toolCalls: a.toolCalls + b.toolCalls,
    tokens: a.tokens + b.tokens,
    durationMs: a.durationMs + b.durationMs,
  };
  return addSpending(addSpending(sum, a), b);
}
