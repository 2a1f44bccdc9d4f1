type LexerModule = typeof import('./markdown-lexer.js');

/** The lexer is a third of the widget's size, so it is fetched only when someone starts to chat. */
export let lexer: LexerModule | undefined;

/** Resolves whether or not the lexer could be fetched. */
export async function loadLexer(): Promise<void> {
  lexer ??= await import('./markdown-lexer.js').catch(() => lexer);
}

/** Fetches it ahead of need; but not offline, as a browser may remember a failed import until a reload. */
export function preloadLexer() {
  if (navigator.onLine) loadLexer();
}
