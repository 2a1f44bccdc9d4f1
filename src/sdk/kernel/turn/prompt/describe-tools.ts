import { isObject, type Json, type JsonObject, mapValues } from '../../../base/json.js';
import type { ModelTool } from '../../../model/model.js';
import { canRun, type RegisteredTool } from '../../../tools/registry.js';
import { shapeOfSchema } from '../../../tools/shape.js';

/** The wire has no place for a result's type or a tool's page, so they go in the description. */
export function describeTools(tools: RegisteredTool[]): ModelTool[] {
  const results = describeResults(tools);
  const parameters = describeParameters(tools);
  return tools.map((tool, index) => {
    const { name, definition } = tool;
    const description = [
      definition.description.trim(),
      definition.subAgent && 'A sub-agent: it sees only its task, not this conversation.',
      definition.subAgent?.background &&
        'Called directly, it gives an id at once and works in the background.',
      definition.followedBy?.length && `Must be followed by ${definition.followedBy.join(' and ')}.`,
      results[index],
      !canRun(tool) && `Works only on the page ${definition.page}: open that page in an earlier step.`,
    ];
    return {
      type: 'function',
      function: {
        name,
        description: description.filter(Boolean).join('\n'),
        parameters: parameters[index] as JsonObject,
      },
    };
  });
}

/** In characters. A shorter type costs less to repeat than to name. */
const shortestNamedType = 40;

/** A type that occurs more than once is written out where it first does, and goes by its name after that. */
function describeResults(tools: RegisteredTool[]): (string | undefined)[] {
  const counts = new Map<string, number>();
  for (const { output } of tools) {
    shapeOfSchema(output?.json, (schema, _key, write) => {
      const shape = shapeOfSchema(schema);
      counts.set(shape, (counts.get(shape) ?? 0) + 1);
      return counts.get(shape) === 1 ? write() : '';
    });
  }
  const names = new Map<string, string>();
  return tools.map(({ name: tool, output }) => {
    if (!output) return undefined;
    const definitions: string[] = [];
    const result = shapeOfSchema(output.json, (schema, key, write) => {
      const shape = shapeOfSchema(schema);
      if (counts.get(shape) === 1 || shape.length < shortestNamedType) return write();
      if (!names.has(shape)) {
        const name = typeName(key || tool.replace(/^[a-z]+(?=[A-Z_-])/, ''));
        names.set(shape, [...names.values()].includes(name) ? `${name}${names.size}` : name);
        definitions.push(`${names.get(shape)}=${write()}`);
      }
      return names.get(shape) as string;
    });
    return [`Returns ${result}`, ...definitions].join('; ');
  });
}

/** `line_items` gives `LineItem`. */
function typeName(words: string): string {
  const singular = words.replace(/ies$/, 'y').replace(/([^su])s$/, '$1');
  return singular.replace(/(?:^[_-]*|[\s_-]+)(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** An argument that means the same in every tool that has it is explained in the first of them. */
function describeParameters(tools: RegisteredTool[]): JsonObject[] {
  const propertiesOf = ({ input: { json } }: RegisteredTool): JsonObject =>
    isObject(json.properties) ? json.properties : {};
  const uses = new Map<string, Json[]>();
  for (const tool of tools) {
    for (const [name, property] of Object.entries(propertiesOf(tool)))
      uses.set(name, [...(uses.get(name) ?? []), JSON.stringify(property)]);
  }
  const explained = new Set<string>();
  return tools.map((tool) => {
    const properties = mapValues(propertiesOf(tool), (property, name) => {
      const isRepeat = explained.has(name) && new Set(uses.get(name)).size === 1;
      explained.add(name);
      if (!isRepeat || !isObject(property)) return property;
      const { description: _description, ...rest } = property;
      return rest;
    });
    return { ...tool.input.json, type: 'object', properties };
  });
}
