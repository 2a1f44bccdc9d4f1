import { type DefaultTreeAdapterTypes, defaultTreeAdapter, parse } from 'parse5';
import { AgentError } from '../../../sdk/index.js';
import type { Page } from './read-markdown.js';

type Node = DefaultTreeAdapterTypes.Node;
type Element = DefaultTreeAdapterTypes.Element;

const names = (list: string): Set<string> => new Set(list.split(/\s+/));
const notContent = names('head script style noscript template svg iframe nav select textarea dialog');
const blocks = names(`p div section article main aside header footer blockquote ul ol dl figure figcaption
  details summary address form fieldset hr`);
const deepest = 500;

const childrenOf = (node: Node): Node[] => ('childNodes' in node ? node.childNodes : []);
const attribute = (element: Element | undefined, name: string): string | undefined =>
  element?.attrs.find((one) => one.name === name)?.value;
const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

function elementsIn(node: Node, found: Element[] = []): Element[] {
  for (const child of childrenOf(node)) {
    if (!('tagName' in child)) continue;
    found.push(child);
    elementsIn(child, found);
  }
  return found;
}

function plainText(node: Node): string {
  if (node.nodeName === 'br') return '\n';
  return 'value' in node ? node.value : childrenOf(node).map(plainText).join('');
}

/** Hidden things, the marks that link to a heading, and what every page of a site repeats. */
function isLeftOut(element: Element, isInContent: boolean): boolean {
  const { tagName } = element;
  return (
    notContent.has(tagName) ||
    (attribute(element, 'hidden') ?? 'until-found') !== 'until-found' ||
    /^(navigation|banner|contentinfo|search)$/.test(attribute(element, 'role') ?? '') ||
    (tagName === 'a' && /^[#¶§\u200b]$/.test(plainText(element).trim())) ||
    (!isInContent && /^(header|footer)$/.test(tagName) && !elementsIn(element).some(isTopHeading))
  );
}

const isTopHeading = ({ tagName }: Element): boolean => tagName === 'h1';

function toMarkdown(node: Node, isInContent: boolean): string {
  // Text that looks like a comment, a heading or a fence must not be read as one.
  if ('value' in node)
    return node.value.replace(/\s+/g, ' ').replace(/<(?=!--)|^ ?(?=#+ |```|~~~)/g, '$&\u2060');
  if (!('tagName' in node) || isLeftOut(node, isInContent)) return '';
  const { tagName } = node;
  if (tagName === 'br') return '\n';
  if (tagName === 'pre') return `\n\n~~~~\n${plainText(node).trimEnd()}\n~~~~\n\n`;
  const isContent = isInContent || /^(main|article|section)$/.test(tagName);
  const parts = childrenOf(node).map((child) => toMarkdown(child, isContent));
  const inner = parts.join('');
  if (/^h[1-6]$/.test(tagName)) {
    const id = attribute(node, 'id');
    const anchor = id && id.length < 100 ? ` {#${id.replace(/[\s{}%]/g, encodeURIComponent)}}` : '';
    return oneLine(inner) && `\n\n${'#'.repeat(Number(tagName[1]))} ${oneLine(inner)}${anchor}\n\n`;
  }
  if (tagName === 'li') return `\n- ${inner.trim()}`;
  if (tagName === 'dt' || tagName === 'dd') return `\n${inner.trim()}`;
  if (tagName === 'td' || tagName === 'th') return ` ${oneLine(inner)} |`;
  if (tagName === 'tr') {
    const cells = childrenOf(node).filter((cell) => 'tagName' in cell);
    const isHeader = cells.every(({ nodeName }) => nodeName === 'th');
    return `\n|${parts.filter((part) => part.trim()).join('')}${isHeader ? `\n|${' --- |'.repeat(cells.length)}` : ''}`;
  }
  return blocks.has(tagName) || tagName === 'table' ? `\n\n${inner.trim()}\n\n` : inner;
}

/** The words that a visitor reads on a page, as Markdown: those of `<main>`, if it has one. */
export function readHtml(source: string, file: string): Page {
  let depth = 0;
  const treeAdapter: typeof defaultTreeAdapter = {
    ...defaultTreeAdapter,
    onItemPush() {
      if (++depth > deepest)
        throw new AgentError('invalid_document', `${file} nests over ${deepest} elements.`);
    },
    onItemPop: () => depth--,
  };
  const elements = elementsIn(parse(source, { treeAdapter }));
  const named = (name: string) => elements.find(({ tagName }) => tagName === name);
  const isMain = (one: Element) => one.tagName === 'main' || attribute(one, 'role') === 'main';
  const root = elements.find((one) => isMain(one) && !isLeftOut(one, true)) ?? named('body');
  const text = root ? toMarkdown(root, isMain(root)).replace(/ ?\n ?(?! )/g, '\n') : '';
  const robots = elements.find(
    (one) => one.tagName === 'meta' && attribute(one, 'name')?.toLowerCase() === 'robots',
  );
  const canonical = elements.find((one) => one.tagName === 'link' && attribute(one, 'rel') === 'canonical');
  // A page's one top heading is its title without the name of the site.
  const title = text.match(/^# /gm)?.length === 1 ? undefined : named('title');
  return {
    text,
    title: title && oneLine(plainText(title)),
    url: attribute(canonical, 'href'),
    hiddenBy: /noindex/i.test(attribute(robots, 'content') ?? '') ? 'noindex' : undefined,
  };
}
