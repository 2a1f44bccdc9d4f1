import { AgentError, messageOf } from '../errors.js';
import { checkDeclarations } from './check-declarations.js';
import { type CompiledSchema, compileSchema } from './compile-schema.js';
import type { Schema, Tool } from './definition.js';
import type { RegisteredStep, RegisteredTool } from './registry.js';
import type { WorkflowStep } from './workflow.js';

/** The strictest of the providers' rules: one bad name would fail every request. */
const namePattern = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;

/** Throws, naming the fault, unless the definition is sound. */
export function checkTool(definition: Tool, reserved: string[] = []): RegisteredTool {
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
  need(!reserved.includes(name), 'that name is reserved for planning');
  need(typeof tool.description === 'string' && tool.description.trim(), 'it needs a description');
  need(['read', 'idempotent', 'write'].includes(effect), 'effect must be "read", "idempotent" or "write"');
  need(tool.execute || tool.workflow || tool.page, 'it needs an execute function, or the page that has one');
  need(timeoutMs === undefined || timeoutMs > 0, 'timeoutMs must be a positive number');
  need(Number.isInteger(retries) && retries >= 0, 'retries must be a whole number');
  need(!('parameters' in tool), 'the schema of its arguments goes in inputSchema, not parameters');
  for (const [key, type] of Object.entries(optionalFields)) {
    const value = tool[key as keyof Tool];
    need(value === undefined || typeof value === type, `${key} must be a ${type}`);
  }

  const { needsApproval = false, workflow } = tool;
  need(
    /boolean|function/.test(typeof needsApproval) || needsApproval === 'outside',
    'needsApproval must be a boolean, "outside" or a function',
  );
  const problem = checkDeclarations(definition);
  need(!problem, String(problem));
  need(
    !workflow || (Array.isArray(workflow.steps) && workflow.steps.length),
    'a workflow needs a list of steps',
  );
  const steps = (workflow?.steps ?? []).map((step, index, all) => {
    try {
      if (all.findIndex((other) => other.name === step.name) < index)
        throw new Error('two steps have this name.');
      return checkStep(name, step);
    } catch (error) {
      return need(
        false,
        `step ${JSON.stringify(step?.name)}: ${messageOf(error).replace(/^Tool .*?: |\.$/g, '')}`,
      ) as never;
    }
  });
  const effects = steps.map((step) => step.tool?.effect);
  const strongest = (['write', 'idempotent'] as const).find((strong) => effects.includes(strong)) ?? 'read';

  const input = compile(tool.inputSchema ?? { type: 'object' }, 'input');
  const { type, properties, anyOf, oneOf, allOf, $ref } = input.json;
  const untyped = properties || anyOf || oneOf || allOf || $ref || !Object.keys(input.json).length;
  need(type ? type === 'object' : untyped, 'its inputSchema must have type "object"');
  const output = tool.outputSchema && compile(tool.outputSchema, 'output');
  return {
    name,
    title: tool.title || titleFrom(name),
    effect: workflow ? strongest : effect,
    input,
    output,
    definition,
    steps,
  };
}

function checkStep(workflow: string, step: WorkflowStep<unknown>): RegisteredStep {
  const kinds = ['execute', 'prompt', 'approve', 'ask'].filter((key) => key in step);
  if (kinds.length !== 1 || typeof Reflect.get(step, String(kinds)) !== 'function') {
    throw new Error('it needs exactly one of the functions execute, prompt, approve and ask');
  }
  // An approval is a tool that does nothing, so that the gate does the asking.
  const approval = 'approve' in step && {
    effect: 'read',
    needsApproval: step.by === 'outside' ? step.by : true,
  };
  if ('by' in step && !/^(visitor|outside|undefined)$/.test(String(step.by)))
    throw new Error('by must be "visitor" or "outside"');
  const checked = checkTool({
    execute: () => true,
    ...step,
    ...(approval as object),
    description: step.name,
  });
  const name = `${workflow}.${step.name}`;
  const registered = { name, title: checked.title, step };
  if ('execute' in step || approval) return { ...registered, tool: { ...checked, name } };
  if (!('prompt' in step)) return registered;
  const schema = step.classify ? { type: 'string', enum: step.classify } : step.extract;
  return { ...registered, output: schema && compileSchema(schema, 'input').json };
}

const optionalFields = {
  title: 'string',
  page: 'string',
  origin: 'string',
  execute: 'function',
  reconcile: 'function',
  cancel: 'function',
  describe: 'function',
  rememberApproval: 'boolean',
  parallel: 'boolean',
  repeatable: 'boolean',
};

/** `refundOrder` and `refund_order` both read "Refund order". */
function titleFrom(name: string): string {
  const words = name.replace(/([a-z\d])([A-Z])|[_-]+/g, '$1 $2').trim();
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}
