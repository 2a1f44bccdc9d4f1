import type { ModelTool } from '../model/model.js';
import { createPlan, revisePlan } from '../tools/registry.js';

const text = { type: 'string' };
const parameters = { type: 'object', properties: { goal: text, script: text }, required: ['script'] };

export const planTools: ModelTool[] = [
  {
    type: 'function',
    function: {
      name: createPlan,
      description: 'Run a JavaScript script that calls the other tools.',
      parameters,
    },
  },
  {
    type: 'function',
    function: { name: revisePlan, description: 'Run a new script for what is left of a plan.', parameters },
  },
];

export function invalidPlan(tool: string, problems: string[]): string {
  return `Nothing was run. Call ${tool} again with these problems mended: ${problems.slice(0, 12).join(' ')}`;
}

export const planRequired = `Tools may not be called directly here. Use ${createPlan}.`;
