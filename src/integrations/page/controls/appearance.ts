import { flatChildren, flatClosest, flatParent, referenced } from './flat-tree.js';

export const tidy = (text: string): string =>
  text
    .replace(/[\u200b\u200e\u200f\u2066-\u2069]/g, '')
    .replace(/\s+/g, ' ')
    .trim();

export const isPrivate = (element: Element): boolean => flatClosest(element, '[data-agent-private]') !== null;

export const isOn = (element: Element, state: string): boolean =>
  element.getAttribute(`aria-${state}`) === 'true';

export const isDisabled = (element: Element): boolean =>
  element.matches(':disabled') || flatClosest(element, '[aria-disabled=true], button:disabled') !== null;

/** Whether CSS draws the element. One that is transparent or scrolled out of view counts. */
export function isRendered(element: Element | null): boolean {
  if (!element) return false;
  const { display, visibility } = getComputedStyle(element);
  if (display === 'contents') return isRendered(flatParent(element));
  return visibility === 'visible' && element.getClientRects().length > 0;
}

/** Whether a visitor cannot reach the element, because it is inert or behind a modal `<dialog>`. */
export function isInert(element: Element, modals: Element[]): boolean {
  return flatClosest(element, '[inert]') !== null || (modals.length > 0 && !flatClosest(element, ':modal'));
}

/**
 * The text that a node shows, less what is private, decorative or matches `except`. The node itself
 * may be hidden, as an option of a closed list is.
 */
export function textOf(node: Node, except = 'select, textarea, [role=group]'): string {
  const inherited = node instanceof Element && getComputedStyle(node).visibility;
  const collect = (child: Node): string => {
    if (child instanceof Text) return child.data;
    if (!(child instanceof Element)) return '';
    if (child.matches(`[data-agent-private], [aria-hidden=true], svg, ${except}`)) return '';
    const { display, visibility } = getComputedStyle(child);
    if (display === 'none' || (visibility !== 'visible' && visibility !== inherited)) return '';
    const text = flatChildren(child).map(collect).join('');
    return display === 'inline' || display === 'contents' ? text : ` ${text} `;
  };
  return tidy(node instanceof Text ? node.data : flatChildren(node).map(collect).join(''));
}

/** On a form, `labels` may be a field of that name. */
export function labelsOf(element: Element): Element[] {
  const { labels } = element as HTMLInputElement;
  return labels instanceof NodeList ? [...labels] : [];
}

/** What a visitor calls an option or a radio button. */
export function labelOf(element: Element): string {
  if (element instanceof HTMLOptionElement) return tidy(element.label);
  const sources = [element, ...labelsOf(element), ...referenced(element, 'aria-labelledby')];
  const texts = sources.filter((source) => !isPrivate(source)).map((source) => textOf(source));
  return (
    texts.find(Boolean) ?? tidy(element.getAttribute('aria-label') ?? element.getAttribute('title') ?? '')
  );
}

/** What a visitor sees of a control: itself, or the label or styled box that is drawn for a hidden input. */
export function visibleBox(element: Element): Element {
  const hasSize = (box: Element): boolean => {
    const { width, height } = box.getBoundingClientRect();
    return width > 4 && height > 4;
  };
  let box = [element, ...labelsOf(element)].find(hasSize) ?? flatParent(element);
  while (box && !hasSize(box)) box = flatParent(box);
  return box ?? element;
}
