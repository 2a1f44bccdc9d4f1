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
  /** In the order of registration, here and under each name. */
  #tools: RegisteredTool[] = [];
  #byName = new Map<string, RegisteredTool[]>();
  /** These keep their places in the order, but count as unregistered until their zod/mini schemas are converted. */
  #unconverted = new Set<RegisteredTool>();
  #onSchema = (_schema: CompiledSchema): void => {};
  readonly changes = new Listeners<void>();

  register(definition: Tool): () => void {
    const tool = checkTool(definition);
    const { name } = tool;
    const named = this.#byName.get(name) ?? [];
    // A new version of an imported tool goes right after the old one, so its origin keeps the name.
    const older = originOf(tool) && named.findLast((other) => originOf(other) === originOf(tool));
    const lists = [this.#tools, named];
    for (const list of lists) list.splice(older ? list.indexOf(older) + 1 : list.length, 0, tool);
    this.#byName.set(name, named);
    this.#adopt(tool);
    const hidden = named.find((other) => originOf(other) && !this.#named(name).includes(other));
    if (hidden)
      console.warn(
        `agent-chat: ${name} from ${originOf(hidden)} is left out, as another tool has that name. Give it a prefix, or a name of its own.`,
      );
    return () => {
      for (const list of lists.splice(0)) list.splice(list.indexOf(tool), 1);
      this.#unconverted.delete(tool);
      this.changes.emit();
    };
  }

  /** Gives `visit` every schema that is registered, now and later. The engine attaches its validators this way. */
  forEachSchema(visit: (schema: CompiledSchema) => void): void {
    this.#onSchema = visit;
    this.#tools.flatMap(schemasOf).forEach(visit);
  }

  /** Resolves once every zod/mini schema is converted. Rejects while one cannot be. */
  async ready(): Promise<void> {
    if (this.#unconverted.size) await this.#convertSchemas();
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
    for (const tool of this.#unconverted) {
      Object.assign(tool, checkTool(tool.definition));
      this.#unconverted.delete(tool);
      this.#adopt(tool);
    }
  }

  /** A name belongs to the page's own tools if there are any, and otherwise to the first origin that registered it. */
  #named(name: string): RegisteredTool[] {
    const all = this.#byName.get(name) ?? [];
    const holder = all.find((tool) => !originOf(tool)) ?? all[0];
    return all.filter((tool) => originOf(tool) === originOf(holder));
  }

  #usable(name: string): RegisteredTool[] {
    return this.#named(name).filter((tool) => !this.#unconverted.has(tool));
  }

  #adopt(tool: RegisteredTool): void {
    const schemas = schemasOf(tool);
    schemas.forEach(this.#onSchema);
    if (schemas.some(({ json }) => json === unconverted)) {
      this.#unconverted.add(tool);
      this.#convertSchemas().catch((error) => console.error(`agent-chat: ${messageOf(error)}`));
    }
    // A container's effect depends on other tools. It is worked out when read, so that a change visits none of them.
    for (const part of withParts(tool).filter(isContainer))
      Object.defineProperty(part, 'effect', { get: () => this.#strongestEffect(part), set() {} });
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
