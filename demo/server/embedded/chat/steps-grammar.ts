import type { StepReport } from './conversation.js';
import type { ChatTool, Schema } from './request.js';
import { resultPaths } from './result-paths.js';
import { either, type Grammar, literal } from './schema-grammar.js';

/** Gives the references that may stand for one argument, if any may. */
type ReferenceFor = (name: string, schema: Schema) => string | undefined;

export type ToolArguments = (tool: ChatTool, referenceFor?: ReferenceFor) => string;

interface StepsOptions {
  grammar: Grammar;
  tools: ChatTool[];
  /** The steps of this plan so far, which a revision must not name again. */
  reported: StepReport[];
  argumentsOf: ToolArguments;
  guided: boolean;
}

const mostSteps = 8;
const anyPath = '("." [a-zA-Z_] [a-zA-Z0-9_]* | "[" ([0-9]{1,2} | "*") "]"){0,6}';

/** A plan's steps: ids in order, each tool with its own arguments, and references only to earlier steps. */
export function stepsGrammar({ grammar, tools, reported, argumentsOf, guided }: StepsOptions): string {
  const { lists, values } = resultPaths(tools);
  const reference = (roots: string[], paths: string[] | undefined) => {
    if (roots.length === 0 || paths?.length === 0) return undefined;
    const path = paths ? either([...new Set(paths)].map(literal)) : anyPath;
    return grammar.rule(`"\\"{{" ${either(roots.map(literal))} ${path} "}}\\""`);
  };
  /** A guided model may fill an argument only from a field of the same name, or from a `name` if it takes one. */
  const pointingInto =
    (roots: string[], paths: string[]): ReferenceFor =>
    (name, schema) => {
      if (!guided || values.length === 0) return reference(roots, undefined);
      const takesName = schema.enum
        ? /^[A-Z]/.test(String(schema.enum[0]))
        : schema.type === 'string' && !schema.format;
      const fits = (path: string) => path.endsWith(`.${name}`) || (takesName && path.endsWith('.name'));
      return reference(roots, paths.filter(fits));
    };
  const itemPaths = values
    .filter((path) => path.includes('[0]'))
    .map((path) => path.replace(/^.*?\[0\]/, ''));

  function stepBody(earlier: string[]): string {
    const list = reference(earlier, guided && lists.length > 0 ? lists : undefined);
    const bodies = tools.map((tool) => {
      const once = `${literal('"args": ')} ${argumentsOf(tool, pointingInto(earlier, values))}`;
      const perItem = () =>
        argumentsOf(tool, pointingInto(guided ? ['item'] : ['item', ...earlier], itemPaths));
      const each = list ? [`${literal('"forEach": ')} ${list} ${literal(', "args": ')} ${perItem()}`] : [];
      return `${literal(`"tool": "${tool.name}", `)} ${either([once, ...each])}`;
    });
    const instruction = `${literal('"instruction": ')} string (${literal(', "output": ')} object)?`;
    return either(guided ? bodies : [...bodies, instruction]);
  }

  const succeeded = reported.filter(({ status }) => status === 'succeeded').map(({ id }) => id);
  const first = 1 + Math.max(0, ...reported.map(({ id }) => Number(id.match(/^s(\d+)$/)?.[1] ?? 0)));
  const ids = Array.from({ length: mostSteps }, (_, index) => `s${first + index}`);
  const steps = ids.reduceRight((rest, id, index) => {
    const body = stepBody([...succeeded, ...ids.slice(0, index)]);
    const step = `${literal(`{"id": "${id}", "title": `)} label ", " ${body} "}" ${rest}`;
    return grammar.rule(index === 0 ? step : `(", " ${step})?`);
  }, '');
  return `"[" ${steps} "]"`;
}
