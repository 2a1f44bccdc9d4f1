import type { KnowledgeDocument } from './options.js';
import { readSections } from './read-sections.js';
import { splitText } from './split-text.js';
import { indexHeader, type KnowledgeIndex, sizeCheck } from './stored-index.js';

/** An index without vectors. */
export function splitDocuments(given: readonly KnowledgeDocument[]): KnowledgeIndex {
  const checkRoom = sizeCheck('The index');
  const documents = given.map(({ id, title, url, text }) => {
    const passages = readSections(text).flatMap(({ path, anchor, blocks }) => {
      const headings = path[0] === title ? path.slice(1) : path;
      const place = { ...(headings.length > 0 && { headings }), ...(anchor && { anchor }) };
      return splitText(blocks).map((text) => ({ ...place, text }));
    });
    for (const passage of passages) checkRoom(passage.text);
    return { ...(id && { id }), title, ...(url && { url }), passages };
  });
  return { ...indexHeader, documents };
}
