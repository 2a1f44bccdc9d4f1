import type { ReactiveController, ReactiveElement } from 'lit';
import { rendererNode } from './input-isolation.js';

/**
 * Keeps an element's text up to date on a page that the browser translates. A browser's translator replaces text nodes with its own, and later
 * changes would go to nodes that are no longer shown. So just before Lit changes something in a translated
 * element, that element gets its own children back, which the translator then treats as new text.
 */
export class BrowserTranslation implements ReactiveController {
  readonly #observer = new MutationObserver((records) => this.#recordOriginals(records));
  /** The children that each translated element had. */
  readonly #originals = new WeakMap<Node, Node[]>();
  /** For each of Lit's markers, the elements around it that have been translated. */
  readonly #around = new WeakMap<Node, Set<Node>>();
  #isRendering = false;

  constructor(private readonly host: ReactiveElement) {
    host.addController(this);
  }

  hostUpdate() {
    this.#recordOriginals(this.#observer.takeRecords());
    this.#observer.disconnect();
    this.#isRendering = true;
  }

  hostUpdated() {
    this.#isRendering = false;
    this.#observer.observe(this.host.renderRoot, { childList: true, subtree: true });
  }

  /** Works out, from the translator's changes, which children each element had before them. */
  #recordOriginals(records: MutationRecord[]) {
    const before = new Map<Node, Node[]>();
    for (const { target, previousSibling, addedNodes, removedNodes } of records.reverse()) {
      if (this.#originals.has(target)) continue;
      const nodes = before.get(target) ?? [...target.childNodes];
      nodes.splice(nodes.indexOf(previousSibling as Node) + 1, addedNodes.length, ...removedNodes);
      before.set(target, nodes);
    }
    for (const [parent, nodes] of before) {
      if (!nodes.some((node) => node instanceof Text && node.parentNode !== parent)) continue;
      this.#originals.set(parent, nodes);
      // The page's own nodes change as they like.
      if (!(parent as Element).closest?.(rendererNode)) for (const node of nodes) this.#watch(node, parent);
    }
  }

  /** Lit reaches every place that it changes through a marker comment's parent or next sibling. */
  #watch(node: Node, translated: Node) {
    for (const child of node.childNodes) this.#watch(child, translated);
    if (!(node instanceof Comment)) return;
    const around = this.#around.get(node) ?? new Set();
    this.#around.set(node, around.add(translated));
    for (const name of ['parentNode', 'nextSibling']) {
      const get = () => {
        if (this.#isRendering) for (const parent of around) this.#restore(parent);
        return Reflect.get(Node.prototype, name, node);
      };
      Object.defineProperty(node, name, { get, configurable: true });
    }
  }

  /** Moves only what is out of place, since a moved button loses the focus. */
  #restore(parent: Node) {
    const nodes = this.#originals.get(parent);
    if (!nodes) return;
    this.#originals.delete(parent);
    const own = new Set(nodes);
    for (const child of [...parent.childNodes]) if (!own.has(child)) child.remove();
    nodes.forEach((node, index) => {
      const there = parent.childNodes[index] ?? null;
      if (there !== node) parent.insertBefore(node, there);
    });
  }
}
