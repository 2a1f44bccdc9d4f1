import { createRequire } from 'node:module';
import { oneLine } from '../read-sections.js';
import { applyStyles } from './apply-styles.js';
import type { About } from './read-front-matter.js';
import { isHidden, removeAll, removeHidden } from './remove-hidden.js';
import { toMarkdown } from './to-markdown.js';

// Its own types are declared under another package's name.
const domino: { createDocument(html: string, force: true): Document } = createRequire(import.meta.url)(
  '@mixmark-io/domino',
);

export interface Page extends About {
  /** As Markdown. */
  text: string;
  /** The text of each part that a visitor cannot see. */
  hidden?: string[];
}

const notContent = `script, style, title, noscript, template, svg, iframe, nav, select, textarea, dialog,
  [role=navigation], [role=banner], [role=contentinfo], [role=search]`;
const deepest = 500;

/**
 * The words that a visitor reads on a page: those of `<main>`, if it has one. Throws a RangeError that completes
 * "The file …".
 */
export function readHtml(source: string, isFromMarkdown: boolean): Page {
  const document = domino.createDocument(source, true);
  let level: Element[] = [document.documentElement];
  for (let depth = 0; level.length; level = level.flatMap(({ children }) => Array.from(children)))
    if (++depth > deepest) throw new RangeError(`nests over ${deepest} elements`);

  const all = (selector: string) => Array.from(document.querySelectorAll<HTMLElement>(selector));
  const attribute = (element: Element | undefined, name: string) => element?.getAttribute(name) ?? '';
  const isNoindex = all('meta').some(
    (meta) => /^robots$/i.test(attribute(meta, 'name')) && /noindex|none/i.test(attribute(meta, 'content')),
  );
  const url = attribute(all('link[rel=canonical]')[0], 'href');
  const [title] = all('head title').map(({ textContent }) => oneLine(textContent));

  applyStyles(document);
  // What every page of a site repeats, and the marks that link to a heading.
  const frame = all(isFromMarkdown ? 'nav' : 'header, footer').filter(
    (part) => !part.closest('main, [role=main], article, section') && !part.querySelector('h1'),
  );
  const marks = all('a').filter(({ textContent }) => /^[#¶§\u200b]$/.test(textContent.trim()));
  removeAll([...all(notContent), ...frame, ...marks]);
  // Scripts hide the body until they are ready.
  const isShown = (element: Element | null): boolean =>
    !element || element === document.body || (!isHidden(element) && isShown(element.parentElement));
  const root = all('main, [role=main]').find(isShown) ?? document.body;
  const hidden = root ? removeHidden(root) : [];
  const text = root ? toMarkdown(root, isFromMarkdown) : '';
  return {
    text,
    // A page's one top heading is its title without the name of the site.
    title: text.match(/^# /gm)?.length === 1 ? undefined : title,
    url,
    hiddenBy: isNoindex ? 'noindex' : undefined,
    hidden,
  };
}
