import type { defineTool, Schema, Tool, ToolContext } from '../../sdk/index.js';
import type { StandardSchema } from '../../sdk/tools/definition.js';
import type { ToolViews } from './props.js';

type Definition<Input extends Schema> = Parameters<typeof defineTool<Input>>[0];

type ArgumentsOf<Input extends Schema> = Parameters<NonNullable<Definition<Input>['execute']>>[0];

/** The arguments as a model wrote them, before a schema's transforms. */
type SentArguments<Input extends Schema> = Input extends StandardSchema
  ? NonNullable<Input['~standard']['types']>['input']
  : ArgumentsOf<Input>;

/** A value once it has been stored as JSON. Only the owner knows what a `Response` holds. */
type Stored<Value> = unknown extends Value
  ? Unknowable
  : Value extends Response
    ? Unknowable
    : Value extends { toJSON(): infer Json }
      ? Json
      : Value extends object
        ? { [Key in keyof Value]: Stored<Value[Key]> }
        : Value;

// biome-ignore lint/suspicious/noExplicitAny: the owner's component gives it a type
type Unknowable = any;

/** What `useTool` takes: a tool as `defineTool` does, with the components that show its calls. */
export interface ToolDefinition<Input extends Schema, Result>
  extends Omit<Tool<ArgumentsOf<Input>>, 'inputSchema' | 'execute'>,
    ToolViews<Stored<SentArguments<Input>>, Stored<Awaited<Result>>> {
  inputSchema?: Input;
  /** Does the work, and returns JSON data or a `Response`. Throw `ToolError` to say that nothing happened. */
  execute?(args: ArgumentsOf<Input>, context: ToolContext): Result;
}
