import { stemmer as arabic } from '@orama/stemmers/arabic';
import { stemmer as bulgarian } from '@orama/stemmers/bulgarian';
import { stemmer as danish } from '@orama/stemmers/danish';
import { stemmer as dutch } from '@orama/stemmers/dutch';
import { stemmer as finnish } from '@orama/stemmers/finnish';
import { stemmer as french } from '@orama/stemmers/french';
import { stemmer as german } from '@orama/stemmers/german';
import { stemmer as greek } from '@orama/stemmers/greek';
import { stemmer as hungarian } from '@orama/stemmers/hungarian';
import { stemmer as hindi } from '@orama/stemmers/indian';
import { stemmer as italian } from '@orama/stemmers/italian';
import { stemmer as lithuanian } from '@orama/stemmers/lithuanian';
import { stemmer as norwegian } from '@orama/stemmers/norwegian';
import { stemmer as portuguese } from '@orama/stemmers/portuguese';
import { stemmer as romanian } from '@orama/stemmers/romanian';
import { stemmer as russian } from '@orama/stemmers/russian';
import { stemmer as spanish } from '@orama/stemmers/spanish';
import { stemmer as swedish } from '@orama/stemmers/swedish';
import { stemmer as turkish } from '@orama/stemmers/turkish';
import { stemmer as ukrainian } from '@orama/stemmers/ukrainian';
import { normalizeText } from './search-terms.js';

/** Documents do not say their language, and a short one does not show it, so each stemmer of a word's script is tried. */
const stemmers: [RegExp, ((word: string) => string)[]][] = [
  [
    /^\p{sc=Latin}/u,
    [
      danish,
      dutch,
      finnish,
      french,
      german,
      hungarian,
      italian,
      lithuanian,
      norwegian,
      portuguese,
      romanian,
      spanish,
      swedish,
      turkish,
    ],
  ],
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
  const shortest = shortestStemOf(word);
  return [word, ...own.map((stem) => stem(word))]
    .map(normalizeText)
    .filter(({ length }) => length >= shortest);
}

/** What all forms of a word start with. Arabic also inflects at the front. */
const startOf = (word: string): string =>
  normalizeText(/^\p{sc=Arabic}/u.test(word) ? arabic(word) : word).slice(0, shortestStemOf(word));

/** The words of the documents, among which a query's other forms are looked for. Stemming waits for the query. */
export class WordForms {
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
