import { Lazy } from '../lazy.js';

/** The lexer is large, so it is fetched only when someone starts to chat. */
export const lexer = new Lazy(() => import('./markdown-lexer.js'));

/** Fetches it ahead of need; but not offline, as a browser may remember a failed import until a reload. */
export function preloadLexer() {
  if (navigator.onLine) lexer.load();
}
