import type { ChildPart } from 'lit';
import { Directive, directive } from 'lit/directive.js';
import { showOverrides } from '../controls/show-hidden.js';

class SteadyText extends Directive {
  #node = new Text();

  override update(part: ChildPart, [text]: [string]) {
    // Asking for the parent puts back what a translator has replaced: see `Translation`.
    if (text !== this.#node.data) void part.parentNode;
    return this.render(text);
  }

  render(given: string) {
    const text = showOverrides(given);
    const old = this.#node.data;
    let same = text.startsWith(old) ? old.length : 0;
    while (same < old.length && old[same] === text[same]) same++;
    if (text !== old) this.#node.replaceData(same, old.length - same, text.slice(same));
    return this.#node;
  }
}

/** Text of which only the changed end is replaced. Replacing it whole would drop the reader's selection. */
export const steadyText: (text: string) => unknown = directive(SteadyText);
