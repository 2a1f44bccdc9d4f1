import type { Json, JsonObject } from '../base/json.js';
import type { Model } from '../model/model.js';
import type { ToolContext } from './context.js';

/** A JSON Schema of any draft from 4 to 2020-12, or in OpenAPI's dialect. */
export type JsonSchema = { readonly [keyword: string]: unknown };

/** The part of Standard Schema (zod, ArkType and others) that tools use. */
export interface StandardSchema<Output = unknown> {
  readonly '~standard': {
    readonly vendor: string;
    readonly validate: (value: unknown) => StandardResult<Output> | Promise<StandardResult<Output>>;
    readonly types?: { readonly input: unknown; readonly output: Output } | undefined;
  };
}

type StandardResult<Output> =
  | { readonly value: Output; readonly issues?: undefined }
  | {
      readonly issues: readonly {
        readonly message: string;
        readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
      }[];
    };

/** JSON Schema, or a Standard Schema that can give one, such as zod's. */
export type Schema = JsonSchema | StandardSchema;

/** `read` changes nothing, and `idempotent` is harmless to repeat. A `write` is never repeated without a check. */
export type Effect = 'read' | 'idempotent' | 'write';

/**
 * What `reconcile` found out about a write whose outcome was not recorded. `in-progress` promises that
 * `execute`, given the same key, follows the work that is under way and does not start it again.
 */
export type Reconciliation =
  { status: 'done'; result?: unknown } | { status: 'not-done' | 'in-progress' | 'unknown' };

// biome-ignore lint/suspicious/noExplicitAny: a list of tools holds many argument types
type AnyArguments = any;

type NeedsApproval = boolean | 'outside';

/** One thing that a call will change. Leave out `from` for something new, and `to` for something removed. */
export interface Change {
  /** What visitors see, such as "Price". */
  field: string;
  from?: Json;
  to?: Json;
}

/**
 * What a call will do: a sentence, or what it acts on together with the values before and after. The receipt
 * repeats that, or says `done` in its place once the call has succeeded.
 */
export type Description = string | { summary: string; changes?: readonly Change[]; done?: string };

/** The second argument of a tool's `describe`. */
export interface DescribeContext {
  /** The writes of the same batch that come before this call, and have yet to run. */
  readonly before: readonly { tool: string; args: Json }[];
}

