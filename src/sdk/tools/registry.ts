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

export class ToolRegistry {
  #tools: RegisteredTool[] = [];
  readonly changes = new Listeners<void>();

  register(definition: Tool): () => void {
    const tool = checkTool(definition, [createPlan, revisePlan]);
    this.#replace([...this.#tools, tool]);
    return () => this.#replace(this.#tools.filter((other) => other !== tool));
  }

  /** The latest of that name, except that a declaration never hides a tool that can run. */
  get(name: string): RegisteredTool | undefined {
    return this.runnable(name) ?? this.#tools.findLast((tool) => tool.name === name);
  }

  runnable(name: string): RegisteredTool | undefined {
    const [owner] = name.split('.');
    const tool = this.#tools.findLast((tool) => tool.name === owner && canRun(tool));
    return owner === name ? tool : tool?.steps.find((step) => step.name === name)?.tool;
  }

  list(): RegisteredTool[] {
    return [...new Set(this.#tools.map(({ name }) => name))].flatMap((name) => this.get(name) ?? []);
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
