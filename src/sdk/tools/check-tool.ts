import { AgentError, messageOf } from '../base/errors.js';
import * as is from '../base/expectations.js';
import { checkValues, type Expectation, type Fields, isName } from '../base/expectations.js';
import type { JsonObject } from '../base/json.js';
import { validateDeclarations } from '../features/rules/validate-declarations.js';
import { type CompiledSchema, compileSchema, type Side } from './compile-schema.js';
import type { Effect, Schema, SubAgent, Tool, WorkflowStep } from './definition.js';
import { alternativesOf } from './normalise-schema.js';
import { constrains } from './schema-keywords.js';

/** A tool whose definition has been checked. */
export interface RegisteredTool {
  name: string;
  /** Its key in the registry: its name, or `crm/lookup` for a tool that is private to the sub-agent `crm`. */
  address: string;
  title: string;
  /** For a workflow or a sub-agent, the strongest effect among its tools. The registry keeps it up to date. */
  effect: Effect;
  input: CompiledSchema;
  output?: CompiledSchema;
  definition: Tool;
  /** A workflow's steps. */
  steps: RegisteredStep[];
  /** A sub-agent's private tools. */
  own: RegisteredTool[];
}

type Step = WorkflowStep<unknown>;

export interface RegisteredStep {
  /** `workflow.step`. No tool's name has a dot, so a model can never call one. */
  name: string;
  title: string;
  step: Step;
  /** For a code, approval or sub-agent step. */
  tool?: RegisteredTool;
  /** For a model step that gives data. */
  output?: CompiledSchema;
}

export const createPlan = 'create_plan';
export const revisePlan = 'revise_plan';
const planTools = [createPlan, revisePlan];

/** The strictest of the providers' rules: one bad name would fail every request. */
const namePattern = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;
const nameRule =
  'a name has 1 to 64 letters, digits, "_" or "-" and starts with a letter or "_"; put other wording in title';

const toolFields: Fields = {
  title: is.text,
  page: is.text,
  origin: is.text,
  effect: is.oneOf('read', 'idempotent', 'write'),
  needsApproval: [
    (value) => /boolean|function/.test(typeof value) || value === 'outside',
    'a boolean, "outside" or a function',
  ],
  timeoutMs: is.positive,
  retries: [(value) => Number.isInteger(value) && Number(value) >= 0, 'a whole number'],
  execute: is.callable,
  reconcile: is.callable,
  cancel: is.callable,
  describe: is.callable,
  describeBatch: is.callable,
  undo: is.callable,
  toModel: is.callable,
  actsOnPage: is.flag,
  editable: [is.isNames, 'a list of strings'],
  rememberApproval: is.flag,
  parallel: is.flag,
  repeatable: is.flag,
};

const stepFields: Fields = {
  when: is.callable,
  args: is.callable,
  by: is.oneOf('visitor', 'outside'),
  optional: is.flag,
  choices: is.list,
};

export const subAgentFields: Record<keyof SubAgent, Expectation> = {
  instructions: [(value) => typeof value === 'string' && !!value.trim(), 'some text'],
  tools: [
    (value) => Array.isArray(value) && value.every((tool) => isName(tool) || isName(tool?.name)),
    'a list of tools, or of the names of registered tools',
  ],
  ...is.modelFields,
  maxReplies: is.count,
  background: is.flag,
};

/** Throws what `registerTool` would, and registers nothing. */
export function assertTool(tool: Tool): void {
  checkTool(tool);
}

