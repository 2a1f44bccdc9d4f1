import { markdown } from '../transcript/lazy-parts.js';

export const lexer = markdown;

/** Fetches it ahead of need; but not offline, as a browser may remember a failed import until a reload. */
export function preloadLexer() {
  if (navigator.onLine) lexer.load();
}
