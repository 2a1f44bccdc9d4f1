import type { ChildPart } from 'lit';
import { Directive, directive } from 'lit/directive.js';

const isElement = (node: Node | null) => node instanceof Element;

class TidyRepeat extends Directive {
  render(items: unknown) {
    return items;
  }

  override update({ parentNode }: ChildPart, [items]: [unknown]) {
    for (const node of [...parentNode.childNodes]) {
      if (node.nodeValue === '' && !isElement(node.previousSibling) && !isElement(node.nextSibling))
        node.remove();
    }
    return items;
  }
}

/**
 * Lit's `repeat` leaves an empty comment behind for each item that it removes. Wrapped round a list that turns
 * over for as long as the page lives, this clears them away. Each item must be one element, and the list must be
 * its parent's only binding.
 */
export const tidyRepeat = directive(TidyRepeat);
