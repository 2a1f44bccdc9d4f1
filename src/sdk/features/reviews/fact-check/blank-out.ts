/**
 * Each function here keeps a text's length, so that positions in it still hold. Every pattern either
 * consumes what it scans or scans a bounded stretch, which keeps hostile text linear.
 */
export const blank = (text: string): string => '§'.repeat(text.length);

/** Turns the other ways to write digits, signs and gaps into their ASCII forms. */
export function toAscii(text: string): string {
  return text
    .replace(/[０-９Ａ-Ｚａ-ｚ％＋－＄＃／]|(?<=[０-９])[，：](?=[０-９])|(?<=[\d０-９])．/g, (wide) =>
      String.fromCharCode(wide.charCodeAt(0) - 0xfee0),
    )
    .replace(/[\u2010-\u2013\u2212]/g, '-')
    .replace(/[\u00a0\u2007\u2009\u202f]/g, ' ')
    .replaceAll('’', "'");
}

const addresses = /\b(?:https?:\/\/|www\.)[\w\-.~:/?#@!$&+,;=%]+/g;
export const blankAddresses = (text: string): string => text.replace(addresses, blank);

const inlineCode = /(?<!`)(`{1,3})(?!`).{1,500}?(?<!`)\1(?!`)/g;
const linkTargets = /\]\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)|\]\[\d{1,3}\]|\[\^\w{1,20}\]|&#x?\w{1,6};/g;
const linkDefinition = /^ {0,3}\[[^\]]{1,200}\]: *(?:https?:|[/#<.])\S*/;
const listNumber =
  /^[\s>#*_+-]{0,24}(?:\(?\d{1,3}[.)][*_]{0,2} (?=.)|[(（]?\d{1,3}[、）]|\d{1,2}\.(?=\p{sc=Han}))/u;
const ordinals = /\b(?:[Ss]tep|[Oo]ption) \d\d?\b(?![.,]\d)|\b\d{1,3}(?:st|nd|rd|th)\b|第 ?\d{1,3}(?!\d)/g;
const rankHeading = /^ {0,8}\|[ *]{0,20}(?:#|no\.?|rank|序号|排名)[ *]{0,20}\|/i;

/** Blanks what a reader does not take as a claim: code, link targets and numbering. */
export function blankMarkup(markdown: string): string {
  let fence = '';
  let isRanked = false;
  const lines = markdown.split('\n').map((line) => {
    const [, marks = '', rest = ''] = /^[\s>]*(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (fence) {
      if (marks.startsWith(fence) && !rest.trim()) fence = '';
      return blank(line);
    }
    if (marks && !rest.includes('`')) {
      fence = marks;
      return blank(line);
    }
    isRanked = rankHeading.test(line) || (isRanked && line.includes('|'));
    return line
      .replace(isRanked ? /^ *\|[ *]*\d{1,3}[ *.]*\|/ : listNumber, blank)
      .replace(linkDefinition, blank)
      .replace(inlineCode, blank)
      .replace(linkTargets, blank)
      .replace(ordinals, blank);
  });
  return blankAddresses(lines.join('\n'));
}

const monthNames = ['en', 'de', 'fr', 'es', 'pt', 'it', 'nl'].flatMap((locale) => {
  const { format } = new Intl.DateTimeFormat(locale, { month: 'long', timeZone: 'UTC' });
  return Array.from({ length: 12 }, (_, month) => format(Date.UTC(2001, month, 15)));
});
const month = `(?:${monthNames.join('|')}|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\\.?)(?![A-Za-zà-ÿ])`;
const whole = '(?![.,]?\\d| ?%)';
const year = `(?:19|20)\\d\\d${whole}`;
const day = '(?:3[01]|[12]\\d|0?[1-9])';
const days = `${day}(?:(?: ?- ?| to )${day})?`;
const monthNumber = '(?:1[0-2]|0?[1-9])';
const clock = '(?:2[0-4]|[01]?\\d):[0-5]\\d(?::[0-5]\\d(?:\\.\\d{1,9})?)?(?:Z|[+-]\\d\\d:?\\d\\d)?(?!\\d)';

const dates = new RegExp(
  `(?<![A-Za-z\\d$€£¥]|\\d[.,]|[A-Z]-)(?:${[
    `\\d{4}[-/.]${monthNumber}[-/.]${day}(?:T${clock}|(?!\\d))`,
    `${day}[-/.]${day}[-/.]${year}`,
    `${day}/${day}/\\d\\d(?!\\d)`,
    `(?:19|20)\\d\\d[-/](?:1[0-2]|0[1-9]|Q[1-4]|W\\d\\d)${whole}`,
    `${days}(?:\\.| de| of)? ${month}(?:(?:,| de)? ${year})?`,
    // "In March 31 orders came" gives a count, and no day.
    `${month}(?: (?:de )?${year}|(?<![Ii]n \\w{3,9}) ${days}${whole}(?:(?:st|nd|rd|th)?,? ${year})?)`,
    `(?:Q[1-4]|H[12])(?![\\w-])(?: ${year})?`,
    `FY ?\\d\\d(?:\\d\\d)?(?!\\d)`,
    `(?:[Ii]n|[Ss]ince|[Dd]uring|[Uu]ntil|[Yy]ear) ${year}`,
    `\\d{4} ?年`,
    `${monthNumber} ?月(?: ?${days} ?[日号])?`,
    `${clock}(?: ?[ap]m\\b)?`,
    `${monthNumber} ?(?:[ap]m\\b|[AP]M\\b|[ap]\\.m\\.|o'clock)`,
    `\\d\\d?(?:点钟|[点时]\\d\\d?分)`,
  ].join('|')})`,
  'g',
);

/** Blanks dates and times, and reports the years in them. */
export function blankDates(text: string, onYear?: (year: number) => void): string {
  return text.replace(dates, (date) => {
    const found = /(?:19|20)\d\d/.exec(date);
    if (found) onYear?.(Number(found[0]));
    return blank(date);
  });
}

const words = /[a-z\d]+(?:(?:[-_]|(?<=\d)\.(?=\d))[a-z\d]+){0,12}/gi;
/** Letters that may come before a digit without making an id: USD590, top-5, 10k-20k, 3x4, 1e6. */
const numberParts =
  /^(?:usd|eur|gbp|cny|rmb|jpy|chf|top-?)(?=\d)|(?<=\d)(?:(?:k|m|bn?)-|x|-to-|e-?(?=\d\d?$))/gi;

function isId(word: string): boolean {
  if (!/\d/.test(word)) return false;
  if (word.length > 40) return true;
  if (/^\d{1,3}(?:\.\d{3})+$/.test(word)) return false;
  return /[a-z].*\d|(?<![\d.])\d{16}|\d-\d+-\d|\.\d+\.\d/i.test(word.replace(numberParts, ' '));
}

/** Blanks what names a thing and has no size, such as A-1002, 1.2.3 or 555-010-9999, and reports each. */
export function blankIds(text: string, onId: (id: string, start: number) => void): string {
  return text.replace(words, (word, start: number) => {
    if (!isId(word)) return word;
    onId(word.toLowerCase(), start);
    return blank(word);
  });
}
