/** Defines the tags in order, but for those that another copy of this package has defined. */
export function defineElements(elements: Record<string, CustomElementConstructor>) {
  for (const [tag, element] of Object.entries(elements)) {
    if (!customElements.get(tag)) customElements.define(tag, element);
  }
}
