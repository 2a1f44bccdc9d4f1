import { Lexer, type Links, type MarkedToken, type Token, type TokensList } from 'marked';
import { dialect } from './dialect.js';
import { decodeEntities } from './entities.js';
import { closeInline } from './half-written.js';
import { countMarks, limits } from './limits.js';
import type { Section } from './split-sections.js';

export interface Lexed {
  tokens: Token[];
  /** The link definitions that the section makes. */
  defined: Links;
  /** The labels that it looked for in vain. */
  missed: Set<string>;
  /** Whether it holds a character reference that needs the full table. */
  rare: boolean;
}

const manySpaces = new RegExp(`(?:^|[^ \\t])[ \\t]{${limits.spaces + 1}}`);

/** A browser lays a growing line out again from its start, so a very long one is broken, at a space if one is near. */
const plainPart = new RegExp(`.{1,${limits.line}}\\S{0,200}\\s?`, 'gsu');

const plain = (text: string, block: boolean): Token => ({ type: 'html', block, raw: text, text });

/** Gives up, by a `RangeError`, on text that is nested or read over too often. */
class BoundedLexer extends Lexer {
  #depth = 0;
  #characters: number;
  #runs: number;

  constructor(source: string) {
    super(dialect(source.length));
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
export function lexSection({ kind, head, text }: Section, links: Links, growing = false): Lexed {
  const lexed: Lexed = { tokens: [], defined: {}, missed: new Set(), rare: false };
  const decode = (written: string) =>
    decodeEntities(written, () => {
      lexed.rare = true;
    });
  const asWritten = () => ({
    ...lexed,
    tokens: text.match(plainPart)?.map((part) => plain(part, true)) ?? [],
  });
  try {
    if (kind === 'code') lexed.tokens = [code(head, text)];
    else if (kind === 'plain' || isTooLarge(text)) return asWritten();
    else lexed.tokens = markdown(head + text, links, lexed, growing);
  } catch {
    // Past a limit, or a fault in the lexer: either way the text is still there to read.
    return asWritten();
  }
  lexed.tokens = lexed.tokens.filter(({ type }) => type !== 'space' && type !== 'def');
  decodeTokens(lexed.tokens, decode);
  return lexed;
}

function isTooLarge(text: string): boolean {
  return text.length > limits.section || text.split('\n').length > limits.lines + 2 || manySpaces.test(text);
}

function code(fence: string, lines: string): Token {
  const [, indent = '', info = ''] = /^( *)(?:`+|~+)(.*)/.exec(fence.slice(0, 200)) ?? [];
  const text = indent ? lines.replace(new RegExp(`^ {1,${indent.length}}`, 'gm'), '') : lines;
  return { type: 'code', raw: lines, text, lang: info.trim().replace(/\\([!-/:-@[-`{-~])/g, '$1') };
}

function markdown(source: string, links: Links, lexed: Lexed, growing: boolean): Token[] {
  const lexer = new BoundedLexer(source);
  const tokens: Token[] = [...lexer.blockTokens(source, lexer.tokens)];
  const defined = lexer.tokens.links;
  for (const { href, title } of Object.values(defined)) {
    if (href.length + (title?.length ?? 0) > limits.address) throw new RangeError('Too long a definition.');
  }
  lexed.defined = defined;
  const find = (label: string) => {
    if (!links[label]) lexed.missed.add(label);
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
    if (countMarks(run.src) > limits.marks) run.tokens.push(plain(run.src, false));
    else lexer.inlineTokens(unfinished ? closeInline(run.src) : run.src, run.tokens);
  }
  return tokens;
}

function decodeTokens(tokens: readonly Token[], decode: (text: string) => string) {
  for (const token of tokens as MarkedToken[]) {
    if (token.type === 'link' || token.type === 'image') {
      // In an autolink, "&copy;" is part of the address.
      if ('autolink' in token) continue;
      token.href = decode(token.href);
      token.title &&= decode(token.title);
    }
    if (token.type === 'list') decodeTokens(token.items, decode);
    else if (token.type === 'table') {
      for (const cell of [token.header, ...token.rows].flat()) decodeTokens(cell.tokens, decode);
    } else if ('tokens' in token && token.tokens) decodeTokens(token.tokens, decode);
    // The lexer has decoded the numbers in `text`, and "&#38;lt;" must not be decoded twice.
    else if (token.type === 'text') token.text = decode(token.raw);
    else if (token.type === 'code') token.lang &&= decode(token.lang);
  }
}
