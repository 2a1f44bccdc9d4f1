import { ToolError } from '../../../sdk/index.js';
import { isOn, isRendered, textOf } from './appearance.js';
import { asOptions } from './choices.js';
import { findOption, type Option, quote } from './field.js';
import { flatChildren, flatClosest, flatContains, flatParent, flatQuery } from './flat-tree.js';
import { waitFor } from './settle.js';

export const isSelected = ({ element }: Option): boolean =>
  isOn(element, 'selected') || isOn(element, 'checked');

/** Some virtual lists keep a few options in a listbox of no size for screen readers, and draw rows with no role beside it. */
const isStandIn = (list: Element): boolean =>
  isRendered(list) && !list.clientWidth && !list.clientHeight && getComputedStyle(list).overflow === 'hidden';

const drawnArea = (list: Element): Element => (isStandIn(list) && flatParent(list)) || list;

function rowsIn(parent: Element, list: Element): Element[] {
  const rows = flatChildren(parent).filter(
    (child): child is Element => child instanceof Element && child !== list && textOf(child) !== '',
  );
  const [only] = rows;
  const isWrapper = only && rows.length === 1 && getComputedStyle(only).cursor === 'auto';
  return isWrapper ? rowsIn(only, list) : rows;
}

/** The options that are in the page now. Those of a closed list count, but not those that a filter has hidden. */
export function optionsIn(list: Element): Option[] {
  if (isStandIn(list))
    return asOptions(
      rowsIn(drawnArea(list), list).filter((row) => getComputedStyle(row).cursor === 'pointer'),
    );
  const isOpen = isRendered(list);
  const options = flatQuery(list, '[role=option], [role=treeitem]');
  return asOptions(
    options.filter((option) => (isOpen ? isRendered(option) : !flatClosest(option, '[role=option][hidden]'))),
  );
}

function scrollerOf(list: Element): Element | undefined {
  const area = drawnArea(list);
  const limit = flatParent(flatParent(area) ?? area);
  for (
    let box = optionsIn(list)[0]?.element ?? null;
    box && flatContains(limit ?? area, box);
    box = flatParent(box)
  )
    if (
      box.scrollHeight > box.clientHeight + 20 &&
      /auto|scroll|hidden/.test(getComputedStyle(box).overflowY)
    )
      return box;
  return undefined;
}

/** Whether the list has room for options that are not in the page, as a virtual one has. */
export function isPartial(list: Element): boolean {
  const options = optionsIn(list);
  const [first, last] = [options[0]?.element, options.at(-1)?.element];
  if (!first || !last) return false;
  const size = Number(first.getAttribute('aria-setsize'));
  const drawn = last.getBoundingClientRect().bottom - first.getBoundingClientRect().top;
  return size < 0 || size > options.length || (scrollerOf(list)?.scrollHeight ?? 0) > drawn + 100;
}

const longestScrollMs = 20_000;

/** Scrolls through a virtual list until it draws the option. The labels that pass by are added to `seen`. */
export async function scrollTo(
  list: Element,
  label: string,
  seen: Set<string>,
  signal: AbortSignal,
): Promise<Option | undefined> {
  const scroller = scrollerOf(list);
  if (!scroller) return undefined;
  const drawn = (): string => JSON.stringify(optionsIn(list).map((option) => option.label));
  const deadline = performance.now() + longestScrollMs;
  for (let top = 0; top < scroller.scrollHeight; top += scroller.clientHeight || Infinity) {
    if (performance.now() > deadline)
      throw new ToolError(`The list is too long to search for ${quote(label)}. Ask the visitor to choose.`);
    const before = drawn();
    scroller.scrollTo({ top, behavior: 'instant' });
    // The browser sends this with the next frame, and a background tab has none.
    scroller.dispatchEvent(new Event('scroll'));
    await waitFor(() => drawn() !== before, 150, signal);
    const options = optionsIn(list);
    for (const option of options) seen.add(option.label);
    const option = findOption(options, label);
    if (option) return option;
  }
  return undefined;
}
