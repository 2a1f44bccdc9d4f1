import MiniSearch from 'minisearch';
import type { RegisteredTool } from '../../tools/registry.js';
import { isVerb, synonymsOf, termMaker, wordsOf } from './words.js';

/** A text to match, and how much it counts beside the others. */
export type Clue = [text: string, weight: number];

/** In characters. Only the start of a long description or message is read. */
const longestText = 1000;

const boost = { name: 1.5, summary: 2, details: 1, args: 0.5 };

/** Quotations, paths, addresses and file names are mostly arguments, and say little of the tool. */
const values = /"[^"]{1,200}"|“[^”]{1,200}”|[\w-]{0,60}(?:[/@#.:]{1,3}[\w-]+)+/g;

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

  /** For each tool, the terms of its name and those of its summary. */
  readonly #headings: string[][][];
  readonly #nameTerms: Set<string>;

  constructor(readonly tools: RegisteredTool[]) {
    const documents = tools.map((tool, id) => ({ id, ...fieldsOf(tool) }));
    const termsOf = (text: string): string[] => [...new Set(wordsOf(text).map(this.#termOf))];
    this.byName = new Map(tools.map((tool) => [tool.name, tool]));
    this.#index.addAll(documents);
    this.#headings = documents.map(({ name, summary }) => [name, summary].map(termsOf));
    this.#nameTerms = new Set(this.#headings.flatMap(([name = []]) => name));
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

  /** The terms to search for, each with its weight. */
  #termsFor(text: string): Map<string, number> {
    const words = wordsOf(text.replace(values, ' '));
    const said = words.map(this.#termOf);
    // Names abbreviate, as with "org" and "config", and so do people, as with "PO" for "purchase order".
    const starts = words.flatMap((word) =>
      word.length > 7 ? [3, 4, 5, 6].map((end) => word.slice(0, end)) : [],
    );
    const spelledOut = (text.match(/\b[A-Z]{2}(?=s?\b)/g) ?? []).flatMap((initials) =>
      this.#spellOut(initials.toLowerCase()),
    );
    const weighted = (terms: string[], weight: number) => terms.map((term) => [term, weight] as const);
    return new Map([
      ...weighted(wordsOf(text).map(this.#termOf), 0.2),
      ...weighted(
        [...said.flatMap(synonymsOf), ...starts.filter((start) => this.#nameTerms.has(start))],
        0.5,
      ),
      ...weighted([...said, ...spelledOut], 1),
    ]);
  }

  /** The commonest two terms with these initials that follow each other in a summary. */
  #spellOut(initials: string): string[] {
    const counts = new Map<string, number>();
    for (const [, terms = []] of this.#headings) {
      for (const [at, term] of terms.entries()) {
        const pair = `${term} ${terms[at + 1]}`;
        if (`${term[0]}${terms[at + 1]?.[0]}` === initials) counts.set(pair, (counts.get(pair) ?? 0) + 1);
      }
    }
    const [[pair, count] = ['', 0]] = [...counts].sort((a, b) => b[1] - a[1]);
    return count > 2 ? pair.split(' ') : [];
  }

  #search(text: string): { id: number; score: number }[] {
    const weights = this.#termsFor(text);
    const isQuestion = /^\s*(wh(at|ich|o|en|ere|y)|how|is|are|does|did|has|any)\b/i.test(text);
    const matches = this.#index.search([...weights.keys()].join(' '), {
      tokenize: (terms) => terms.split(' '),
      processTerm: (term) => term,
      boost,
      boostTerm: (term) => weights.get(term) ?? 1,
      // So that "repo" finds "repository", and "facturas" finds "factura".
      prefix: (term) => term.length > 3,
      fuzzy: (term) => term.length > 5 && 1,
    });
    const scored = matches.map(({ id, score, terms, queryTerms }) => {
      const { effect, definition } = this.tools[id] as RegisteredTool;
      // A query for "Get an order" has all of its words, but only some of those of "Get an order's notes".
      const shareOf = (heading: string[]): number =>
        heading.filter((term) => terms.includes(term)).length / (heading.length || 1);
      const fit = 0.5 + Math.max(...(this.#headings[id] ?? []).map(shareOf));
      const prior = (definition.origin ? 1 : 1.5) * (isQuestion && effect === 'read' ? 1.5 : 1);
      // MiniSearch multiplies by the number of terms matched, which would favour long descriptions.
      return { id, score: (score / queryTerms.length) * fit * prior };
    });
    return scored.sort((a, b) => b.score - a.score || a.id - b.id);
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
