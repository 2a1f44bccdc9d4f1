import type { MarkedToken, Token, Tokens } from 'marked';
import { MarkdownText } from './markdown-text.js';

/** A longer answer is lexed over several tasks, so that the page stays responsive. */
const charactersPerTask = 20_000;

/** An answer as the words that it shows, one line for each block, for a screen reader. */
export async function spokenText(markdown: string): Promise<string> {
  const source = new MarkdownText();
  for (let end = charactersPerTask; end < markdown.length; end += charactersPerTask) {
    source.blocks(markdown.slice(0, end), true);
    await new Promise((resolve) => setTimeout(resolve));
  }
  return lines(source.blocks(markdown).flatMap(({ parts }) => parts)).trim();
}

const lines = (tokens: readonly Token[]) => tokens.map(wordsOf).join('\n');

const inline = (tokens: readonly Token[]) => tokens.map(wordsOf).join('');

function wordsOf(given: Token): string {
  const token = given as MarkedToken;
  switch (token.type) {
    case 'list':
      return lines(token.items);
    case 'list_item':
    case 'blockquote':
      return lines(token.tokens);
    case 'table': {
      const row = (cells: Tokens.TableCell[]) => cells.map(({ tokens }) => inline(tokens)).join(', ');
      return [token.header, ...token.rows].map(row).join('\n');
    }
    case 'br':
      return '\n';
    default:
      if ('tokens' in token && token.tokens) return inline(token.tokens);
      return 'text' in token ? token.text : '';
  }
}
