import { messageOf } from '../base/errors.js';
import { Listeners } from '../base/waiting.js';
import { checkTool, codeOf, type RegisteredTool } from './check-tool.js';
import { type CompiledSchema, miniConverter, unconverted } from './compile-schema.js';
import type { Effect, Tool, ToolInfo } from './definition.js';

export { createPlan, type RegisteredStep, type RegisteredTool, revisePlan } from './check-tool.js';

const originOf = (tool?: RegisteredTool): string => tool?.definition.origin ?? '';

/** False if the call was approved or started for a tool from another origin, which had this name at the time. */
export function isOfOrigin(tool: RegisteredTool | undefined, { origin }: { origin?: string }): boolean {
  return origin === undefined || origin === originOf(tool);
}

export class ToolRegistry {
  #tools: RegisteredTool[] = [];
  #onSchema = (_schema: CompiledSchema): void => {};
  readonly changes = new Listeners<void>();

  register(definition: Tool): () => void {
    const tool = checkTool(definition);
    schemasOf(tool).forEach(this.#onSchema);
    if (isUnconverted(tool))
      this.#convertSchemas().catch((error) => console.error(`agent-chat: ${messageOf(error)}`));
    // A new version of an imported tool goes right after the old one, so its origin keeps the name.
    const isOlderVersion = (other: RegisteredTool): boolean =>
      !!originOf(tool) && other.name === tool.name && originOf(other) === originOf(tool);
    const at = this.#tools.findLastIndex(isOlderVersion) + 1 || this.#tools.length;
    this.#replace([...this.#tools.slice(0, at), tool, ...this.#tools.slice(at)]);
    const hidden = this.#tools.find(
      (other) => other.name === tool.name && originOf(other) && !this.#named(tool.name).includes(other),
    );
    if (hidden)
      console.warn(
        `agent-chat: ${tool.name} from ${originOf(hidden)} is left out, as another tool has that name. Give it a prefix, or a name of its own.`,
      );
    return () => this.#replace(this.#tools.filter((other) => other !== tool));
  }

  /** Gives `visit` every schema that is registered, now and later. The engine attaches its validators this way. */
  forEachSchema(visit: (schema: CompiledSchema) => void): void {
    this.#onSchema = visit;
    this.#tools.flatMap(schemasOf).forEach(visit);
  }

