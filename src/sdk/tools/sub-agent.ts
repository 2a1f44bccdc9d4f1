import type { Model } from '../model/model.js';
import { type Expectation, isName } from './check-declarations.js';
import type { Tool } from './definition.js';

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

export const subAgentFields: Record<keyof SubAgent, Expectation> = {
  instructions: [(value) => typeof value === 'string' && !!value.trim(), 'some text'],
  tools: [
    (value) => Array.isArray(value) && value.every((tool) => isName(tool) || isName(tool?.name)),
    'a list of tools, or of the names of registered tools',
  ],
  model: [
    (value) => isName(value) || typeof Object(value).stream === 'function',
    'an alias or a model object',
  ],
  temperature: [(value) => typeof value === 'number' && value >= 0, 'a number from 0'],
  maxOutputTokens: count,
  maxReplies: count,
  background: [(value) => typeof value === 'boolean', 'a boolean'],
};

/** The problem with a sub-agent's own fields, if there is one. */
export function checkSubAgent(subAgent: SubAgent): string | undefined {
  for (const [key, [holds, what]] of Object.entries(subAgentFields)) {
    const value = subAgent[key as keyof SubAgent];
    if ((value !== undefined || key === 'instructions') && !holds(value)) return `${key} must be ${what}`;
  }
  const names = (subAgent.tools ?? []).map((tool) => (typeof tool === 'string' ? tool : tool.name));
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) return `two of its tools are named ${JSON.stringify(repeated)}`;
  const malformed = names.find((name) => /[^\w-]/.test(name));
  return malformed && `${JSON.stringify(malformed)} is not the name of a tool`;
}
