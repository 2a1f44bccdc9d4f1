import { Marked, type MarkedExtension } from 'marked';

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
export function renderMarkdown(source: string, isMdx: boolean): string {
  const text = source.replace(/\{%-? *comment *-?%\}.*?(\{%-? *endcomment *-?%\}|$)/gs, '');
  if (!isMdx) return markdown.parse(text, { async: false });
  const plain = text
    .replace(/\{\s*\/\*.*?(?:\*\/(\s*\})?|$)/gs, (whole, closed) => (closed ? '' : whole))
    .replace(/style=\{\{[^{}]*display: *['"]none['"][^{}]*\}\}/g, 'hidden');
  return mdx.parse(plain, { async: false });
}
