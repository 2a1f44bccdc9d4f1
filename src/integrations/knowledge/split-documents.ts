import type { KnowledgeDocument } from './options.js';
import { readSections } from './read-sections.js';
import { splitText } from './split-text.js';
import { checkPassageCount, indexHeader, type KnowledgeIndex } from './stored-index.js';

/** An index without vectors. */
export function splitDocuments(given: readonly KnowledgeDocument[]): KnowledgeIndex {
  let count = 0;
  const documents = given.map(({ id, title, url, text }) => {
    const passages = readSections(text).flatMap(({ path, anchor, blocks }) => {
      const headings = path[0] === title ? path.slice(1) : path;
      const place = { ...(headings.length > 0 && { headings }), ...(anchor && { anchor }) };
      return splitText(blocks).map((text) => ({ ...place, text }));
    });
    count += passages.length;
    checkPassageCount(count, 'The index');
    return { ...(id && { id }), title, ...(url && { url }), passages };
  });
  return { ...indexHeader, documents };
}
