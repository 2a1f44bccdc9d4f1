import type { JsonObject } from '../base/json.js';
import { checkTool } from './check-tool.js';
import type { Effect, Tool } from './definition.js';
import { type RegisteredTool, reservedNames } from './registry.js';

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

/** Throws what `registerTool` would, and registers nothing. */
export function assertTool(tool: Tool): void {
  checkTool(tool, reservedNames);
}
