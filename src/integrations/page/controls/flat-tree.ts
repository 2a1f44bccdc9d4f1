// The flat tree is the page as it is drawn: an open shadow root stands in for its host's children, and a slot for what is assigned to it.

export function flatChildren(node: Node): Node[] {
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  if (assigned.length) return assigned;
  return [...((node instanceof Element && node.shadowRoot) || node).childNodes];
}

export function flatParent(node: Node): Element | null {
  const parent = (node as Element | Text).assignedSlot ?? node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** Like `closest`, through shadow roots and slots. */
export function flatClosest(element: Element | null, selector: string): Element | null {
  while (element && !element.matches(selector)) element = flatParent(element);
  return element;
}

/** Like `contains`, through shadow roots and slots. */
export function flatContains(ancestor: Element, element: Element | null): boolean {
  while (element && element !== ancestor) element = flatParent(element);
  return element !== null;
}

/** Like `querySelectorAll`, through shadow roots and slots, and never into `<agent-chat>`. */
export function flatQuery(root: Node, selector: string, found: Element[] = []): Element[] {
  for (const child of flatChildren(root)) {
    if (!(child instanceof Element) || child.localName === 'agent-chat') continue;
    if (child.matches(selector)) found.push(child);
    flatQuery(child, selector, found);
  }
  return found;
}

/** The elements that an attribute such as `aria-controls` names. Web components also name ids of the trees around them. */
export function referenced(element: Element, attribute: string): Element[] {
  const find = (id: string, from: Node): Element | null => {
    const root = from.getRootNode() as Document | ShadowRoot;
    return root.getElementById?.(id) ?? (root instanceof ShadowRoot ? find(id, root.host) : null);
  };
  return (element.getAttribute(attribute)?.match(/\S+/g) ?? []).flatMap((id) => find(id, element) ?? []);
}

/** The element that has the focus, inside any open shadow roots. */
export function focusedElement(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}
