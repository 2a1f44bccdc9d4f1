import type { Links, MarkedToken, Token, Tokens } from 'marked';
import type { Strings } from '../locales/english.js';
import { citation } from './dialect.js';
import { type Definition, type Lexed, lexSection } from './lex-section.js';
import { limits } from './limits.js';
import { type Section, SectionSplitter } from './split-sections.js';

/** An address with no scheme and no root, such as `on/off` or `ann@shop.example`. */
const mayBeWords = /^\w[^:&]*$/;

/** A top-level block. Long code, lists, tables and plain text have a token for each part. */
export interface Block {
  parts: Token[];
  /** Whether a blank line stands between any two items of a list. */
  loose: boolean;
}

/**
 * Lexes a text that may grow at its end. A finished section is lexed once and its tokens keep their
 * identity, unless a link definition that it lacked comes later.
 */
export class MarkdownText {
  /** Whether the text holds a character reference that needs `loadEntities`. */
  needsEntities = false;

  #read = '';
  /** Set once the open section's link definitions have been used. They could still change, so more text starts a fresh read. */
  #closed = false;
  #splitter = new SectionSplitter();
  #lexed: Lexed[] = [];
  #links: Links = Object.create(null);
  /** The labels that the finished sections refer to. */
  #sought = new Set<string>();

