import { AgentError, messageOf } from '../base/errors.js';
import {
  callable,
  checkValues,
  type Fields,
  flag,
  list,
  oneOf,
  positive,
  text,
} from '../base/expectations.js';
import type { JsonObject } from '../base/json.js';
import { validateDeclarations } from '../features/rules/validate-declarations.js';
import { checkSubAgent } from '../features/sub-agents/check-sub-agent.js';
import { alternativesOf } from './alternatives.js';
import { type CompiledSchema, compileSchema } from './compile-schema.js';
import type { Effect, Schema, Tool, WorkflowStep } from './definition.js';
import { constrains } from './schema-keywords.js';

/** A tool whose definition has been checked. */
export interface RegisteredTool {
  name: string;
  /** Where the registry has it: its name, or `crm/lookup` for a tool that is private to the sub-agent `crm`. */
  address: string;
  title: string;
  /** For a workflow or a sub-agent, the registry keeps it at the strongest among its tools. */
  effect: Effect;
  input: CompiledSchema;
  output?: CompiledSchema;
  definition: Tool;
  /** A workflow's steps. */
  steps: RegisteredStep[];
  /** A sub-agent's private tools. */
  own: RegisteredTool[];
}

export interface RegisteredStep {
  /** `workflow.step`. No tool's name has a dot, so a model can never call one. */
  name: string;
  title: string;
  step: WorkflowStep<unknown>;
  /** For a code, approval or sub-agent step. */
  tool?: RegisteredTool;
  /** For a model step that gives data. */
  output?: CompiledSchema;
}

export const createPlan = 'create_plan';
export const revisePlan = 'revise_plan';
export const reservedNames = [createPlan, revisePlan];

/** The strictest of the providers' rules: one bad name would fail every request. */
const namePattern = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;

const toolFields: Fields = {
  title: text,
  page: text,
  origin: text,
  effect: oneOf('read', 'idempotent', 'write'),
  needsApproval: [
    (value) => /boolean|function/.test(typeof value) || value === 'outside',
    'a boolean, "outside" or a function',
  ],
  timeoutMs: positive,
  retries: [(value) => Number.isInteger(value) && Number(value) >= 0, 'a whole number'],
  execute: callable,
  reconcile: callable,
  cancel: callable,
  describe: callable,
  rememberApproval: flag,
  parallel: flag,
  repeatable: flag,
};

const stepFields: Fields = {
  when: callable,
  args: callable,
  by: oneOf('visitor', 'outside'),
  optional: flag,
  choices: list,
};

/** Throws what `registerTool` would, and registers nothing. */
export function assertTool(tool: Tool): void {
  checkTool(tool, reservedNames);
}

