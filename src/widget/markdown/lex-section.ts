import { Lexer, type Links, type MarkedToken, type Token, type Tokens, type TokensList } from 'marked';
import { citation, dialect } from './dialect.js';
import { countMarks, limits } from './limits.js';
import { mask, maskLiterals, unmask } from './literals.js';
import type { Section } from './split-sections.js';

export interface Lexed {
  tokens: Token[];
  /** The link definitions that the section makes. */
  defined: Links;
  /** The labels that it looked for, and whether each was found. */
  sought: Map<string, boolean>;
  /** Whether it holds a character reference that needs the full table. */
  rare: boolean;
}

/** A link definition, as the line that it was written in. */
export type Definition = Tokens.Paragraph & Pick<Tokens.Def, 'tag' | 'href'>;

const manySpaces = new RegExp(`(?:^|[^ \\t])[ \\t]{${limits.spaces + 1}}`);

/** A browser lays a growing line out again from its start, so a very long one is broken, at a space if one is near. */
const plainPart = new RegExp(`.{1,${limits.line}}\\S{0,200}\\s?`, 'gsu');

const plain = (text: string, block: boolean): Token => ({ type: 'html', block, raw: text, text });

/** Throws a `RangeError` on text that is nested too deeply or has to be scanned too often. */
class BoundedLexer extends Lexer {
  #depth = 0;
  #characters: number;
  #runs: number;

  constructor(source: string, continues: boolean) {
    super(dialect(source.length, continues));
    this.#characters = (source.length + 100) * limits.readings;
    // Short rows are padded, so a few characters could otherwise make any number of cells.
    this.#runs = countMarks(source) * 2 + 100;
  }

  override blockTokens(source: string, tokens?: Token[], clipped?: boolean) {
    return this.#descend(source, () => super.blockTokens(source, tokens, clipped)) as TokensList;
  }

  override inlineTokens(source: string, tokens?: Token[]) {
    return this.#descend(source, () => super.inlineTokens(source, tokens));
  }

