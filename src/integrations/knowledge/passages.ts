import type { StoredDocument, StoredPassage } from './stored-index.js';

export interface Passage extends StoredPassage {
  document: StoredDocument;
}

export function passagesOf(documents: readonly StoredDocument[]): Passage[] {
  return documents.flatMap((document) => document.passages.map((passage) => ({ ...passage, document })));
}

export function pathOf({ document, headings = [] }: Passage): string {
  return [document.title, ...headings].join(' › ');
}

/** What the embedding model reads. A passage often makes sense only under its headings. */
export function embeddingInput(passage: Passage, prefix = ''): string {
  return `${prefix}${pathOf(passage)}\n${passage.text}`;
}
