import { checkValues, type Expectation, flag, hasFunctions, isName } from '../../base/expectations.js';
import type { Model } from '../../model/model.js';
import type { Tool } from '../../tools/definition.js';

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

export const taskSchema = {
  type: 'object',
  properties: {
    task: { type: 'string', minLength: 1, description: 'The whole job, with every detail that it needs' },
  },
  required: ['task'],
};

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
