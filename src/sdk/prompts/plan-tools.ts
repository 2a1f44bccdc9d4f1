import type { ModelTool } from '../model/model.js';
import { createPlan, revisePlan } from '../tools/registry.js';

const text = { type: 'string' };
const names = { type: 'array', items: text };

const steps = {
  type: 'array',
  items: {
    type: 'object',
    properties: {
      id: text,
      title: text,
      tool: text,
      args: { type: 'object' },
      forEach: text,
      instruction: text,
      expectedOutput: text,
      output: { type: 'object' },
      tools: { ...names, description: 'Tools for an instruction step. Default: those that only read' },
      after: { ...names, description: 'Ids of steps that must succeed first' },
      optional: { type: 'boolean', description: 'The plan goes on if this step fails' },
    },
    required: ['id'],
  },
};

export const planTools: ModelTool[] = [
  {
    type: 'function',
    function: {
      name: createPlan,
      description: 'Run a job of several steps. Returns a report with the result of each.',
      parameters: { type: 'object', properties: { goal: text, steps }, required: ['goal', 'steps'] },
    },
  },
  {
    type: 'function',
    function: {
      name: revisePlan,
      description:
        'Replace the unfinished steps of the current plan, or add steps to it. List only new steps, with new ids. They may refer to steps that succeeded.',
      parameters: { type: 'object', properties: { steps }, required: ['steps'] },
    },
  },
];

export function invalidPlan(tool: string, problems: string[]): string {
  return `Nothing was run. Call ${tool} again with these problems mended: ${problems.slice(0, 12).join(' ')}`;
}

export const planRequired = `Tools may not be called directly here. Use ${createPlan}.`;