  /** Resolves once every zod/mini schema is converted. Rejects while one cannot be. */
  async ready(): Promise<void> {
    if (this.#tools.some(isUnconverted)) await this.#convertSchemas();
  }

  /** The latest tool of that name. The declaration of another page's tool never hides one that can run here. */
  get(name: string): RegisteredTool | undefined {
    return this.runnable(name) ?? this.#usable(name).at(-1);
  }

  runnable(address: string): RegisteredTool | undefined {
    const [owner = ''] = address.split(/[./]/);
    const tool = this.#usable(owner).findLast(canRun);
    return !tool || owner === address ? tool : withParts(tool).find((part) => part.address === address);
  }

  /** Whether the tool can run here and, if it is a sub-agent, all the tools that it names are registered. */
  isReady(address: string): boolean {
    const tool = this.runnable(address);
    return !!tool && !this.missingFor(tool).length;
  }

  /** A sub-agent's tools: its own, and those of the ones it names that are registered. */
  toolsOf(tool: RegisteredTool): RegisteredTool[] {
    return [...tool.own, ...namedBy(tool).flatMap((name) => this.get(name) ?? [])];
  }

  missingFor(tool: RegisteredTool): string[] {
    return namedBy(tool).filter((name) => !this.get(name));
  }

  /**
   * Whether a call was of this tool. Two sub-agents may share a tool, or have different ones of one name:
   * the same code, or for an imported tool the same origin, means the same tool. A removed tool is matched by name.
   */
  wasCalled(tool: RegisteredTool, call: { tool: string; address: string }): boolean {
    if (call.tool !== tool.name) return false;
    const called = call.address === tool.address ? tool : this.runnable(call.address);
    if (!called || codeOf(called.definition) === codeOf(tool.definition)) return true;
    return !!originOf(tool) && originOf(called) === originOf(tool);
  }

  list(): RegisteredTool[] {
    return [...new Set(this.#tools.map(({ name }) => name))].flatMap((name) => this.get(name) ?? []);
  }

  /** The definition of every tool, including hidden ones, workflow steps and private tools. */
  definitions(): Tool[] {
    return this.#tools.flatMap(withParts).map(({ definition }) => definition);
  }

  async #convertSchemas(): Promise<void> {
    await miniConverter.load();
    for (const tool of this.#tools) {
      if (!isUnconverted(tool)) continue;
      const converted = checkTool(tool.definition);
      schemasOf(converted).forEach(this.#onSchema);
      Object.assign(tool, converted);
      this.#replace(this.#tools);
    }
  }

  /** A name belongs to the page's own tools if there are any, and otherwise to the first origin that registered it. */
  #named(name: string): RegisteredTool[] {
    const all = this.#tools.filter((tool) => tool.name === name);
    const holder = all.find((tool) => !originOf(tool)) ?? all[0];
    return all.filter((tool) => originOf(tool) === originOf(holder));
  }

  #usable(name: string): RegisteredTool[] {
    return this.#named(name).filter((tool) => !isUnconverted(tool));
  }

  #replace(tools: RegisteredTool[]): void {
    this.#tools = tools;
    for (const tool of tools.flatMap(withParts))
      if (isContainer(tool)) tool.effect = this.#strongestEffect(tool);
    this.changes.emit();
  }

  /** The strongest effect that a workflow or a sub-agent can reach. A tool that is not registered yet counts as a write. */
  #strongestEffect(container: RegisteredTool): Effect {
    const reached = new Set([container]);
    const effects = new Set<Effect>();
    for (const tool of reached) {
      if (!isContainer(tool)) effects.add(tool.effect);
      if (this.missingFor(tool).length) effects.add('write');
      for (const part of [...withParts(tool), ...this.toolsOf(tool)]) reached.add(part);
    }
    return (['write', 'idempotent'] as const).find((strong) => effects.has(strong)) ?? 'read';
  }
}

/** The answer of `agent.tools()`. */
export function listTools(registry: ToolRegistry): ToolInfo[] {
  const infoOf = ({ name, title, effect, input, output, definition }: RegisteredTool): ToolInfo => ({
    name,
    title,
    description: definition.description,
    effect,
    inputSchema: input.json,
    ...(output && { outputSchema: output.json }),
    ...(definition.origin && { origin: definition.origin }),
  });
  return structuredClone(registry.list().filter(canRun).map(infoOf));
}

/** False for the declaration of another page's tool. */
export const canRun = (tool: RegisteredTool): boolean => !!codeOf(tool.definition);

const isContainer = ({ definition }: RegisteredTool) => !!(definition.workflow ?? definition.subAgent);

/** Such a tool keeps its place in the order, but counts as unregistered until its zod/mini schemas are converted. */
const isUnconverted = (tool: RegisteredTool) => schemasOf(tool).some(({ json }) => json === unconverted);

function schemasOf(tool: RegisteredTool): CompiledSchema[] {
  return withParts(tool)
    .flatMap(({ input, output, steps }) => [input, output, ...steps.map((step) => step.output)])
    .filter((schema) => !!schema);
}

function namedBy({ definition }: RegisteredTool): string[] {
  return definition.subAgent?.tools?.filter((tool) => typeof tool === 'string') ?? [];
}

/** A tool with its steps and private tools, at any depth. */
function withParts(tool: RegisteredTool): RegisteredTool[] {
  return [tool, ...[...tool.own, ...tool.steps.flatMap((step) => step.tool ?? [])].flatMap(withParts)];
}
