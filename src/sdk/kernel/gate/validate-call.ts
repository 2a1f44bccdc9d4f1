import { type Fault, messageOf } from '../../base/errors.js';
import { isSameJson, type Json, type JsonObject } from '../../base/json.js';
import { gaveUp, until, within } from '../../base/waiting.js';
import { type Plan, planOf } from '../../features/plans/steps.js';
import { ownerAddress } from '../../features/undo/undo-calls.js';
import { undoTool } from '../../features/undo/undo-tool.js';
import type { RunDraft } from '../../format/events.js';
import { holdsDataNote } from '../../tools/binary-data.js';
import { describeIssues } from '../../tools/json-schema.js';
import { digitsForNumbers, findRounded } from '../../tools/long-integers.js';
import { prepareArguments } from '../../tools/prepare-arguments.js';
import { isOfOrigin, type RegisteredTool, type ToolRegistry } from '../../tools/registry.js';
import { valueAt } from '../../tools/schema-parts.js';
import type { Call, ToolCall } from '../fold/call.js';
import type { RunContext } from '../loop/runtime.js';
import { checkArgumentNames } from './check-arguments.js';

/** A call whose arguments have been validated. */
export interface ValidCall<Kind = ToolCall> {
  isValid: true;
  call: Kind;
  tool: RegisteredTool;
  /** What is shown, approved, matched and stored. */
  args: Json;
  /** What the tool is given: `args` after the schema's own transforms. */
  input: unknown;
  /** Whether another call was of this tool, whichever agent made it. */
  isSameTool(other: Call): boolean;
}

export type Validation<Kind = ToolCall> = ValidCall<Kind> | { isValid: false; error: Fault };

const invalid = (code: string, message: string) => ({ isValid: false, error: { code, message } }) as const;

/** The event that closes a call without running it. */
export function refusal({ id }: Call, error: Fault): RunDraft {
  return { type: 'call-closed', call: id, status: 'failed', error };
}

/** Fills in a call's defaults, repairs what has one clear meaning, and checks the result against the tool's schema. */
export async function validateCall<Kind extends Call>(
  context: RunContext,
  call: Kind,
  tool: RegisteredTool,
): Promise<Validation<Kind>> {
  if (!isOfOrigin(tool, call))
    return invalid('tool_changed', `The name ${call.tool} has passed to a tool of another origin.`);
  if (tool.effect !== 'read' && !call.writes)
    return invalid(
      'tool_changed',
      `${call.tool} was planned as a read, but is registered with effect "${tool.effect}".`,
    );
  const code = 'invalid_arguments';
  try {
    let problem: string | undefined;
    const args = prepareArguments(call.args, tool.input.json, 'all', (path, left) => {
      problem ??= whyBlankMatters(context, call, path, left);
    });
    problem ??= findInexact(call, tool, args);
    if (holdsDataNote(args))
      problem ??= 'one holds the note that stands for binary data. Pass the data itself, in a plan.';
    if (problem) return invalid(code, `Invalid arguments for ${call.tool}: ${problem}`);
    // The tool gets a copy, so that nothing it does to its arguments can reach the record.
    const { value, issues } = await askOwner(context, () => tool.input.check(structuredClone(args)));
    const [unknown] = checkArgumentNames({ tool, args }, value);
    if (issues.length) {
      const message = `Invalid arguments for ${call.tool}: ${describeIssues(issues)}.`;
      return invalid(code, unknown ? `${message} ${unknown.message}` : message);
    }
    if (unknown) return invalid(unknown.code, `Not run: ${unknown.message}`);
    const isSameTool = (other: Call): boolean => context.tools.wasCalled(tool, other);
    return { isValid: true, call, tool, args, input: value, isSameTool };
  } catch (error) {
    return invalid(code, `The arguments for ${call.tool} could not be checked: ${messageOf(error)}`);
  }
}

/** An undo gets the arguments that were really sent, whatever the tool's schema has come to say of them. */
async function validateUndo<Kind extends Call>(
  context: RunContext,
  call: Kind,
  owner: RegisteredTool,
): Promise<Validation<Kind>> {
  const tool = isOfOrigin(owner, call) && undoTool(context, call, owner);
  if (!tool) return invalid('tool_changed', `${owner.name} can no longer be undone.`);
  const isSameTool = (other: Call): boolean => other.address === call.address;
  return { isValid: true, call, tool, args: call.args, input: await inputOf(tool, call), isSameTool };
}

/** A stored call's arguments, parsed afresh. If the schema has since changed and refuses them, they are given as stored. */
export async function inputOf({ input }: RegisteredTool, { args }: Call): Promise<unknown> {
  const { value, issues } = await input.check(structuredClone(args));
  return issues.length ? structuredClone(args) : value;
}

