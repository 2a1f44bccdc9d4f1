import { createRequire } from 'node:module';
import { type CssAtRuleAST, parse } from '@adobe/css-tools';
import { oneLine } from '../read-sections.js';
import type { About } from './read-front-matter.js';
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

type Styled = Element & ElementCSSInlineStyle;

const properties = /^(display|visibility|text-decoration(-line)?)$/;

/** Linked style sheets are not read. These stand for the classes that Bootstrap, Tailwind and Bulma define in them. */
const utilities = `
  .flex, .d-flex, .is-flex, .grid, .block, .d-block { display: flex }
  .hidden, .d-none, .is-hidden, .invisible { display: none }
  .hidden[class*=":block"], .hidden[class*=":flex"], .hidden[class*=":inline"], .hidden[class*=":grid"], .hidden[class*=":table"],
  .d-none[class*="d-sm-"], .d-none[class*="d-md-"], .d-none[class*="d-lg-"] { display: revert }
  .line-through, .text-decoration-line-through { text-decoration: line-through }`;

function select(document: Document, selector: string): Styled[] {
  try {
    return Array.from(document.querySelectorAll<Styled>(selector));
  } catch {
    // Such as ::before, which names no element.
    return [];
  }
}

/**
 * Copies into `style` attributes what the page's style sheets hide, set apart or strike out. The last rule
 * that matches wins.
 */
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
  const sheets = select(document, 'style:not([media=print])').map(({ textContent }) => textContent);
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
  /(^|;)\s*(display\s*:\s*none|visibility\s*:\s*(hidden|collapse))/i.test(
    element.getAttribute('style') ?? '',
  );

const isQuestion = (element: Element): boolean =>
  /question|toggle/i.test(element.getAttribute('class') ?? '') ||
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
