import { Lexer, type Token } from 'marked';

export { markFigures } from './mark-figures.js';

/** The block tokens of a text. A text that the lexer cannot take is one block of plain text. */
export function lex(text: string): Token[] {
  try {
    return Lexer.lex(text, { gfm: true, breaks: true });
  } catch {
    return [{ type: 'html', block: true, raw: text, text }];
  }
}

/**
 * Lexes a text that grows at its end. Finished blocks are lexed once and keep their identity.
 * They do not see link definitions that come later, so lex the whole text when it is complete.
 */
export class GrowingText {
  #finished: Token[] = [];
  #finishedText = '';

  blocks(source: string): Token[] {
    const text = source.replace(/\r\n?/g, '\n');
    if (!text.startsWith(this.#finishedText)) {
      this.#finished = [];
      this.#finishedText = '';
    }
    const tail = lex(text.slice(this.#finishedText.length));
    const blocks = [...this.#finished, ...tail];
    // The last block may yet join the one before it, across a blank line: "1. a\n\n2" becomes one list.
    for (const token of tail.slice(0, -3)) {
      if (!text.startsWith(token.raw, this.#finishedText.length)) break;
      this.#finished.push(token);
      this.#finishedText += token.raw;
    }
    return blocks;
  }
}
