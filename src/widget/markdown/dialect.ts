import {
  type Hooks,
  type Links,
  type MarkedOptions,
  Tokenizer,
  type TokenizerExtensionFunction,
} from 'marked';
import { limits } from './limits.js';
import { mask, unmask } from './literals.js';

/** Chinese, Japanese and Korean letters and punctuation, and the quotes and dashes written with them. */
const cjk = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Hang}\u3000-\u303f\uff00-\uffef“”‘’…—`;
const cjkCharacter = new RegExp(`[${cjk}]`, 'u');
// Each replacement must keep the length, so the punctuation is of one code unit.
const punctuation = String.raw`(?![*~_\u{10000}-\u{10ffff}])[\p{P}\p{S}]`;
const beforeCloser = new RegExp(
  String.raw`(?=[${cjk}]|.(?:\*{1,3}|~~)[${cjk}])${punctuation}(?=(?:\*{1,3}|~~)[\p{L}\p{N}])`,
  'gu',
);
// The lexer looks for "www." only after a space or Latin punctuation.
const beforeWww = new RegExp(String.raw`[${cjk}]www\.`, 'u');
const bareAddress = new RegExp(String.raw`^(?:(?:https?|ftp)://|www\.)[^\s<${cjk}]*`, 'iu');

/** By CommonMark, `点击**「确定」**` opens nothing. Beside CJK text a mark is read as if it began the line. */
function characterBefore(source: string, previous = ''): string {
  const next = /^(?:\*{1,3}|~~)(.)/u.exec(source)?.[1];
  return next && cjkCharacter.test(previous + next) && !/[*~]/.test(previous) ? '' : previous;
}

/** The label of a source or a footnote, such as `1` or `^note`. */
export const citation = /^(?:\d+|\^.+)$/;

const linkScheme = /^(?:https?|mailto|tel):/i;
/** Whether a link's target is an address, unlike the "shipped" of `[A-1]: shipped` or the "2.5" of `rates[0](2.5)`. */
const isAddress = (href: string) =>
  linkScheme.test(href) ||
  // A script or data address counts too. It is never linked, but only its label should be shown.
  /script[:&]|^(?:data|file|blob):/i.test(unmask(href)) ||
  /^(?:[/#?]|\.\.?\/|[^\s:]*(?:[a-z]{2}\/(?![a-z]{1,2}$)|\.[a-z]{2}))/i.test(unmask(href));

/** A single asterisk inside a word, or one that starts `*.csv`, opens no emphasis. */
function mayOpen(source: string, previous = ''): boolean {
  const around = (previous || ' ') + source.slice(0, 3);
  return !/^(?:[^*]\*[.,;:/)\]@]|[\p{L}\p{N}]\*[\p{L}\p{N}]|[a-z\d./]\*(?!\*))/iu.test(around);
}

/** marked's tokenizer, less the rules that would misread what models write. */
class ChatTokenizer extends Tokenizer {
  /** How many more characters may be scanned for closing marks that turn out to be missing. */
  searchable = 0;

  /** Whether the text goes on with a list that began before it. */
  continuesList = false;

  /** A year, a code such as "007." and a bare "42." start no list. */
  override list(source: string) {
    const isFigure = !this.continuesList && /^ {0,3}(?:\d{4}|0\d|\d+[.)]\s*$)/.test(source);
    return isFigure ? undefined : super.list(source);
  }

  override table(source: string) {
    const even = evenTable(source);
    const token = even ? super.table(even) : undefined;
    if (token) token.raw = source.split('\n', token.rows.length + 2).join('\n');
    return token;
  }

  override def(source: string) {
    const token = super.def(source);
    return token && isAddress(token.href) ? token : undefined;
  }

  /** A link hides its address, so one that leads nowhere, or has no words, is left as it was written. */
  override link(source: string) {
    const { linkEmitted } = this.lexer.state;
    const token = super.link(source);
    if (token?.type !== 'link' || (token.text.trim() && isAddress(token.href))) return token;
    this.lexer.state.linkEmitted = linkEmitted;
    return undefined;
  }

  /** `[1][2]` is two citations, and not the word "1" linked to the second. */
  override reflink(source: string, links: Links) {
    const [first, label = ''] = /^\[([^[\]]{1,99})\](?=\[[^\]])/.exec(source) ?? [];
    const standsAlone = first && (citation.test(label) || links[label.toLowerCase()]);
    return super.reflink(standsAlone ? first : source, links);
  }

  /** `<std::vector>` is not an address. */
  override autolink(source: string) {
    const token = super.autolink(source);
    return token && linkScheme.test(token.href) ? token : undefined;
  }

  /** HTML is only text here, so it should not switch off the Markdown inside it. */
  override html() {
    return undefined;
  }

  override tag(source: string) {
    const { inLink } = this.lexer.state;
    const token = super.tag(source);
    this.lexer.state.inLink = inLink;
    return token;
  }

  override emStrong(source: string, masked: string, previous?: string) {
    if (!mayOpen(source, previous)) return undefined;
    const token = super.emStrong(source, masked, characterBefore(source, previous));
    const opens =
      /^\*+[^\s*]/.test(source) || (/^_+[^\s_]/.test(source) && !/[\p{L}\p{N}]/u.test(previous ?? ''));
    return token ?? (opens ? this.#searchedInVain(source) : undefined);
  }

  /** One tilde is far more often a range, as in "3~5", than a deletion. */
  override del(source: string, masked: string, previous?: string) {
    if (!source.startsWith('~~')) return undefined;
    return super.del(source, masked, characterBefore(source, previous)) ?? this.#searchedInVain(source);
  }

  #searchedInVain(source: string): undefined {
    this.searchable -= source.length;
    if (this.searchable < 0) throw new RangeError('Too much unclosed emphasis.');
  }
}

