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

/** `read` changes nothing. `idempotent` is harmless to repeat. A `write` is never repeated blindly. */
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

/** One of the page's functions, as the model may call it. */
export interface Tool<Args = AnyArguments> {
  /** Letters, digits, `_` and `-`, at most 64, not starting with a digit or `-`. */
  name: string;
  /** What visitors see, in any language. */
  title?: string;
  /** What the model reads: what the tool does, and what it is not for. */
  description: string;
  /** Must describe an object. Leave it out for a tool with no arguments. */
  inputSchema?: Schema;
  /** Tells the model the result's shape, so that it can write scripts. Results are checked against it. */
  outputSchema?: Schema;
  /** Default: `write`. */
  effect?: Effect;
  /** `true` asks the visitor, and `outside` the agent's `approver`. Default: true, unless it is a `read`. */
  needsApproval?: NeedsApproval | ((args: Args) => NeedsApproval | Promise<NeedsApproval>);
  /** What a call will do, in plain words with the real values: "Refund ¥590 for order A-1002". */
  describe?(args: Args): string | Promise<string>;
  /** Lets the visitor approve this tool for the rest of the conversation. Your own `ask` rules still ask. */
  rememberApproval?: boolean;
  /** For rules. By default `irreversible`, `bulk-delete`, `money` and `outbound` ask. */
  tags?: readonly string[];
  /** The visitor must have one of these in `userRoles`. */
  allowedRoles?: readonly string[];
  /** Paths of arguments that must come from the visitor's words, the page context or a tool's result. */
  needsSource?: readonly string[];
  /** The things that a call needs, as the path of the argument that names each kind: `{ user: 'userId' }`. */
  uses?: Readonly<Record<string, string>>;
  /** The same, for the things that it deletes. */
  deletes?: Readonly<Record<string, string>>;
  /** Tools that must not run before this one in the same plan. */
  runsBefore?: readonly string[];
  /** Tools that must each come after this one, such as the notice of a price change. */
  followedBy?: readonly string[];
  /** At most `calls` in any `perMs`, counted within the session. */
  rateLimit?: { calls: number; perMs: number };
  /** Asked before a plan or call that uses the tool. `false`, or an error, blocks it. */
  health?(): boolean | Promise<boolean>;
  /** Set by `defineWorkflow`, in place of `execute`. */
  workflow?: Workflow<Args>;
  /** Set by `defineSubAgent`, in place of `execute`. */
  subAgent?: SubAgent;
  /** A write that may run beside other `parallel` writes, and beside the reads of its own reply. */
  parallel?: boolean;
  /** A write that the model may ask for again, with the same arguments, in one run. */
  repeatable?: boolean;
  /** Overrides `limits.toolTimeoutMs`. */
  timeoutMs?: number;
  /** Extra attempts after a passing fault; default 0. A write gets them only for a retryable `ToolError`. */
  retries?: number;
  /** The address of the page that has this tool. With no `execute`, the tool can be planned from here. */
  page?: string;
  /** Where a tool that is not your own comes from. It hides no tool of yours, and none from elsewhere. */
  origin?: string;
  /** Does the work, and returns JSON data or a `Response`. Throw `ToolError` to say that nothing happened. */
  execute?(args: Args, context: ToolContext): unknown;
  /** Finds out whether a write with no recorded outcome happened. It must change nothing. */
  reconcile?(args: Args, context: ToolContext): Reconciliation | Promise<Reconciliation>;
  /**
   * Ends work elsewhere, once a call that had begun is stopped, discarded or timed out. It is retried until it returns.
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
  /** Tools of its own, which no one else can see or call, and names of registered tools. */
  tools?: readonly (Tool | string)[];
  /** One of the proxy's aliases, or a model object. Default: that of the `executor` role. */
  model?: string | Model;
  temperature?: number;
  maxOutputTokens?: number;
  /** The most replies that it may take for one task. They count against the run's too. Default: 8. */
  maxReplies?: number;
  /** A direct call returns at once with an id, and its caller works on. A step still waits for the answer. */
  background?: boolean;
}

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

type WorkflowFields<Args> = Workflow<Args> &
  Omit<
    Tool<Args>,
    | 'inputSchema'
    | 'effect'
    | 'execute'
    | 'reconcile'
    | 'cancel'
    | 'timeoutMs'
    | 'retries'
    | 'workflow'
    | 'subAgent'
  >;

/** Makes one tool of fixed steps. Each is journalled, shown as progress, and resumed after a reload. */
export function defineWorkflow<const Input extends Schema = JsonSchema>({
  steps,
  result,
  ...tool
}: WorkflowFields<ArgumentsOf<Input>> & { inputSchema?: Input }): Tool<ArgumentsOf<Input>> {
  return { ...tool, workflow: { steps, result } };
}