/** Throws, naming the fault, unless the definition is sound. `prefix` is the start of its address. */
export function checkTool(definition: Tool, reserved: string[] = [], prefix = ''): RegisteredTool {
  const tool: Partial<Tool> = definition ?? {};
  const { name, effect = 'write', workflow, subAgent } = tool;
  function need(holds: unknown, problem: string): asserts holds {
    if (!holds) throw new AgentError('invalid_tool', `Tool ${JSON.stringify(name)}: ${problem}.`);
  }
  const compile = (schema: Schema, side: 'input' | 'output'): CompiledSchema => {
    try {
      // A sub-agent's output is what a model writes, as arguments are.
      return compileSchema(schema, subAgent ? 'input' : side);
    } catch (error) {
      need(false, `its ${side}Schema is invalid: ${messageOf(error)}`);
    }
  };

  need(
    typeof name === 'string' && namePattern.test(name),
    'a name has 1 to 64 letters, digits, "_" or "-" and starts with a letter or "_"; put other wording in title',
  );
  need(!reserved.includes(name), 'that name is reserved for planning');
  need(typeof tool.description === 'string' && tool.description.trim(), 'it needs a description');
  need(
    tool.execute || workflow || subAgent || tool.page,
    'it needs an execute function, or the page that has one',
  );
  need(!('parameters' in tool), 'the schema of its arguments goes in inputSchema, not parameters');
  const problem =
    checkValues(tool, toolFields) ??
    validateDeclarations(tool) ??
    (workflow && checkValues(workflow, { result: callable })) ??
    (subAgent && checkSubAgent(subAgent));
  need(!problem, String(problem));
  need(
    !workflow || (Array.isArray(workflow.steps) && workflow.steps.length),
    'a workflow needs a list of steps',
  );
  const steps = (workflow?.steps ?? []).map((step, index, all) => {
    try {
      if (all.findIndex((other) => other.name === step.name) < index)
        throw new Error('two steps have this name.');
      return checkStep(name, step, reserved, prefix);
    } catch (error) {
      return need(
        false,
        `step ${JSON.stringify(step?.name)}: ${messageOf(error).replace(/^Tool .*?: |\.$/g, '')}`,
      ) as never;
    }
  });
  const address = prefix + name;
  const own = (subAgent?.tools ?? []).flatMap((given) => {
    if (typeof given === 'string') return [];
    need(
      given.execute || given.workflow || given.subAgent || !given.page,
      `its tool ${given.name} is on another page; register that declaration, and give its name here`,
    );
    try {
      return checkTool(given, reserved, `${address}/`);
    } catch (error) {
      return need(false, messageOf(error).replace(/^Tool (.*)\.$/s, 'its tool $1')) as never;
    }
  });

  const input = compile(tool.inputSchema ?? { type: 'object' }, 'input');
  need(takesObject(input.json), 'its inputSchema must have type "object"');
  const output = tool.outputSchema && compile(tool.outputSchema, 'output');
  return {
    name,
    title: tool.title || titleFrom(name),
    address,
    effect,
    input,
    output,
    definition,
    steps,
    own,
  };
}

function takesObject(schema: JsonObject): boolean {
  const types = alternativesOf(schema).map(({ type }) => type);
  if (types.every(Boolean)) return types.includes('object');
  // `{ id: { type: 'string' } }` has no keyword, and would take anything.
  const keys = Object.keys(schema);
  return !keys.length || keys.some(constrains);
}

const doNothing = (): boolean => true;

function checkStep(
  workflow: string,
  step: WorkflowStep<unknown>,
  reserved: string[],
  prefix: string,
): RegisteredStep {
  const kinds = ['execute', 'prompt', 'approve', 'ask', 'task'].filter((key) => key in step);
  if (kinds.length !== 1 || typeof Reflect.get(step, String(kinds)) !== 'function') {
    throw new Error('it needs exactly one of the functions execute, prompt, approve, ask and task');
  }
  if ('task' in step && !step.agent?.subAgent) throw new Error('its agent must be made by defineSubAgent');
  const problem = checkValues(step, stepFields);
  if (problem) throw new Error(problem);
  // An approval is a tool that does nothing, so that the gate does the asking.
  const approval = 'approve' in step && {
    effect: 'read',
    needsApproval: step.by === 'outside' ? step.by : true,
  };
  const definition =
    'task' in step
      ? { ...step.agent, name: step.name, title: step.title ?? step.agent.title }
      : { execute: doNothing, ...step, ...(approval as object), description: step.name };
  const checked = checkTool(definition, 'task' in step ? reserved : [], `${prefix}${workflow}.`);
  const name = `${workflow}.${step.name}`;
  const registered = { name, title: checked.title, step };
  if ('execute' in step && !step.args) checked.input.isWorkflowState = true;
  if ('execute' in step || 'task' in step || approval) return { ...registered, tool: { ...checked, name } };
  if (!('prompt' in step)) return registered;
  const schema = step.classify ? { type: 'string', enum: step.classify } : step.extract;
  return { ...registered, output: schema && compileSchema(schema, 'input') };
}

/** `refundOrder` and `refund_order` both read "Refund order". */
function titleFrom(name: string): string {
  const words = name.replace(/([a-z\d])([A-Z])|[_-]+/g, '$1 $2').trim();
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}