  /** With `streaming`, syntax that is half written at the end of `source` is closed or held back. */
  blocks(source: string, streaming = false): Block[] {
    // Half of a CRLF or of a surrogate pair waits for its other half.
    const isSplit = streaming && /[\r\ud800-\udbff]/.test(source.slice(-1));
    const text = isSplit ? source.slice(0, -1) : source;
    const partial = this.#readLines(streaming || text.endsWith('\n') ? text : `${text}\n`);
    const { finished, open } = this.#splitter;
    const fresh = finished.slice(this.#lexed.length).map((section) => lexSection(section, this.#links));
    this.#lexed = this.#lexed.concat(fresh);
    this.#define(fresh);

    const tail = streaming ? { ...open, text: unfinishedText(open, partial) } : open;
    let last = lexSection(tail, this.#links, streaming && partial !== '');
    if (!streaming && this.#define([last])) {
      last = lexSection(tail, this.#links);
      this.#closed = true;
    }
    const lexed = [...this.#lexed, last];
    this.needsEntities = lexed.some(({ rare }) => rare);
    for (const { sought } of fresh) for (const label of sought.keys()) this.#sought.add(label);
    const isSought = (label: string) => this.#sought.has(label) || last.sought.has(label);
    return join([...finished, tail], lexed).filter(({ parts }) => {
      // A definition is hidden once a link carries its address. Those of citations list the sources, and stay.
      const { tag, href } = parts[0] as Definition;
      return (
        !tag ||
        citation.test(tag) ||
        mayBeWords.test(href) ||
        !isSought(tag) ||
        this.#links[tag]?.href !== href
      );
    });
  }

  /** Passes the new whole lines to the splitter, and returns what follows them. */
  #readLines(text: string): string {
    if (this.#closed || text.slice(0, this.#read.length) !== this.#read) {
      this.#closed = false;
      this.#read = '';
      this.#splitter = new SectionSplitter();
      this.#lexed = [];
      this.#sought.clear();
      this.#links = Object.create(null);
    }
    const lines = text.slice(this.#read.length).split(/\r\n?|\n/);
    const partial = lines.pop() ?? '';
    for (const line of lines) this.#splitter.add(`${line}\n`);
    this.#read = text.slice(0, text.length - partial.length);
    return partial;
  }

  /** Adds these sections' definitions, and lexes again the sections that lacked them. */
  #define(sections: Lexed[]): boolean {
    const links = this.#links;
    const definitions = sections.flatMap(({ defined }) => Object.entries(defined));
    if (!definitions.length) return false;
    for (const [label, link] of definitions) links[label] ??= link;
    this.#lexed = this.#lexed.map((lexed, index) =>
      [...lexed.sought].some(([label, found]) => !found && links[label])
        ? lexSection(this.#splitter.finished[index] as Section, links)
        : lexed,
    );
    return true;
  }
}

function unfinishedText({ kind, text }: Section, partial: string): string {
  if (kind === 'plain' || partial.length > limits.section) return text + partial;
  if (kind === 'code') return /^ {0,3}(`+|~+)$/.test(partial) ? text : text + partial;
  return withoutUndecidedLines(text, partial);
}

function join(sections: Section[], lexed: Lexed[]): Block[] {
  const blocks: Block[] = [];
  sections.forEach(({ continues }, index) => {
    lexed[index]?.tokens.forEach((token, position) => {
      const before = blocks.at(-1);
      const loose = token.type === 'list' && token.loose;
      const goesOn = position === 0 ? continues : token.type === 'html';
      if (goesOn && before && kindOf(before.parts[0] as Token) === kindOf(token)) {
        before.parts.push(token);
        before.loose ||= loose || continues === 'after-blank';
      } else blocks.push({ parts: [token], loose });
    });
  });
  return blocks;
}

/** A change of bullet or delimiter starts a new list. Other blocks never come in parts. */
function kindOf(token: Token): unknown {
  if (token.type === 'list') return /[*+.)-]/.exec(token.raw)?.[0];
  return ['code', 'table', 'html'].includes(token.type) ? token.type : token;
}

/** The end of a text that is still being written, without a last line that could yet become anything. */
function withoutUndecidedLines(lines: string, partial: string): string {
  const text = /^(?:[\s>#*+=_`~|:-]*|\s*\d{1,9}[.)]?\s?|\s*[*+-] \[[ x]?\]? ?)$/.test(partial)
    ? lines
    : lines + partial;
  // A table's header is a paragraph of pipes until the row under it is there.
  return text.replace(/(^|\n\n)\|[^\n]*\n?$/, '$1');
}

/** A longer answer is lexed over several tasks, so that the page stays responsive. */
const charactersPerTask = 20_000;

/** An answer as the words that it shows, one line for each block, for a screen reader. */
export async function spokenText(markdown: string, strings: Strings): Promise<string> {
  const source = new MarkdownText();
  for (let end = charactersPerTask; end < markdown.length; end += charactersPerTask) {
    source.blocks(markdown.slice(0, end), true);
    await new Promise((resolve) => setTimeout(resolve));
  }
  const words = (tokens: readonly Token[], gap = ''): string =>
    tokens.flatMap((token) => (token.type === 'checkbox' ? [] : wordsOf(token as MarkedToken))).join(gap);
  const row = (cells: Tokens.TableCell[]) =>
    cells.map(({ tokens }) => words(tokens).replace(/<br ?\/?>/gi, ' ')).join(', ');

  function wordsOf(token: MarkedToken): string {
    switch (token.type) {
      case 'list':
        return words(token.items, '\n');
      case 'list_item': {
        const box = token.task && `${token.checked ? strings.taskDone : strings.taskOpen}:`;
        return [/^ *(\d+[.)])/.exec(token.raw)?.[1], box, words(token.tokens, '\n')]
          .filter(Boolean)
          .join(' ');
      }
      case 'blockquote':
        return words(token.tokens, '\n');
      case 'table':
        return [token.header, ...token.rows].map(row).join('\n');
      case 'code':
        return token.lang?.includes(' ') ? `${token.lang}\n${token.text}` : token.text;
      case 'del':
        return strings.struckOut(words(token.tokens));
      case 'br':
        return '\n';
      default:
        if ('tokens' in token && token.tokens) return words(token.tokens);
        return 'text' in token ? token.text : '';
    }
  }
  const tokens = source.blocks(markdown).flatMap(({ parts }) => parts);
  return words(tokens, '\n').trim();
}
