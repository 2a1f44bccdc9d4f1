import { type Fault, messageOf } from '../errors.js';
import type { CallResult } from '../state/events.js';
import { describeIssues } from '../tools/json-schema.js';
import type { RegisteredTool } from '../tools/registry.js';
import { maxResultCharacters, toJsonInSlices } from '../tools/to-json.js';

/**
 * The outcome of a tool that returned. Whatever is wrong with its result, its effect has happened, so
 * only a read can fail here.
 */
export async function readResult(
  { name, effect, output }: RegisteredTool,
  returned: unknown,
): Promise<CallResult> {
  const { value, problem, tooLarge } = await toJsonInSlices(returned);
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
  const checked = await output
    ?.check(value)
    .catch((error) => ({ issues: [{ path: [], message: messageOf(error) }] }));
  if (checked?.issues.length) {
    const message = `The result of ${name} does not fit its outputSchema: ${describeIssues(checked.issues)}.`;
    return unusable({ code: 'invalid_result', message });
  }
  if (!problem) return { status: 'succeeded', result: value };
  const warning = {
    code: 'result_not_json',
    message: `${name} ran, but returned something that is not JSON: ${problem}.`,
  };
  return { status: 'succeeded', result: value, warning };
}
