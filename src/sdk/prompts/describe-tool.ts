import type { ModelTool } from '../model/model.js';
import type { RegisteredTool } from '../tools/registry.js';
import { shapeOfSchema } from '../tools/shape.js';

/** The wire has no place for a result's shape or a tool's page, so they go in the description. */
export function describeTool({ name, definition, input, output }: RegisteredTool): ModelTool {
  const { $schema: _, ...schema } = input.json;
  const description = [
    definition.description.trim(),
    output && `Returns ${shapeOfSchema(output.json)}`,
    !definition.execute && `Works only on the page ${definition.page}: open that page in an earlier step.`,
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
