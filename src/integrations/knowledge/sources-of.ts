import type { Source } from '../../sdk/index.js';
import type { Result } from './open-library.js';

const excerptLength = 500;

/** One source for each section, with its best passage as the excerpt. */
export function sourcesOf(results: readonly Result[]): Source[] {
  const sources = new Map<string, Source>();
  for (const { title, section, url, text } of results) {
    const source = { title: section ? `${title} › ${section}` : title, url };
    const key = JSON.stringify(source);
    if (!sources.has(key)) sources.set(key, { ...source, excerpt: excerptOf(text) });
  }
  return [...sources.values()];
}

/** Excerpts are shown as plain text, so the commonest Markdown marks go. */
function excerptOf(markdown: string): string {
  const text = markdown
    .replace(/!?\[([^[\]]*)\]\([^\s()]*\)/g, '$1')
    .replace(/\*\*([^*\n]+)\*\*|`([^`\n]+)`/g, '$1$2')
    .replace(/^\|[ |:-]+\n/gm, '');
  if (text.length <= excerptLength) return text;
  return `${text.slice(0, excerptLength - 1).replace(/\p{Surrogate}$/u, '')}…`;
}
