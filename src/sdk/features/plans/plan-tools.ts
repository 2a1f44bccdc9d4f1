import type { JsonObject } from '../../base/json.js';
import type { ModelTool } from '../../model/model.js';
import { createPlan, revisePlan } from '../../tools/registry.js';

const text = { type: 'string' };

const planTool = (name: string, description: string, properties: JsonObject): ModelTool => ({
  type: 'function',
  function: { name, description, parameters: { type: 'object', properties } },
});

/** The system prompt says how to write a script. A `plan` block in a reply is a call of one of these. */
export const planTools = [
  planTool(createPlan, 'Run a plan.', { goal: text, script: text }),
  planTool(revisePlan, 'Replace a plan that ran.', { script: text }),
];

export function invalidPlan(tool: string, problems: string[]): string {
  return `Nothing was run. Call ${tool} again with these problems mended: ${problems.slice(0, 12).join(' ')}`;
}

export const planRequired = `Tools may not be called directly here. Use ${createPlan}.`;
