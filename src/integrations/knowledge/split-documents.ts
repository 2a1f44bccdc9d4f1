import { limits } from './limits.js';
import type { KnowledgeDocument } from './options.js';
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
  return pack(parts, passageSize).flatMap((passage) => passage.trim() || []);
}

interface Section {
  /** Its heading, after those above it. */
  path: string[];
  /** The heading of the first level that it is under. */
  top?: string;
  anchor?: string;
  /** Paragraphs, lists, tables and code. */
  blocks: string[];
}

type Heading = { level: number; text: string; anchor?: string };

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** An image written into the text would fill hundreds of passages. */
const embeddedFile = /data:[\w/+.-]{1,80};base64,[\w+/=]{100}[\w+/=]*/g;

/** Cuts Markdown at its headings. Comments are left out, as they are from the page that visitors see. */
export function readSections(markdown: string): Section[] {
  const sections: Section[] = [];
  let above: Heading[] = [];
  let blocks: string[] = [];
  let lines: string[] = [];
  let fence = '';
  let isInComment = false;
  const source = markdown
    .replace(/^\ufeff/, '')
    .replace(embeddedFile, 'data:')
    .replace(/\r\n?|[\u2028\u2029]/g, '\n');
  const nextCommentEnd = finder(source, /-->/g);
  const nextBlankLine = finder(source, /\n[ \t]*\n/g);
  let position = 0;

  const endBlock = (): void => {
    const block = lines.join('\n').trim();
    if (block) blocks.push(block);
    lines = [];
  };
  const endSection = (nextLevel: number): void => {
    endBlock();
    const last = above.at(-1);
    // A heading with nothing under it may be the statement itself.
    if (!blocks.length && last?.text && nextLevel <= last.level) blocks.push(last.text);
    const top = above.find(({ level }) => level === 1)?.text;
    const path = above.map(({ text }) => text).filter(Boolean);
    if (blocks.length)
      sections.push({ path, top, anchor: above.findLast(({ anchor }) => anchor)?.anchor, blocks });
    blocks = [];
  };
  const begin = (level: number, words: string): void => {
    endSection(level);
    above = [...above.filter((heading) => heading.level < level), { level, ...readHeading(words) }];
  };
  const withoutComments = (line: string): string => {
    let kept = '';
    let isInCode = false;
    let at = position;
    for (const piece of line.split(/(<!--|-->|`+)/)) {
      // As in CommonMark, a comment that starts within a line ends within its paragraph. Any other `<!--` is text.
      const isClosed = () =>
        nextCommentEnd(at) < (line.search(/\S/) < at - position ? nextBlankLine(at) : Infinity);
      if (isInComment) isInComment = piece !== '-->';
      else if (piece === '<!--' && !isInCode && isClosed()) isInComment = true;
      else {
        if (piece.startsWith('`')) isInCode = !isInCode;
        kept += piece;
      }
      at += piece.length;
    }
    return kept;
  };

  for (const written of source.split('\n')) {
    const line = (fence ? written : withoutComments(written)).trimEnd();
    position += written.length + 1;
    const marker = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(line.slice(0, 200))?.[1];
    const hashes = /^ {0,3}(#{1,6})\s/.exec(line);
    const isUnderline = lines.length === 1 && /^ {0,3}(={2,}|-{2,})$/.test(line);
    if (fence || marker) {
      lines.push(line);
      if (!fence) fence = marker ?? '';
      else if (marker?.startsWith(fence) && line.trim() === marker) fence = '';
    } else if (hashes && line.length <= limits.titleCharacters) {
      begin(hashes[1]?.length ?? 1, line.slice(hashes[0].length).replace(/\s#+$/, ''));
    } else if (isUnderline && (lines[0]?.length ?? 0) <= limits.titleCharacters) {
      begin(line.includes('=') ? 1 : 2, lines.pop() ?? '');
    } else if (line) lines.push(line);
    else endBlock();
  }
  endSection(0);
  return sections;
}

/** Gives where `pattern` next matches, or Infinity, for positions that only grow. It reads the text once in all. */
function finder(text: string, pattern: RegExp): (from: number) => number {
  let found = -1;
  return (from) => {
    pattern.lastIndex = from;
    if (found < from) found = pattern.exec(text)?.index ?? Infinity;
    return found;
  };
}

/** `Returns {#returns}` names the place that a link can lead to. */
function readHeading(words: string): Omit<Heading, 'level'> {
  const [mark = '', anchor] = /\{#([^\s{}]+)\}$/.exec(words) ?? [];
  const text = words
    .slice(0, words.length - mark.length)
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/\*\*|`/g, '');
  return { text: oneLine(text), anchor };
}
