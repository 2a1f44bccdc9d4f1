import { isRendered, textOf, tidy } from './appearance.js';
import { flatChildren, flatClosest, flatContains, flatParent, flatQuery, referenced } from './flat-tree.js';

const hasBorder = (element: Element, pseudo?: string): boolean =>
  Number.parseFloat(getComputedStyle(element, pseudo).borderBottomWidth) > 0;

/** A border may also be drawn by something that is laid over the element. */
const drawsBox = (element: Element): boolean =>
  hasBorder(element) ||
  hasBorder(element, '::before') ||
  flatChildren(element).some(
    (child) =>
      child instanceof Element && getComputedStyle(child).position === 'absolute' && hasBorder(child),
  );

const otherFields = 'input:not([type=hidden], [aria-hidden=true]), select, textarea';

/** The box that a visitor takes for the field. A bare input often sits in it beside what has been chosen. */
export function frameOf(input: HTMLInputElement): Element {
  let frame: Element | null = input;
  for (let depth = 0; frame && depth < 6; depth++, frame = flatParent(frame)) {
    if (flatQuery(frame, otherFields).some((field) => field !== input)) break;
    if (!drawsBox(frame)) continue;
    // A card or a row that holds the label too is more than the field.
    const around = frame;
    return [...(input.labels ?? [])].some((label) => flatContains(around, label)) ? input : frame;
  }
  return input;
}

const noChoice =
  '[aria-hidden=true], [data-agent-private], [data-placeholder], [aria-live], [role=listbox], [role=status], label, svg, input';

/** A placeholder lets clicks through to the field. */
export function isPlaceholder(text: Element): boolean {
  const ignoresClicks = (element: Element): boolean => getComputedStyle(element).pointerEvents === 'none';
  return ignoresClicks(text) && !ignoresClicks(flatClosest(text, ':has(input)') ?? document.body);
}

/** The elements in the frame that have words of their own, other than the field's label and hints. */
export function textsIn(frame: Element, input: Element): Element[] {
  const isBox = frame !== input;
  const hints = isBox
    ? [...referenced(input, 'aria-describedby'), ...referenced(input, 'aria-labelledby')]
    : [];
  const collect = (element: Element): Element[] => {
    if (element.matches(noChoice) || hints.includes(element) || !isRendered(element)) return [];
    const children = flatChildren(element);
    if (!children.some((child) => child instanceof Text && tidy(child.data)))
      return children.flatMap((child) => (child instanceof Element ? collect(child) : []));
    // A lone symbol is a button's icon.
    return /[\p{L}\p{N}]/u.test(textOf(element)) ? [element] : [];
  };
  return collect(frame);
}
