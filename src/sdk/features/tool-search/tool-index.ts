import MiniSearch from 'minisearch';
import type { RegisteredTool } from '../../tools/registry.js';
import { isVerb, termMaker, verbsFor, wordsOf } from './words.js';

/** A text to match, and how much it counts beside the others. */
export type Clue = [text: string, weight: number];

/** In characters. Only the start of a long description or message is read. */
const longestText = 1000;

const boost = { name: 3, summary: 2, details: 0.5, args: 0.5 };

function fieldsOf({ name, definition: { title, description, tags = [] }, input }: RegisteredTool) {
  const text = description.trim().slice(0, longestText);
  const [summary = ''] = text.split(/\n|(?<=[.!?])\s|。/);
  return {
    name,
    summary: `${title === summary ? '' : (title ?? '')} ${summary}`,
    details: `${text.slice(summary.length).replace(/https?:\/\/\S+/g, '')} ${tags.join(' ')}`,
    args: Object.keys(input.json.properties ?? {}).join(' '),
  };
}

/** Ranks the tools of one thread by their words, with BM25. */
export class ToolIndex {
  readonly byName: Map<string, RegisteredTool>;
  readonly #termOf = termMaker();
  readonly #index = new MiniSearch({
    fields: Object.keys(boost),
    tokenize: wordsOf,
    processTerm: this.#termOf,
  });

  constructor(readonly tools: RegisteredTool[]) {
    this.byName = new Map(tools.map((tool) => [tool.name, tool]));
    this.#index.addAll(tools.map((tool, id) => ({ id, ...fieldsOf(tool) })));
  }

  /** The tools that match, best first. One that a clue names exactly comes before those that only share its words. */
  rank(...clues: Clue[]): RegisteredTool[] {
    const scores = new Map<RegisteredTool, number>();
    const add = (tool: RegisteredTool, score: number) => scores.set(tool, (scores.get(tool) ?? 0) + score);
    for (const [whole, weight] of clues) {
      const text = whole.slice(0, longestText);
      const matches = this.#search(text);
      for (const { id, score } of matches)
        add(this.tools[id] as RegisteredTool, (weight * score) / (matches[0]?.score ?? 1));
      for (const word of new Set(text.match(/[\w-]+/g))) {
        const named = (word === text.trim() || /.[A-Z_-]/.test(word)) && this.byName.get(word);
        if (named) add(named, weight);
      }
    }
    return [...scores].sort((a, b) => b[1] - a[1]).map(([tool]) => tool);
  }

  #search(text: string): { id: number; score: number }[] {
    const said = wordsOf(text.replace(/https?:\/\/\S+/g, '')).map(this.#termOf);
    const weights = new Map(said.flatMap(verbsFor).map((verb) => [verb, 0.5]));
    for (const term of said) weights.set(term, 1);
    const isQuestion = /^\s*(wh(at|ich|o|en|ere|y)|how|is|are|does|did|has|any)\b/i.test(text);
    const matches = this.#index.search([...weights.keys()].join(' '), {
      tokenize: (terms) => terms.split(' '),
      processTerm: (term) => term,
      boost,
      boostTerm: (term) => weights.get(term) ?? 1,
      // So that "repo" finds "repository", and "factura" finds "facturas".
      prefix: (term) => term.length > 3,
      fuzzy: (term) => term.length > 5 && 1,
      boostDocument: (id) => {
        const { effect, definition } = this.tools[id] as RegisteredTool;
        return (definition.origin ? 1 : 1.5) * (isQuestion && effect === 'read' ? 1.5 : 1);
      },
    });
    // MiniSearch multiplies by the number of terms matched, which would favour long descriptions.
    return matches
      .map(({ id, score, queryTerms }) => ({ id, score: score / queryTerms.length }))
      .sort((a, b) => b.score - a.score || a.id - b.id);
  }

  /**
   * What the tools are about, as words of their names, in about `room` characters. First come enough words for every
   * tool to have one, so that a rare kind is not lost among the common ones.
   */
  kinds(room: number): string[] {
    const kinds = new Map<string, { word: string; tools: RegisteredTool[] }>();
    for (const tool of this.tools) {
      for (const word of wordsOf(tool.name.replace(/\d+/g, ' '))) {
        if (word.length < 3 || isVerb(word)) continue;
        const kind = kinds.get(this.#termOf(word)) ?? { word, tools: [] };
        kinds.set(this.#termOf(word), kind);
        kind.tools.push(tool);
      }
    }
    const common = [...kinds.values()].sort((a, b) => b.tools.length - a.tools.length);
    const covered = new Set<RegisteredTool>();
    const covering = common.filter(({ tools }) => {
      const { size } = covered;
      for (const tool of tools) covered.add(tool);
      return covered.size > size;
    });
    let left = room;
    return [...new Set([...covering, ...common])].flatMap(({ word }) => {
      left -= word.length + 1;
      return left < 0 ? [] : word;
    });
  }
}

/** By their first tool, so that they go when the tools do. A few are kept, since threads have different tools. */
const indexes = new WeakMap<RegisteredTool, ToolIndex[]>();

/** An index is built once for each set of tools. */
export function indexOf(tools: RegisteredTool[]): ToolIndex {
  const [first] = tools;
  const known = (first && indexes.get(first)) ?? [];
  const isSame = (index: ToolIndex): boolean =>
    index.tools.length === tools.length && index.tools.every((tool, at) => tool === tools[at]);
  const index = known.find(isSame) ?? new ToolIndex(tools);
  if (first) indexes.set(first, [...new Set([index, ...known])].slice(0, 3));
  return index;
}