/** One of the page's functions, as the model may call it. */
export interface Tool<Args = AnyArguments> {
  /** Up to 64 letters, digits, `_` or `-`, starting with a letter or `_`. */
  name: string;
  /** What visitors see, in any language. Default: made from the name. */
  title?: string;
  /** Tells the model what the tool does, and what it is not for. */
  description: string;
  /**
   * The schema of its arguments, which are one object. Give valibot through its `toStandardJsonSchema`. Default: any
   * object.
   */
  inputSchema?: Schema;
  /**
   * The schema of its result, from which the model writes plans. Results are checked against it. If it transforms,
   * the result is what it gives; end it with `.pipe(…)` to tell the model that type.
   */
  outputSchema?: Schema;
  /** `read` changes nothing, `idempotent` is harmless to repeat, and `write` is anything else. Default: `write`. */
  effect?: Effect;
  /**
   * Whether a call needs approval: `true` asks the visitor, `'outside'` asks your `approver`, and a function chooses
   * from the arguments. Default: true, except for a `read`.
   */
  needsApproval?: NeedsApproval | ((args: Args) => NeedsApproval | Promise<NeedsApproval>);
  /** Says what a call will do, as text or as `{ summary, changes }`. Default: the title and arguments. */
  describe?(args: Args, context: DescribeContext): Description | Promise<Description>;
  /** Sums up this tool's calls on one card, such as "12 refunds, $4,310". Default: the title and a count. */
  describeBatch?(calls: Args[]): string | Promise<string>;
  /** The names of the arguments that the visitor may correct on the card. */
  editable?: readonly string[];
  /** The visitor may approve this tool for the whole conversation. Your own `ask` rules still ask. Default: false. */
  rememberApproval?: boolean;
  /** Labels for rules to match. By default `irreversible`, `bulk-delete`, `money` and `outbound` need approval. */
  tags?: readonly string[];
  /** The visitor must have one of these in `userRoles`. */
  allowedRoles?: readonly string[];
  /** Arguments whose values must come from the visitor, the page context or a result. Give each by its path. */
  needsSource?: readonly string[];
  /** The things that a call needs, each with the argument that names it: `{ user: 'userId' }`. */
  uses?: Readonly<Record<string, string>>;
  /** The things that a call deletes, in the form of `uses`. */
  deletes?: Readonly<Record<string, string>>;
  /** Tools that must not run before this one in the same plan. */
  runsBefore?: readonly string[];
  /** Tools that must each come after this one. An example is the notice of a price change. */
  followedBy?: readonly string[];
  /** At most `calls` in any `perMs`, per session. */
  rateLimit?: { calls: number; perMs: number };
  /** Blocks plans and calls that use the tool if it returns false or throws. */
  health?(): boolean | Promise<boolean>;
  /** Set by `defineWorkflow`, in place of `execute`. */
  workflow?: Workflow<Args>;
  /** Set by `defineSubAgent`, in place of `execute`. */
  subAgent?: SubAgent;
  /** This write may run at the same time as reads and other `parallel` writes. Default: false. */
  parallel?: boolean;
  /** This write may run again with the same arguments in one run. Default: false. */
  repeatable?: boolean;
  /**
   * This write acts on what the page shows, so it is never answered as already done. It fails, with nothing done, if
   * `describe` throws or has changed since the card. Default: false.
   */
  actsOnPage?: boolean;
  /** Time for one call. Default: `limits.toolTimeoutMs`. */
  timeoutMs?: number;
  /** Retries after a transient error. A write is retried only after a retryable `ToolError`. Default: 0. */
  retries?: number;
  /** The address of the page that has this tool. With no `execute`, it lets other pages plan with the tool. */
  page?: string;
  /** Where an imported tool comes from. Such a tool never hides yours, or one from another origin. */
  origin?: string;
  /** Does the work, and returns JSON data or a `Response`. Throw `ToolError` to say that nothing happened. */
  execute?(args: Args, context: ToolContext): unknown;
  /** Gives the only part of a result that a model or a script sees. Renderers, events and `undo` get all of it. */
  toModel?(result: AnyArguments): unknown;
  /** Reverses a call that succeeded, given the arguments that were sent and its result. The receipt then offers Undo. */
  undo?(args: Args, result: AnyArguments, context: ToolContext): unknown;
  /** Finds out whether an interrupted write happened. It must change nothing. */
  reconcile?(args: Args, context: ToolContext): Reconciliation | Promise<Reconciliation>;
  /**
   * Ends remote work after a call is stopped, discarded or timed out. It is retried until it returns.
   * Return `{ status: 'not-done' }` if the work is known to have had no effect.
   */
  cancel?(args: Args, context: ToolContext): unknown;
}

/** A tool as data, with its defaults filled in and its schemas as JSON Schema. */
export interface ToolInfo {
  name: string;
  title: string;
  description: string;
  effect: Effect;
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
  origin?: string;
}

/** What makes a tool a sub-agent. */
export interface SubAgent {
  /** Who it is and how it should work. It does not see the agent's own `instructions`. */
  instructions: string;
  /** Its private tools, and the names of registered tools that it may use. */
  tools?: readonly (Tool | string)[];
  /** One of the proxy's aliases, or a model object. Default: that of the `executor` role. */
  model?: string | Model;
  /** The sampling temperature. Default: that of the `executor` role. */
  temperature?: number;
  /** The longest reply. Default: that of the `executor` role. */
  maxOutputTokens?: number;
  /** The most model replies for one task. They count against the run's limits too. Default: 8. */
  maxReplies?: number;
  /** A direct call returns an id at once, and its caller works on. A plan's step still waits. Default: false. */
  background?: boolean;
}

/** What a workflow's functions are given: its validated arguments, and each finished step's result by name. */
export interface WorkflowState<Input> {
  input: Input;
  // biome-ignore lint/suspicious/noExplicitAny: each step gives a type of its own
  results: Record<string, any>;
}

type From<Input, Value> = (state: WorkflowState<Input>) => Value;

interface StepBase<Input> {
  /** The key of its result in `results`. */
  name: string;
  /** What visitors see. Default: made from the name. */
  title?: string;
  /** The step is skipped unless this returns true. */
  when?: From<Input, boolean>;
}

