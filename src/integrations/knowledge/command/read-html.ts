import { createRequire } from 'node:module';
import { type CssAtRuleAST, parse } from '@adobe/css-tools';
import Turndown from 'turndown';
import { limits } from '../limits.js';
import { oneLine } from '../split-documents.js';
import type { About } from './read-front-matter.js';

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

const all = (root: ParentNode, selector: string) => Array.from(root.querySelectorAll<HTMLElement>(selector));
const attribute = (element: Element | null | undefined, name: string) => element?.getAttribute(name) ?? '';

/** The visible text of a page, or of its `<main>`. Throws a RangeError that completes "The file …". */
export function readHtml(source: string, isFromMarkdown: boolean): Page {
  const document = domino.createDocument(source, true);
  let level: Element[] = [document.documentElement];
  for (let depth = 0; level.length; level = level.flatMap(({ children }) => Array.from(children)))
    if (++depth > deepest) throw new RangeError(`nests over ${deepest} elements`);

  const isNoindex = all(document, 'meta').some(
    (meta) => /^robots$/i.test(attribute(meta, 'name')) && /noindex|none/i.test(attribute(meta, 'content')),
  );
  const url = attribute(all(document, 'link[rel=canonical]')[0], 'href');
  const [title] = all(document, 'head title').map(({ textContent }) => oneLine(textContent));

  applyStyles(document);
  // What every page of a site repeats, and the marks that link to a heading.
  const frame = all(document, isFromMarkdown ? 'nav' : 'header, footer').filter(
    (part) => !part.closest('main, [role=main], article, section') && !part.querySelector('h1'),
  );
  const marks = all(document, 'a').filter(({ textContent }) => /^[#¶§\u200b]$/.test(textContent.trim()));
  removeAll([...all(document, notContent), ...frame, ...marks]);
  // Scripts hide the body until they are ready.
  const isShown = (element: Element | null): boolean =>
    !element || element === document.body || (!isHidden(element) && isShown(element.parentElement));
  const root = all(document, 'main, [role=main]').find(isShown) ?? document.body;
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

const properties = /^(display|visibility|text-decoration(-line)?)$/;

/** Linked style sheets are not read. These stand for the classes that Bootstrap, Tailwind and Bulma define in them. */
const utilities = `
  .flex, .d-flex, .is-flex, .grid, .block, .d-block { display: flex }
  .hidden, .d-none, .is-hidden, .invisible { display: none }
  .hidden[class*=":block"], .hidden[class*=":flex"], .hidden[class*=":inline"], .hidden[class*=":grid"], .hidden[class*=":table"],
  .d-none[class*="d-sm-"], .d-none[class*="d-md-"], .d-none[class*="d-lg-"] { display: revert }
  .line-through, .text-decoration-line-through { text-decoration: line-through }`;

/** None for a selector such as ::before, which names no element. */
function select(document: Document, selector: string): HTMLElement[] {
  try {
    return all(document, selector);
  } catch {
    return [];
  }
}

/** Copies into `style` attributes what style sheets hide, set apart or strike out. The last matching rule wins. */
function applyStyles(document: Document): void {
  const apply = (rules: CssAtRuleAST[], isConditional: boolean): void => {
    for (const rule of rules.toReversed()) {
      if (rule.type === 'layer') apply((rule.rules ?? []) as CssAtRuleAST[], isConditional);
      if (rule.type === 'media' && !rule.media.includes('print'))
        apply(rule.rules as CssAtRuleAST[], isConditional || rule.media.includes('('));
      if (rule.type !== 'rule') continue;
      for (const one of rule.declarations) {
        if (one.type !== 'declaration' || !properties.test(one.property)) continue;
        // What is hidden only on some screens is seen on the others.
        if (isConditional && /none|hidden/.test(one.value)) continue;
        for (const { style } of rule.selectors.flatMap((selector) => select(document, selector)))
          if (!style?.getPropertyValue(one.property)) style?.setProperty(one.property, one.value);
      }
    }
  };
  const sheets = all(document, 'style:not([media=print])').map(({ textContent }) => textContent);
  for (const sheet of [utilities, ...sheets].reverse())
    apply(parse(sheet, { silent: true }).stylesheet.rules, false);
}

const controls = ['aria-controls', 'popovertarget', 'data-target', 'data-bs-target', 'href'];
const panels = '[hidden=until-found], [role=tabpanel], [role=region][aria-labelledby], dt + dd';
const panelClass = /answer|accordion|collaps|tab-?pane/i;
const staffClass = /staff|internal|admin|draft|private/i;

/** In this DOM, `remove` takes time for each sibling, and replacing does not. */
function removeAll(elements: Element[]): void {
  for (const element of elements)
    element.parentNode?.replaceChild(element.ownerDocument.createTextNode(''), element);
}

const isHidden = (element: Element): boolean =>
  element.hasAttribute('hidden') ||
  /(^|;)\s*(display\s*:\s*none|visibility\s*:\s*(hidden|collapse))/i.test(attribute(element, 'style'));

const isQuestion = (element: Element): boolean =>
  /question|toggle/i.test(attribute(element, 'class')) ||
  /[?？؟][\s\p{S}]*$/u.test(element.textContent.slice(-200));

/** Whether it is the only thing under a question, or comes right after a button that expands something. */
function isAnswer({ previousElementSibling: before, nextElementSibling: after }: Element): boolean {
  if (!before || isHidden(before)) return false;
  const toggle = '[aria-expanded]:not([aria-controls]), [onclick], [class*=faq] button';
  if (before.matches(toggle) || before.lastElementChild?.matches(toggle)) return true;
  return isQuestion(before) && (!after || isQuestion(after) || /^H[1-6R]$/.test(after.tagName));
}

/**
 * Removes what is hidden for good, such as a note for staff, and gives its text. What a visitor can open stays,
 * such as a tab or the answer to a question.
 */
function removeHidden(root: Element): string[] {
  const hidden: Element[] = [];
  const opened = new Set<string>();
  const visit = (element: Element): void => {
    const names = `${element.id} ${element.getAttribute('class')}`;
    const canOpen = (): boolean =>
      opened.has(element.id) ||
      (!staffClass.test(names) && (element.matches(panels) || panelClass.test(names) || isAnswer(element)));
    if (isHidden(element) && !canOpen()) {
      hidden.push(element);
      return;
    }
    for (const name of controls)
      for (const id of element.getAttribute(name)?.match(/[^\s#]+/g) ?? []) opened.add(id);
    for (const child of Array.from(element.children)) visit(child);
  };
  for (const child of Array.from(root.children)) visit(child);
  removeAll(hidden);
  return hidden.map(({ textContent }) => oneLine(textContent)).filter(Boolean);
}

const block = (text: string): string => `\n\n${text.trim()}\n\n`;
const cellTexts = new WeakMap<Element, string>();

/** A table as Markdown, which has no spans: a cell is repeated in each row and column that it covers. */
function tableOf(table: Element): string {
  const rows = all(table, 'tr');
  const grid = rows.map((): string[] => []);
  let size = 0;
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of Array.from(row.children)) {
      const span = (name: string): number => Math.abs(Number.parseInt(cell.getAttribute(name) ?? '', 10));
      const height = span('rowspan') === 0 ? Infinity : span('rowspan') || 1;
      const isAlone = top && row.children.length === 1 && !grid[top]?.length;
      const width = Math.min(span('colspan') || 1, isAlone ? 1 : 1000);
      const text = cellTexts.get(cell) ?? '';
      while (grid[top]?.[left] !== undefined) left++;
      for (let at = top; at < top + height && rows[at]?.parentNode === row.parentNode; at++) {
        size += width * (text.length + 3);
        if (size > limits.documentCharacters) throw new RangeError('has a table that is too large');
        for (let column = left; column < left + width; column++) (grid[at] as string[])[column] = text;
      }
    }
  }
  const hasHead = rows[0]?.parentNode?.nodeName === 'THEAD';
  const isHeading = (row: Element): boolean =>
    hasHead
      ? row.parentNode?.nodeName === 'THEAD'
      : Array.from(row.children).every(({ nodeName, textContent }) => nodeName === 'TH' || !textContent);
  const firstBodyRow = rows.findIndex((row) => !isHeading(row));
  const headings = grid.splice(0, Math.max(0, firstBodyRow));
  const header = Array.from({ length: Math.max(0, ...headings.map(({ length }) => length)) }, (_, at) =>
    oneLine([...new Set(headings.map((cells) => cells[at]))].join(' ')),
  );
  const lines = [...(header.length ? [header, header.map(() => '---')] : []), ...grid];
  const caption = oneLine(table.querySelector('caption')?.textContent ?? '');
  return block(`${caption}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
}

function converter(keepsLinks: boolean): Turndown {
  const turndown = new Turndown({ bulletListMarker: '-', emDelimiter: '*', br: '', hr: '' });
  // Search and the model read this, not a renderer. Only what would pass for a comment, a heading or a fence is marked.
  turndown.escape = (text) =>
    text.replaceAll('\u00a0', ' ').replace(/<(?=!--)|^ ?(?=#+ |```|~~~)/g, '$&\u2060');
  const rule = (selector: string, replacement: (content: string, element: HTMLElement) => string) =>
    turndown.addRule(selector, {
      // Matching by name is many times faster.
      filter: selector.includes('[')
        ? (element) => element.matches(selector)
        : (selector.split(', ') as Turndown.Filter),
      replacement,
    });

  // A later rule comes before an earlier one.
  if (!keepsLinks) rule('a, b, strong, i, em', (content) => content);
  rule(keepsLinks ? 'img[src^="data:"]' : 'img', (_, image) =>
    turndown.escape(oneLine(attribute(image, 'alt'))),
  );
  rule('details, summary, caption, legend', block);
  rule('audio, video', () => '');
  rule('accordion, accordionitem, tab, tabitem, card, step', (content, component) =>
    block(`${component.getAttribute('title') ?? component.getAttribute('label') ?? ''}\n\n${content}`),
  );
  rule('h1, h2, h3, h4, h5, h6', (content, { id, tagName }) => {
    const anchor = id && id.length < 100 ? ` {#${id.replace(/[\s{}%]/g, encodeURIComponent)}}` : '';
    return oneLine(content) && block(`${'#'.repeat(Number(tagName[1]))} ${oneLine(content)}${anchor}`);
  });
  turndown.addRule('bullet', {
    filter: ({ nodeName, parentNode }) => nodeName === 'LI' && parentNode?.nodeName !== 'OL',
    replacement: (content) => `- ${content.trim().replace(/\n+/g, '\n  ')}\n`,
  });
  rule('input', (_, input) =>
    input.matches('li [type=checkbox]') ? (input.hasAttribute('checked') ? '[x]' : '[ ]') : '',
  );
  rule('pre', (_, { textContent }) => block(`~~~~\n${textContent.trimEnd()}\n~~~~`));
  rule('s, del, strike, [style*="line-through"]', (content, element) => {
    const struck = content.replace(/\S.*\S|\S/g, '~~$&~~');
    if (Object(element).isBlock) return block(struck);
    return /^\s/.test(element.nextSibling?.textContent || ' ') ? struck : `${struck} `;
  });
  // Raised or lowered digits must not run into the figure before them.
  rule('sup, sub', (content, { tagName, previousSibling }) => {
    const isApart = tagName === 'SUP' || /\d$/.test(previousSibling?.textContent ?? '');
    return isApart && /^[-−+]?\d/.test(content) ? `^${content}^` : content;
  });
  rule('td, th', (content, cell) => {
    const text = oneLine(content).replaceAll('|', '\\|');
    const isStruck = [cell, cell.parentElement].some((each) => /line-through/.test(attribute(each, 'style')));
    cellTexts.set(cell, text && isStruck ? `~~${text}~~` : text);
    return block(content);
  });
  rule('table', (content, table) => {
    const isLayout =
      table.matches('[role=presentation]') || table.querySelector('table, td h1, td h2, td h3');
    return isLayout ? block(content) : tableOf(table);
  });
  return turndown;
}

/** `keepsLinks` keeps links, images and emphasis too. */
function toMarkdown(root: HTMLElement, keepsLinks: boolean): string {
  for (const lineBreak of all(root, 'pre br')) lineBreak.replaceWith('\n');
  // What is laid out apart must not run together, as "2" and "5 kg" would.
  const boxes = 'button, [style*=block], [style*=flex], [style*=grid], [style*=flex] > *, [style*=grid] > *';
  for (const box of all(root, boxes)) {
    box.insertAdjacentText('afterbegin', ' ');
    box.insertAdjacentText('beforeend', ' ');
  }
  const markdown = converter(keepsLinks).turndown(root);
  // The raised cents of a price.
  return markdown
    .replace(/(?<=\p{Sc} ?\d[\d,]{0,12})\.?\^(\d\d)\^/gu, '.$1')
    .replace(/(?<=\d),?\^(\d\d)\^(?=\s?\p{Sc})/gu, ',$1');
}
