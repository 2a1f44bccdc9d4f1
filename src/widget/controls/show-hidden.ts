/** The places where an invisible character is part of the spelling. */
const spellings = [
  // Emoji: a variation selector, a joiner between two, a keycap, and the flags of Britain's nations.
  /(?<=\p{ExtPict})[\ufe0e\ufe0f]|(?<=\p{ExtPict}[\ufe0f\p{EMod}]?)\u200d(?=\p{ExtPict})|\ufe0f\u20e3/u,
  /\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f}/u,
  // A joiner or non-joiner in the Arabic, Syriac and Indic scripts.
  /(?<=[\u0620-\u065f\u066e-\u06ef\u0700-\u077f\u0900-\u0dff])[\u200c\u200d]/u,
  // A break between words in Thai, Lao, Burmese and Khmer, and a variant of a Chinese or Mongolian letter.
  /(?<=[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff])\u200b|(?<=[\p{sc=Han}\p{sc=Mong}])\p{VS}/u,
  /\t|\r?\n/,
];

const hidden = new RegExp(
  `${spellings.map(({ source }) => source).join('|')}|([\\p{DI}\\p{Cc}\\u2028\\u2029\\u2800\\ufff9-\\ufffb])`,
  'gu',
);

const rightToLeft = /[\u05d0-\u05ea\u0620-\u064a\u0660-\u07bf]/;
const marksAndIsolates = /[\u061c\u200e\u200f\u2066-\u2069]/;

const spell = (character: string) =>
  `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩`;

/** Spells out each character that would go unseen or reorder its neighbours, so that what is read is what is there. */
export function showHidden(text: string): string {
  // Right-to-left text needs direction marks around its figures and Latin names.
  const keepsMarks = rightToLeft.test(text);
  return text.replace(hidden, (match, character?: string) =>
    !character || (keepsMarks && marksAndIsolates.test(character)) ? match : spell(character),
  );
}

/** For prose, which comes in pieces too short to judge: only the two characters that turn letters and digits round. */
export const showOverrides = (text: string) => text.replace(/[\u202d\u202e]/g, spell);
