import type { Fault, Json, Rating, SessionState, Usage } from '../../../sdk/index.js';

/**
 * A `model` or `tool` span is one attempt at a call. A `step` is one call site of a plan's script. An `agent` is a child
 * thread: a sub-agent, an `askModel` or a reviewer. A `wait` is for a person, such as an approval or a question.
 */
export type SpanKind = 'run' | 'model' | 'plan' | 'step' | 'tool' | 'agent' | 'workflow' | 'wait';

/**
 * `interrupted`: its page went away, or its run failed around it. `stopped`: it was ended from outside.
 * `unknown`: a write that may have happened. `paused`: an attempt that ended by asking the visitor.
 */
export type SpanStatus =
  | 'pending'
  | 'running'
  | 'waiting'
  | 'succeeded'
  | 'failed'
  | 'limited'
  | 'stopped'
  | 'interrupted'
  | 'paused'
  | 'denied'
  | 'skipped'
  | 'unknown';

/** What a span and all below it spent. */
export interface SpanUsage extends Omit<Usage, 'durationMs'> {
  /** Only of the model calls whose provider gave the split, so the two may come to less than `tokens`. */
  inputTokens: number;
  outputTokens: number;
}

/** One piece of work. `title`, `input`, `output`, `path`, `context`, `ratingComment` and an error's `message` and `fields` are content. */
export interface Span {
  /** The same whenever the session is traced. A run's is the run's id. */
  id: string;
  kind: SpanKind;
  /** A tool's or a sub-agent's name, a model's alias, a kind of wait, or else the kind of span. */
  name: string;
  title: string;
  status: SpanStatus;
  /** Milliseconds since 1970. `endedAt` is absent while the work is unfinished. */
  startedAt: number;
  endedAt?: number;
  /** For a model call, only what it newly saw: whole prompts are not journalled. */
  input?: Json;
  output?: Json;
  error?: Fault;
  /** A caveat for whoever reads the span. */
  note?: string;
  /** For a model or tool call, from 1. Absent for a call that was settled without running. */
  attempt?: number;
  /** The call that a tool span is an attempt at. */
  callId?: string;
  /** For a plan, the id of the model call that wrote it. */
  plannedBy?: string;
  /** The provider's name for the model that answered, and why it stopped writing. */
  model?: string;
  finishReason?: string;
  /** A run that an edit took out of the conversation, or a step that a revision dropped. */
  replaced?: boolean;
  /** A sub-agent that its caller did not wait for. */
  background?: boolean;
  /** For a run or a model call, the page that the visitor was on. */
  path?: string;
  /** For a run, the page's context at Send. For a model call, the words that it was sent about the page, if any were new. */
  context?: Json;
  /** For a run, what the visitor thought of it. */
  rating?: Rating;
  ratingComment?: string;
  usage: SpanUsage;
  children: Span[];
}

/** How the plans of one run fared in their checks. */
export interface RunPlanChecks {
  runId: string;
  checks: number;
  drafts: number;
  passed: number;
  repaired: number;
  failureCodes: Record<string, number>;
}

/** A session as spans. */
export interface Trace {
  title: string;
  /** Oldest first, replaced ones included. */
  runs: Span[];
  /** What the visitor reported, oldest first. */
  reports: NonNullable<SessionState['reports']>;
  usage: SpanUsage;
  planChecks: RunPlanChecks[];
  /** The time of the last record. */
  updatedAt: number;
  /** Records that could not be read. Whatever they told is missing. */
  damagedRecords: number;
}

export const nothingSpent: Readonly<SpanUsage> = Object.freeze({
  modelCalls: 0,
  toolCalls: 0,
  tokens: 0,
  inputTokens: 0,
  outputTokens: 0,
});

export function newSpan(fields: Omit<Span, 'usage' | 'children'> & Partial<Span>): Span {
  return { usage: { ...nothingSpent }, children: [], ...fields };
}

/** A span and all below it, parents first. */
export function flatten(span: Span, into: Span[] = []): Span[] {
  into.push(span);
  for (const child of span.children) flatten(child, into);
  return into;
}
