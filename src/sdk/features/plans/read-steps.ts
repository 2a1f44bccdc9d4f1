import { AgentError, faultOf, messageOf } from '../../base/errors.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import type { ScriptStep } from '../../format/events.js';
import { orderOf } from '../../kernel/decide/schedule.js';
import { noSuchTool } from '../../kernel/gate/check-arguments.js';
import { error } from '../../kernel/gate/findings.js';
import { compileJsonSchema } from '../../tools/json-schema.js';
import { prepareArguments } from '../../tools/prepare-arguments.js';
import { canRun, type RegisteredTool } from '../../tools/registry.js';
import { questionTool } from '../questions/question-kind.js';
import type { Finding } from '../rules/rule.js';
import type { CallSite } from './script/contract.js';
import type { Step } from './steps.js';

// How a script's call sites become steps, and their arguments those of a call to a tool, `askModel` or `askUser`.

export const askModel = 'askModel';
export const askUser = 'askUser';

/** The title of a step that has no comment, and whose task or question is not a literal. */
export const builtInTitles: Record<string, string> = { [askModel]: 'Think it through', [askUser]: 'Ask you' };

export const builtInSchemas: Record<string, JsonObject> = {
  [askModel]: {
    type: 'object',
    properties: {
      task: { type: 'string', minLength: 1 },
      data: true,
      schema: { type: 'object' },
      tools: { type: 'array', items: { type: 'string' } },
    },
    required: ['task'],
  },
  [askUser]: questionTool.function.parameters,
};

type Callee = Pick<Step, 'tool' | 'instruction' | 'soleArgument'>;

export function nameOf({ tool, instruction }: Callee): string {
  return tool ?? (instruction === undefined ? askUser : askModel);
}

/** The names that a call's arguments get when a script passes them without an object around them. */
function positionalNames(callee: Callee): string[] {
  if (callee.tool) return callee.soleArgument ? [callee.soleArgument] : [];
  return nameOf(callee) === askModel ? ['task', 'data'] : ['question', 'choices'];
}

/** The one object that a call gets. Throws if the script's arguments have no clear meaning. */
export function namedArguments(callee: Callee, given: Json[]): JsonObject {
  const [first = null, ...rest] = given;
  const names = positionalNames(callee);
  const name = nameOf(callee);
  let named: JsonObject;
  if (!rest.length && (first === null || isObject(first))) named = first ?? {};
  else if (given.length <= names.length && !isObject(first))
    named = Object.fromEntries(given.flatMap((value, at) => (value === null ? [] : [[names[at], value]])));
  else throw new AgentError('invalid_argument', `${name} takes one object: write ${name}({ … }).`);
  return callee.tool ? named : (prepareArguments(named, builtInSchemas[name]) as JsonObject);
}

/** Every property name that a schema declares, at any depth. */
export function declaredFields(schema: Json | undefined, names = new Set<string>()): Set<string> {
  if (isObject(schema) && isObject(schema.properties))
    for (const name of Object.keys(schema.properties)) names.add(name);
  if (typeof schema === 'object') for (const part of Object.values(schema ?? {})) declaredFields(part, names);
  return names;
}

/** A call site as a step of the plan, with the arguments that the source already gives. */
export interface PlannedStep {
  step: ScriptStep;
  tool?: RegisteredTool;
  args: JsonObject;
  /** The parts of `args` that are not known yet, and are null there. */
  open: string[][];
  findings: Finding[];
}

