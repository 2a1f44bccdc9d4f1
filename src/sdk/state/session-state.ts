import type { Fault } from '../errors.js';
import type { Json } from '../json.js';

/** Everything there is to show of a conversation. A run that did not change keeps its identity. */
export interface SessionState {
  id: string;
  /** The name it was given, or the start of its first message. */
  title: string;
  /** One for each message of the visitor, oldest first. */
  runs: readonly RunState[];
  /** Every wait for a person. Answer with `session.respond`. */
  pending: readonly Pending[];
  /** The model's reply so far, while it streams. */
  streaming?: StreamingReply;
  /** Set while something is wrong with storage. */
  notice?: Fault;
}

export interface StreamingReply {
  runId: string;
  text: string;
  reasoning: string;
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
}

export interface Usage {
  modelCalls: number;
  toolCalls: number;
  tokens: number;
  /** Working time, as `runTimeoutMs` counts it. */
  durationMs: number;
}

export interface RunState extends Omit<RunResult, 'status'> {
  status: RunResult['status'] | 'queued' | 'running' | 'waiting';
  /** The visitor's message. */
  input: string;
  createdAt: number;
  /** What happened on the way to `text`, in order. */
  parts: readonly RunPart[];
  /** Set while a model call waits to be tried again: at `at`, or when the network is back. */
  retry?: { attempt: number; error: Fault; at?: number };
}

export type RunPart =
  | { kind: 'text'; text: string }
  | { kind: 'reasoning'; text: string }
  | { kind: 'call'; call: CallState }
  | { kind: 'plan'; plan: PlanState };

/** `waiting` is for a person. `skipped` did not run. `unknown` is a write that may have happened. */
export type WorkStatus =
  'pending' | 'waiting' | 'running' | 'succeeded' | 'failed' | 'denied' | 'skipped' | 'unknown';

/** One tool call, or the child run of an instruction step. */
export interface CallState {
  id: string;
  /** Absent for a child run. */
  tool?: string;
  title: string;
  /** With references resolved. For a child run, `{ instruction }`. */
  args: Json;
  status: WorkStatus;
  /** How many times it has been started. */
  attempts: number;
  result?: Json;
  error?: Fault;
  /** Something to know about a success: its result was not JSON, or it had been done already. */
  warning?: Fault;
  startedAt?: number;
  durationMs?: number;
  /** What a child run did. */
  parts?: readonly RunPart[];
}

export interface PlanState {
  id: string;
  goal: string;
  /** In running order. Steps that a revision replaced stay, marked `abandoned`. */
  steps: readonly StepState[];
  /** Steps that succeeded, out of `total`. Neither counts abandoned steps. */
  done: number;
  total: number;
}

export interface StepState {
  /** The model's name for the step. An abandoned step may share it with its replacement. */
  id: string;
  title: string;
  tool?: string;
  instruction?: string;
  /** As planned, references and all. */
  args?: Json;
  forEach: boolean;
  optional: boolean;
  abandoned: boolean;
  status: WorkStatus;
  /** Empty until the step starts; then one, or one for each item of a `forEach`. */
  calls: readonly CallState[];
  result?: Json;
  error?: Fault;
  startedAt?: number;
  durationMs?: number;
}

interface PendingCall {
  id: string;
  runId: string;
  callId: string;
  tool: string;
  title: string;
  /** Exactly what the tool gets, or got. */
  args: Json;
}

export type Pending =
  | (PendingCall & { kind: 'approval'; choices: readonly ('approve' | 'deny')[] })
  | (PendingCall & { kind: 'unknown-outcome'; choices: readonly ('happened' | 'run-again' | 'skip')[] })
  | {
      id: string;
      runId: string;
      kind: 'resume';
      /** `orphaned`: its tab has gone, and this page lacks the tools that it needs next. */
      reason: 'old' | 'imported' | 'orphaned';
      choices: readonly ('resume' | 'discard')[];
    };

export type Choice = Pending['choices'][number];

/** One of a pending item's `choices`, with an optional reason that the model reads. */
export type Answer = Choice | { choice: Choice; reason?: string };
