import type { SavedTask, TaskCheck, TaskInput } from '../../api/saved-task.js';
import { AgentError } from '../../base/errors.js';
import { canonicalJson } from '../../base/json.js';
import type { AgentRuntime } from '../../kernel/loop/runtime.js';
import type { RegisteredTool } from '../../tools/registry.js';
import { askModel, askUser } from '../plans/read-steps.js';
import { analyseScopes, definitionOf, isCallee, type Scopes } from '../plans/script/checking/scopes.js';
import type { Script } from '../plans/script/contract.js';
import { inputsOf, literalValue } from '../plans/script/inputs.js';
import { readScript } from '../plans/script/read-script.js';
import type { Node } from '../plans/script/syntax-tree.js';
import { hasManyTools } from '../tool-search/search-kind.js';
import { calendarDates, dateIn, moveDate } from './calendar-dates.js';
import { invalidTask } from './read-task.js';

export const maxInputs = 20;

const reasons = {
  no_plan: 'the request was answered without a plan',
  unfinished: 'its plan did not finish',
  revision: 'its plan was revised, or took more than one script',
  earlier: 'its script reads an earlier result with earlier()',
  model: 'its script needs a model, through askModel, a sub-agent or a step of a workflow',
  fixed_values: `its script has over ${maxInputs} fixed values, or a date that cannot become an input`,
};

export const notSavable = (reason: keyof typeof reasons): AgentError =>
  new AgentError('task_not_savable', `This cannot be a task, because ${reasons[reason]}.`, {
    fields: { reason },
  });

type Page = Pick<AgentRuntime, 'tools' | 'settings'>;

/** Parses a task's script. Throws if it is invalid, or cannot run without a model or its conversation. */
export function readTaskScript(task: SavedTask, { tools }: Page): { script: Script; scopes: Scopes } {
  const names = [
    ...tools.list().map(({ name }) => name),
    ...Object.keys(task.tools ?? {}),
    askModel,
    askUser,
  ];
  const known = hasManyTools(names) ? 'those of agent.tools()' : undefined;
  const read = readScript(task.script, [...new Set(names)], [], known);
  if ('problems' in read) {
    const { code, line, message } = read.problems[0] ?? {};
    const problem = `${line ? `Line ${line}: ` : ''}${message}`;
    throw code === 'unknown_tool' ? outdated(problem) : invalidTask(problem);
  }
  const { script } = read;
  const scopes = analyseScopes(script.program);
  if (scopes.free.some(({ name }) => name === 'earlier')) throw notSavable('earlier');
  if (script.sites.some(({ name }) => needsModel(tools.get(name)) ?? name === askModel))
    throw notSavable('model');
  return { script, scopes };
}

export const outdated = (how: string): AgentError =>
  new AgentError('task_outdated', `Nothing was run, because the task's tools have changed. ${how}`);

function needsModel(tool?: RegisteredTool): boolean | undefined {
  const { subAgent, workflow } = tool?.definition ?? {};
  return tool && !!(subAgent ?? workflow?.steps.some((step) => 'prompt' in step || 'task' in step));
}

/** What a task needs on this page today, and the `tools` to store with it. */
export function checkTask(task: SavedTask, page: Page): TaskCheck & Required<Pick<SavedTask, 'tools'>> {
  const { script, scopes } = readTaskScript(task, page);
  const calendar = calendarDates(Date.now(), page.settings().timeZone);
  const inputs = [...visibleInputs(scopes)].map(([name, value]): TaskInput => {
    const { label = labelOf(name), follows } = ownEntry(task.inputs, name) ?? {};
    if (!follows) return { name, label, value };
    if (!dateIn(value)) throw invalidTask(`${name} follows the calendar, so it must hold a date.`);
    return { name, label, value: moveDate(String(value), calendar[follows] as string), follows };
  });
  const stray = Object.keys(task.inputs ?? {}).find((key) => !inputs.some(({ name }) => name === key));
  if (stray) throw invalidTask(`inputs.${stray} is not one of the script's leading literal constants.`);
  if (inputs.length > maxInputs) throw notSavable('fixed_values');

  const names = [...new Set(script.sites.map(({ name }) => name))];
  const present = names.flatMap((name) => page.tools.get(name) ?? []);
  const tools = Object.fromEntries(present.map((tool) => [tool.name, expectationOf(tool)]));
  const changes = names.flatMap((tool): TaskCheck['changes'] => {
    const [then, now] = [ownEntry(task.tools, tool), ownEntry(tools, tool)];
    if (!then) return [];
    const change = now
      ? (['origin', 'effect', 'schema'] as const).find((key) => then[key] !== now[key])
      : 'missing';
    return change ? [{ tool, title: (now ?? then).title ?? tool, change }] : [];
  });
  const files = fileArguments(scopes).map((name) => String(constantValue(name, scopes) ?? ''));
  return { inputs, files: [...new Set(files)], changes, tools };
}

const ownEntry = <Value>(record: Record<string, Value> = {}, key: string): Value | undefined =>
  Object.hasOwn(record, key) ? record[key] : undefined;

/** `minTotal` and `MIN_TOTAL` are both "Min total". */
export function labelOf(name: string): string {
  const words = name
    .replace(/(\p{Ll})(\p{Lu}|\d)/gu, '$1 $2')
    .replace(/[_$]+/g, ' ')
    .trim()
    .toLowerCase();
  return (words.charAt(0).toUpperCase() + words.slice(1)).slice(0, 100) || name;
}

/** The inputs that the visitor confirms. A file's name is not one, since the file is asked for instead. */
export function visibleInputs(scopes: Scopes): Map<string, TaskInput['value']> {
  const fileNames = fileArguments(scopes).map((name) => name && scopes.bindings.get(name)?.declaration);
  const shown = [...inputsOf(scopes.program)].filter(([, declarator]) => !fileNames.includes(declarator));
  return new Map(shown.map(([name, { init }]) => [name, literalValue(init) as TaskInput['value']]));
}

/** The first argument of each `readTable`, if it has one. */
export function fileArguments(scopes: Scopes): (Node | undefined)[] {
  return scopes.free
    .filter(({ name }) => name === 'readTable')
    .map((id) => (isCallee(id, scopes) ? Object(scopes.parents.get(id)).arguments[0] : undefined));
}

function constantValue(node: Node | undefined, { bindings }: Scopes): TaskInput['value'] | undefined {
  return literalValue(node) ?? literalValue(node && definitionOf(bindings.get(node)));
}

function expectationOf({ title, effect, input, output, definition: { origin } }: RegisteredTool) {
  // A reworded description changes nothing for a script.
  const withoutWords = (key: string, value: unknown): unknown =>
    /^(description|title)$/.test(key) && typeof value === 'string' ? undefined : value;
  const schemas = JSON.parse(JSON.stringify([input.json, output?.json], withoutWords));
  return { title, effect, ...(origin && { origin }), schema: hashOf(canonicalJson(schemas)) };
}

/** FNV-1a. It has only to notice a change, and must work where `crypto.subtle` does not, as on plain HTTP. */
function hashOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}
