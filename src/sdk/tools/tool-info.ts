import type { JsonObject } from '../json.js';
import type { Effect, Tool } from './definition.js';
import { type RegisteredTool, ToolRegistry } from './registry.js';

/** A tool as data, with its defaults filled in and its schemas as JSON Schema. */
export interface ToolInfo {
  name: string;
  title: string;
  description: string;
  effect: Effect;
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
  origin?: string;
}

export function infoOf({ name, title, effect, input, output, definition }: RegisteredTool): ToolInfo {
  const { description, origin } = definition;
  return structuredClone({
    name,
    title,
    description,
    effect,
    inputSchema: input.json,
    ...(output && { outputSchema: output.json }),
    ...(origin && { origin }),
  });
}

/** Describes a tool without registering it. Throws what `registerTool` would. */
export function toolInfo(tool: Tool): ToolInfo {
  // It is a registry that works out the effect of a workflow or a sub-agent.
  const registry = new ToolRegistry();
  registry.register(tool);
  return infoOf(registry.get(tool.name) as RegisteredTool);
}