  override inline(source: string, tokens?: Token[]) {
    if (--this.#runs < 0) throw new RangeError('Too many cells.');
    return super.inline(source, tokens);
  }

  #descend(source: string, lex: () => Token[]) {
    this.#characters -= source.length;
    if (this.#depth > limits.depth || this.#characters < 0) throw new RangeError('Too deeply nested.');
    this.#depth++;
    const tokens = lex();
    this.#depth--;
    return tokens;
  }
}

/** Lexes a section, with character references decoded. `growing` says that its last line is unfinished. */
export function lexSection({ kind, head, text, continues }: Section, links: Links, growing = false): Lexed {
  const lexed: Lexed = { tokens: [], defined: {}, sought: new Map(), rare: false };
  const decode = (written: string) =>
    decodeEntities(written, () => {
      lexed.rare = true;
    });
  const asWritten = () => ({
    ...lexed,
    tokens: text.match(plainPart)?.map((part) => plain(part, true)) ?? [],
  });
  if (kind === 'code') {
    lexed.tokens = [code(head, text, decode)];
    return lexed;
  }
  if (kind === 'plain' || isTooLarge(text)) return asWritten();
  try {
    const lexer = new BoundedLexer(head + text, Boolean(continues));
    const tokens = lexMarkdown(lexer, maskLiterals(head + text), links, lexed, growing);
    lexed.tokens = tokens.filter(({ type }) => type !== 'space');
    finish(lexed.tokens, lexer, decode);
    return lexed;
  } catch {
    // Past a limit, or a fault in the lexer: either way the text is still there to read.
    return asWritten();
  }
}

function isTooLarge(text: string): boolean {
  return text.length > limits.section || text.split('\n').length > limits.lines + 2 || manySpaces.test(text);
}

function code(fence: string, lines: string, decode: (text: string) => string): Token {
  const [, indent = '', info = ''] = /^( *)(?:`+|~+)(.*)/.exec(fence) ?? [];
  const text = indent ? lines.replace(new RegExp(`^ {1,${indent.length}}`, 'gm'), '') : lines;
  return { type: 'code', raw: lines, text, lang: decode(info.trim()) };
}

/** Lexes blocks and then their inline text, noting in `lexed` which link definitions were made and sought. */
function lexMarkdown(lexer: Lexer, source: string, links: Links, lexed: Lexed, growing: boolean): Token[] {
  const tokens: Token[] = [...lexer.blockTokens(source, lexer.tokens)];
  const defined = lexer.tokens.links;
  for (const { href, title } of Object.values(defined)) {
    if (href.length + (title?.length ?? 0) > limits.address) throw new RangeError('Too long a definition.');
  }
  lexed.defined = defined;
  const find = (label: string) => {
    lexed.sought.set(label, Boolean(links[label]));
    return links[label];
  };
  lexer.tokens.links = new Proxy(links, {
    get: (_, label: string) => find(label),
    getOwnPropertyDescriptor: (_, label: string) =>
      find(label) && Object.getOwnPropertyDescriptor(links, label),
  });
  for (const run of lexer.inlineQueue) {
    const unfinished =
      growing && run === lexer.inlineQueue.at(-1) && source.trimEnd().endsWith(run.src.trimEnd());
    if (countMarks(unmask(run.src)) > limits.marks) run.tokens.push(plain(run.src, false));
    else lexer.inlineTokens(unfinished ? closeInline(run.src) : run.src, run.tokens);
  }
  return tokens;
}

/** Unmasks and decodes the tokens' text in place, so that it is ready to show. */
function finish(tokens: Token[], lexer: Lexer, decode: (text: string) => string) {
  (tokens as MarkedToken[]).forEach((token, index) => {
    // In an autolink, "&copy;" is part of the address.
    const read = 'autolink' in token ? (text: string) => text : decode;
    if (token.type === 'def') {
      const line = lexer.inlineTokens(mask(token.raw.trim(), /\[/));
      const definition: Definition = { ...token, type: 'paragraph', text: '', tokens: line };
      tokens[index] = definition;
      finish(line, lexer, decode);
      return;
    }
    if (token.type === 'link' || token.type === 'image') {
      token.href = unmask(read(token.href));
      token.title &&= unmask(read(token.title));
    }
    if (token.type === 'link' && isCitation(token, tokens[index - 1], tokens[index + 1]))
      token.tokens = [{ type: 'text', raw: `[${token.text}]`, text: '' }];
    // The lexer has decoded the numbers in `text`, and "&#38;lt;" must not be decoded twice.
    if (token.type === 'text') token.text = decode(token.raw);
    if (token.type === 'code') token.lang &&= unmask(decode(token.lang));
    if ('text' in token) token.text = unmask(token.text);

    if (token.type === 'list') finish(token.items, lexer, decode);
    else if (token.type === 'table') {
      for (const cell of [token.header, ...token.rows].flat()) finish(cell.tokens, lexer, decode);
    } else if ('tokens' in token && token.tokens) finish(token.tokens, lexer, read);
  });
}

/** A citation keeps its brackets, or `$5[1][2]` would read "$512". */
function isCitation({ text, raw }: Tokens.Link, before?: Token, after?: Token): boolean {
  const touches = /[^\s(#]$/.test(before?.raw ?? '') || /^[[\d]/.test(after?.raw ?? '');
  const isInRow = raw === `[${text}]` && (before?.type === 'link' || after?.type === 'link');
  return isInRow || (citation.test(text) && (touches || raw.endsWith(']')));
}

/** Closes the code span and bold text that a paragraph has open, and hides an unfinished link address. */
function closeInline(text: string): string {
  const outsideCode = text.replace(/\\.|(`+)[^`]+\1/g, 'x');
  if (outsideCode.includes('`')) {
    const ticks = /(`+)[^`]+$/.exec(text)?.[1];
    return ticks ? text + ticks : text.replace(/`+$/, '');
  }
  const shown = text.replace(/(!?)\[([^[\]]*)\]\([^()]*$/, (_, image, label) => (image ? '' : label));
  const bare = shown.replace(/(?<![\\*])\*{1,3}$/, '');
  const unpaired = bare.replace(/\\.|(`+)[^`]+\1/g, 'x').split('**');
  if (unpaired.length % 2 === 0 && /^\S/.test(unpaired.at(-1) ?? '')) return `${bare.trimEnd()}**`;
  return /\s$/.test(bare) || !bare ? bare : shown;
}

// The browser's own decoders all parse HTML, which Trusted Types forbids, and the whole table is larger than
// the lexer. These names are known without it.
const names = 'amp lt gt quot apos nbsp copy reg deg times middot ndash mdash hellip euro rarr';
const signs = '&<>"\'\u00a0©®°×·–—…€→';
const common = new Map(names.split(' ').map((name, index) => [name, signs.charAt(index)]));

let table: typeof import('./entity-table.js') | undefined;

/** Fetches the table of all names, and tells whether that worked. */
export async function loadEntities(): Promise<boolean> {
  table ??= await import('./entity-table.js').catch(() => table);
  return Boolean(table);
}

/** Decodes character references once. A name that needs the missing table stays, and `onRare` is called. */
function decodeEntities(text: string, onRare: () => void): string {
  return text.replace(/&(?:#(\d{1,7}|x[\da-f]{1,6})|([a-z][a-z\d]{1,31}));/gi, (whole, number, name) => {
    if (name) {
      const known = common.get(name) ?? table?.decodeHTMLStrict(whole);
      if (!known) onRare();
      return known ?? whole;
    }
    const code = Number(`0${number}`);
    const valid = code > 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    return String.fromCodePoint(valid ? code : 0xfffd);
  });
}
