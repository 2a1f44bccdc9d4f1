import { AgentError } from '../../base/errors.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { prepareArguments } from '../../tools/prepare-arguments.js';
import { questionTool } from '../questions/question-kind.js';
import type { Step } from './steps.js';

// How the arguments in a script become those of a call, for tools and for the built-ins `askModel` and `askUser`.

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
export function positionalNames(callee: Callee): string[] {
  if (callee.tool) return callee.soleArgument ? [callee.soleArgument] : [];
  return nameOf(callee) === askModel ? ['task', 'data'] : ['question', 'choices'];
}

/** The one object that a call gets. Throws if the script's arguments have no clear meaning. */
export function namedArguments(callee: Callee, given: Json[]): JsonObject {
  const [first = null, ...rest] = given;
  const names = positionalNames(callee);
  let named: JsonObject;
  if (!rest.length && (first === null || isObject(first))) named = first ?? {};
  else if (given.length <= names.length && !isObject(first))
    named = Object.fromEntries(given.flatMap((value, at) => (value === null ? [] : [[names[at], value]])));
  else {
    const name = nameOf(callee);
    throw new AgentError('invalid_argument', `${name} takes one object: write ${name}({ … }).`);
  }
  return callee.tool ? named : (prepareArguments(named, builtInSchemas[nameOf(callee)]) as JsonObject);
}

/** Every property name that a schema declares, at any depth. */
export function declaredFields(schema: Json | undefined, names = new Set<string>()): Set<string> {
  if (isObject(schema) && isObject(schema.properties))
    for (const name of Object.keys(schema.properties)) names.add(name);
  if (typeof schema === 'object') for (const part of Object.values(schema ?? {})) declaredFields(part, names);
  return names;
}
