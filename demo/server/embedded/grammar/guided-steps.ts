import { type Conversation, currentExchange, type StepReport } from '../chat/conversation.js';
import { recipeFor } from '../chat/recipe.js';
import type { ChatTool, Schema } from '../chat/request.js';
import { groundedValues, pointsBack } from './grounding.js';
import { position, reference, step, toolStep } from './plan-grammar.js';
import { resultPaths } from './result-paths.js';
import { either, type Grammar, literal } from './schema-grammar.js';
import { clausesOf, commands, isName, isSaid, shortlist } from './shortlist.js';

const mostClauses = 5;

/** In the user's own words: left to write a title, a small model copies one from the examples. */
function titleOf(clause: string): string {
  const words = clause
    .replace(/^((and|then)\s+)+|:? \{\{.*|[\s.?!]+$/g, '')
    .replace(/\s+/g, ' ')
    .slice(0, 100);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * A plan's steps for a model that cannot be left to choose freely: one for each clause of the request,
 * with a tool whose words match that clause. A tool that needs a value which nobody has given, such as an
 * id, can only follow the step that looks it up. `undefined` if no tool can be called.
 */
export function guidedSteps(
  grammar: Grammar,
  conversation: Conversation,
  tools: ChatTool[],
  reported: StepReport[],
): string | undefined {
  const { request } = currentExchange(conversation);
  const recipe = recipeFor(conversation);
  const clauses = recipe ?? clausesOf(request, tools).slice(0, mostClauses);

  /** An argument may come from a field of its own name, or from a `name` if it takes one. */
  function pointer(name: string, schema: Schema, required: boolean, roots: string[], paths: string[]) {
    const takesName = schema.enum ? schema.enum.every(isName) : schema.type === 'string' && !schema.format;
    const own = paths.filter((path) => path.endsWith(`.${name}`));
    const names =
      takesName && !(required && own.length > 0) ? paths.filter((path) => path.endsWith('.name')) : [];
    return reference(grammar, roots, [...own, ...names]);
  }

  /** `undefined` if a required argument has no source. */
  function argumentsFor(
    { parameters }: ChatTool,
    clause: string,
    roots: string[] = [],
    paths: string[] = [],
  ) {
    const fields = Object.entries(parameters?.properties ?? {}).map(([name, schema]) => {
      const required = parameters?.required?.includes(name) ?? false;
      // Required free text, such as a message, is the user's own words and not just a code among them.
      const isFreeText =
        required && schema.type === 'string' && !schema.enum && !schema.format && !/id$/i.test(name);
      const values = isFreeText
        ? [recipe ? clause : request]
        : groundedValues(name, schema, clause, conversation);
      const isOpen = !values || (required && values.length === 0 && !/id$/i.test(name));
      const written = isOpen ? grammar.value(schema) : values.length > 0 && grammar.value({ enum: values });
      const pointed = pointer(name, schema, required, roots, paths);
      const choices = [written, pointed].filter((choice) => typeof choice === 'string');
      // A small model also skips arguments, and an option that the clause names or points to is surely wanted.
      const named =
        schema.enum?.some((option) => values?.includes(option) && isSaid(option, clause)) ?? false;
      const meant = Boolean(pointed && schema.enum) && /\b(there|its|their)\b/i.test(clause);
      return { name, required: required || named || meant, value: choices.length > 0 ? either(choices) : '' };
    });
    if (fields.some(({ required, value }) => required && !value)) return undefined;
    return grammar.object(fields.filter(({ value }) => value));
  }

  function stepsFrom(index: number, written: number, before: ChatTool[]): string | undefined {
    const clause = clauses[index];
    if (clause === undefined) return undefined;
    const { id, earlier } = position(reported, written);
    const sources = pointsBack(clause) ? resultPaths(before).values : [];
    const callable = tools.filter((tool) => argumentsFor(tool, clause, earlier, sources));
    const needy = tools.filter((tool) => commands(clause, tool) && !callable.includes(tool));
    const loopsOver = (lookup: ChatTool) => needy.flatMap((tool) => loopOver(lookup, tool, clause, id) ?? []);
    const lookups = callable.filter((tool) => loopsOver(tool).length > 0);
    const candidates = lookups.length > 0 ? lookups : callable;
    const matching = shortlist(clause, tools, candidates);
    const offered = matching.length > 0 ? matching : candidates;
    if (offered.length === 0) return undefined;

    const bodies = offered.map((tool) =>
      toolStep(tool, argumentsFor(tool, clause, earlier, sources) as string),
    );
    const loops = offered.flatMap(loopsOver);
    const steps =
      loops.length > 0
        ? [step(id, bodies), step(position(reported, written + 1).id, loops)]
        : [step(id, bodies, literal(JSON.stringify(titleOf(clause))))];
    const rest = stepsFrom(index + 1, written + steps.length, [...before, ...offered]);
    return grammar.rule([...steps, ...(rest ? [rest] : [])].join(' ", " '));
  }

  /** A step that runs `tool` on each item of a list that `lookup` gave in step `id`. */
  function loopOver(lookup: ChatTool, tool: ChatTool, clause: string, id: string): string | undefined {
    const { lists, values } = resultPaths([lookup]);
    const itemPaths = values
      .filter((path) => path.includes('[0]'))
      .map((path) => path.replace(/^.*?\[0\]/, ''));
    const needed = itemPaths.filter((path) => path !== '.name');
    const list = reference(grammar, [id], lists);
    const args = argumentsFor(tool, clause, ['item'], needed);
    return list && args && toolStep(tool, args, list);
  }

  return stepsFrom(0, 0, reported.length > 0 ? tools : []);
}