export function planStep(site: CallSite, id: string, tools: RegisteredTool[]): PlannedStep {
  const tool = tools.find(({ name }) => name === site.name);
  const isTask = !tool && site.name === askModel;
  const callee = {
    tool: tool?.name,
    instruction: isTask ? '' : undefined,
    soleArgument: soleArgumentOf(tool),
  };
  const findings: Finding[] = [];
  let args: JsonObject = {};
  let open: string[][] = [[]];
  try {
    // An unknown first argument may turn out to be the object or the bare value.
    if (!site.open.some((at) => !at.length || (String(at) === '0' && site.args.length === 1))) {
      const names = isObject(site.args[0]) ? undefined : positionalNames(callee);
      args = namedArguments(callee, site.args);
      open = site.open.map(([at, ...rest]) => (names ? [names[Number(at)] ?? '', ...rest] : rest));
    }
  } catch (cause) {
    findings.push(error(faultOf(cause).code, messageOf(cause), id));
  }

  const isOpen = (key: string): boolean => open.some(([first = key]) => first === key);
  const known = Object.fromEntries(Object.entries(args).filter(([key]) => !isOpen(key)));
  const words = String((isTask ? known.task : known.question) ?? '');
  const listed = [known.tools ?? []].flat();
  const mayWrite =
    isOpen('tools') || tools.some(({ name, effect }) => effect !== 'read' && listed.includes(name));
  const order = tool ? orderOf(tool) : { writes: isTask && mayWrite, exclusive: !isTask || mayWrite };
  if (isTask) findings.push(...checkTask(known, tools).map(({ code, message }) => error(code, message, id)));

  const step: ScriptStep = {
    id,
    title: site.title ?? tool?.title ?? (words.slice(0, 80) || String(builtInTitles[site.name])),
    ...callee,
    ...(isTask && { instruction: words }),
    args: known,
    ...order,
    batching: tool || isTask ? batchingOf(order.writes, tool) : 'question',
    line: site.line,
    loop: site.loop,
    isCertain: site.isCertain,
    removable: !site.isResultUsed,
    fields: tool?.output && [...declaredFields(tool.output.json)],
  };
  return { step, tool, args, open, findings };
}

/** A step that another's `runsBefore` or `followedBy` names waits for the calls before it, even if it is a read or `parallel`. */
export function inDeclaredOrder(planned: PlannedStep[]): PlannedStep[] {
  const named = planned.flatMap(({ tool }) => [
    ...(tool?.definition.runsBefore ?? []),
    ...(tool?.definition.followedBy ?? []),
  ]);
  return planned.map((one) =>
    named.includes(one.step.tool ?? '') ? { ...one, step: { ...one.step, exclusive: true } } : one,
  );
}

function batchingOf(writes: boolean, tool: RegisteredTool | undefined): ScriptStep['batching'] {
  const isPlain = !!tool && !tool.definition.workflow && !tool.definition.subAgent;
  if (writes) return isPlain ? 'write' : 'closing-write';
  // A read that needs approval, has a rate limit or is on another page is not made before the script reaches it.
  const { needsApproval, rateLimit } = tool?.definition ?? {};
  const isFree =
    isPlain && canRun(tool) && !rateLimit && (!needsApproval || typeof needsApproval === 'function');
  return isFree ? 'read' : 'costly-read';
}

function soleArgumentOf(tool: RegisteredTool | undefined): string | undefined {
  const { properties, required } = tool?.input.json ?? {};
  const names = Array.isArray(required) && required.length ? required : Object.keys(properties ?? {});
  return names.length === 1 ? String(names[0]) : undefined;
}

/** What is wrong with the `schema` and `tools` of an `askModel`. */
export function checkTask({ schema, tools: listed }: JsonObject, tools: RegisteredTool[]): Finding[] {
  const isUnknown = (name: Json): boolean => !tools.some((tool) => tool.name === name);
  const findings = (Array.isArray(listed) ? listed : [])
    .filter(isUnknown)
    .map((name) => error('unknown_tool', `Use another: ${noSuchTool(String(name), tools)}.`));
  try {
    if (isObject(schema)) compileJsonSchema(schema);
  } catch (cause) {
    findings.push(
      error('invalid_argument', `The schema of askModel must be a JSON Schema (${messageOf(cause)}).`),
    );
  }
  return findings;
}

/** The least that one call of a tool or of `askModel` spends. */
export function leastCalls(tool: RegisteredTool | undefined, isTask: boolean) {
  const steps = tool?.definition.workflow?.steps.filter(({ when }) => !when);
  const count = (key: string): number | undefined => steps?.filter((step) => key in step).length;
  const isModel = isTask || !!tool?.definition.subAgent;
  return {
    toolCalls: count('execute') ?? Number(!!tool && !isModel),
    modelCalls: count('prompt') ?? Number(isModel),
  };
}

export function overLimit(limit: 'toolCalls' | 'modelCalls', needed: number, left: number): string {
  return `The plan needs at least ${needed} ${limit === 'toolCalls' ? 'tool' : 'model'} calls, and ${left} are left. Do less, and tell the user what is left out.`;
}
