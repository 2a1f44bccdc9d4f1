import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { AgentError } from '../../../sdk/index.js';
import { limits } from '../limits.js';
import type { KnowledgeDocument } from '../options.js';
import { readSections } from '../read-sections.js';
import { readPage } from './read-page.js';

export interface Reading {
  path: string;
  urlPrefix?: string;
  urlExtension?: string;
  encoding?: string;
}

const readable = /\.(md|markdown|mdx|txt|html?)$/i;

/** Paths with `/`, in an order that is the same everywhere. An index is public, so links are not followed. */
async function listFiles(root: string, say: (line: string) => void, under = ''): Promise<string[]> {
  const files: string[] = [];
  for (const entry of await readdir(join(root, under), { withFileTypes: true })) {
    const path = under + entry.name;
    if (/^(\.|~\$|node_modules$)/.test(entry.name)) continue;
    if (/^_drafts?$/i.test(entry.name)) say(`Left out ${path}: it holds drafts.`);
    else if (entry.isDirectory()) files.push(...(await listFiles(root, say, `${path}/`)));
    else if (entry.isSymbolicLink()) say(`Left out ${path}: it is a symbolic link.`);
    else if (entry.isFile() && readable.test(path)) files.push(path);
    else if (/\.(pdf|docx?|odt|rtf|pptx?|xlsx?|csv|rst)$/i.test(path)) {
      say(`Left out ${path}: save it as Markdown, text or HTML.`);
    }
  }
  return files.sort();
}

/** The documents of a folder, or of one file. Each one that is left out is reported to `say`. */
export async function readFolder(
  { path, urlPrefix, urlExtension, encoding }: Reading,
  say: (line: string) => void,
): Promise<KnowledgeDocument[]> {
  const isFolder = (await stat(path)).isDirectory();
  const root = isFolder ? path : dirname(path);
  const ids = isFolder ? await listFiles(root, say) : [basename(path)].filter((id) => readable.test(id));
  const documents: KnowledgeDocument[] = [];
  for (const id of ids) {
    const { text, title, url, hiddenBy } = await readPage(join(root, id), encoding, say);
    const sections = readSections(text);
    if (hiddenBy || !sections.length) {
      say(`Left out ${id}: ${hiddenBy ? `it is marked ${hiddenBy}` : 'it has no text'}.`);
      continue;
    }
    const stem = id.slice(0, -extname(id).length);
    const linked = urlExtension === undefined ? id : stem + urlExtension;
    const address = urlPrefix
      ?.replace(/\/?$/, '/')
      .concat(linked.split('/').map(encodeURIComponent).join('/'));
    const name =
      title || sections.find(({ top }) => top)?.top || basename(stem).replace(/[-_]+/g, ' ').trim() || id;
    documents.push({ id, title: name.slice(0, limits.titleCharacters), url: url || address, text });
  }
  if (documents.length) return documents;
  throw new AgentError('invalid_document', `Found no Markdown, text or HTML to index in ${path}.`);
}
