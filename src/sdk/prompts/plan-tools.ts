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
      description:
        'Call several tools in turn. In args, "{{s1.loans[0].id}}" is a field of the result of step s1, and "{{s1.loans[*].id}}" a list. To choose, filter or write from results, give a step an instruction in place of a tool, and the JSON Schema of its output. Add no step for the final answer.',
      parameters: { type: 'object', properties: { goal: text, steps }, required: ['goal', 'steps'] },
    },
  },
  {
    type: 'function',
    function: {
      name: revisePlan,
      description:
        'Replace the unfinished steps of a plan that ran, or add to it. List only new steps, as in create_plan, with new ids.',
      parameters: {
        type: 'object',
        properties: { steps: { type: 'array', items: { type: 'object' } } },
        required: ['steps'],
      },
    },
  },
];

export function invalidPlan(tool: string, problems: string[]): string {
  return `Nothing was run. Call ${tool} again with these problems mended: ${problems.slice(0, 12).join(' ')}`;
}

export const planRequired = `Tools may not be called directly here. Use ${createPlan}.`;
