import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import declaredEncoding from 'html-encoding-sniffer';
import { Marked, type MarkedExtension } from 'marked';
import { AgentError } from '../../../sdk/index.js';
import { decodeText } from '../../../shared/decode-text.js';
import { limits } from '../limits.js';
import type { KnowledgeDocument } from '../options.js';
import { readSections } from '../split-documents.js';
import { readFrontMatter } from './read-front-matter.js';
import { type Page, readHtml } from './read-html.js';

export interface Reading {
  path: string;
  urlPrefix?: string;
  urlExtension?: string;
  encoding?: string;
}

type Say = (line: string) => void;

const readable = /\.(md|markdown|mdx|txt|html?)$/i;

/** Paths with `/`, in an order that is the same everywhere. An index is public, so links are not followed. */
async function listFiles(root: string, say: Say, under = ''): Promise<string[]> {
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
export async function readFolder(reading: Reading, say: Say): Promise<KnowledgeDocument[]> {
  const { path, urlPrefix, urlExtension, encoding } = reading;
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

const maxFileBytes = 8 * 1024 * 1024;

/** A Markdown, text or HTML file as a reader sees it. What the site owner should check is reported to `say`. */
async function readPage(file: string, encoding: string | undefined, say: Say): Promise<Page> {
  const refuse = (cause: string) => new AgentError('invalid_document', `${file} ${cause}.`);
  if ((await stat(file)).size > maxFileBytes)
    throw refuse(`is over ${maxFileBytes / 1024 / 1024} MB. Split it`);
  const bytes = await readFile(file);
  const isHtml = /\.html?$/i.test(file);
  const declared = isHtml ? declaredEncoding(bytes, { defaultEncoding: 'UTF-8' }) : 'UTF-8';
  const named = declared === 'UTF-8' ? encoding : declared;
  const decoded = decodeText(bytes, named);
  if (!decoded) throw refuse(`is not ${named ?? 'plain'} text. Save it as UTF-8`);
  if (decoded.legacyEncoding) {
    const sample = /.{0,20}\P{ASCII}.{0,30}/u.exec(decoded.text)?.[0] ?? '';
    const advice = named ? '' : ' If that is wrong, give --encoding.';
    say(`${file} is not UTF-8, and was read as ${decoded.legacyEncoding}: "${sample}".${advice}`);
  }

  const { body, ...about } = readFrontMatter(decoded.text, file);
  let page: Page = { text: body };
  if (!about.hiddenBy && !/\.txt$/i.test(file)) {
    try {
      const html = isHtml ? body : renderMarkdown(body, /\.mdx$/i.test(file));
      page = readHtml(html, !isHtml);
      if (html.lastIndexOf('<!--') > html.lastIndexOf('-->'))
        say(`${file} has a <!-- that is never closed. A browser hides all that follows it.`);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      throw refuse(error.message.replace(/^Maximum call.*/s, 'nests too deeply'));
    }
  }
  const [hidden, ...more] = page.hidden ?? [];
  const others = more.length ? ` and ${more.length} more` : '';
  if (hidden) say(`${file} has hidden text, which is left out: "${hidden.slice(0, 40)}"${others}.`);
  if (page.text.length > limits.documentCharacters)
    throw refuse(`is over ${limits.documentCharacters} characters. Split it`);
  return {
    text: page.text,
    title: about.title ?? page.title,
    url: about.url ?? page.url,
    hiddenBy: about.hiddenBy ?? page.hiddenBy,
  };
}

const dialect: MarkedExtension = {
  tokenizer: {
    // One tilde is a range, as in "1~3 days", and strikes nothing out.
    del: (source) => (source.startsWith('~~') ? false : undefined),
    // A footnote is not the address of a link.
    def: (source) => (source.startsWith('[^') ? undefined : false),
  },
};
const markdown = new Marked(dialect);

const mdxStatement = /^(import (?=.*['"{])|export (?=const |default |function |\{))[\s\S]*?(\n\n|$)/;

/** MDX has no indented code, and its imports and exports put nothing on the page. */
const mdx = new Marked(dialect, {
  tokenizer: {
    code: () => undefined,
    html(source) {
      const [raw] = mdxStatement.exec(source) ?? [];
      return raw ? { type: 'html', raw, text: '', block: true, pre: false } : false;
    },
  },
});

/** The HTML that a site would publish, so that HTML inside Markdown is read as a page's is. */
function renderMarkdown(source: string, isMdx: boolean): string {
  const text = source.replace(/\{%-? *comment *-?%\}.*?(\{%-? *endcomment *-?%\}|$)/gs, '');
  if (!isMdx) return markdown.parse(text, { async: false });
  const plain = text
    .replace(/\{\s*\/\*.*?(?:\*\/(\s*\})?|$)/gs, (whole, closed) => (closed ? '' : whole))
    .replace(/style=\{\{[^{}]*display: *['"]none['"][^{}]*\}\}/g, 'hidden');
  return mdx.parse(plain, { async: false });
}