/** A private tool of the workflow, checked and approved like any other. Its effect defaults to `write`. */
export interface CodeStep<Input>
  extends StepBase<Input>,
    Pick<Tool, 'effect' | 'reconcile' | 'timeoutMs' | 'retries' | 'tags' | 'needsApproval' | 'describe'> {
  /** Its arguments. Give a write only what identifies it, so that a duplicate is seen. Default: the whole state. */
  args?: From<Input, object>;
  /** Does the work, as a tool's `execute` does. */
  execute: NonNullable<Tool['execute']>;
}

/** One model call with no tools: it picks one of `classify`, gives data that fits `extract`, or else writes text. */
export interface ModelStep<Input> extends StepBase<Input> {
  /** The model's task. */
  prompt: From<Input, string>;
  /** The labels to choose from. */
  classify?: readonly string[];
  /** The schema of the data to give. */
  extract?: Schema;
}

/** Waits for an approval. A refusal ends the workflow, unless the step is `optional`. */
export interface ApprovalStep<Input> extends StepBase<Input> {
  /** What is to be approved, in words. */
  approve: From<Input, string>;
  /** Who decides. Default: `visitor`. */
  by?: 'visitor' | 'outside';
  /** Data for the card, or for the outside approver. */
  args?: From<Input, object>;
  /** A refusal gives false, and the workflow goes on. Default: false. */
  optional?: boolean;
}

/** Asks the visitor, and gives their answer as text. */
export interface QuestionStep<Input> extends StepBase<Input> {
  /** The question. */
  ask: From<Input, string>;
  /** Suggested answers. */
  choices?: readonly string[];
}

/** Hands a task to a sub-agent, made by `defineSubAgent`, and gives its answer. */
export interface DelegatedStep<Input> extends StepBase<Input> {
  /** The sub-agent. */
  agent: Tool<{ task: string }>;
  /** Its task, in words. */
  task: From<Input, string>;
}

/** One step of a workflow. Its kind is told by which of `execute`, `prompt`, `approve`, `ask` and `task` it has. */
export type WorkflowStep<Input = Json> =
  CodeStep<Input> | ModelStep<Input> | ApprovalStep<Input> | QuestionStep<Input> | DelegatedStep<Input>;

/** The steps of a workflow, and what it returns. */
export interface Workflow<Input> {
  /** The steps, which run in order. One that does not succeed ends the workflow. */
  steps: readonly WorkflowStep<Input>[];
  /** What the model is given. Default: the result of the last step that ran. */
  result?: From<Input, unknown>;
}

type ArgumentsOf<Input> =
  Input extends StandardSchema<infer Output>
    ? Output
    : Input extends { properties: object }
      ? Described<Input>
      : Record<string, AnyArguments>;

/** The type that a literal JSON Schema describes. */
type Described<S> = S extends { enum: readonly (infer Value)[] }
  ? Value
  : S extends { type: 'string' }
    ? string
    : S extends { type: 'number' | 'integer' }
      ? number
      : S extends { type: 'boolean' }
        ? boolean
        : S extends { type: 'array'; items: infer Item }
          ? Described<Item>[]
          : S extends { properties: infer P }
            ? { [K in keyof P & RequiredKeys<S>]: Described<P[K]> } & {
                [K in Exclude<keyof P, RequiredKeys<S>>]?: Described<P[K]>;
              }
            : unknown;

type RequiredKeys<S> = S extends { required: readonly (infer Key)[] } ? Key : never;

/** Returns the tool as it is, with the type of its arguments inferred from `inputSchema`. */
export function defineTool<const Input extends Schema = JsonSchema>(
  tool: Omit<Tool<ArgumentsOf<Input>>, 'inputSchema'> & { inputSchema?: Input },
): Tool<ArgumentsOf<Input>> {
  return tool;
}

/** These describe one `execute`, which a workflow does not have. */
type ExecuteFields = 'effect' | 'execute' | 'undo' | 'reconcile' | 'cancel' | 'timeoutMs' | 'retries';
type WorkflowFields<Args> = Workflow<Args> &
  Omit<Tool<Args>, ExecuteFields | 'inputSchema' | 'workflow' | 'subAgent'>;

/** Makes one tool of fixed steps. Each is stored, shown as progress, and resumed after a reload. */
export function defineWorkflow<const Input extends Schema = JsonSchema>({
  steps,
  result,
  ...tool
}: WorkflowFields<ArgumentsOf<Input>> & { inputSchema?: Input }): Tool<ArgumentsOf<Input>> {
  return { ...tool, workflow: { steps, result } };
}
