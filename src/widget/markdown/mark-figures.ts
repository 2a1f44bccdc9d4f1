import { css } from 'lit';
import type { MarkedToken, Token } from 'marked';
import type { Figure } from '../../sdk/index.js';
import type { MarkdownText } from './markdown-text.js';

export const markStyles = css`
  mark {
    position: relative; padding: 0 2px; color: inherit; border-radius: min(3px, var(--_radius));
    background: color-mix(in srgb, var(--_warning) 14%, transparent);
    text-decoration: underline dotted var(--_warning) 2px; text-underline-offset: 3px;
  }
  mark .unseen { user-select: none; }
  mark::after { position: relative; top: -0.45em; margin-inline-start: 1px; font-size: 0.75em; }
`;

/** A token's text as it is shown, cut so that each piece at an odd index is a figure. */
export interface Marked {
  pieces?: string[];
}

/**
 * Lexes `source`, and gives `pieces` to the tokens that hold its figures.
 *
 * Tokens have no offsets, and a marker put into the source would change how emphasis, lists and links are
 * read. So a copy with other digits in the figures is lexed too: it has the same shape, and differs only
 * where they are. `Reader` is passed in, so that this file can be fetched without the lexer.
 */
export function markFigures(source: string, figures: readonly Figure[], Reader: typeof MarkdownText) {
  const located = figures.filter(({ text, start, end }) => text && source.slice(start, end) === text);
  const copySource = source.split('');
  for (const { text, start } of located) copySource.splice(start, text.length, ...disguise(text).split(''));
  const disguises = [...new Set(located.map(({ text }) => text))].map(disguise);
  const blocks = new Reader().blocks(source);
  const leaves = leavesOf(blocks.flatMap(({ parts }) => parts));
  const copies = leavesOf(new Reader().blocks(copySource.join('')).flatMap(({ parts }) => parts));

  leaves.forEach(({ token, text }, index) => {
    let copy = copies.length === leaves.length ? copies[index]?.text : undefined;
    // Should the shapes differ after all, marking every occurrence of a figure is better than missing it.
    if (copy?.length !== text.length) {
      copy = located.reduce((all, figure) => all.replaceAll(figure.text, () => disguise(figure.text)), text);
    }
    if (copy !== text) (token as Marked).pieces = cut(text, copy, disguises);
  });
  return blocks;
}

/** Other characters of the same kind and length: for the digits or, in a figure with none, the letters. */
function disguise(figure: string): string {
  return figure.replace(/\p{N}/u.test(figure) ? /\p{N}/gu : /\p{L}/gu, (character) => {
    const [usual, other] = /\d/.test(character) ? '78' : 'xy';
    return String(character === usual ? other : usual).repeat(character.length);
  });
}

function cut(text: string, copy: string, disguises: string[]): string[] {
  const differs = (index: number) => text[index] !== copy[index];
  // Emphasis may split a figure, as in "$**1,200**". Its digits and separators are still marked.
  const flags = text
    .split('')
    .map((character, at) => differs(at) || (/[.,]/.test(character) && differs(at - 1) && differs(at + 1)));
  for (const figure of disguises) {
    for (let at = copy.indexOf(figure); at >= 0; at = copy.indexOf(figure, at + 1)) {
      if (!text.startsWith(figure, at)) flags.fill(true, at, at + figure.length);
    }
  }
  const pieces = [''];
  flags.forEach((flag, at) => {
    if (flag !== (flags[at - 1] ?? false)) pieces.push('');
    pieces[pieces.length - 1] += text.charAt(at);
  });
  return pieces;
}

/** The tokens that hold text, in order, each with its text as it is shown. */
function leavesOf(tokens: readonly Token[]): { token: Token; text: string }[] {
  return (tokens as MarkedToken[]).flatMap((token) => {
    if (token.type === 'list') return leavesOf(token.items);
    if (token.type === 'table') {
      return [token.header, ...token.rows].flat().flatMap((cell) => leavesOf(cell.tokens));
    }
    if ('tokens' in token && token.tokens) return leavesOf(token.tokens);
    const holdsText = ['text', 'html', 'code', 'codespan'].includes(token.type);
    return holdsText && 'text' in token ? { token, text: token.text } : [];
  });
}
