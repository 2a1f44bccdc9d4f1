import type { Json } from '../../base/json.js';
import type { Schema, Tool } from '../../tools/definition.js';

/** What a workflow's functions are given: its validated arguments, and each finished step's result by name. */
export interface WorkflowState<Input> {
  input: Input;
  // biome-ignore lint/suspicious/noExplicitAny: each step gives a type of its own
  results: Record<string, any>;
}

type From<Input, Value> = (state: WorkflowState<Input>) => Value;

interface Named<Input> {
  name: string;
  title?: string;
  /** The step is left out unless this holds. */
  when?: From<Input, boolean>;
}

/** A tool of the workflow's own. It passes the gate like any other, and its effect defaults to `write`. */
export interface CodeStep<Input>
  extends Named<Input>,
    Pick<Tool, 'effect' | 'reconcile' | 'timeoutMs' | 'retries' | 'tags' | 'needsApproval' | 'describe'> {
  /** Its arguments; by default the whole state. Give a write only what identifies it, so that a repeat is recognised. */
  args?: From<Input, object>;
  execute: NonNullable<Tool['execute']>;
}

/** One model call with no tools: it picks one of `classify`, gives data that fits `extract`, or else writes text. */
export interface ModelStep<Input> extends Named<Input> {
  prompt: From<Input, string>;
  classify?: readonly string[];
  extract?: Schema;
}

/** Waits for approval of what `approve` says. A refusal ends the workflow, unless `optional`: then it gives false. */
export interface ApprovalStep<Input> extends Named<Input> {
  approve: From<Input, string>;
  by?: 'visitor' | 'outside';
  /** Data for the card, or for the outside approver. */
  args?: From<Input, object>;
  optional?: boolean;
}

/** Asks the visitor, and gives their answer as text. */
export interface QuestionStep<Input> extends Named<Input> {
  ask: From<Input, string>;
  choices?: readonly string[];
}

/** Hands a task to a sub-agent, made by `defineSubAgent`, and gives its answer. */
export interface DelegatedStep<Input> extends Named<Input> {
  agent: Tool<{ task: string }>;
  task: From<Input, string>;
}

/** One step of a workflow. Its kind is told by which of `execute`, `prompt`, `approve`, `ask` and `task` it has. */
export type WorkflowStep<Input = Json> =
  CodeStep<Input> | ModelStep<Input> | ApprovalStep<Input> | QuestionStep<Input> | DelegatedStep<Input>;

export interface Workflow<Input> {
  /** They run in order. One that does not succeed ends the workflow. */
  steps: readonly WorkflowStep<Input>[];
  /** What the model is given. Default: the result of the last step that ran. */
  result?: From<Input, unknown>;
}
