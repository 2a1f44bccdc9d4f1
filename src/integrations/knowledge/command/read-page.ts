import { readFile, stat } from 'node:fs/promises';
import declaredEncoding from 'html-encoding-sniffer';
import { Marked, type MarkedExtension } from 'marked';
import { AgentError } from '../../../sdk/index.js';
import { decodeText } from '../../../shared/decode-text.js';
import { limits } from '../limits.js';
import { readFrontMatter } from './read-front-matter.js';
import { type Page, readHtml } from './read-html.js';

const maxFileBytes = 8 * 1024 * 1024;

/** A Markdown, text or HTML file as a reader sees it. What the site owner should check is reported to `say`. */
export async function readPage(
  file: string,
  encoding: string | undefined,
  say: (line: string) => void,
): Promise<Page> {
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
      throw error instanceof RangeError
        ? refuse(error.message.replace(/^Maximum call.*/s, 'nests too deeply'))
        : error;
    }
  }
  const [hidden, ...more] = page.hidden ?? [];
  if (hidden)
    say(
      `${file} has hidden text, which is left out: "${hidden.slice(0, 40)}"${more.length ? ` and ${more.length} more` : ''}.`,
    );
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

/** MDX has no indented code, and its imports and exports put nothing on the page. */
const mdx = new Marked(dialect, {
  tokenizer: {
    code: () => undefined,
    html(source) {
      const raw = /^(import (?=.*['"{])|export (?=const |default |function |\{))[\s\S]*?(\n\n|$)/.exec(
        source,
      )?.[0];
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
