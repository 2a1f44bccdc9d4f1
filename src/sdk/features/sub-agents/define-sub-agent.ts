import { AgentError } from '../../base/errors.js';
import { isObject } from '../../base/json.js';
import { checkTool, subAgentFields } from '../../tools/check-tool.js';
import type { SubAgent, Tool } from '../../tools/definition.js';

const taskSchema = {
  type: 'object',
  properties: {
    task: { type: 'string', minLength: 1, description: 'The whole job, with every detail that it needs' },
  },
  required: ['task'],
};

const toolFields = [
  'name',
  'title',
  'description',
  'outputSchema',
  'needsApproval',
  'describe',
  'rememberApproval',
  'tags',
  'allowedRoles',
  'runsBefore',
  'followedBy',
  'rateLimit',
  'health',
  'parallel',
  'repeatable',
  'timeoutMs',
] as const;

/** What `defineSubAgent` takes, which may be plain JSON. `timeoutMs` bounds its working time, and has no default. */
export type SubAgentDefinition = SubAgent & Pick<Tool<{ task: string }>, (typeof toolFields)[number]>;

/** Makes a tool that hands its `task` to a child thread with its own context and tools. Throws on a bad definition. */
export function defineSubAgent(definition: SubAgentDefinition): Tool<{ task: string }> {
  const subAgent = {} as SubAgent;
  const tool = { inputSchema: taskSchema, subAgent } as unknown as Tool;
  const known = [...toolFields, ...Object.keys(subAgentFields)];
  if (!isObject(definition as unknown))
    throw new AgentError('invalid_tool', 'defineSubAgent takes one object. Parse JSON text first.');
  for (const [key, value] of Object.entries(definition)) {
    if (!known.includes(key)) {
      const problem = `a sub-agent has no field ${JSON.stringify(key)} (fields: ${known.join(', ')})`;
      throw new AgentError('invalid_tool', `Tool ${JSON.stringify(definition.name)}: ${problem}.`);
    }
    Reflect.set(key in subAgentFields ? subAgent : tool, key, Array.isArray(value) ? [...value] : value);
  }
  checkTool(tool, []);
  return tool;
}