/** A call that may run under its duplicate's key takes the duplicate's arguments, whose defaults may have been random. */
export async function withArgumentsOf(
  context: RunContext,
  valid: ValidCall,
  duplicate?: Call,
): Promise<ValidCall> {
  const { call, tool, args } = valid;
  if (!duplicate || isSameJson(duplicate.args, args)) return valid;
  const same = await validateCall(context, { ...call, args: duplicate.args }, tool);
  return same.isValid ? { ...same, call } : valid;
}

/**
 * An optional argument that is null or empty counts as absent, unless that could widen a write: a filter with nothing
 * left in it matches everything, and a refund with no amount is one in full. A blank that a script or workflow
 * computed is refused too, as it is most likely a value that was looked up and not found.
 */
function whyBlankMatters(
  context: RunContext,
  call: Call,
  path: string[],
  left: JsonObject,
): string | undefined {
  const plan = planOf(context.run(), call);
  const name = path.join('.');
  if (call.writes && !Object.keys(left).length)
    return `${name} cannot be null or empty, and nothing else is given beside it. Give a value, or leave it out if that is what the user wants.`;
  const isComputed = plan
    ? plan.steps.some(({ writes }) => writes) && !isLiteral(plan, call, path)
    : call.parent;
  return isComputed
    ? `${name} came out as null or empty. Give it a value, or leave it out (undefined).`
    : undefined;
}

/**
 * Whether the script spells this blank out. A step records only the arguments that are wholly literal. For a key
 * inside a computed argument, every use of that key in the script's text must be a literal blank.
 */
function isLiteral({ steps, script }: Plan, { step }: Call, path: string[]): boolean {
  if (valueAt(steps.find(({ id }) => id === step)?.args, path) !== undefined) return true;
  const [, ...uses] = script?.source.split(RegExp(`\\b${path.at(-1)?.replace(/\W/g, '.')}\\b`)) ?? [];
  return uses.length > 0 && uses.every((after) => /^['"]?\s*:\s*(null|''|"")\s*[,}]/.test(after));
}

/**
 * Finds an integer that has lost digits, or would. A model's direct call is parsed exactly, and a workflow's
 * arguments come from the site owner. Those of a script or of another agent may already have been rounded.
 */
function findInexact(call: Call, tool: RegisteredTool, args: Json): string | undefined {
  const [tooLong] = digitsForNumbers(args, tool.input.json);
  if (tooLong)
    return `${tooLong.join('.')} has more digits than a number can hold, and the tool takes no text there. Do not round it.`;
  const rounded = call.wire || call.parent ? undefined : findRounded(call.asked);
  return rounded && `${rounded.join('.')} is too large a number to be exact. Give its digits as text.`;
}

/** Calls one of the site owner's functions with a timeout, so that it cannot hang the run. */
export async function askOwner<T>(
  { settings, signal }: Pick<RunContext, 'settings' | 'signal'>,
  work: () => T | Promise<T>,
): Promise<T> {
  const value = await within(work(), { timeoutMs: settings().limits.toolTimeoutMs, signal });
  if (value === gaveUp) throw new Error('it did not answer in time.');
  return value;
}

/** How long another tab has to answer a request for a tool. */
const handOverMs = 1000;

export function hasToolFor(tools: ToolRegistry, call: Pick<Call, 'address' | 'origin'>): boolean {
  const address = ownerAddress(call);
  return tools.isReady(address) && isOfOrigin(tools.runnable(address), call);
}

/**
 * Waits a bounded time for the page to register the call's tool, and then validates the call against it.
 * If it does not come, another tab that has it may take the run. `afterWait` runs first if the tool came late.
 */
export async function validateWhenRegistered<Kind extends Call>(
  context: RunContext,
  call: Kind,
  afterWait?: () => Promise<void>,
): Promise<Validation<Kind>> {
  const { tools, signal, tab, log } = context;
  const { address, origin } = call;
  const { toolWaitMs, takeoverMs } = context.settings().recovery;
  const comesWithin = (timeoutMs: number): Promise<boolean> =>
    until(() => hasToolFor(tools, call), tools.changes.subscribe, { timeoutMs, signal });
  const isLate = !hasToolFor(tools, call);
  if (!(await comesWithin(toolWaitMs)) && !signal.aborted && !call.isAhead) {
    tab.post({ type: 'tool-wanted', session: log.id, driver: tab.id, address, origin });
    await comesWithin(Math.min(takeoverMs, handOverMs));
  }
  if (isLate) await afterWait?.();
  const tool = tools.runnable(ownerAddress(call));
  if (tool) return (call.undoes ? validateUndo : validateCall)(context, call, tool);
  const page = tools.get(ownerAddress(call))?.definition.page;
  return invalid(
    'tool_unavailable',
    `${call.tool} is not available on this page${page ? `; it is on ${page}` : ''}.`,
  );
}
