import type { Fault } from '../../base/errors.js';
import { isObject, type Json, nestsDeeperThan, parseExactJson } from '../../base/json.js';
import { randomId } from '../../base/random-id.js';
import { readMoreName } from '../../features/long-context/read-more-tool.js';
import { planRequired } from '../../features/plans/plan-tools.js';
import { awaitSubAgent, cancelSubAgent } from '../../features/sub-agents/background-moves.js';
import type { NewCall } from '../../format/events.js';
import type { Reply } from '../../model/assemble-reply.js';
import type { ModelRequest } from '../../model/model.js';
import { compileJsonSchema, describeIssues } from '../../tools/json-schema.js';
import { maxArgumentDepth, prepareArguments } from '../../tools/prepare-arguments.js';
import { createPlan, type RegisteredTool, revisePlan } from '../../tools/registry.js';
import { orderOf } from '../decide/schedule.js';
import type { Run } from '../fold/conversation.js';
import { nextCallId } from '../fold/queries.js';
import { noSuchTool } from '../gate/check-arguments.js';
import { questionTool } from './prompt/question-tool.js';

interface Offer {
  prompt: Pick<ModelRequest, 'tools'>;
  tools: RegisteredTool[];
  planOnly: boolean;
}

const builtInKinds: Record<string, NewCall['kind']> = {
  [createPlan]: 'plan',
  [revisePlan]: 'plan',
  [questionTool.function.name]: 'question',
  [readMoreName]: 'read',
  [awaitSubAgent]: 'control',
  [cancelSubAgent]: 'control',
};

/** Some servers encode the arguments twice, and some write none as null. */
function parseArguments(text: string): Json | undefined {
  const parsed = parseExactJson(text);
  return typeof parsed === 'string' ? parseExactJson(parsed) : parsed === null ? {} : parsed;
}

/** Gives a reply's calls our own ids. One that cannot be run is born failed, so the model hears why. */
export function readCalls(reply: Reply, run: Run, { prompt, tools, planOnly }: Offer): NewCall[] {
  const wireIds = new Set<string>();
  return reply.calls.map(({ id, name, arguments: text, extra, isRounded }, index): NewCall => {
    const tool = tools.find((tool) => tool.name === name);
    const builtIn = tool
      ? undefined
      : prompt.tools?.find((offered) => offered.function.name === name)?.function;
    const kind = builtIn ? builtInKinds[name] : 'tool';
    // Blank means no arguments, unless the reply may have ended before they came.
    const parsed = text.trim() || reply.truncated || reply.finish === 'unknown' ? parseArguments(text) : {};
    const given = isObject(parsed) && !nestsDeeperThan(parsed, maxArgumentDepth) ? parsed : undefined;
    const isCheckedHere = kind === 'question' || kind === 'control';
    const args = given && isCheckedHere ? prepareArguments(given, builtIn?.parameters) : given;
    const issues = args && builtIn && isCheckedHere ? compileJsonSchema(builtIn.parameters)(args) : [];

    let error: Fault | undefined;
    if (!builtIn && !tool) {
      error = {
        code: 'unknown_tool',
        message: `Nothing was run: ${noSuchTool(name.slice(0, 100), [...new Set(tools)])}.`,
      };
    } else if (!args) {
      const cause = reply.truncated ? 'were cut off by the output cap' : 'are not a valid JSON object';
      error = { code: 'invalid_arguments', message: `Nothing was run: the arguments ${cause}.` };
    } else if (isRounded) {
      const message = 'Nothing was run: an integer is too large to be exact. Give its digits as text.';
      error = { code: 'invalid_arguments', message };
    } else if (issues.length)
      error = {
        code: 'invalid_arguments',
        message: `Not ${kind === 'question' ? 'asked' : 'run'}: ${describeIssues(issues)}.`,
      };
    else if (tool && planOnly) error = { code: 'plan_required', message: planRequired };

    const isUsableId = id && !wireIds.has(id);
    wireIds.add(id);
    // A name that a provider would refuse must not be sent back to it.
    const safeName = name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed';
    return {
      id: nextCallId(run, index),
      kind: kind ?? 'tool',
      tool: safeName,
      title: tool?.title ?? safeName,
      args: args ?? {},
      ...(tool
        ? orderOf(tool)
        : { writes: kind === 'plan' || kind === 'tool', exclusive: kind !== 'control' }),
      // The strictest providers want nine letters and digits.
      wire: { id: isUsableId ? id : randomId(9), extra },
      error,
    };
  });
}
