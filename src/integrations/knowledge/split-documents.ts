import type { KnowledgeDocument } from './options.js';
import { readSections } from './read-sections.js';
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

/** About 250 tokens, which the smallest embedding models can still read whole. */
const passageSize = 1000;

/** Where to cut what is too long, best first: list items and rows, sentences, clauses, words, characters. */
const cuts = [
  /(?<=\n)(?= {0,8}(?:[-*+|]|\d{1,9}[.)]) )/,
  /(?<=[。！？][”’」』）]?)(?![。！？”’」』）])|(?<=[.!?]["'”’)]?\s)(?![\p{Ll}\d])/u,
  /(?<=\n|[，；、]|[,;:]\s)/,
  /(?<=\s)/,
  /(?:)/u,
];

/** A Chinese character carries about as much as three Latin ones. */
function sizeOf(text: string): number {
  return text.length + 2 * (text.length - text.replace(/[\u2e80-\ud7ff]/g, '').length);
}

function pieces(text: string, room: number, depth = 0): string[] {
  const cut = cuts[depth];
  if (!cut || sizeOf(text) <= room) return [text];
  return text.split(cut).flatMap((piece) => pieces(piece, room, depth + 1));
}

function pack(parts: readonly string[], room: number): string[] {
  const packed: string[] = [];
  let size = Infinity;
  for (const part of parts) {
    const added = sizeOf(part);
    if (size + added > room) {
      packed.push('');
      size = 0;
    }
    packed[packed.length - 1] += part;
    size += added;
  }
  return packed;
}

/** Each part of a long table gets the header, without which its cells mean nothing. */
function splitBlock(block: string): string[] {
  if (sizeOf(block) <= passageSize) return [block];
  const top = /^.*\|.*\n[ |:]*-[ |:-]*\n/.exec(block.slice(0, passageSize / 2))?.[0] ?? '';
  const header = sizeOf(top) <= passageSize / 2 ? top : '';
  const room = passageSize - sizeOf(header);
  const rest = block.slice(header.length);
  const parts = (header ? rest.split(/(?<=\n)/) : [rest]).flatMap((part) => pieces(part, room));
  return pack(parts, room).map((part) => header + part);
}

/** Makes passages of one section's blocks, keeping whole as much as fits. */
function splitText(blocks: readonly string[]): string[] {
  const parts = blocks.flatMap(splitBlock).map((part) => `${part.trim()}\n\n`);
  return pack(parts, passageSize)
    .map((passage) => passage.trim())
    .filter(Boolean);
}
