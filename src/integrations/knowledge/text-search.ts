import { nextTask } from '../../sdk/base/waiting.js';
import type * as Library from './orama.js';
import { searchTerms } from './search-terms.js';
import { type Passage, pathOf } from './stored-index.js';
import { WordForms } from './word-forms.js';

export type Orama = typeof Library;

export interface Match {
  /** The passage's place in the index. */
  at: number;
  /** From 0 to 1, so that scores of words and of meaning can be added. */
  score: number;
}

const workMs = 30;
/** What another form of a word counts for, beside the word itself. */
const formWeight = 0.6;

/** Indexes the passages' words, and gives the function that ranks them with BM25. */
export async function textSearch(orama: Orama, passages: readonly Passage[]) {
  const english = orama.tokenizer.createTokenizer({ stemming: true });
  const stem = (word: string): string => (/^[a-z]+$/.test(word) ? (english.stemmer?.(word) ?? word) : word);
  const tokenizer = {
    language: 'english',
    normalizationCache: new Map(),
    // Orama matches by prefix. With an end mark, "A-104" does not find "A-1041", nor "car" "card".
    tokenize: (text: string, _language?: string, property?: string) =>
      [...new Set(searchTerms(text, stem, !property))].map((term) => `${term} `),
  };
  const database = orama.create({
    schema: { path: 'string', text: 'string' } as const,
    sort: { enabled: false },
    components: { tokenizer },
  });

  const forms = new WordForms();
  let since = performance.now();
  for (const [at, passage] of passages.entries()) {
    // The address of a link or an image is not among the words that a reader sees.
    const text = passage.text.replace(/\]\([^\s()]*\)/g, ']');
    await orama.insert(database, { id: String(at), path: pathOf(passage), text });
    forms.add(`${pathOf(passage)}\n${text}`);
    if (performance.now() - since < workMs) continue;
    await nextTask();
    since = performance.now();
  }

  return async (term: string, limit: number): Promise<Match[]> => {
    const wanted = tokenizer.tokenize(term);
    if (!wanted.length) return [];
    const related = forms.of(term);
    const termsOfForms = new Map(
      related.map(([word, others]) => [tokenizer.tokenize(word)[0], tokenizer.tokenize(others.join(' '))]),
    );
    const widened = [
      term,
      ...related.flatMap(([word, others]) => (tokenizer.tokenize(word).length ? others : [])),
    ].join(' ');
    const { hits } = await orama.search(database, { term: widened, limit });
    const best = hits[0]?.score || 1;
    // A passage that shares one stray word with a long question must not count as much as a full match.
    return hits.map(({ id, score, document }) => {
      const held = new Set(tokenizer.tokenize(`${document.path}\n${document.text}`, undefined, 'text'));
      const weightOf = (one: string): number =>
        held.has(one) ? 1 : termsOfForms.get(one)?.some((form) => held.has(form)) ? formWeight : 0;
      const share = wanted.reduce((sum, one) => sum + weightOf(one), 0) / wanted.length;
      return { at: Number(id), score: (score / best) * share };
    });
  };
}
