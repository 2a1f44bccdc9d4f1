import type { ModelTool } from '../model/model.js';
import { canRun, type RegisteredTool } from '../tools/registry.js';
import { shapeOfSchema } from '../tools/shape.js';

/** The wire has no place for a result's shape or a tool's page, so they go in the description. */
export function describeTool(tool: RegisteredTool): ModelTool {
  const { name, definition, input, output } = tool;
  const { $schema: _, ...schema } = input.json;
  const description = [
    definition.description.trim(),
    definition.subAgent && 'A sub-agent: it sees only its task, not this conversation.',
    definition.subAgent?.background && 'Called directly, it gives an id at once and works in the background.',
    definition.followedBy?.length && `Must be followed by ${definition.followedBy.join(' and ')}.`,
    output && `Returns ${shapeOfSchema(output.json)}`,
    !canRun(tool) && `Works only on the page ${definition.page}: open that page in an earlier step.`,
  ];
  return {
    type: 'function',
    function: {
      name,
      description: description.filter(Boolean).join('\n'),
      parameters: { type: 'object', properties: {}, ...schema },
    },
  };
}
