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
export function normalizeText(text: string): string {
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
export function searchTerms(text: string, stem: (word: string) => string, isQuery: boolean): string[] {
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
