import type { Fault } from '../../base/errors.js';
import { isObject, type Json, nestsDeeperThan, parseExactJson } from '../../base/json.js';
import { randomId } from '../../base/random-id.js';
import { callKinds } from '../../features/index.js';
import { planRequired } from '../../features/plans/plan-prompts.js';
import type { NewCall } from '../../format/events.js';
import type { Reply } from '../../model/assemble-reply.js';
import type { ModelRequest, ModelTool } from '../../model/model.js';
import { compileJsonSchema, describeIssues } from '../../tools/json-schema.js';
import { maxArgumentDepth, prepareArguments } from '../../tools/prepare-arguments.js';
import type { RegisteredTool } from '../../tools/registry.js';
import { orderOf } from '../decide/schedule.js';
import type { Run } from '../fold/conversation.js';
import { nextCallId } from '../fold/queries.js';
import { noSuchTool } from '../gate/check-arguments.js';

interface Offer {
  prompt: Pick<ModelRequest, 'tools'>;
  tools: RegisteredTool[];
  planOnly: boolean;
}

/** The built-in tool of this name, if the request offered one. */
function findBuiltIn(name: string, { prompt }: Offer) {
  const isIt = (tool: ModelTool): boolean => tool.function.name === name;
  const schema = prompt.tools?.find(isIt)?.function.parameters;
  const [kind, found] = Object.entries(callKinds).find(([, kind]) => kind.builtIn?.tools.some(isIt)) ?? [];
  return schema && found?.builtIn && { ...found.builtIn, kind, schema };
}

/** Some servers encode the arguments twice, and some write none as null. */
function parseArguments(text: string): Json | undefined {
  const parsed = parseExactJson(text);
  return typeof parsed === 'string' ? parseExactJson(parsed) : parsed === null ? {} : parsed;
}

/** Gives a reply's calls our own ids. One that cannot be run starts out failed, so that the model is told why. */
export function readCalls(reply: Reply, run: Run, offer: Offer): NewCall[] {
  const { tools, planOnly } = offer;
  const wireIds = new Set<string>();
  return reply.calls.map(({ id, name, arguments: text, extra, isRounded }, index): NewCall => {
    const tool = tools.find((tool) => tool.name === name);
    const builtIn = tool ? undefined : findBuiltIn(name, offer);
    // Blank means no arguments, unless the reply may have ended before they came.
    const parsed = text.trim() || reply.truncated || reply.finish === 'unknown' ? parseArguments(text) : {};
    const given = isObject(parsed) && !nestsDeeperThan(parsed, maxArgumentDepth) ? parsed : undefined;
    const schema = builtIn?.invalidPrefix && builtIn.schema;
    const args = given && schema ? prepareArguments(given, schema) : given;
    const issues = args && schema ? compileJsonSchema(schema)(args) : [];

    let error: Fault | undefined;
    if (!builtIn && !tool) {
      const message = `Nothing was run: ${noSuchTool(name.slice(0, 100), [...new Set(tools)])}.`;
      error = { code: 'unknown_tool', message };
    } else if (!args) {
      const cause = reply.truncated ? 'were cut off by the output cap' : 'are not a valid JSON object';
      error = { code: 'invalid_arguments', message: `Nothing was run: the arguments ${cause}.` };
    } else if (isRounded) {
      const message = 'Nothing was run: an integer is too large to be exact. Give its digits as text.';
      error = { code: 'invalid_arguments', message };
    } else if (issues.length)
      error = { code: 'invalid_arguments', message: `${builtIn?.invalidPrefix}: ${describeIssues(issues)}.` };
    else if (tool && planOnly) error = { code: 'plan_required', message: planRequired };

    const isUsableId = id && !wireIds.has(id);
    wireIds.add(id);
    // A name that a provider would refuse must not be sent back to it.
    const safeName = name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed';
    return {
      id: nextCallId(run, index),
      kind: builtIn?.kind ?? 'tool',
      tool: safeName,
      title: tool?.title ?? safeName,
      args: args ?? {},
      // An unknown tool may have been meant as a write.
      ...(tool ? orderOf(tool) : { writes: builtIn?.writes ?? true, exclusive: builtIn?.exclusive ?? true }),
      // The strictest providers want nine letters and digits.
      wire: { id: isUsableId ? id : randomId(9), extra },
      error,
    };
  });
}
