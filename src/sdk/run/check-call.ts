import { type Fault, messageOf } from '../errors.js';
import type { Json } from '../json.js';
import { checkArgumentNames } from '../policy/check-arguments.js';
import type { Call, ToolCall, WorkflowCall } from '../state/call.js';
import { describeIssues } from '../tools/json-schema.js';
import { digitsForNumbers, findRounded } from '../tools/long-integers.js';
import { prepareArguments } from '../tools/prepare-arguments.js';
import { isOfOrigin, type RegisteredTool } from '../tools/registry.js';
import { gaveUp, within } from '../waiting.js';
import type { RunContext } from './runtime.js';

/** A call whose arguments have been validated. */
export interface CheckedCall<Kind = ToolCall> {
  call: Kind;
  tool: RegisteredTool;
  /** What is shown, approved, matched and stored. */
  args: Json;
  /** What the tool is given: `args` after the schema's own transforms. */
  input: unknown;
  /** Whether another call was of this tool, whichever agent made it. */
  isSameTool(other: Call): boolean;
}

export async function checkCall<Kind extends ToolCall | WorkflowCall>(
  context: RunContext,
  call: Kind,
  tool: RegisteredTool,
): Promise<CheckedCall<Kind> | Fault> {
  if (!isOfOrigin(tool, call))
    return { code: 'tool_changed', message: `The name ${call.tool} has passed to a tool of another origin.` };
  if (tool.effect !== 'read' && !call.writes) {
    return {
      code: 'tool_changed',
      message: `${call.tool} was planned as a read, but is registered with effect "${tool.effect}".`,
    };
  }
  const code = 'invalid_arguments';
  try {
    const args = prepareArguments(call.args, tool.input.json, 'all');
    const inexact = findInexact(call, tool, args);
    if (inexact) return { code, message: `Invalid arguments for ${call.tool}: ${inexact}` };
    // The tool gets a copy, so that nothing it does to its arguments can reach the record.
    const { value, issues } = await askOwner(context, () => tool.input.check(structuredClone(args)));
    const [unknown] = checkArgumentNames({ tool, args }, value);
    if (issues.length) {
      const message = `Invalid arguments for ${call.tool}: ${describeIssues(issues)}.`;
      return { code, message: unknown ? `${message} ${unknown.message}` : message };
    }
    if (unknown) return { code: unknown.code, message: `Not run: ${unknown.message}` };
    const isSameTool = (other: Call): boolean => context.tools.wasCalled(tool, other);
    return { call, tool, args, input: value, isSameTool };
  } catch (error) {
    return { code, message: `The arguments for ${call.tool} could not be checked: ${messageOf(error)}` };
  }
}

/** A model's own integers are read exactly, and a workflow's are the owner's. A script's or a caller's may have been rounded. */
function findInexact(call: Call, tool: RegisteredTool, args: Json): string | undefined {
  const [tooLong] = digitsForNumbers(args, tool.input.json);
  if (tooLong)
    return `${tooLong.join('.')} has more digits than a number can hold, and the tool takes no text there. Do not round it.`;
  const rounded = call.wire || call.parent ? undefined : findRounded(call.asked);
  return rounded && `${rounded.join('.')} is too large a number to be exact. Give its digits as text.`;
}

/** Runs one of the owner's functions, which must not be able to hang the run. */
export async function askOwner<T>(
  { settings, signal }: Pick<RunContext, 'settings' | 'signal'>,
  work: () => T | Promise<T>,
): Promise<T> {
  const value = await within(work(), { timeoutMs: settings().limits.toolTimeoutMs, signal });
  if (value === gaveUp) throw new Error('it did not answer in time.');
  return value;
}
