import type { MarkedToken, Token, Tokens } from 'marked';
import type { Strings } from '../locales/english.js';
import { MarkdownText } from './markdown-text.js';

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