/** Ends a bare address where CJK text starts, as no space will end it. */
const address: TokenizerExtensionFunction = function (source) {
  if (beforeWww.test(source.slice(0, 5))) return { type: 'text', raw: source.charAt(0), text: '' };
  const raw = this.lexer.state.inLink ? undefined : bareAddress.exec(source)?.[0];
  if (!raw) return undefined;
  if (raw.length > limits.address) return { type: 'escape', raw, text: raw };
  return this.lexer.options.tokenizer?.url(raw);
};

/** GFM, adjusted to how models write. The options serve one lexer, for a text of this length. */
export function dialect(length: number, continuesList = false): MarkedOptions {
  // Closers are sought in a masked copy. There, the colon of `**提示：**请` becomes a letter.
  // A lexer calls no other hook, and the class would bring marked's HTML renderer with it.
  const hooks = { emStrongMask: (text: string) => text.replace(beforeCloser, 'a') } as Hooks;
  return {
    gfm: true,
    breaks: true,
    tokenizer: Object.assign(new ChatTokenizer(), {
      searchable: (length + 100) * limits.searches,
      continuesList,
    }),
    hooks,
    extensions: {
      renderers: {},
      childTokens: {},
      inline: [address],
      startInline: [(text) => (text.includes('www.') ? text.search(beforeWww) : -1)],
    },
  };
}

const headAndRule = /^.+\n {0,3}(?=.*\|)\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *$/my;
const pipes = /\\.|\|/g;
/** Where a pipe is likelier to be part of a cell than its end, the likeliest first. */
const withinCell = [/(`+)[^`]+\1/g, /\[[^[\]]*\]|\([^()]*\)|"[^"]*"/g, /(?<=\S)\|(?=\S)| \|\| /g];

/** The offsets of the pipes that stand between two cells. */
function dividers(row: string): number[] {
  const [start, end] = [row.search(/\S/), row.trimEnd().length - 1];
  return [...row.matchAll(pipes)].flatMap(({ 0: found, index }) =>
    found === '|' && index > start && index < end ? index : [],
  );
}

/** Masks pipes until the row has no more cells than `width`. Failing all else, the last cell takes what is over. */
function fitRow(given: string, width: number, isHeader = false): string {
  let row = given;
  for (const pattern of withinCell) {
    if (dividers(row).length < width) return row;
    const joined = row.replace(pattern, (found) => mask(found, /(?<!\\)\|/g));
    if (dividers(joined).length >= width - 1) row = joined;
  }
  const cut = dividers(row)[width - 1];
  if (isHeader || cut === undefined) return row;
  return row.slice(0, cut) + mask(row.slice(cut).trimEnd(), /(?<!\\)\|(?!$)/g);
}

/**
 * If `source` starts with a table, returns it with the same number of cells in each line. GFM would drop the extra
 * cells of a long row, and see no table at all where the header and the delimiter row differ.
 */
function evenTable(source: string): string | undefined {
  headAndRule.lastIndex = 0;
  if (!headAndRule.test(source)) return undefined;
  const [first = '', rule = '', ...rows] = (source.split('\n\n', 1)[0] ?? '').split('\n');
  const aligns = rule.match(/:?-+:?/g) ?? [];
  const header = fitRow(first, aligns.length, true).trimEnd();
  const named = dividers(header).length + 1;
  const width = Math.max(named, aligns.length);
  return [
    named < width ? header.replace(/\|?$/, '|') + ' |'.repeat(width - named) : header,
    `|${Array.from({ length: width }, (_, column) => aligns[column] ?? '-').join('|')}|`,
    ...rows.map((row) => fitRow(row, width)),
  ].join('\n');
}
