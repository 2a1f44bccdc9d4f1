import { stemmer } from '@orama/stemmers/english';

// How names, descriptions and requests become search terms. Tools are mostly named in English, so only English is stemmed.

const stopWords = new Set(
  `a about all also am an and any anything are as at be been but by can could did do does for from had has have how i
  if in into is it its just let many me much need no not now of ok on one or our please s should so some t tell than
  thank thanks that the their them then there these they this those to us want was we were what when where which who
  why will with would yes you your`.split(/\s+/),
);

/** Under each verb that tools are named with, the words that people use for it. */
const verbs = {
  get: 'show view read fetch retrieve see display describe detail',
  list: 'show view see display browse',
  search: 'find look lookup query',
  create: 'add new make open start',
  add: 'create put give attach',
  update: 'edit change modify set rename make',
  set: 'change update',
  delete: 'remove erase drop clear',
  remove: 'delete drop take',
};

const synonyms = new Map<string, string[]>();
for (const [named, words] of Object.entries({ ...verbs, authenticated: 'my', current: 'my' }))
  for (const word of words.split(' ').map(stemmer))
    synonyms.set(word, [...(synonyms.get(word) ?? []), stemmer(named)]);

/** The terms that a tool may have for this term of a request. */
export const synonymsOf = (term: string): string[] => synonyms.get(term) ?? [];

export const isVerb = (word: string): boolean => Object.hasOwn(verbs, word);

/** Scripts with no spaces between words, or with endings joined on. */
const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]+/gu;

/** `listHTTPLogs` and `list_http_logs` have the same three. Chinese and the like are cut into overlapping pairs. */
export function wordsOf(text: string): string[] {
  const spaced = text
    .normalize('NFKC')
    .replace(/(\p{Ll}|\d)(?=\p{Lu})|(\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, '$1$2 ')
    .replace(unspaced, (run) => {
      const pairs = [...run].map((letter, at, all) => letter + (all[at + 1] ?? ''));
      return ` ${(pairs.length > 1 ? pairs.slice(0, -1) : pairs).join(' ')} `;
    });
  const words = spaced.toLowerCase().match(/[\p{L}\p{M}\d]+/gu) ?? [];
  return words.filter((word) => word.length <= 40 && !stopWords.has(word));
}

/** With no accents, and with "organisation" as "organization". */
const plainly = (word: string): string =>
  word
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/(?<=...)is(?=(ations?|e[ds]?|ing)$)/, 'iz');

/** Gives a function from a word to its term. It remembers, since a thousand tools use few distinct words. */
export function termMaker(): (word: string) => string {
  const terms = new Map<string, string>();
  return (word) => {
    if (!terms.has(word)) terms.set(word, stemmer(plainly(word)));
    return terms.get(word) as string;
  };
}
