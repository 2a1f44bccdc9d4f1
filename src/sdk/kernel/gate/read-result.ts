import { type Fault, messageOf } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import type { CallResult } from '../../format/events.js';
import type { CompiledSchema } from '../../tools/compile-schema.js';
import { describeIssues } from '../../tools/json-schema.js';
import { digitsForNumbers } from '../../tools/long-integers.js';
import type { RegisteredTool } from '../../tools/registry.js';
import { setAt, valueAt } from '../../tools/schema-parts.js';
import { maxResultCharacters, toJsonInSlices, tooLargeToKeep } from '../../tools/to-json.js';

/**
 * The outcome of a tool that returned. Whatever is wrong with its result, its effect has happened, so
 * only a read can fail here.
 */
export async function readResult(tool: RegisteredTool, returned: unknown): Promise<CallResult> {
  const { name, effect, definition } = tool;
  if (!definition.toModel) return copyAndCheck(tool, returned);
  const whole = await copyAndCheck({ ...tool, output: undefined }, returned);
  if (whole.error || whole.result === tooLargeToKeep) return whole;
  const wholeResult = whole.result;
  let part: unknown;
  try {
    part = await definition.toModel(structuredClone(wholeResult));
  } catch (error) {
    // The error's message may quote what was to be kept from the model.
    console.error(`agent-chat: toModel of ${name} failed: ${messageOf(error)}`);
    const fault = { code: 'invalid_result', message: `${name} ran, but its toModel function failed.` };
    return effect === 'read'
      ? { status: 'failed', error: fault }
      : { status: 'succeeded', wholeResult, warning: fault };
  }
  // `outputSchema` may be of either: an imported tool's describes the whole, and one written for the model the part.
  const fitsWhole =
    !!tool.output && !(await checkSafely(tool.output, wholeResult ?? null, returned)).issues.length;
  const isOfWhole = fitsWhole && !tool.output?.transforms;
  const outcome = await copyAndCheck(isOfWhole ? { ...tool, output: undefined } : tool, part);
  return outcome.error ? outcome : { warning: whole.warning, ...outcome, wholeResult };
}

async function copyAndCheck(
  { name, effect, output }: RegisteredTool,
  returned: unknown,
): Promise<CallResult> {
  const copy = await toJsonInSlices(returned);
  const { value: checked, issues } =
    output && !copy.tooLarge
      ? await checkSafely(output, copy.value, returned)
      : { value: undefined, issues: [] };
  const { value, problem, tooLarge } =
    output?.transforms && !copy.tooLarge && !issues.length ? await toJsonInSlices(checked) : copy;
  const unusable = (fault: Fault): CallResult =>
    effect === 'read'
      ? { status: 'failed', error: fault }
      : { status: 'succeeded', result: value, warning: fault };

  if (tooLarge) {
    return unusable({
      code: 'result_too_large',
      message: `${name} returned over ${maxResultCharacters} characters.`,
    });
  }
  if (issues.length) {
    const message = `The result of ${name} does not fit its outputSchema: ${describeIssues(issues)}.`;
    return unusable({ code: 'invalid_result', message });
  }
  if (!problem) return { status: 'succeeded', result: value };
  const warning = {
    code: 'result_not_json',
    message: `${name} ran, but returned something that is not JSON: ${problem}.`,
  };
  return { status: 'succeeded', result: value, warning };
}

const checkSafely: typeof check = (...given) =>
  check(...given).catch((error) => ({ value: undefined, issues: [{ path: [], message: messageOf(error) }] }));

/** A long integer that is kept as its digits still counts as the number that it was sent as. */
async function check(
  schema: CompiledSchema,
  result: Json,
  returned: unknown,
): ReturnType<CompiledSchema['check']> {
  const checked = await schema.check(result, returned);
  const paths =
    checked.issues.length && !schema.transforms && /"-?\d{16}/.test(JSON.stringify(result))
      ? digitsForNumbers([result], { items: schema.json })
      : [];
  if (!paths.length) return checked;
  const copy = structuredClone([result]);
  for (const path of paths) setAt(copy, path, Number(valueAt(copy, path)));
  return schema.check(copy[0] as Json, returned);
}
