import type { JsonObject } from '../json.js';
import { Listeners } from '../waiting.js';
import { checkTool } from './check-tool.js';
import type { CompiledSchema } from './compile-schema.js';
import type { Effect, Tool } from './definition.js';
import type { WorkflowStep } from './workflow.js';

/** A tool whose definition has been checked. */
export interface RegisteredTool {
  name: string;
  title: string;
  effect: Effect;
  input: CompiledSchema;
  output?: CompiledSchema;
  definition: Tool;
  /** A workflow's steps. */
  steps: RegisteredStep[];
}

export interface RegisteredStep {
  /** `workflow.step`. No tool's name has a dot, so a model can never call one. */
  name: string;
  title: string;
  step: WorkflowStep<unknown>;
  /** For a code or approval step. */
  tool?: RegisteredTool;
  /** For a model step that gives data. */
  output?: JsonObject;
}

export const createPlan = 'create_plan';
export const revisePlan = 'revise_plan';

const originOf = (tool?: RegisteredTool): string => tool?.definition.origin ?? '';

export class ToolRegistry {
  #tools: RegisteredTool[] = [];
  readonly changes = new Listeners<void>();

  register(definition: Tool): () => void {
    const tool = checkTool(definition, [createPlan, revisePlan]);
    // A new version of a tool from elsewhere keeps the old one's claim to the name.
    const isOlder = (other: RegisteredTool): boolean =>
      !!originOf(tool) && other.name === tool.name && originOf(other) === originOf(tool);
    const at = this.#tools.findLastIndex(isOlder) + 1 || this.#tools.length;
    this.#replace([...this.#tools.slice(0, at), tool, ...this.#tools.slice(at)]);
    const hidden = this.#tools.find(
      (other) => other.name === tool.name && originOf(other) && !this.#named(tool.name).includes(other),
    );
    if (hidden)
      console.warn(
        `agent-chat: ${tool.name} from ${originOf(hidden)} is left out, as another tool has that name. Give it a prefix.`,
      );
    return () => this.#replace(this.#tools.filter((other) => other !== tool));
  }

  /** The latest of that name, except that a declaration never hides a tool that can run. */
  get(name: string): RegisteredTool | undefined {
    return this.runnable(name) ?? this.#named(name).at(-1);
  }

  runnable(name: string): RegisteredTool | undefined {
    const [owner = ''] = name.split('.');
    const tool = this.#named(owner).findLast(canRun);
    return owner === name ? tool : tool?.steps.find((step) => step.name === name)?.tool;
  }

  list(): RegisteredTool[] {
    return [...new Set(this.#tools.map(({ name }) => name))].flatMap((name) => this.get(name) ?? []);
  }

  /** A name belongs to the page if it has such a tool, and else to the first origin that brought one. */
  #named(name: string): RegisteredTool[] {
    const all = this.#tools.filter((tool) => tool.name === name);
    const holder = all.find((tool) => !originOf(tool)) ?? all[0];
    return all.filter((tool) => originOf(tool) === originOf(holder));
  }

  #replace(tools: RegisteredTool[]): void {
    this.#tools = tools;
    this.changes.emit();
  }
}

/** False for the declaration of another page's tool. */
export function canRun({ definition }: RegisteredTool): boolean {
  return !!(definition.execute || definition.workflow);
}
