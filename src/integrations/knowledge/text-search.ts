import { stemmer as arabic } from '@orama/stemmers/arabic';
import { stemmer as bulgarian } from '@orama/stemmers/bulgarian';
import { stemmer as greek } from '@orama/stemmers/greek';
import { stemmer as hindi } from '@orama/stemmers/indian';
import { stemmer as russian } from '@orama/stemmers/russian';
import { stemmer as ukrainian } from '@orama/stemmers/ukrainian';
import { nextTask } from '../../sdk/base/waiting.js';
import * as latin from './latin-stemmers.js';
import type * as Library from './orama.js';
import { type Passage, pathOf } from './stored-index.js';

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
    const otherForms = related.flatMap(([word, others]) => (tokenizer.tokenize(word).length ? others : []));
    const { hits } = await orama.search(database, { term: [term, ...otherForms].join(' '), limit });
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

const unspaced = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar']
  .map((script) => `\\p{scx=${script}}`)
  .join('');
const unspacedRuns = new RegExp(`(?:(?=[\\p{L}\\p{M}\\p{N}])[${unspaced}])+`, 'gu');
const compounds = /[\p{L}\p{M}\p{N}]+(?:[-_./][\p{L}\p{M}\p{N}]+){0,8}/gu;
const longestWord = 64;

const commonWords = new Set(
  `a about am an and any are as at be been but by can could did do does for from had has have how i if in
  into is it its me my of on or our should so than that the their them then there these they this to was we
  were what when where which who why will with would you your
  的 了 吗 呢 吧 是 我 你 什么 怎么 如何 可以 请问 我们 你们 是否 多少`.split(/\s+/),
);

const plainLetters: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
};

/** Removes the differences that a search should ignore: case, accents, width, kinds of hyphen, digit grouping. */
function normalizeText(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f\p{Cf}\p{Variation_Selector}]/gu, '')
    .normalize('NFC')
    .replace(/[ßæœøłđıς]/g, (letter) => plainLetters[letter] ?? letter)
    .replace(/[‐‑‒–−]/g, '-')
    .replace(/['’](?:s|t|d|m|ll|re|ve)\b/g, '')
    .replace(/(?<=\d),(?=\d{3}(?!\d))/g, '');
}

/**
 * The terms of a passage or a query. Scripts without spaces give overlapping pairs of characters, which
 * needs no dictionary and is the same in every browser. A passage gives its single characters too, so
 * that a word of one can be found.
 */
function searchTerms(text: string, stem: (word: string) => string, isQuery: boolean): string[] {
  const terms: string[] = [];
  const spaced = normalizeText(text).replace(unspacedRuns, (run) => {
    const characters = [...run];
    for (const [at, character] of characters.entries()) {
      if (!isQuery || characters.length === 1) terms.push(character);
      if (at) terms.push(characters[at - 1] + character);
    }
    return ' ';
  });
  for (const [compound] of spaced.matchAll(compounds)) {
    // "A-1041", "A1041" and "1041" all find the id.
    const words = compound.split(/[-_./]|(?<=\p{L})(?=\d)/u);
    if (words.length > 1) terms.push(compound.replace(/[-_]/g, '').slice(0, longestWord));
    for (const word of words) {
      if (words.length > 1 && word.length === 1) continue;
      if (!commonWords.has(word)) terms.push(stem(word.slice(0, longestWord)));
    }
  }
  return terms.filter((term) => !commonWords.has(term));
}

/** Documents do not say their language, and a short one does not show it, so each stemmer of a word's script is tried. */
const stemmers: [RegExp, ((word: string) => string)[]][] = [
  [/^\p{sc=Latin}/u, Object.values(latin)],
  [/^\p{sc=Cyrillic}/u, [bulgarian, russian, ukrainian]],
  [/^\p{sc=Greek}/u, [greek]],
  [/^\p{sc=Arabic}/u, [arabic]],
  [/^\p{sc=Devanagari}/u, [hindi]],
];
/** So many stemmers share the Latin script that one of them would cut "card" to "car". */
const shortestStemOf = (word: string): number => (/^\p{sc=Latin}/u.test(word) ? 4 : 3);

/** Words with no digit in or beside them, since a code has one form. */
const words =
  /(?<![\p{L}\p{M}\p{N}]|\d[-_])[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Arabic}\p{sc=Devanagari}\p{M}]{3,40}(?![\p{L}\p{M}\p{N}]|[-_]\d)/gu;
const english = /^(the|and|you|your|with|are|from|this|that|our|within|when|can|not|have|days)$/;

const wordsOf = (text: string): string[] =>
  text
    .normalize()
    .toLowerCase()
    .replace(/\u00ad|\u0307/g, '')
    .match(words) ?? [];

function stemsOf(word: string): string[] {
  const own = stemmers.find(([script]) => script.test(word))?.[1] ?? [];
  const stems = [word, ...own.map((stem) => stem(word))].map(normalizeText);
  return stems.filter(({ length }) => length >= shortestStemOf(word));
}

/** What all forms of a word start with. Arabic also inflects at the front. */
const startOf = (word: string): string =>
  normalizeText(/^\p{sc=Arabic}/u.test(word) ? arabic(word) : word).slice(0, shortestStemOf(word));

/** The words of the documents, among which a query's other forms are looked for. Stemming waits for the query. */
class WordForms {
  readonly #byStart = new Map<string, string[]>();
  readonly #known = new Set<string>();

  add(passage: string): void {
    const all = wordsOf(passage);
    // English has its own stemmer. Those of other languages would take "plan" and "planet" for one word.
    const isEnglish = all.filter((word) => english.test(word)).length > all.length / 25;
    for (const word of all) {
      if (this.#known.has(word) || (isEnglish && /^[a-z]+$/.test(word))) continue;
      this.#known.add(word);
      const start = startOf(word);
      if (!this.#byStart.get(start)?.push(word)) this.#byStart.set(start, [word]);
    }
  }

  /** For each word of a query, the documents' words that share a stem with it. */
  of(query: string): [string, string[]][] {
    return [...new Set(wordsOf(query))].map((word) => {
      const stems = stemsOf(word);
      // Stemming is slow, so most words are ruled out by their first letters. A stemmer may respell its last two.
      const start = stems
        .reduce((one, other) => (other.length < one.length ? other : one), normalizeText(word))
        .slice(0, -2);
      const isForm = (other: string): boolean =>
        normalizeText(other).includes(start) && stemsOf(other).some((stem) => stems.includes(stem));
      return [word, this.#byStart.get(startOf(word))?.filter(isForm) ?? []];
    });
  }
}
