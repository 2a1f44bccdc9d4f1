/** An answer as plain words, without the marks of Markdown. */
export function spokenText(markdown: string): string {
  return markdown.replace(/[*`#|]|-{3,}/g, '');
}
