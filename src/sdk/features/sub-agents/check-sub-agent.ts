import { checkValues, type Expectation, flag, hasFunctions, isName } from '../../base/expectations.js';
import type { SubAgent } from '../../tools/definition.js';

const count: Expectation = [
  (value) => Number.isInteger(value) && Number(value) > 0,
  'a positive whole number',
];

/** The choice of a model, which the agent and each of its roles make in the same way. */
export const modelFields = {
  model: [(value) => isName(value) || hasFunctions(value, 'stream'), 'an alias or a model object'],
  temperature: [(value) => typeof value === 'number' && value >= 0, 'a number from 0'],
  maxOutputTokens: count,
} satisfies Record<string, Expectation>;

export const subAgentFields: Record<keyof SubAgent, Expectation> = {
  instructions: [(value) => typeof value === 'string' && !!value.trim(), 'some text'],
  tools: [
    (value) => Array.isArray(value) && value.every((tool) => isName(tool) || isName(tool?.name)),
    'a list of tools, or of the names of registered tools',
  ],
  ...modelFields,
  maxReplies: count,
  background: flag,
};

/** The problem with a sub-agent's own fields, if there is one. */
export function checkSubAgent(subAgent: SubAgent): string | undefined {
  const problem = checkValues({ ...subAgent, instructions: subAgent.instructions ?? '' }, subAgentFields);
  if (problem) return problem;
  const names = (subAgent.tools ?? []).map((tool) => (typeof tool === 'string' ? tool : tool.name));
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) return `two of its tools are named ${JSON.stringify(repeated)}`;
  const malformed = names.find((name) => /[^\w-]/.test(name));
  return malformed && `${JSON.stringify(malformed)} is not the name of a tool`;
}
