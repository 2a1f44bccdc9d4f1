import type { LitElement, ReactiveController } from 'lit';
import { firstListeners } from '../element/input-isolation.js';

/** The screens on which an open panel covers the page. */
export const smallScreen = '(max-width: 520px), (max-height: 420px)';

/** While a panel covers the page, keeps Tab inside it and keeps it clear of the on-screen keyboard. */
export class FullScreen implements ReactiveController {
  readonly #host: LitElement;
  readonly #isOpen: () => boolean;
  #screen?: MediaQueryList;
  #listening?: AbortController;

  constructor(host: LitElement, isOpen: () => boolean) {
    this.#host = host;
    this.#isOpen = isOpen;
    host.addController(this);
  }

  get active(): boolean {
    return this.#isOpen() && Boolean(this.#screen?.matches);
  }

  hostConnected() {
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    this.#screen = matchMedia(smallScreen);
    this.#screen.addEventListener('change', () => this.#host.requestUpdate(), { signal });
    firstListeners.add(this.#keepTabInside);
    for (const type of ['resize', 'scroll'])
      window.visualViewport?.addEventListener(type, this.#fit, { signal });
  }

  hostDisconnected() {
    this.#listening?.abort();
    firstListeners.delete(this.#keepTabInside);
  }

  /** A phone's keyboard shrinks only the visual viewport. So does a pinch, which must be left to magnify. */
  readonly #fit = () => {
    const view = window.visualViewport;
    const style = this.#host.renderRoot.querySelector<HTMLElement>('.root')?.style;
    const isCovered = view && Math.abs(view.scale - 1) < 0.01 && innerHeight - view.height > 1;
    style?.setProperty('--_view-top', isCovered ? `${view.offsetTop}px` : '');
    style?.setProperty('--_view-height', isCovered ? `${view.height}px` : '');
  };

  readonly #keepTabInside = (event: Event) => {
    if (!(event instanceof KeyboardEvent) || event.type !== 'keydown') return;
    const panel = event.key === 'Tab' && this.active && this.#host.renderRoot.querySelector('.panel');
    if (!panel) return;
    const path = event.composedPath();
    const isInside = path.includes(panel);
    // What is above the panel keeps its own keys: the page's modal dialog, or another element's panel.
    const isAbove = (node: EventTarget) =>
      node instanceof Element && node.matches(':modal, [aria-modal="true"]');
    if (!isInside && path.some(isAbove)) return;
    const stops = tabStops(panel);
    if (event.shiftKey) stops.reverse();
    if (!stops.length || (isInside && path[0] !== stops.at(-1))) return;
    event.preventDefault();
    stops[0]?.focus();
  };
}

/** What Tab reaches within an element, in order, through shadow roots and slots. */
function tabStops(element: Element): HTMLElement[] {
  const assigned = element instanceof HTMLSlotElement ? element.assignedElements() : [];
  const inner = (assigned.length ? assigned : [...(element.shadowRoot ?? element).children]).flatMap(
    tabStops,
  );
  const isStop =
    element instanceof HTMLElement &&
    element.tabIndex >= 0 &&
    !element.matches(':disabled, a:not([href])') &&
    element.checkVisibility({ visibilityProperty: true });
  return isStop ? [element, ...inner] : inner;
}