/** Throws `invalid_tool` unless the definition is valid. `prefix` is the start of the tool's address. */
export function checkTool(definition: Tool, reserved = planTools, prefix = ''): RegisteredTool {
  const tool: Partial<Tool> = definition ?? {};
  const { name, effect = 'write', workflow, subAgent } = tool;
  function refuse(problem: string): never {
    throw new AgentError('invalid_tool', `Tool ${JSON.stringify(name)}: ${problem}.`);
  }
  /** Checks a part of the tool, and rewords the part's error as the tool's. */
  function checkPart<Part>(check: () => Part, reword: (message: string) => string): Part {
    try {
      return check();
    } catch (error) {
      refuse(reword(messageOf(error)));
    }
  }
  const compile = (schema: Schema, side: Side): CompiledSchema =>
    checkPart(
      // A model writes a sub-agent's output, as it does arguments.
      () => compileSchema(schema, subAgent ? 'input' : side),
      (message) => `its ${side}Schema is invalid: ${message}`,
    );

  if (typeof name !== 'string' || !namePattern.test(name)) refuse(nameRule);
  if (reserved.includes(name)) refuse('that name is reserved for planning');
  if (typeof tool.description !== 'string' || !tool.description.trim()) refuse('it needs a description');
  if (!codeOf(tool) && !tool.page) refuse('it needs an execute function, or the page that has one');
  if ('parameters' in tool) refuse('the schema of its arguments goes in inputSchema, not parameters');
  const problem =
    checkValues(tool, toolFields) ??
    validateDeclarations(tool) ??
    (workflow && checkValues(workflow, { result: is.callable })) ??
    (subAgent && checkSubAgent(subAgent));
  if (problem) refuse(problem);
  if (subAgent && tool.toModel) refuse('a sub-agent takes no toModel');
  if (workflow && !(Array.isArray(workflow.steps) && workflow.steps.length))
    refuse('a workflow needs a list of steps');

  const steps = (workflow?.steps ?? []).map((step, index, all) =>
    checkPart(
      () => {
        if (all.findIndex((other) => other.name === step.name) < index)
          throw new Error('two steps have this name.');
        return checkStep(name, step, reserved, prefix);
      },
      (message) => `step ${JSON.stringify(step?.name)}: ${message.replace(/^Tool .*?: |\.$/g, '')}`,
    ),
  );
  const address = prefix + name;
  const own = (subAgent?.tools ?? []).flatMap((given) => {
    if (typeof given === 'string') return [];
    if (given.page && !codeOf(given))
      refuse(`its tool ${given.name} is on another page; register that declaration, and give its name here`);
    return checkPart(
      () => checkTool(given, reserved, `${address}/`),
      (message) => message.replace(/^Tool (.*)\.$/s, 'its tool $1'),
    );
  });

  const input = compile(tool.inputSchema ?? { type: 'object' }, 'input');
  if (!takesObject(input.json)) refuse('its inputSchema must have type "object"');
  const known = alternativesOf(input.json).flatMap(({ properties }) => Object.keys(properties ?? {}));
  const unknown = known.length && tool.editable?.find((name) => !known.includes(name));
  if (unknown) refuse(`editable names ${unknown}, which is not in its inputSchema`);
  const output = tool.outputSchema && compile(tool.outputSchema, 'output');
  const title = tool.title || titleFrom(name);
  return { name, title, address, effect, input, output, definition, steps, own };
}

/** What runs when the tool is called. The declaration of another page's tool has nothing. */
export const codeOf = (tool: Partial<Tool>): unknown => tool.workflow || tool.subAgent || tool.execute;

/** The problem with a sub-agent's own fields, if there is one. */
function checkSubAgent(subAgent: SubAgent): string | undefined {
  const problem = checkValues({ ...subAgent, instructions: subAgent.instructions ?? '' }, subAgentFields);
  if (problem) return problem;
  const names = (subAgent.tools ?? []).map((tool) => (typeof tool === 'string' ? tool : tool.name));
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) return `two of its tools are named ${JSON.stringify(repeated)}`;
  const malformed = names.find((name) => /[^\w-]/.test(name));
  return malformed && `${JSON.stringify(malformed)} is not the name of a tool`;
}

function takesObject(schema: JsonObject): boolean {
  const types = alternativesOf(schema).map(({ type }) => type);
  if (types.every(Boolean)) return types.includes('object');
  // `{ id: { type: 'string' } }` has no keyword, and would take anything.
  const keys = Object.keys(schema);
  return !keys.length || keys.some(constrains);
}

/** Shared, since `wasCalled` tells tools apart by their code. */
const doNothing = (): boolean => true;

function checkStep(workflow: string, step: Step, reserved: string[], prefix: string): RegisteredStep {
  const kinds = ['execute', 'prompt', 'approve', 'ask', 'task'].filter((key) => key in step);
  if (kinds.length !== 1 || typeof Reflect.get(step, String(kinds)) !== 'function') {
    throw new Error('it needs exactly one of the functions execute, prompt, approve, ask and task');
  }
  if ('task' in step && !step.agent?.subAgent) throw new Error('its agent must be made by defineSubAgent');
  const problem = checkValues(step, stepFields);
  if (problem) throw new Error(problem);
  // An approval step becomes a tool that does nothing and needs approval, so the gate asks as for any other.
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
