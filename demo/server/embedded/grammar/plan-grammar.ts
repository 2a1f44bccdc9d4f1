import type { StepReport } from '../chat/conversation.js';
import type { ChatTool } from '../chat/request.js';
import { either, type Grammar, literal } from './schema-grammar.js';

const mostSteps = 8;
const anyPath = '("." [a-zA-Z_] [a-zA-Z0-9_]* | "[" ([0-9]{1,2} | "*") "]"){0,6}';

/** A reference to one of `roots`, with one of `paths` or else any path. `undefined` if there can be none. */
export function reference(grammar: Grammar, roots: string[], paths?: string[]): string | undefined {
  if (roots.length === 0 || paths?.length === 0) return undefined;
  const path = paths ? either([...new Set(paths)].map(literal)) : anyPath;
  return grammar.rule(`"\\"{{" ${either(roots.map(literal))} ${path} "}}\\""`);
}

/** What follows a step's title, for one tool. */
export function toolStep(tool: ChatTool, args: string, forEach?: string): string {
  const loop = forEach ? `${literal('"forEach": ')} ${forEach} ", "` : '';
  return `${literal(`"tool": "${tool.name}", `)} ${loop} ${literal('"args": ')} ${args}`;
}

export const step = (id: string, bodies: string[], title = 'label') =>
  `${literal(`{"id": "${id}", "title": `)} ${title} ", " ${either(bodies)} "}"`;

/** The id of a plan's next step, and the ids that it may refer to, once `written` new steps precede it. */
export function position(reported: StepReport[], written: number): { id: string; earlier: string[] } {
  const last = Math.max(0, ...reported.map(({ id }) => Number(id.match(/^s(\d+)$/)?.[1] ?? 0)));
  const succeeded = reported.filter(({ status }) => status === 'succeeded').map(({ id }) => id);
  const fresh = Array.from({ length: written }, (_, index) => `s${last + index + 1}`);
  return { id: `s${last + written + 1}`, earlier: [...succeeded, ...fresh] };
}

export const argumentsOf = (grammar: Grammar, { parameters }: ChatTool, alternative?: string) =>
  parameters?.properties
    ? grammar.value({ properties: parameters.properties, required: parameters.required ?? [] }, alternative)
    : 'object';

/** A plan's steps: ids in order, each tool with its own arguments, and references only to earlier steps. */
export function openSteps(grammar: Grammar, tools: ChatTool[], reported: StepReport[], written = 0): string {
  const { id, earlier } = position(reported, written);
  const toEarlier = reference(grammar, earlier);
  const toItem = reference(grammar, ['item', ...earlier]);
  const bodies = [
    ...tools.map((tool) => toolStep(tool, argumentsOf(grammar, tool, toEarlier))),
    ...(toEarlier ? tools.map((tool) => toolStep(tool, argumentsOf(grammar, tool, toItem), toEarlier)) : []),
    `${literal('"instruction": ')} string (${literal(', "output": ')} object)?`,
  ];
  const rest = written + 1 < mostSteps ? `(", " ${openSteps(grammar, tools, reported, written + 1)})?` : '';
  return grammar.rule(`${step(id, bodies)} ${rest}`);
}
