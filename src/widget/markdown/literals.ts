/*
 * Models write formulas, paths and arithmetic without escaping them, and Markdown would take their punctuation for
 * syntax. So that punctuation is masked before lexing, and unmasked in the tokens. A mask is one of Unicode's
 * noncharacters, which the lexer reads as a letter. Masking inside code or an address therefore does no harm.
 */
const syntax = '\\*_~[]<>|&+-=#.)!"';
const firstMask = 0xfdd0;
const masks = /[\ufdd0-\ufde1]/g;

/** Replaces punctuation with its masks. The text keeps its length. */
export const mask = (text: string, which = /[\\*_~[\]<|&+=#-]/g) =>
  text.replace(which, (character) => String.fromCharCode(firstMask + syntax.indexOf(character)));

export const unmask = (text: string) =>
  text.replace(masks, (character) => syntax.charAt(character.charCodeAt(0) - firstMask));

const maskAll = (text: string) => mask(text, /[\\*_~[\]<>|&+=#.)!"-]/g);
const maskPath = (text: string) => mask(text, /\\(?!\|)|(?<!^)_/g);
const maskIf = (isLiteral: RegExp) => (text: string) => (isLiteral.test(text) ? mask(text) : text);

/** Whether a word has a backslash that escapes nothing, or starts like a path. Its other backslashes are then literal too. */
const isUnescaped = (word: string) =>
  /(?<!\\)(?:\\\\)*\\(?:[\p{L}\p{N}]|\.[\p{L}*])/u.test(word) ||
  /^\W*\\\\\w|^\.\.?\\|%\\|\w\\\*\.\w|^\\[\\.]$|¯/.test(word);

/** The start of a line's own text, after any markers of quotes and lists. */
const lineStart = String.raw`(?<=^(?:[ >]|[*+-] |\d\d?[.)] ){0,12})`;
const atLineStart = ({ source }: RegExp) => new RegExp(lineStart + source, 'gmu');

/** What to find, and how to mask it if not whole. Each is tried on what those before it have left. */
const literals: [RegExp, ((found: string) => string)?][] = [
  // TeX. But `\[1\]` is a pair of escaped brackets, and dollar signs are mostly prices.
  [/(?<!\\)\\\((?:(?!\\\(|\n\n)[^`])*?\\\)/g, mask],
  [/(?<!\\)\\\[(?![\p{L}\p{N}][\p{L}\p{N} -]*\\\])(?:(?![^\\]\\\[|\n\n)[^`])*?\\\]/gu, mask],
  [/\\begin\{(?:(?!\\begin\{|\n\n)[^`])*?\\end\{/g, mask],
  [
    /(?<!\\)\$\$(?:[^$`\n]+|(?:(?<=^ *\$\$)|$)(?:(?!\n\n)[^$`])+)\$\$/gm,
    maskIf(/\\[a-z]|^\$\$\n[^|]*\n *\$\$$|^[^|\n]*[_^=][^|\n]*$/),
  ],
  [/(?<![\w\\$])\$(?![\s*|])[^$`\n]+(?<![\s\\])\$(?!\w)/g, maskIf(/\\[a-z]|^(?!.* \| ).*[_^=]/)],

  // Paths and regular expressions: `C:\My Files\.cache`, `\\server\share`, `\d+\.\d+`.
  [/(?<![a-z])[a-z]:\\(?!\\)\S*(?: (?:[^\s\\]+ ){0,2}[^\s\\]+\\\S*)*/gi, maskPath],
  [/(?<!\S)[^\s\\]*\\\S*/g, (word) => (isUnescaped(word) ? word.replace(/.?\\.*/, maskPath) : word)],
  // Nobody escapes these for Markdown's sake, and a shell command goes on after " \".
  [/\\\\|\\"|\\(?=[',;/?{}^%@])|(?<= )\\$/gm, (found) => (found === '\\\\' ? found : maskAll(found))],

  // Products and powers: `2*(a+b)`, `长*宽`, `x**2`.
  [/(?<=[a-z\d)\]%])\*(?=[a-z\d([$€£]|[.-]\d)/gi],
  [/(?<![\p{L}\p{N}*])[\p{L}\p{N}]+(?:\*[\p{L}\p{N}]+)+/gu],
  [/(?<=[\d)]|\b[a-z])\*\*(?=\d)/gi],
  // Hidden characters: `j***n`, `****1234`, `***-**-1234`.
  [/(?<=[a-z\d])\*{3,}(?=[a-z\d@])|(?<!\*)\*{4,}(?=\d)|(?<=\d)\*{4,}/gi],
  [/(?<!\S)\*{2,}(?:[-/. ]\*{2,})+/g, mask],
  // Two in a word may close bold text, as in `**5**kg`, but open none.
  [/(?<![a-z\d)*])\*\*\*?[^\s*].{0,500}?\*\*|(?<=[a-z\d)])\*\*(?=[\w(])/gi, maskIf(/^\*\*$/)],
  // Wildcards: `COUNT(*)`, globs, and a cron line.
  [/(?<=["'([])\*(?=["')\]])/g],
  [/(?<=\/)\*\*(?=\/)|(?<![\w*)\]])\*(?=\.\w)|(?<![^\s(,])\*\*\/(?:\*|[\w.-]+\/\*\*)/g, mask],
  [atLineStart(/\*(?: \*){4}(?! \*)/)],
  // The star of "$19.99*", with no emphasis open for it to close.
  [/(?<=[\d%])\*(?![*\w])(?<!(?:^|[^*\w%])\*[^\s*][^*]{0,300}\*)/g],
  // Identifiers: `__init__`, `_row_id_`, `_id`; and faces.
  [/(?<!\w)(?:__(?:[a-z][a-z\d_]*|[A-Z][A-Z\d_]*)__|_[a-zA-Z\d]+(?:_[a-zA-Z\d]+)+_)(?!\w)/g],
  [/(?<!\w)_(?=id\b|[a-z\d]+_[a-z\d])|_(?!\w)(?<=(?<!\w)[a-z\d]+_[a-z\d]+_)|(?<=([\^>-]))_(?=\1|<)/g],
  // `a[i][j]` is not a reference link, and a citation after "!" is not an image.
  [/(?<=\w)\[[a-z]\w*\](?=\[\w+\])|!(?=\[\^?\d+\])/gi],

  // Signs that start a line: a sum or a diff, "> 5 kg", ">>> x", "# of orders". And the last one of "## Order #".
  [
    /(?:^[-+=] .*\n?)+/gm,
    (lines) => {
      const isSigned = /^\+ \p{Sc}?\d|^= /mu.test(lines) || (/^\+/m.test(lines) && /^-/m.test(lines));
      return isSigned ? mask(lines, /^[-+]/gm) : lines;
    },
  ],
  [atLineStart(/(?<!^ *>.*\n *)>(?==| ?\p{Sc}?\d(?!\d?[.)] ))(?!.*\n *> ?[^\d\p{Sc}= ])/u)],
  [atLineStart(/(?:>>>(?= \S)|#(?= of ))/)],
  [/(?<=^ {0,8}[*-] )[+-](?= \p{Sc}?\d)/gmu],
  [/ #$(?<=^##.*)/gm],
];

/** Masks the punctuation that a model meant to be read. */
export function maskLiterals(source: string): string {
  return literals.reduce(
    (text, [pattern, replace = maskAll]) => text.replace(pattern, (found) => replace(found)),
    source.replace(masks, '\ufffd'),
  );
}
