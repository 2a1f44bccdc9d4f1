/** Defines the tags in order, skipping any that another copy of this package has defined. */
export function defineElements(elements: Record<string, CustomElementConstructor>) {
  for (const [tag, element] of Object.entries(elements)) {
    if (!customElements.get(tag)) customElements.define(tag, element);
  }
}
