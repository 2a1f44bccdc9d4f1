// The two agents that are compared. Each takes the same task and reaches the model over HTTP.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { Validator } from '@cfworker/json-schema';
import { jsonSchema, stepCountIs, ToolLoopAgent } from 'ai';
import { createAgent } from '../dist/sdk/index.js';

/**
 * @typedef {object} Task
 * @property {string} endpoint An OpenAI-compatible address, less `/chat/completions`.
 * @property {string} request
 * @property {object[]} tools In agent-chat's shape, with JSON Schemas.
 * @property {string} [instructions]
 * @property {string} [model]
 * @property {number} [temperature]
 * @property {number} [maxOutputTokens]
 * @property {number} [modelCalls] The most that a run may make.
 * @property {object} [options] Further options of `createAgent`, which the loop has no match for.
 */

/** Every approval is granted. A question ends the run, as it does for an agent that asks in its answer. */
export async function runOurs({ request, modelCalls = 20, options, ...shared }) {
  const agent = createAgent({ ...shared, ...options, limits: { modelCalls, ...options?.limits } });
  const planChecks = [];
  agent.on('plan-check', (check) => planChecks.push(check));
  const session = await agent.newSession();
  let question;
  session.subscribe(({ pending: [item] }) => {
    if (item?.kind === 'approval') session.approve(item.id);
    else if (item) {
      question = item.question;
      session.stop();
    }
  });
  const { text, error } = await session.send(request);
  agent.close();
  return { text: question ?? text, error: error?.message, planChecks };
}

/** The AI SDK's loop, which runs a reply's calls in parallel. Bad arguments go back to the model, as ours do. */
export async function runLoop({ endpoint, model = 'default', request, tools, modelCalls = 20, ...task }) {
  const { instructions, temperature, maxOutputTokens } = task;
  const agent = new ToolLoopAgent({
    model: createOpenAICompatible({ name: 'bench', baseURL: endpoint, includeUsage: true })(model),
    instructions,
    temperature,
    maxOutputTokens,
    tools: Object.fromEntries(tools.map((tool) => [tool.name, loopTool(tool)])),
    stopWhen: stepCountIs(modelCalls),
  });
  let error;
  const result = await agent.stream({ prompt: request });
  for await (const part of result.fullStream) if (part.type === 'error') error = String(part.error);
  return { text: error ? '' : await result.text, error, planChecks: [] };
}

function loopTool({ description, inputSchema, execute }) {
  const validator = new Validator(structuredClone(inputSchema), '2020-12');
  const validate = (value) => {
    const { valid, errors } = validator.validate(value);
    // For an unknown argument, the last error says only "False boolean schema", and the one before names it.
    const cause = errors.findLast(({ keyword }) => keyword !== 'false')?.error;
    return valid ? { success: true, value } : { success: false, error: new Error(cause) };
  };
  return { description, inputSchema: jsonSchema(inputSchema, { validate }), execute };
}
