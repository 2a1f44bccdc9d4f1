import { AgentError, messageOf } from '../errors.js';
import { Listeners } from '../waiting.js';
import { type CompiledSchema, compileSchema } from './compile-schema.js';
import type { Effect, Schema, Tool } from './definition.js';

/** A tool whose definition has been checked. */
export interface RegisteredTool {
  name: string;
  title: string;
  effect: Effect;
  input: CompiledSchema;
  output?: CompiledSchema;
  definition: Tool;
}

export const createPlan = 'create_plan';
export const revisePlan = 'revise_plan';

/** The strictest of the providers' rules: one bad name would fail every request. */
const namePattern = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;

export class ToolRegistry {
  #tools: RegisteredTool[] = [];
  readonly changes = new Listeners<void>();

  register(definition: Tool): () => void {
    const tool = checkTool(definition);
    this.#replace([...this.#tools, tool]);
    return () => this.#replace(this.#tools.filter((other) => other !== tool));
  }

  /** The latest of that name, except that a declaration never hides a tool that can run. */
  get(name: string): RegisteredTool | undefined {
    return this.runnable(name) ?? this.#tools.findLast((tool) => tool.name === name);
  }

  runnable(name: string): RegisteredTool | undefined {
    return this.#tools.findLast((tool) => tool.name === name && tool.definition.execute);
  }

  list(): RegisteredTool[] {
    return [...new Set(this.#tools.map(({ name }) => name))].flatMap((name) => this.get(name) ?? []);
  }

  #replace(tools: RegisteredTool[]): void {
    this.#tools = tools;
    this.changes.emit();
  }
}

function checkTool(definition: Tool): RegisteredTool {
  const tool: Partial<Tool> = definition ?? {};
  const { name, effect = 'write', timeoutMs, retries = 0 } = tool;
  function need(holds: unknown, problem: string): asserts holds {
    if (!holds) throw new AgentError('invalid_tool', `Tool ${JSON.stringify(name)}: ${problem}.`);
  }
  const compile = (schema: Schema, side: 'input' | 'output'): CompiledSchema => {
    try {
      return compileSchema(schema, side);
    } catch (error) {
      need(false, `its ${side}Schema is invalid: ${messageOf(error)}`);
    }
  };

  need(
    typeof name === 'string' && namePattern.test(name),
    'a name has 1 to 64 letters, digits, "_" or "-" and starts with a letter or "_"; put other wording in title',
  );
  need(name !== createPlan && name !== revisePlan, 'that name is reserved for planning');
  need(typeof tool.description === 'string' && tool.description.trim(), 'it needs a description');
  need(['read', 'idempotent', 'write'].includes(effect), 'effect must be "read", "idempotent" or "write"');
  need(tool.execute || tool.page, 'it needs an execute function, or the page that has one');
  need(timeoutMs === undefined || timeoutMs > 0, 'timeoutMs must be a positive number');
  need(Number.isInteger(retries) && retries >= 0, 'retries must be a whole number');
  need(!('parameters' in tool), 'the schema of its arguments goes in inputSchema, not parameters');
  for (const [key, types] of Object.entries(optionalFields)) {
    const value = tool[key as keyof Tool];
    need(value === undefined || types.includes(typeof value), `${key} must be a ${types}`);
  }

  const input = compile(tool.inputSchema ?? { type: 'object' }, 'input');
  const { type, properties, anyOf, oneOf, allOf, $ref } = input.json;
  const untyped = properties || anyOf || oneOf || allOf || $ref || !Object.keys(input.json).length;
  need(type ? type === 'object' : untyped, 'its inputSchema must have type "object"');
  const output = tool.outputSchema && compile(tool.outputSchema, 'output');
  return { name, title: tool.title || titleFrom(name), effect, input, output, definition };
}

const optionalFields = {
  title: 'string',
  page: 'string',
  execute: 'function',
  reconcile: 'function',
  needsApproval: 'boolean or a function',
  parallel: 'boolean',
  repeatable: 'boolean',
};

/** `refundOrder` and `refund_order` both read "Refund order". */
function titleFrom(name: string): string {
  const words = name.replace(/([a-z\d])([A-Z])|[_-]+/g, '$1 $2').trim();
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}
