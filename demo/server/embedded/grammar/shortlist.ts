// Word overlap between a request and the tools. It is English only, as are the models that need it.
import type { ChatTool } from '../chat/request.js';

const fillers = new Set(
  'a an and are as at by for from in is it its me my of on one or the to with'.split(' '),
);

/** These say when, and nothing about which tool. */
const timeWords = stemsOf('last this month year');

/** A tool is kept if it scores at least this share of the best tool's score. */
const shareOfBest = 0.6;

/** The words of prose or of a camelCase name, without their endings. */
export function stemsOf(text: string): Set<string> {
  const words =
    text
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]+|\d+/g) ?? [];
  return new Set(
    words.filter((word) => !fillers.has(word)).map((word) => word.replace(/(?<=\w{3})(ing|ed|es|e|s)$/, '')),
  );
}

/** Lower-case options are modes, such as a sort order. Capitalised ones are names. */
export const isName = (option: unknown) => /^[A-Z]/.test(String(option));

/** Whether every word of the option is in the text. */
export const isSaid = (option: unknown, text: string) =>
  [...stemsOf(String(option))].every((stem) => stemsOf(text).has(stem));

/** What a tool says it is for. A sentence on what it is not for would attract just the wrong requests. */
function vocabularyOf({ name, description = '', parameters }: ChatTool): Set<string> {
  const purpose = description.replace(/^Returns .*|\bNot for [^.]*/gm, '');
  const fields = Object.entries(parameters?.properties ?? {});
  const words = fields.flatMap(([field, schema]) => [
    field,
    ...(schema.enum ?? []).filter((option) => !isName(option)),
  ]);
  return stemsOf([name, purpose, ...words].join(' '));
}

/** Those of `candidates` that match the text best. A word counts for less the more of `tools` use it. */
export function shortlist(text: string, tools: ChatTool[], candidates = tools): ChatTool[] {
  const said = stemsOf(text);
  const vocabularies = tools.map(vocabularyOf);
  const scores = candidates.map((tool) => {
    const shared = [...vocabularyOf(tool)].filter((stem) => said.has(stem) && !timeWords.has(stem));
    return shared.reduce((sum, stem) => sum + 1 / vocabularies.filter((words) => words.has(stem)).length, 0);
  });
  const least = Math.max(Number.MIN_VALUE, Math.max(...scores) * shareOfBest);
  return candidates.filter((_, index) => (scores[index] ?? 0) >= least);
}

/** The parts of a request that each ask for something. A fragment stays with the part before it. */
export function clausesOf(request: string, tools: ChatTool[]): string[] {
  const clauses: string[] = [];
  const asks = (text: string) => stemsOf(text).size > 2 && shortlist(text, tools).length > 0;
  for (const part of request.split(/[,;.?!]\s+|\s(?=(?:and|then)\s)/)) {
    const previous = clauses.at(-1);
    if (previous === undefined || (asks(part) && asks(previous))) clauses.push(part);
    else clauses[clauses.length - 1] = `${previous} ${part}`;
  }
  return clauses;
}

/** Whether the clause is an order whose verb begins the tool's name, as "Renew my loans" is for `renewLoan`. */
export function commands(clause: string, { name }: ChatTool): boolean {
  const verb = clause.toLowerCase().match(/^(?:(?:and|then|now|please|can you|could you)\s+)*([a-z]+)/)?.[1];
  return verb !== undefined && verb === name.match(/^[a-z]+/)?.[0];
}
